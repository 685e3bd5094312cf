"""Which addresses the translator knows, and what follows from one that it does not."""

import re

import pytest
from sources import TARGETS, build, each_classic_target, each_target, function, instructions, refusal, translate

PROTOTYPE = "void f(uint8_t *out, const uint8_t *key, const uint8_t *known, size_t n)"
BRANCH = "x = MEM[q] / =? x - 0 / goto done if = / done:"


def kernel(body, clauses="public known"):
    declarations = "WORD q, t, x / SLOT slot / stack256 buffer"
    return "table uint64 numbers = [1, 2]\n" + function(f"{declarations} / {body}", PROTOTYPE, clauses)


@each_target
@pytest.mark.parametrize(
    "address",
    [
        "q = known + n",
        "q = known / q -= n",
        "q = known + 31 / q &= -32",
        "t = key + n / t -= key / q = known + t",
        "t = mem8[known] / q = &numbers / q += t",
        "t = MEM[known] / t &= 8 / q = known + t",
        "slot = known / q = slot",
        "t = &buffer / MEM[t + 8] = known / q = MEM[&buffer + 8]",
        "q = &numbers / =? n - 0 / q = known if =",
        "q = 0 / =? n - 0 / q = known if =",
    ],
)
def test_known_addresses(target, address):
    assert translate(target, kernel(f"{address} / {BRANCH}"), constant_time=True)


@each_target
@pytest.mark.parametrize(
    "address",
    [
        "q = n",
        "q = MEM[known]",
        "q = MEM[known] / q += known",
        "q = MEM[known] / q -= known / q += known",
        "q = key / q -= known / q += known",
        "q = key / q -= known / slot = q / q = slot / q += known",
        "q = key / q -= known / MEM[out] = q / q = mem8[out] / public q / q += known",
        "q = known / q &= 3 / q += n",
        "q = known / q ^= n",
        "mem16[&buffer + 0] = known / q = MEM[&buffer + 0]",
        "q = n / =? n - 0 / q = known if =",
    ],
)
def test_unknown_addresses(target, address):
    assert "may point anywhere" in refusal(target, kernel(f"{address} / {BRANCH}"), constant_time=True)


@pytest.mark.parametrize("address", ["(uint32) q = known", "q = n + known * 2", "q = known / (uint32) q += 8"])
def test_a_cut_or_scaled_pointer_is_none(address):
    assert "may point anywhere" in refusal("amd64", kernel(f"{address} / {BRANCH}"), constant_time=True)


STRAY = "t = &buffer / t -= out / x = MEM[key] / MEM[out + t] = x"


@each_target
def test_a_stray_secret_is_wiped(target):
    library = build(target, kernel(STRAY), constant_time=True)
    library.call("f", bytearray(8), bytearray(b"\x5a" * 8), bytearray(8), 0)
    assert b"\x5a" * 4 not in library.after.memory[256:]


@each_target
def test_a_stray_secret_may_be_in_public_memory(target):
    assert "stored at an address" in refusal(target, kernel(f"{STRAY} / q = known / {BRANCH}"), constant_time=True)
    assert "`out` is public" in refusal(target, kernel(STRAY, "public out"), constant_time=True)


@each_target
@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("q = key / =? n - 0 / q = out if =", "may point into `key` or `out`"),
        ("q = out / q -= key / q += key", "not known to point into an argument"),
        ("q = &buffer", "not known to point into an argument"),
    ],
)
def test_a_mark_does_not_spread(target, address, cause):
    assert cause in refusal(target, kernel(f"{address} / public mem[q]"), constant_time=True)


@each_target
def test_marked_memory_takes_no_secret_in_place(target):
    text = kernel("public mem[known] / x = MEM[key] / MEM[out] = x", "inplace out known")
    assert "`known` is public" in refusal(target, text, constant_time=True)


@each_classic_target
def test_a_classic_argument_may_be_an_index(target):
    text = "table uint64 numbers = [1]\nWORD q, x\nenter f\nq = &numbers\nq += input_0\n" + BRANCH.replace(" / ", "\n")
    assert translate(target, text + "\nreturn\n", constant_time=True)


@pytest.mark.parametrize("target", [target for target in TARGETS if target != "amd64"])
@pytest.mark.parametrize(("address", "first"), [("q = &buffer", "ldr"), ("q = &buffer / q &= 3 / q += n", "str")])
def test_a_load_passes_only_a_store_that_is_known_to_be_elsewhere(target, address, first):
    region = "t = n * n / t *= t / MEM[q] = t / x = MEM[out] / x *= x / x *= x / x *= x"
    core = "cortex-a8" if target == "arm" else "cortex-a53"
    code = " ".join(instructions(translate(target, kernel(f"{address} / schedule {core} / {region} / end"))))
    assert re.search("ldr|str", code)[0] == first

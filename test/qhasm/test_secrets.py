"""--constant-time: each way that a secret travels, each use that is refused, the marks and the wipe."""

import pytest
from processors import CORE, VECTOR
from sources import TARGETS, build, each_classic_target, each_target, function, refusal, translate

PROTOTYPE = "void f(uint8_t *out, const uint8_t *key, size_t n)"
NEEDS = {"arm": "needs neon", "arm64": "needs neon", "amd64": "needs avx2 bmi2"}
BRANCH = "=? x - 0 / goto leak if = / leak:"


def kernel(target, body, clauses=""):
    declarations = "WORD k, x, y, q / SLOT slot / stack256 buffer / reg128 v, w"
    return "table uint32 numbers = [1, 2]\n" + function(
        f"{declarations} / {body}", PROTOTYPE, f"{NEEDS[target]} / {clauses}"
    )


def on(targets, cases):
    return [pytest.param(target, body, id=f"{target}-{name}") for target in targets for name, body in cases.items()]


# Each leads from k to x.
WAYS = on(TARGETS, {
    "move": "x = k",
    "arithmetic": "x = n + k / x <<= 3",
    "carry": "carry? k += k / x = 0 / x += n + carry",
    "conditional move": "=? k - 0 / x = 0 / x = n if =",
    "kept by a conditional move": "x = k / =? n - 0 / x = n if =",
    "slot": "slot = k / x = slot",
    "displacement": "MEM[&buffer + 8] = k / MEM[&buffer + 0] = n / x = MEM[&buffer + 8]",
    "written through a pointer": "q = &slot / slot = n / MEM[q] = k / x = slot",
    "read through a pointer": "q = &slot / slot = k / x = MEM[q]",
    "two pointers": "q = &buffer / y = q + 8 / MEM[y] = k / x = MEM[q + 8]",
    "parked pointer": "q = &buffer / slot = q / y = slot / MEM[y] = k / x = MEM[&buffer + 0]",
    "pointer kept in a buffer": "slot = n / q = &slot / y = &buffer / MEM[y] = q / q = MEM[y] / MEM[q] = k / x = slot",
    "either of two pointers": "slot = n / q = &slot / y = &buffer / =? n - 0 / q = y if = / MEM[q] = k / x = slot",
    "one arm of a branch": "x = 0 / =? n - 0 / goto joined if = / x = k / joined:",
    "third turn of a loop": "x = 0 / y = 0 / q = 0 / again: / x = y / y = q / q = k / =? n -= 1 / goto again if !=",
    "subroutine": "call copy / subroutine copy / x = k / end",
    "across a call": "x = k / call idle / subroutine idle / y = 1 / end",
}) + on(["arm"], {
    "vector": "4x v = k / w = v[1,2,3]v[0] / x = w[3]",
    "other lane": "4x v = k / v[0] = n / x = v[1]",
    "other half": "4x v = k / v.lo = n, n / x = v[2]",
    "high word": "x y = k unsigned* n",
    "list": "q = &buffer / y = n / x = n / mem96[q] = x y k / x = mem32[&buffer + 8]",
}) + on(["arm64"], {
    "vector": "2x v = k / w = v[1,2,3]v[0] / x = w[1]",
    "other lane": "2x v = k / v[0] = n / x = v[1]",
    "other half": "2x v = k / v.hi = n / x = v.lo",
    "selection": "=? k - 0 / x = 1 or 0 if =",
    "pair": "q = &buffer / y = n / mem128[q] = y k / y x = mem128[&buffer]",
}) + on(["amd64"], {
    "vector": "v = k / w = v[1,2,3,0] / x = w",
    "other lane": "v = k / v[1] = n / x = v",
    "high word": "y = n / (uint128) x y = y * k",
    "mask from carry": "carry? k += k / x = -carry",
    "memory operand": "slot = k / x = n / x += slot",
    "sum in memory": "slot = n / slot += k / x = slot",
    "string copy": "slot = k / y = &slot / q = &buffer / x = 8 / while (x) { *q++ = *y++; --x } / x = mem64[&buffer]",
})  # fmt: skip


@pytest.mark.parametrize(("target", "way"), WAYS)
def test_a_secret_is_followed(target, way):
    secret = kernel(target, f"k = MEM[key] / {way} / {BRANCH}")
    message = refusal(target, secret, constant_time=True)
    assert "secret" in message
    assert "goto leak" in message
    assert "[key]" in message, "the message shows where the secret came from"
    assert translate(target, secret)
    assert translate(target, kernel(target, f"k = n / {way} / {BRANCH}"), constant_time=True)


USES = on(TARGETS, {
    "branch": "unsigned<? k - n / goto leak if unsigned< / leak:",
    "branch on an old flag": "=? k - 0 / k = 0 / goto leak if = / leak:",
    "load address": "x = MEM[k]",
    "store address": "MEM[k] = n",
    "table index": "q = &numbers / x = mem8[q + k]",
    "moved pointer": "out += k / MEM[out] = n",
    "stack index": "q = &buffer / q += k / MEM[q] = n",
    "vector address": "v = mem128[k]",
    "prefetch": "prefetch mem[k + 0]",
    "in a subroutine": "call look / subroutine look / x = MEM[k] / end",
}) + on(["arm"], {
    "conditional load": "=? k - 0 / x = 0 / x = mem32[out] if =",
    "conditional store": "=? k - 0 / mem32[out] = n if =",
    "return address": "call bend / subroutine bend / return_address += k / end",
    "step": "v = mem128[out]; out += k / v = mem128[out]",
}) + on(["arm64"], {
    "branch on a register": "goto leak if k == 0 / leak:",
    "64-bit product": "x = k * n",
    "high product": "x = (n unsigned* k) >> 64",
    "return address": "call bend / subroutine bend / return_address += k / end",
    "step": "v = mem128[out]; out += k / v = mem128[out]",
}) + on(["amd64"], {
    "division": "x = 0 / y = 1 / y x = divmod(x y, k)",
    "string length": "x = 0 / while (k) { *out++ = x; --k }",
    "store mask": "v = k / w = 0 / 4x mem128[out] = w where v",
})  # fmt: skip


@pytest.mark.parametrize(("target", "use"), USES)
def test_a_use_is_refused(target, use):
    assert "secret" in refusal(target, kernel(target, f"k = MEM[key] / {use}"), constant_time=True)
    assert translate(target, kernel(target, f"k = n / {use}"), constant_time=True)


@pytest.mark.parametrize(("product", "clauses"), [("x = k.lo unsigned* k.lo", ""), ("x = k * n", "needs dit")])
def test_products_of_secrets_that_take_a_fixed_time_on_arm64(product, clauses):
    assert translate("arm64", kernel("arm64", f"k = MEM[key] / {product}", clauses), constant_time=True)


@pytest.mark.parametrize(("target", "body"), on(TARGETS, {
    "argument": "x = n",
    "address": "x = key - 1",
    "table": "q = &numbers / x = mem32[q + 4]",
    "overwritten": "x = MEM[key] / x = n",
    "zeroed": "x = MEM[key] / x ^= x",
    "overwritten slot": "k = MEM[key] / slot = k / slot = n / x = slot",
    "another slot": "k = MEM[key] / q = &buffer / MEM[q] = k / slot = n / x = slot",
    "flags set again": "k = MEM[key] / =? k - 0 / x = n",
    "marked value": "x = MEM[key] / public x",
    "marked memory": "public mem[key] / x = MEM[key]",
}) + on(["arm"], {
    "stepped pointer": "v = mem128[key]; key += 16 / x = key",
    "pointer stepped by a store": "k = mem32[key] / mem32[out] = k; out += 4 / x = out",
    "public half": "v = mem128[key] / v.lo = n, n / x = v[0]",
}))  # fmt: skip
def test_public_values_may_decide(target, body):
    assert translate(target, kernel(target, f"{body} / {BRANCH}"), constant_time=True)


@each_target
def test_marks_in_the_contract(target):
    loaded = f"x = MEM[key] / {BRANCH}"
    header = translate(target, kernel(target, loaded, "public key"), constant_time=True).partition(".text")[0]
    assert "Public: *key" in " ".join(header.split())
    assert "secret" in refusal(target, kernel(target, f"x = n / {BRANCH}", "secret n"), constant_time=True)
    assert "secret" in refusal(target, kernel(target, f"x = n / secret x / {BRANCH}"), constant_time=True)


@each_target
def test_when_is_a_branch(target):
    assert "secret" in refusal(target, kernel(target, "return / when n > 4", "secret n"), constant_time=True)
    loaded = f"return / when n > 4 / WORD x / x = MEM[key] / {BRANCH}"
    assert "secret" in refusal(target, kernel(target, loaded), constant_time=True)


@each_target
def test_a_mark_in_a_statement_shows_in_the_header(target):
    text = kernel(target, "x = MEM[key] / public x")
    assert "public x" in translate(target, text, constant_time=True).partition(".text")[0]


@each_target
def test_public_memory_takes_no_secret(target):
    text = kernel(target, "k = MEM[key] / MEM[out] = k", "public out")
    assert "public" in refusal(target, text, constant_time=True)


@each_target
@pytest.mark.parametrize(
    "pointer", ["q = key / =? n - 0 / q = out if =", "q = MEM[key]", "q = key / q ^= key / q += out"]
)
def test_a_pointer_that_may_be_another_gives_secrets(target, pointer):
    text = kernel(target, f"{pointer} / x = MEM[q] / {BRANCH}", "public key")
    assert "secret" in refusal(target, text, constant_time=True)


@each_classic_target
def test_classic_files_need_no_marks(target):
    text = "WORD x\nenter f\nx = {}\n=? x - 0\ngoto done if =\ndone:\nreturn\n"
    assert "secret" in refusal(target, text.format("MEM[input_0 + 0]"), constant_time=True)
    assert translate(target, text.format("input_1"), constant_time=True)


def residue(library):
    """The registers and the memory in which the secret bytes 5a are left."""
    library.call("f", bytearray(32), bytearray(b"\x5a" * 32), 1)
    after, target = library.after, library.target
    left = [name for name in CORE[target] + VECTOR[target] if "5a5a5a5a" in f"{after.registers[name]:x}"]
    return left + ["stack"] * (b"\x5a" * 4 in after.memory[256:])


@pytest.mark.parametrize(("target", "body"), on(TARGETS, {
    "registers": "WORD all[10] / for each in all / each = MEM[key] / end / for each in all / free each / end",
    "vectors": "reg128 all[16] / for each in all / each = mem128[key] / end / for each in all / free each / end",
    "slot": "k = MEM[key] / slot = k",
    "slot used again": "k = MEM[key] / slot = k / k = slot / =? n - 1 / goto done if = / slot = n / done:",
    "buffer": "v = mem128[key] / q = &buffer / q += 16 / mem128[q] = v",
    "large buffer": "stack16384 large / v = mem128[key] / q = &large / q += 2032 / mem128[q] = v",
    "odd size": "stack96 odd / k = mem32[key] / mem32[&odd + 8] = k",
    "early return": "k = MEM[key] / slot = k / =? n - 1 / goto late if != / return / late: / k = 0",
    "subroutine": "call fetch / subroutine fetch / k = MEM[key] / slot = k / v = mem128[key] / end",
    "further body": "return / when n == 1 / WORD k / SLOT slot / k = MEM[key] / slot = k",
    "declassified copy": "k = MEM[key] / slot = k / x = k / x &= 1 / public x",
}) + on(["arm"], {
    "half": "v = mem128[key] / v.lo = n, n",
    "unwritten half": "v = mem128[key] / free v / w.lo = n, n / 4x v = w + w",
}) + on(["amd64"], {
    "upper half": "reg256 z / z = mem256[key] / buffer = z",
}))  # fmt: skip
def test_nothing_secret_is_left(target, body):
    assert residue(build(target, kernel(target, body))) == []


@each_classic_target
def test_classic_exits_wipe_only_on_request(target):
    text = "WORD k\nSLOT s\nenter f\nk = MEM[input_1 + 0]\ns = k\nreturn\n"
    assert len(residue(build(target, text))) == 2
    assert residue(build(target, text, constant_time=True)) == []


@each_target
def test_a_secret_result_is_not_wiped(target):
    text = function("WORD k / k = mem8[key] / return k", "int f(const uint8_t *key)")
    assert build(target, text).call("f", bytearray([77])) == 77


@each_target
@pytest.mark.parametrize(
    "body",
    [
        "q = &numbers / =? n - 0 / goto join if = / q = n / join: / x = MEM[q]",
        "q = &numbers / =? n - 0 / q = n if = / x = MEM[q]",
        "x = MEM[p] / free x / new x",
        "=? n - 0 / goto join if = / x = 0 / join:",
    ],
)
def test_what_is_not_known_to_be_public_is_secret(target, body):
    text = "table uint64 numbers = [1]\n" + function(f"WORD q, x / {body} / =? x - 0 / goto done if = / done:")
    assert "this branch depends on a secret" in refusal(target, text, constant_time=True)


@pytest.mark.parametrize("body", ["w[0] = n / x = w[1]", "w.lo = n, n / 4x v = w + w / x = v[3]"])
def test_unwritten_lanes_are_secret(body):
    assert "whatever its register held" in refusal("arm", kernel("arm", f"{body} / {BRANCH}"), constant_time=True)
    assert translate("arm", kernel("arm", f"4x w = n / {body} / {BRANCH}"), constant_time=True)


def test_public_input_cannot_be_in_place_with_secret_output():
    prototype = "void f(uint8_t *restrict out, const uint8_t *in)"
    assert "may be the same memory" in refusal("arm", function("nop", prototype, "inplace out in / public in"))

"""What the translator does for AVX-512 beyond single forms: registers, masks, logic, frames, wipes and secrets."""

import random
import re

import pytest
from sources import function, instructions, refusal, translate

NEEDS = "needs avx512vl avx512bw"
LOADED = "reg512 a, b, c / mask64 k / a = mem512[p] / b = mem512[p + 64] / c = mem512[p + 128] / k = n"


def source(body, needs=NEEDS):
    return function(body, clauses=f"{needs} / updates p[4096]")


def live_at_once(count, type, load, use):
    return f"{type} x[{count}] / for x1 in x / {load} / end / for x1 in x / {use} / end"


def expression(chance, names, depth):
    if not depth:
        return chance.choice(["", "~"]) + chance.choice(names)
    text = f" {chance.choice('&|^')} ".join(expression(chance, names, chance.randrange(depth)) for _ in range(2))
    return chance.choice(["{}", "({})", "~({})"]).format(text)


def test_an_expression_becomes_its_truth_table():
    chance, columns = random.Random(1), {"a": 0x0F, "b": 0x33, "c": 0x55}
    statements = [f"a {chance.choice(['', '^', '&', '|'])}= {expression(chance, 'abc', 3)}" for _ in range(200)]
    statements += [f"a = ~({expression(chance, chance.choice(['b', 'bc', 'ab']), 2)})" for _ in range(50)]
    pins = "assign zmm1 to a / assign zmm2 to b / assign zmm3 to c"
    body = " / ".join(f"a = mem512[p] / {pins} / {statement} / assign zmm1 to a" for statement in statements)
    code = [line for line in instructions(translate("amd64", source(f"{LOADED} / {body}"))) if "vmov" not in line][1:]
    assert sum("vpternlog" in line for line in code) > 200
    for statement, line in zip(statements, code, strict=True):
        if found := re.fullmatch(r"vpternlogq \$(\d+), %zmm(\d), %zmm(\d), %zmm1", line):
            wanted = dict(columns)
            exec(statement, {}, wanted)
            inputs = [columns[" abc"[int(n)]] for n in (found[2], found[3], 1)]
            rows = [sum((column >> bit & 1) << at for at, column in enumerate(inputs)) for bit in range(8)]
            assert [int(found[1]) >> row & 1 for row in rows] == [wanted["a"] >> bit & 1 for bit in range(8)], statement


@pytest.mark.parametrize(("statement", "code"), [
    ("a = mem512[p + 8] & a | b", r"vpternlogq \$236, 8\(%rdi\), %zmm\d, %zmm\d"),
    ("16x a ^= mem32[p] & b where k", r"vpternlogd \$120, \(%rdi\){1to16}, %zmm\d, %zmm\d{%k1}"),
    ("8x a = b + c where k else 0", r"vpaddq %zmm\d, %zmm\d, %zmm\d{%k1}{z}"),
    ("64x mem512[p + 16 + 8] = a where k", r"vmovdqu8 %zmm\d, 24\(%rdi\){%k1}"),
])  # fmt: skip
def test_statements(statement, code):
    assert re.fullmatch(code, instructions(translate("amd64", source(f"{LOADED} / {statement}")))[-1])


@pytest.mark.parametrize(("statement", "complaint"), [
    ("reg512 d / d = a ^ b ^ c", "if the result replaces one of them"),
    ("a ^= mem512[p] ^ mem512[p + 64]", "only one operand can be in memory"),
    ("a = a & (b |", "no amd64 instruction"),
    ("a = a (b ^ c)", "no amd64 instruction"),
    ("a = b ^ c where k", "takes no mask"),
    ("64x mem512[p] = a where k else 0", "`else 0` is for a result in a vector register"),
    ("reg512 d / 8x d = a + b where k", "`d`"),
    ("8x a += low52(b * c)", "needs avx512ifma"),
    ("a = aes_round(a, b)", "needs vaes"),
    (live_at_once(8, "mask64", "x1 = n", "mem64[p] = x1"), "8 mask registers are needed here, and there are 7"),
    (live_at_once(33, "reg512", "x1 = mem512[p]", "mem512[p] = x1"), "33 vector registers"),
])  # fmt: skip
def test_mistakes(statement, complaint):
    assert complaint in refusal("amd64", source(f"{LOADED} / {statement}"))


@pytest.mark.parametrize("body", ["reg512 a / a = mem512[p]", "mask64 k / k = 0"])
def test_the_contract_must_list_the_feature(body):
    assert "needs avx512f" in refusal("amd64", source(body, "needs avx2"))


def test_vex_forms_keep_to_sixteen_registers():
    blends = "y = mem256[p] / y = blend dwords of y y by 3 / mem256[p] = y"
    body = f"reg256 x[31], y / for x1 in x / x1 = mem256[p] / end / {blends} / for x1 in x / mem256[p] = x1 / end"
    code = instructions(translate("amd64", source(body)))
    assert len(set(re.findall(r"ymm\d+", " ".join(code)))) == 32
    assert all(int(n) < 16 for line in code if "blend" in line for n in re.findall(r"ymm(\d+)", line))
    assert "out of registers" in refusal("amd64", source(body, "needs avx512f"))


@pytest.mark.parametrize(("needs", "name"), [(NEEDS, "xmm"), ("needs avx512f", "zmm")])
def test_an_exit_wipes_the_upper_registers_the_masks_and_the_frame(needs, name):
    body = live_at_once(32, "reg512", "x1 = mem512[p]", "mem512[p] = x1")
    text = translate("amd64", source(f"{body} / mask64 k / stack512 s / 8x k = (x[0] == x[1]) / s = x[0]", needs))
    assert all(f"vpxord %{name}{n}, %{name}{n}, %{name}{n}" in text for n in range(16, 32))
    assert all(line in text for line in ("kxorw %k1, %k1, %k1", "vmovups %zmm0, 0(%rsp)", "$-64, %rsp", "vzeroupper"))


def test_a_table_is_aligned_to_64_bytes():
    text = translate("amd64", "table uint64 t = range(8)\n" + source("reg512 a / a aligned= mem512[t]"))
    assert ".p2align 6\n.Lt:" in text


@pytest.mark.parametrize("access", [
    "64x a = mem512[p] where k",
    "64x a = mem512[p] where k else 0",
    "8x mem512[p] = a where k",
    "8x a += mem64[p] where k",
    "8x a = s where k",
    "8x mem512[&s] = a where k",
    "8x a = mem512[t] where k",
    "8x k = (a == mem512[p]) where k",
])  # fmt: skip
def test_a_secret_mask_on_memory_is_a_secret_address(access):
    def with_mask(statement):
        return "table uint64 t = range(8)\n" + source(f"{LOADED} / stack512 s / s = a / {statement} / {access}")

    translate("amd64", with_mask("k = n"), constant_time=True)
    assert "this address depends on a secret" in refusal("amd64", with_mask("8x k = (a == b)"), constant_time=True)


def test_a_secret_mask_may_choose_between_registers_but_not_between_paths():
    secret = f"{LOADED} / 8x k = (a == b)"
    translate("amd64", source(f"{secret} / 8x a = b where k / 8x c = a where k else b"), constant_time=True)
    branch = source(f"{secret} / =? k | k / goto out if = / out:")
    assert "this branch depends on a secret" in refusal("amd64", branch, constant_time=True)

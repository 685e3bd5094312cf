"""What real classic files do that the original translator let pass."""

import struct

import pytest
from sources import build, function, refusal, translate
from support import only_on_amd64, succeed

from qhasm.views.recover import recover


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def warned(target, text):
    warnings = []
    translate(target, text, warnings=warnings)
    return "\n".join(map(str, warnings))


@pytest.mark.parametrize("statement", ["x = x + 0xc0000001", "x = x + y + 0xc0000001", "x += y + 0xc0000001"])
def test_a_wide_constant_wraps_with_a_warning_and_not_in_a_function(statement):
    text = lines(f"int64 x / int64 y / enter f / x = input_0 / y = 0 / {statement} / return x")
    assert build("amd64", text).call("f", 2**32) == 0xC0000001 and "2^32" in warned("amd64", text)
    assert "classic file" in refusal("amd64", function(f"int64 x, y / x = n / y = n / {statement} / mem64[p] = x"))


def test_a_pin_that_cannot_be_met_is_a_warning_and_not_in_a_function():
    body = "int64 a / int64 b / a = {0} + 3 / assign 5 to a / b = {0} + 40 / assign 5 to b / b -= a"
    text = lines(f"enter f / {body.format('input_0')} / return b")
    assert build("amd64", text).call("f", 9) == 37 and "cannot be met" in warned("amd64", text)
    assert refusal("amd64", function(f"{body.format('n')} / mem64[p] = b"))


def test_a_pair_goes_where_its_values_are():
    load, store = "assign r2 r3 to a b = mem64[input_0 + 0]", "assign r6 r7 to a b; mem64[input_0 + 8] = a b"
    words = bytearray(struct.pack("<4I", 5, 6, 0, 0))
    build("arm", lines(f"int32 a / int32 b / enter f / {load} / {store} / return")).call("f", words)
    assert struct.unpack("<4I", words) == (5, 6, 5, 6)


@pytest.mark.parametrize("bits", [128, 256])
def test_aligned_moves_of_stack_variables_and_zeroing_by_xor(bits):
    moves = f"v = v ^ v / kept aligned= v / w aligned= kept / mem{bits}[input_0 + 0] = w"
    out = bytearray(b"x" * (bits // 8))
    build("amd64", lines(f"reg{bits} v / reg{bits} w / stack{bits} kept / enter f / {moves} / return")).call("f", out)
    assert not any(out)


def test_maq_as_it_is_typed():
    text = (
        "# Zo\xeb\n@define twice(x) ; \\\n\tx += x; \\ \n\n"
        "@define interleave(x, last) \\\n twice(x); \\\n ;\\\n last;\\\n\n"
        "@define n input_0 # the argument\nenter f\ninterleave(n, n += 1;\\\n n += 2)\ngoto end\nend:\nreturn n\n"
    )
    for encoding in ("utf-8", "latin-1"):
        assert build("arm", text.encode(encoding)).call("f", 10) == 23


def test_storesp_is_refused_with_its_reason():
    assert "signal handler" in refusal("arm", lines("enter f / storesp[input_0 + 4] / return"))


@only_on_amd64
def test_mmx_and_a_frame_that_is_placed_by_a_symbol(tmp_path):
    body = "m = input_0 / k = *(uint32 *) (input_1 + 0) / m ^= k / r = m / emms / s = r / r = &s / r -= input_1"
    body += " / r = -r / r &= 0xc00 / r += s"
    text = f"int3232 m / int3232 k / int64 r / stack64 s / enter f stackaligned4096 box / {body} / return r"
    (tmp_path / "f.s").write_text(translate("amd64", lines(text)))
    (tmp_path / "main.c").write_text("""
        const unsigned box[1] = {6};
        long f(long, const unsigned *);
        static long at_depth(int bytes) { volatile char pad[bytes]; pad[0] = 0; return f(3, box) + pad[0]; }
        int main(void) {
            volatile long double one = 1;
            for (int bytes = 1; bytes < 9000; bytes += 700) if (at_depth(bytes) != 5) return 1;
            return one + one != 2;
        }""")
    succeed("cc", "main.c", "f.s", cwd=tmp_path)
    succeed("./a.out", cwd=tmp_path)


def test_a_pasted_function_gets_its_entry_and_declarations_back(tmp_path):
    (tmp_path / "old.s").write_text(
        "# qhasm: enter first\n# qhasm: return input_1\nret\n.globl _second\n.globl second\n_second:\nsecond:\n"
        "# qhasm: sum = right + 7\n# asm 1: lea 7(<right=int64#2),>sum=int64#7\nlea 7(%rsi),%rax\n"
        "# qhasm: return sum\nret\n.globl third\n# qhasm: int64 unused\n# qhasm: enter third\n# qhasm: return input_0\n"
    )
    library = build("amd64", recover(str(tmp_path / "old.s")))
    assert [library.call(name, 1, 2) for name in ("first", "second", "third")] == [2, 9, 1]


@pytest.mark.parametrize("flag", ["carry", "overflow"])
def test_a_variable_named_like_a_flag_has_two_readings(flag):
    body = f"int64 {flag} / {flag} = 100 / {flag}? {{0}} += 1 / {{0}} += {{0}} + {flag}"
    assert "variable or as the flag" in refusal("amd64", function(body.format("n"), clauses="needs adx"))
    assert "variable or as the flag" in warned("amd64", lines(f"enter f / {body.format('input_0')} / return input_0"))


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("n += 4 * 8", "{4 * 8}"),
        ("reg128 v / 4x v = v + n", "it has reg128 for `n`"),
        (
            "reg128 v[20] / again: / for x in v / for i in range(4) / x[i] = n / end / mem128[p] = x / end / "
            "=? n -= 1 / goto again if !=",
            "put `new v[",
        ),
    ],
)
def test_a_stumble_gets_a_hint(body, hint):
    assert hint in refusal("arm", function(body, clauses="needs neon"))

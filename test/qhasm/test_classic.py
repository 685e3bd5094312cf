"""Files in both dialects of the original translator."""

import struct

import pytest
from sources import build, each_classic_target, instructions, refusal, translate


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def test_new_dialect_neon():
    text = """
        int32 blocks
        reg128 a
        reg128 b
        enter add16
          blocks = input_2
          again:
            a = mem128[input_0]
            b = mem128[input_1]; input_1 += 16
            b = b[1,2,3]b[0]
            4x a += b
            mem128[input_0] = a; input_0 += 16
            =? blocks -= 1
          goto again if !=
        return
    """
    out = bytearray(struct.pack("<8I", *[100] * 8))
    build("arm", text).call("add16", out, bytearray(struct.pack("<8I", *range(8))), 2)
    assert struct.unpack("<8I", out) == (101, 102, 103, 100, 105, 106, 107, 104)


def test_qpushenter_frees_all_vectors_and_finds_stack_arguments():
    text = """
        reg128 v[16]
        int32 x
        stack32 parked
        stack256 aligned
        qpushenter f
          x = input_4
          parked = caller_r12
          for each in v
            4x each = x
          end
          for each in v[1:]
            4x v[0] += each
          end
          mem128[input_0] = v[0]
          caller_r12 = parked
          x = &aligned
          x &= 15
        qpopreturn x
    """
    out = bytearray(16)
    assert build("arm", text).call("f", out, 0, 0, 0, 3) == 0
    assert struct.unpack("<4I", out) == (48,) * 4


@pytest.mark.parametrize(("target", "preserved", "free"), [("arm", "caller_r4", 5), ("amd64", "caller_rbx", 9)])
def test_a_preserved_register_is_free_only_while_parked(target, preserved, free):
    use = "for x in v / x = 1 / end / for x in v[1:] / v[0] += x / end"
    head = f"WORD v[{free + 1}] / SLOT saved / enter f"
    assert "out of" in refusal(target, lines(f"{head} / {use} / return v[0]"))
    parked = lines(f"{head} / saved = {preserved} / {use} / {preserved} = saved / return v[0]")
    assert build(target, parked).call("f") == free + 1


@each_classic_target
def test_stack_arguments(target):
    text = lines("WORD a / WORD b / stack512 s / enter f / a = &s / a = input_6 / b = input_7 / a -= b / return a")
    assert build(target, text).call("f", 0, 0, 0, 0, 0, 0, 50, 8) == 42


def test_enternostack():
    assert build("arm", lines("enternostack f / input_0 += input_1 / returnnostack input_0")).call("f", 2, 3) == 5


def test_arm_pairs_and_lists():
    text = """
        int32 a
        int32 b
        int32 c
        stack64 both
        enter f
          assign r2 r3 to a b = mem64[input_0 + 8]
          assign r2 r3 to a b; both = a b
          assign r1 r2 r3 to a b c = mem96[input_0]; input_0 += 12
          a = mem32[&both + 4]
          mem96[input_0] = a b c
        return
    """
    data = bytearray(struct.pack("<6I", 1, 2, 3, 4, 0, 0))
    build("arm", text).call("f", data)
    assert struct.unpack("<6I", data) == (1, 2, 3, 4, 2, 3)


OLD_AMD64 = """
    int64 out
    int64 in
    int64 low
    int64 high
    int64 factor
    int6464 v
    input out
    input in
    int64 r11_caller
    int64 r12_caller
    int64 r13_caller
    int64 r14_caller
    int64 r15_caller
    int64 rbx_caller
    int64 rbp_caller
    caller r11_caller
    caller r12_caller
    caller r13_caller
    caller r14_caller
    caller r15_caller
    caller rbx_caller
    caller rbp_caller
    stack64 r11_stack
    stack64 r12_stack
    const64 nineteen = 19

    enter CRYPTO_NAMESPACE(times19)
      factor = *(uint64 *) &nineteen
    goto start

    enter square
      factor = *(uint64 *) (in + 0)
    start:
      r11_stack = r11_caller
      r12_stack = r12_caller
      low = *(uint64 *) (in + 0)
      (uint128) high low = low * factor
      *(uint64 *) (out + 0) = low
      *(uint64 *) (out + 8) = high
      v = *(int128 *) (out + 0)
      v <<<= 64
      *(int128 *) (out + 16) = v
      r11_caller = r11_stack
      r12_caller = r12_stack
    leave
"""


def test_old_dialect_amd64_with_a_jump_between_entries():
    library, x = build("amd64", OLD_AMD64.replace("CRYPTO_NAMESPACE(times19)", "times19")), 0xFEDCBA9876543210
    for name, product in (("times19", 19 * x), ("square", x * x)):
        out = bytearray(32)
        assert library.call(name, out, bytearray(struct.pack("<Q", x))) == 0
        high, low = divmod(product, 1 << 64)
        assert struct.unpack("<4Q", out) == (low, high, high, low)


def test_a_namespace_macro_is_passed_through():
    assert "CRYPTO_NAMESPACE(times19):" in translate("amd64", OLD_AMD64)
    text = lines("int64 x / enter f / x = mem64[CRYPTO_NAMESPACE(k)] / x = CRYPTO_NAMESPACE(k) / return")
    assert all("CRYPTO_NAMESPACE(k)(%rip)" in line for line in instructions(translate("amd64", text)))


@each_classic_target
@pytest.mark.parametrize(
    "result", ["output a / enter f / a += b", "enter f / WORD r / r = a + b / assign outputreg 0 to r"]
)
def test_old_results(target, result):
    assert build(target, lines(f"WORD a / WORD b / input a / input b / {result} / leave")).call("f", 40, 2) == 42


def test_old_arm_saves_everything_and_binds_after_enter():
    inputs = " / ".join(f"input {name}" for name in "abcde")
    text = f"int32 a, b, c, d, v[13] / stack32 e / enter f / {inputs} / output a / a = e"
    text += " / for x in v / x = 1 / end / for x in v / a += x / end / leave"
    assert build("arm", lines(text)).call("f", 0, 0, 0, 0, 100) == 113


def test_constants_on_arm():
    text = "constant first: / const32 7 / constant second: / const128 1 2 3 0x40 / int32 p / int32 x / enter f"
    text += " / p = first / x = mem32[p] / p = second / p = mem32[p + 12] / x += p / return x"
    assert build("arm", lines(text)).call("f") == 0x47


@each_classic_target
def test_data_that_is_not_used_is_there_for_other_files(target):
    library = build(target, lines("const64 spare = 1 / const64 2p22 = 4194304 / enter f / return"))
    assert "spare" in library.symbols


def test_push_and_pop_free_the_preserved_vectors():
    callers = "caller_q4 caller_q5 caller_q6 caller_q7"
    use = "for x in v / 4x x = input_1 / end / for x in v[1:] / 4x v[0] += x / end / mem128[input_0] = v[0]"
    out = bytearray(16)
    build("arm", lines(f"reg128 v[16] / enter f / push {callers} / {use} / pop {callers} / return")).call("f", out, 2)
    assert struct.unpack("<4I", out) == (32,) * 4


def test_string_instructions():
    text = "int64 n / int64 x / enter f / n = input_2 / while (n) { *input_0++ = *input_1++; --n }"
    text += " / n = 2 / x = 33 / while (n) { *input_0++ = x; --n } / return"
    out = bytearray(b"........")
    build("amd64", lines(text)).call("f", out, bytearray(b"hello"), 5)
    assert out == b"hello!!."


def test_pins_by_number():
    text = lines("int64 x / reg128 v / enter f / x = 1 / assign 8 to x / v = x / assign xmm9 to v / return")
    assert instructions(translate("amd64", text)) == ["mov $1, %r10d", "movq %r10, %xmm9"]


def test_the_reads_of_nothing_that_stay_legal():
    text = "reg128 v / reg128 w / int32 x / stack128 s / enter f / x ^= x / w ^= w / x = &s"
    assert translate("arm", lines(text + " / v = mem64[input_0]v[1] / mem64[x] = v[0] / return"))


def test_a_half_written_register_may_be_used_whole():
    assert translate(
        "arm", lines("reg128 v / enter f / v = mem64[input_0]v[1] / 4x v += v / mem64[input_0] = v[0] / return")
    )


def test_echoed_source_is_taken_back():
    assert translate(
        "amd64", lines("int64 input_0 / int64 caller_r11 / stack64 input_6 / startcode / enter f / return")
    )


def test_a_flag_computed_but_not_announced_is_a_warning():
    text = lines("enter f / again: / unsigned>? input_0 -= 1 / goto again if != / return")
    warnings = []
    assert "jne" in translate("amd64", text, warnings=warnings)
    assert [warning[:17] for warning in warnings] == ["main.q:4: warning"]


@pytest.mark.parametrize(("spellings", "mnemonic"), [
    (["a = b[2,3]c[0,1]", "a = b[2]b[3]c[0]c[1]", "a[0,1] = b[1],c[0]"], "vext.32"),
    (["a = a[1]a[0]", "a = a[1,0]", "a = a[2,3]a[0,1]"], "vswp"),
    (["a = b[1]a[1]", "a = b[2,3]a[2,3]"], "vmov"),
    (["a = a[1]a[0]a[2,3]", "a = a[0,1]a[3]a[2]", "a = b[1]b[0]b[3]b[2]"], "vrev64.32"),
    (["a = a[0,2,1,3]", "a[0,1,2,3] = a[0]a[2]a[1]a[3]"], "vtrn.32"),
    (["a[0,1,2,3] b[0,1,2,3] = a[0]b[0]a[1]b[1] a[2]b[2]a[3]b[3]"], "vzip.32"),
])  # fmt: skip
def test_spellings_of_a_permutation(spellings, mnemonic):
    text = lines(f"reg128 a, b, c / enter f / new a / new b / new c / {' / '.join(spellings)} / return")
    assert [line.split()[0] for line in instructions(translate("arm", text))] == [mnemonic] * len(spellings)

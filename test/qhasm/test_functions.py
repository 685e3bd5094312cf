"""Functions, flags, subroutines, tables and the allocator, seen by running the code."""

import itertools
import operator
import struct

import pytest
from meaning import mask, signed
from processors import BITS, link
from sources import build, each_target, folder_with, function, instructions, translate

import qhasm

RETURNS = "size_t f(size_t a, size_t b)"


def returning(target, body, prototype=RETURNS):
    return build(target, function(body, prototype))


@each_target
def test_arguments_in_registers_and_on_the_stack(target):
    prototype = f"size_t f({', '.join(f'size_t a{k}' for k in range(9))})"
    body = "stack256 forces_alignment / WORD sum / sum = &forces_alignment / sum = 0"
    body += "".join(f" / sum <<= 3 / sum += a{k}" for k in range(9))
    assert returning(target, body + " / return sum", prototype).call("f", 1, 2, 3, 4, 5, 6, 7, 1, 2) == 0o123456712


@pytest.mark.parametrize("before", [1, 8])
@pytest.mark.parametrize(
    ("type", "value"), [("uint8_t", 0x81), ("int16_t", -0x7F7F), ("unsigned", 0x80008081), ("int", -0x7FFF7F7F)]
)
@pytest.mark.parametrize("target", ["arm64", "amd64"])
def test_narrow_integers_arrive_extended(target, before, type, value):
    prototype = f"size_t f({''.join(f'size_t a{k}, ' for k in range(before))}{type} n)"
    library = returning(target, "int64 r / r = n / return r", prototype)
    assert library.call("f", *[0] * before, 0x1234567880008081) == value & mask(64)


@pytest.mark.parametrize(
    ("type", "value"), [("uint8_t", 0x81), ("int8_t", -0x7F), ("uint16_t", 0x8081), ("int16_t", -0x7F7F)]
)
@pytest.mark.parametrize("target", ["arm", "arm64", "amd64"])
def test_a_narrow_result_is_extended(target, type, value):
    library = returning(target, "a += 2 / return a", f"{type} f(size_t a)")
    assert library.call("f", 0x1234807F) & mask(32) == value & mask(32)


def test_a_64_bit_argument_takes_an_even_pair_on_arm():
    library = returning(
        "arm", "a = n[1] - n[0] / a += m[1] / return a", "size_t f(size_t a, uint64_t n, int k, uint64_t m)"
    )
    assert library.call("f", 0, 999, 5, 105, 999, 999, 999, 20) == 120


def flag_values(a, b, bits):
    difference = signed(a, bits) - signed(b, bits)
    return {
        "=": a == b, "unsigned<": a < b, "unsigned>": a > b, "signed<": difference < 0, "signed>": difference > 0,
        "negative": signed(a - b, bits) < 0, "overflow": difference != signed(difference, bits),
        "carry": a + b > mask(bits),
    }  # fmt: skip


@each_target
@pytest.mark.parametrize("flag", flag_values(0, 0, 32))
def test_conditions(target, flag):
    bits, setter = BITS[target][0], f"{flag}? a {'+=' if flag == 'carry' else '-'} b"
    uses = {"jump": "goto yes if {} / r = 0 / yes:", "move": "b = 0 / r = b if {} / r ^= 1"}
    cases = list(itertools.product(uses, ["", "!"]))
    text = "".join(
        function(
            f"WORD r / {setter} / r = 1 / {uses[use].format(sign + flag)} / return r", RETURNS.replace("f(", f"f{k}(")
        )
        for k, (use, sign) in enumerate(cases)
    )
    library, edges = build(target, text), [0, 1, mask(bits - 1), 1 << bits - 1, mask(bits)]
    for (k, (_, sign)), a, b in itertools.product(enumerate(cases), edges, edges):
        assert library.call(f"f{k}", a, b) == (flag_values(a, b, bits)[flag] != bool(sign))


@each_target
@pytest.mark.parametrize("sign", "+-")
def test_carry_chain(target, sign):
    size = BITS[target][0] // 8
    body = f"""
        WORD x[3], y[3]
        for i in range(3)
          x[i] = MEM[p + {{{size} * i}}]
          y[i] = MEM[p + {{{size} * (i + 3)}}]
        end
        carry? x[0] {sign}= y[0]
        carry? x[1] {sign}= y[1] {sign} carry
        x[2] {sign}= y[2] {sign} carry
        for i in range(3)
          MEM[p + {{{size} * i}}] = x[i]
        end
    """
    library = build(target, function(body))
    for a, b in [(mask(16 * size), 1), (1 << 16 * size, 1), (5, 3), (0, mask(24 * size))]:
        data = bytearray(a.to_bytes(3 * size, "little") + b.to_bytes(3 * size, "little"))
        library.call("f", data, 0)
        assert int.from_bytes(data[: 3 * size], "little") == (a + b if sign == "+" else a - b) & mask(24 * size)


def test_on_arm_the_prefix_selects_the_instruction():
    assert [line.split()[0] for line in instructions(translate("arm", function("n -= 1 / =? n -= 1")))] == [
        "sub",
        "subs",
    ]


def test_on_amd64_no_flag_setter_is_substituted():
    found = instructions(translate("amd64", function("n = 0 / n = n + p / n = n - 1")))
    assert [line.split()[0] for line in found] == ["mov", "lea", "lea"]


@each_target
def test_flags_survive_labels_and_jumps(target):
    body = "WORD r / =? a - b / goto far / back: / goto done if = / r = 2 / done: / return r / far: / r = 1 / goto back"
    library = returning(target, body)
    assert [library.call("f", 4, b) for b in (4, 5)] == [1, 2]


@each_target
def test_nothing_is_dropped_or_added(target):
    assert len(instructions(translate(target, function("WORD t / t = n / t = t / t = 5 / new t / free t")))) == 3


def test_a_name_may_move_after_each_write():
    body = "int32 t / t = 1 / assign r4 to t / mem32[p] = t / t = 2 / assign r9 to t / mem32[p] = t"
    assert instructions(translate("arm", function(body)))[::2] == ["mov r4, #1", "mov r9, #2"]


def test_halves_live_and_die_separately():
    body = """
        reg128 q[16]
        reg64 d[16]
        for v in q
          v = mem128[p]
        end
        for v, low in zip(q, d)
          2x low = v.lo + v.hi
          free v.hi
        end
        for v, low in zip(q, d)
          low ^= v.hi
          mem64[p] = low; p += 8
        end
    """
    data = bytearray(struct.pack("<4I", 1, 2, 10, 20) + bytes(112))
    build("arm", function(body, clauses="needs neon")).call("f", data, 0)
    assert data == struct.pack("<2I", 11 ^ 10, 22 ^ 20) * 16


def test_xmm_and_ymm_are_one_pool():
    body = "reg128 x / reg256 y / x = mem128[p] / y = mem256[p] / mem128[p] = x / mem256[p] = y"
    first, second = instructions(translate("amd64", function(body, clauses="needs avx2")))[:2]
    assert first.partition("%xmm")[2] != second.partition("%ymm")[2]


@each_target
def test_stack_slots_are_shared_unless_their_address_is_taken(target):
    shared = instructions(translate(target, function("SLOT s, t / s = n / n = s / t = n / n = t")))
    assert shared[0].split(",", 1)[1] == shared[2].split(",", 1)[1]
    body = "SLOT s, t / WORD p, q / p = &s / MEM[p] = a / q = &t / MEM[q] = b / q = MEM[p] / return q"
    assert returning(target, body).call("f", 1, 2) == 1


@pytest.mark.parametrize(
    ("target", "type", "alignment"), [("arm", "stack128", 16), ("amd64", "stack128", 16), ("amd64", "stack320", 32)]
)
def test_stack_variables_are_aligned(target, type, alignment):
    library = returning(target, f"SLOT odd / {type} s / WORD r / odd = a / r = &s / a = odd / return r")
    assert {library.call("f", 0, 0) % alignment for _ in range(16)} == {0}


@each_target
def test_tables(target):
    tables = "table uint8 bytes = [1, 2, -1]\ntable uint64 longs = [i << 32 | 7 for i in range(3)]\n"
    body = "WORD t, r / t = &bytes / r = mem8[t + 2] / t = &longs / a = mem32[t + 20] / r += a"
    body += " / t &= 31 / r += t / return r"
    assert build(target, tables + function(body, RETURNS)).call("f", 0, 0) == 255 + 2


@each_target
def test_functions_share_a_subroutine(target):
    text = "WORD total\nSLOT step\nsubroutine add\nWORD t\nt = step\n"
    text += "=? t - 0\ngoto some if !=\nreturn\nsome:\ntotal += t\nend\n"
    text += function("total = a / step = b / call add / call add / return total", RETURNS)
    text += function("total = 100 / step = a / call add / total += b / return total", RETURNS.replace("f(", "g("))
    library = build(target, text)
    assert [library.call("f", 1, 10), library.call("f", 1, 0), library.call("g", 20, 3)] == [21, 1, 123]


@each_target
def test_a_subroutine_calls_another(target):
    park, restore = ("saved = return_address", "return_address = saved") if target != "amd64" else ("nop", "nop")
    body = f"""
        WORD r
        SLOT saved
        r = a
        call outer
        call outer
        return r
        subroutine outer
          {park}
          call inner
          r += b
          {restore}
        end
        subroutine inner
          r <<= 1
        end
    """
    assert returning(target, body).call("f", 1, 3) == 13


COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@each_target
@pytest.mark.parametrize("before", [0, 7])
@pytest.mark.parametrize(("type", "bound", "values"), [
    ("size_t", 64, [0, 63, 64, 65, 1 << 31]),
    ("uint8_t", 200, [0, 199, 200, 255]),
    ("int", -2, [-3, -2, -1, 0, 1 << 30]),
])  # fmt: skip
def test_when_compares_as_c_does(target, before, type, bound, values):
    parameters = "".join(f"size_t a{k}, " for k in range(before)) + f"{type} n"
    text = "".join(
        function(f"n = 0 / return n / when n {sign} {bound} / n = 1 / return n", f"int f{k}({parameters})")
        for k, sign in enumerate(COMPARISONS)
    )
    library, junk = build(target, text), 0xAB << 32 if type != "size_t" else 0
    for (k, compare), value in itertools.product(enumerate(COMPARISONS.values()), values):
        assert library.call(f"f{k}", *[0] * before, value & mask(32) | junk) == compare(value, bound)


@each_target
def test_the_first_when_that_holds_is_taken_and_only_it_pays(target):
    heavy = "WORD v[12] / stack512 s / for x in v / x = b / end / MEM[&s + 8] = b / for x in v[1:] / v[0] += x / end"
    body = f"return b / when a >= 100 / {heavy} / return v[0] / when a >= 10 / WORD v / v = a + b / return v"
    library = returning(target, body)
    assert library.call("f", 100, 2) == 24
    assert library.after.memory != library.before.memory
    for a, result in ((9, 2), (10, 12)):
        assert library.call("f", a, 2) == result
        assert library.after.memory == library.before.memory


@each_target
def test_bodies_may_share_a_subroutine(target):
    text = "WORD total\nSLOT s\nsubroutine double\ns = total\ntotal += total\nend\n"
    body = "total = b / call double / return total / when a > 0 / total = a / call double / call double / return total"
    library = build(target, text + function(body, RETURNS))
    assert [library.call("f", 0, 3), library.call("f", 5, 3)] == [6, 20]


@each_target
def test_align_pads_with_no_ops(target):
    assert returning(target, "WORD r / r = a / align 64 / r += b / return r").call("f", 2, 3) == 5


def test_needs_selects_the_encoding():
    body = "reg128 a / a = mem128[p] / 2x a += a"
    assert instructions(translate("amd64", function(body)))[1].startswith("paddq")
    assert instructions(translate("amd64", function(body, clauses="needs avx2")))[1].startswith("vpaddq")


def test_vzeroupper_on_every_way_out():
    body = "reg256 y / y = mem256[p] / =? n - 0 / goto late if = / return / late: / mem256[p] = y"
    lines = [
        line.split()[0]
        for line in translate("amd64", function(body, clauses="needs avx2")).splitlines()
        if line.strip()
    ]
    assert lines.count("vzeroupper") == lines.count("ret") > 0


CONTRACT = """
    # Mixes in into out.
    function void mix(uint8_t *out, const uint8_t *in, size_t len, const uint32_t key[8], const uint64_t *state)
      writes out[len]
      reads in[len]
      reads state[4]
      inplace out in
      requires len % 2 == 0
      opaque state from expand
      public key
      secret len
      return
    end
"""


@each_target
def test_the_contract(target):
    with folder_with(target, CONTRACT):
        (contract,) = qhasm.contracts("main.q", target)
    assert (contract.about, contract.requires, contract.inplace) == (
        ["Mixes in into out."],
        ["len % 2 == 0"],
        [("out", "in")],
    )
    assert [(p.name, p.access, p.count, p.secret, p.made_by) for p in contract.parameters] == [
        ("out", "writes", "len", True, None),
        ("in", "reads", "len", True, None),
        ("len", None, None, True, None),
        ("key", "reads", "8", False, None),
        ("state", "reads", "4", True, "expand"),
    ]
    header = " ".join(translate(target, CONTRACT, constant_time=True).partition(".text")[0].replace("\n *", "").split())
    for part in (
        "Mixes in into out.",
        "void mix(uint8_t *out,",
        "len % 2 == 0",
        "Secret: *out, *in, len, *state",
        "Public: *key",
    ):
        assert part in header


@each_target
def test_only_functions_are_exported(target):
    text = "table uint8 data = [1]\nsubroutine helper\nend\n" + function("p = &data / loop: / call helper")
    assembly = translate(target, text)
    names = {name for name in link(target, assembly)[1] if not name.startswith(("$", ".L", "__aeabi_unwind"))}
    assert names - {"", "window", "code.o"} == {"f", "f.helper"} and assembly.count(".globl") == 1


@each_target
def test_a_comment_cannot_break_the_output(target):
    text = "# ends */ early /* and #if\n" + function("n = *(uint8 *) (p + 0)" if target != "arm64" else "n *= p")
    for assembler in ("as", "clang"):
        assert "f" in link(target, translate(target, text), assembler)[1]

"""Each mistake is refused at its line, with its cause. In the sources here `!!` marks that line."""

import pytest
from sources import each_classic_target, function, refusal, translate

from qhasm import limits


def inside(body):
    return function(f"WORD a, b / SLOT s / {body}")


def neon(body):
    return function(f"reg128 u, v / reg64 d / new u / new v / new d / {body}", clauses="needs neon")


def avx(body):
    return function(f"reg128 x / reg256 y / new x / new y / {body}", clauses="needs avx2")


def check(target, text, cause):
    lines = text.replace(" / ", "\n").split("\n")
    (number,) = (k for k, line in enumerate(lines, 1) if "!!" in line)
    first, quoted, *details = refusal(target, "\n".join(lines).replace("!!", "")).split("\n")
    assert first.startswith(f"main.q:{number}: error: ")
    assert len(quoted) > 4
    assert cause in "\n".join([first, *details])


READING = [
    ("!!end", "closes nothing"),
    ("!!for i in range(2)", "has no `end`"),
    ("!!else", "belongs to no `if`"),
    ("if 1 / else / !!elif 2 / end", "belongs to no `if`"),
    ("for i in [] / !!with / end", "belongs to no `interleave`"),
    ("!!const L = [1,\n2", "never closed"),
    ("!!int64 caf\u00e9", "U+00E9"),
    ("!!int64 a\0", "U+0000"),
    ("!!:name:fe:", "machine description"),
]
EXPANSION = [
    ("const SIZE = 1 / !!const B = SIZ", "did you mean `SIZE`"),
    ("const A = 1 / !!const A = 2", "already declared"),
    ("int64 a / !!int64 a", "already declared"),
    ("!!int64 12", "cannot be a name"),
    ("!!int64 a b", "expected `int64 NAME"),
    ("!!int64 a[-1]", "an array has"),
    ("!!stack40 s", "no multiple of 32"),
    ("!!reg128 input_0", "predeclared"),
    ("!!float80 m", "x87"),
    ("!!const A", "expected `const NAME"),
    ("!!const A = 1 +", "unfinished"),
    ("!!const A = 1 2", "unexpected `2`"),
    ("!!const A = 1/0", "division by zero"),
    ("!!const A = 1 << -1", "negative"),
    ("!!const A = [1, 2][2]", "outside a list of 2"),
    ("!!const A = [1] - 1", "an integer is needed"),
    ("!!const A = len(3)", "a list is needed"),
    ("!!const A = min([])", "cannot take"),
    ("!!const A = range(1, 2, 0)", "step"),
    ("!!const A = [1][::0]", "step"),
    ("!!const A, B = [1, 2, 3]", "2 names cannot take a list of 3"),
    ("!!assert 1 > 2", "assertion is false"),
    ("if 0 / !!elif missing / end", "`missing` is not declared"),
    ("!!for i range(2) / end", "expected `for NAME in LIST`"),
    ("!!macro m / end", "expected `macro NAME("),
    ("!!macro m(a, a) / end", "same name"),
    ("macro round(a) / end / !!rounb(1)", "did you mean `round`"),
    ("macro m(a, b = 1) / end / !!m()", "cannot take 0"),
    ("macro m(a) / end / !!m(1, 2)", "cannot take 2"),
    ("macro m(a) / end / !!m(1) m(2)", "stands alone"),
    ("macro m() / const K = 1 / end / m() / !!const B = K", "`K` is not declared"),
    ('!!include "absent.qi"', "cannot read absent.qi"),
    ("!!include absent", 'expected `include "FILE"`'),
    ('!!include "."', "not a regular file"),
    ('!!include "main.q"', "include cycle"),
    ("!!table uint8 t = [256]", "does not fit in 8 bits"),
    ("!!table float t = [1]", "uint8, uint16, uint32, uint64"),
    ("for i in range(2) / !!const64 k = 1 / end", "already"),
    ("!!const32 1", "needs a `constant NAME:`"),
    ("constant c: / !!const128 1 2", "expected"),
    ("!!interleave 1:2:3 / with / end", "each of the 2 streams"),
    ("!!interleave 0:1 / with / end", "positive"),
]
PROTOTYPES = [
    ("!!function f / end", "expected a C prototype"),
    ("!!function float f(void) / end", "not `float`"),
    ("!!function void f(double x) / end", "not an integer type"),
    ("!!function void f(size_t) / end", "expected a named"),
    ("!!function void f(int a, int a) / end", "two parameters"),
    ("!!function void f(void) / needs avx9 / return / end", "not a CPU feature"),
    ("function void f(int n) / !!reads n[1] / end", "not a pointer"),
    ("function void f(int n) / !!reads m[1] / end", "not a parameter"),
    ("function void f(const int *m) / !!writes m[1] / end", "const"),
    ("function void f(int *m) / !!reads m / end", "expected `reads POINTER[COUNT]`"),
    ("function void f(int *m) / !!inplace m / end", "expected `inplace"),
    ("function void f(int *m) / !!opaque m / end", "expected `opaque"),
    ("function void f(void) / return / end / !!function void f(void) / return / end", "already a function"),
    ("function void f(void) / !!function void g(void) / end / end", "cannot stand inside"),
    ("function void f(int n) / !!return n / end", "returns void"),
    ("function int f(int n) / !!return / end", "returns int"),
]
ANYWHERE = [
    (inside("WORD count / count = 1 / !!a = cuont"), "did you mean `count`"),
    (inside("!!a = n +"), "instruction has this form"),
    (inside("!!a = n; b = n"), "instruction has this form"),
    (inside("!!a = n;"), "instruction has this form"),
    (inside("!!a = {n"), "not closed"),
    (inside("!!a = n.lo"), "not a half"),
    (inside("!!a = b"), "nothing has written it"),
    (inside("!!a = s"), "nothing has written it"),
    (inside("!!a += 1"), "nothing has written it"),
    (inside("!!a = 0x1ffffffffffffffff"), "cannot be encoded"),
    (inside("s = n / !!a = MEM[&s + 8]"), "outside `s`"),
    (inside("!!MEM[&s + -8] = n"), "outside `s`"),
    (inside("!!align 24"), "power of two"),
    (inside("done: / !!goto dome"), "did you mean `done`"),
    (inside("for i in [1] / there: / end / !!goto there"), "local to a macro or a loop"),
    (inside("twice: / !!twice:"), "already defined"),
    (inside("!!goto x if bigger / x:"), "not a condition"),
    (inside("!!zero? n - 1"), "not a flag"),
    (inside("!!=?"), "must follow"),
    (inside("!!carry? a = MEM[p]"), "does not compute the flag `carry`"),
    (inside("!!goto x if = / x:"), "nothing has set it"),
    (inside("!!n += 1 + carry"), "nothing has set it"),
    (inside("unsigned<? n - 1 / !!goto x if = / x:"), "announces other flags"),
    (inside("carry? n += 1 / =? n &= 1 / !!n += 1 + carry"), "n &= 1"),
    (inside("=? n - 1 / x: / !!goto y if = / carry? n += 1 / goto x / y:"), "n += 1"),
    (inside("=? n - 1 / call g / !!goto x if = / x: / subroutine g / carry? p += 1 / end"), "p += 1"),
    (inside("!!assign r99 to n"), "not a register"),
    (inside("!!call absent"), "no subroutine `absent`"),
    (inside("call g / subroutine g / !!call g / end"), "recursive"),
    (inside("call g / subroutine g / !!return n / end"), "no result"),
    (inside("subroutine g / end / !!subroutine g / end"), "already defined"),
    (inside("!!leave"), "ends with `return`"),
    (inside("!!enter g"), "cannot stand inside"),
    (inside("interleave / a = 1 / with / !!b = a / end"), "writes `a`"),
    (inside("a = 1 / interleave 1:1 / carry? n += 1 / !!n += 1 + carry / with / carry? a += 1 / end"), "flag"),
    (inside("interleave / !!x: / with / end"), "straight-line"),
    (inside("x: / interleave / !!goto x / with / end"), "straight-line"),
    (inside("return / !!when p > 1"), "expected `when"),
    (inside("return / !!when n"), "expected `when"),
    (inside("return / !!when n > 0x80000101"), "cannot be encoded"),
    (inside("return / !!when n > -1"), "outside the range"),
    (function("return / !!when n >= 0x100000000", "void f(uint32_t n)"), "outside the range"),
    (function("return / !!when n < 200", "void f(int8_t n)"), "outside the range"),
    (inside("a = 1 / return / when n > 1 / !!n = a"), "`a` is not declared"),
    (inside("x: / return / when n > 1 / !!goto x"), "no label"),
    (inside("!!n = 1 / when n > 1"), "lacks a return"),
    ("!!when n > 1", "belongs to no `function`"),
    ("const64 f = 1 / !!enter f / return", "already"),
    ("function void f(int n) / !!n = 1 / end", "lacks a return"),
    ("WORD a / !!a = 1", "in no function"),
    ("!!return", "in no function"),
    ("enter f / input_0 = 1 / !!enter g / return", "lacks a return"),
    ("WORD count / enter f / count = 1 / !!count = cuont / return", "`cuont` is not declared"),
    ("WORD a / input a / !!input a / enter f / leave", "already bound"),
    ("reg128 v / !!input v / enter f / leave", "cannot take"),
    ("reg128 v / enter f / new v / !!return v", "a result is an integer"),
]
ARM = [
    (inside("!!a = n + 257"), "cannot be encoded"),
    (inside("!!a = n + 0x100000000"), "cannot be encoded"),
    (inside("!!a = n << 32"), "from 1 to 31"),
    (inside("!!a = mem32[p + 4096]"), "-4095 to 4095"),
    (inside("!!a = mem16[p + 256]"), "-255 to 255"),
    (inside("!!a b = mem64[p + 256]"), "-255 to 255"),
    (inside("!!a = bits 9 to 8 of n"), "cannot be encoded"),
    (inside("!!a a = n unsigned* n"), "twice"),
    (inside("!!p = mem32[p]; p += 4"), "twice"),
    (inside("!!mem32[p] = p; p += 4"), "two registers"),
    (inside("!!assign r4 to n"), "copy it first"),
    (inside("!!assign d0 to n"), "wrong type"),
    (inside("a = 1 / b = 2 / mem64[p] = a b / !!mem64[p] = b a"), "copy"),
    (inside("a = 1 / b = 2 / !!mem96[p] = a b a"), "rising order"),
    (inside("stack2048 big / stack4096 bigger / a = &big / a = &bigger / !!a = mem16[&bigger]"), "offset 256"),
    (inside("stack32768 huge / !!a = &huge"), "larger than 4080"),
    (inside("call g / !!subroutine g / call h / end / subroutine h / end"), "park it"),
    (inside("reg128 v / !!v = mem128[p]"), "needs neon"),
    (neon("reg128 w[4] / !!pop w[0] w[1] w[2] w[3]"), "nothing has written it"),
    (neon("push u v u v / !!push u v u v"), "`pop`"),
    ("!!function uint64_t f(void) / end", "fit in one register"),
    (neon("!!d = mem64[p + 1024]"), "in steps of 4"),
    (neon("!!d = mem64[p + 2]"), "in steps of 4"),
    (neon("!!u = mem128[p]; p += 8"), "no arm instruction"),
    (neon("!!4x u = 0x101"), "cannot be encoded"),
    (neon("!!2x u = 1"), "cannot be encoded"),
    (neon("!!4x u = v unsigned>> 0"), "from 1 to 32"),
    (neon("!!u = v + d"), "no arm instruction"),
    (neon("!!u v = u[0,2]v[1,3]u[1,3]v[0,2]"), "classic"),
    (neon("!!u = v[3,0,2,1]"), "no arm instruction"),
    (neon("!!4x transpose u u"), "twice"),
    (neon("=? n - 0 / !!u = v if ="), "cannot be conditional"),
    (neon("assign d16 to d / !!4x u = v * d[0]"), "copy it first"),
]
AMD64 = [
    (inside("!!n += 0x80000000"), "cannot be encoded"),
    (inside("!!a = mem64[p + 0x80000000]"), "cannot be encoded"),
    (inside("!!a = mem64[p + n * 3]"), "cannot be encoded"),
    (inside("!!n <<= 64"), "from 1 to 63"),
    (inside("!!p <<= n"), "copy it first"),
    (inside("carry? n += 1 / p ^= 1 / !!n += 0 + carry"), "p ^= 1"),
    (inside("carry? n += 1 / p <<= 1 / !!n += 0 + carry"), "p <<= 1"),
    (inside("!!a = n >>> 3"), "needs bmi2"),
    (inside("!!(uint8) n = 1 or 0"), "must end in `if"),
    (inside("stack262400 huge / !!a = &huge"), "larger than 32768"),
    (inside("s = n / call g / call h / subroutine g / call h / end / subroutine h / !!a = s / end"), "same depth"),
    (
        "int64 h, l / enter f / l = 1 / !!(uint128) h l = l * input_0 / input_0 = input_2 / return",
        "both must be in rdx",
    ),
    (avx("!!y.lo = x"), "can only be read"),
    (avx("!!x = y.hi"), "only the low half"),
    (avx("!!y = x"), "no amd64 instruction"),
    (avx("!!uint6464 x <<= 1"), "legacy SSE"),
    (avx("!!x <<= 12"), "in steps of 8"),
]


@pytest.mark.parametrize(("text", "cause"), READING + EXPANSION + PROTOTYPES + AMD64)
def test_on_amd64(text, cause):
    check("amd64", text, cause)


@pytest.mark.parametrize(("text", "cause"), ARM)
def test_on_arm(text, cause):
    check("arm", text, cause)


@each_classic_target
@pytest.mark.parametrize(("text", "cause"), ANYWHERE)
def test_on_both(target, text, cause):
    check(target, text, cause)


def test_the_chain_of_macros_and_includes():
    files = {"lib/m.qi": "macro inner(x)\n  x = oops  # why\nend\nmacro outer(x)\n  inner(x)\nend\n"}
    assert refusal("arm", 'include "lib/m.qi"\n' + function("outer(n)"), files=files).split("\n") == [
        "lib/m.qi:2: error: `oops` is not declared",
        "    x = oops",
        "  from lib/m.qi:5: inner(x)",
        "  from main.q:3: outer(n)",
    ]


@pytest.mark.parametrize(("target", "type", "count"), [
    ("arm", "int32", 14), ("arm", "reg128", 16), ("arm", "reg64", 32), ("amd64", "int64", 15), ("amd64", "reg256", 16),
])  # fmt: skip
def test_the_register_file_can_be_filled_but_no_more(target, type, count):
    def holding(count):
        return function(f"{type} v[{count}] / for x in v / new x / end / for x in v / free x / end")

    assert translate(target, holding(count))
    message = refusal(target, holding(count + 1))
    assert "out of registers" in message
    assert all(f"live: v[{k}], from main.q:4" in message for k in range(count + 1))


def calls(depth, times):
    chain = "".join(f"subroutine s{k} / " + f"call s{k + 1} / " * times + "end / " for k in range(depth))
    return function("call s0") + chain + f"subroutine s{depth} / end"


@pytest.mark.parametrize(("text", "cause"), [
    ("macro m() / m() / end / m()", "more than 64 deep"),
    ("if 1 / " * 65 + "end / " * 65, "more than 64 deep"),
    ("const A = " + "(" * 200 + "1" + ")" * 200, "more than 64 deep"),
    ("const A = " + "-" * 2000 + "1", "more than 64 deep"),
    ("const A = " + "[" * 200 + "]" * 200, "more than 64 deep"),
    (calls(70, 1), "64 deep"),
    (calls(30, 2), "1,000,000"),
    ("for i in range(60000) / for j in range(60000) / end / end", "more than 1,000,000"),
    ("const A = " + "1 + " * 2500 + "1", "longer than 10,000"),
    ("const A = range(65537)", "65,536"),
    ("const A = [0] * (1 << 60)", "65,536"),
    ("int64 a[1000][1000]", "65,536"),
    ("const A = 1 << 4096", "4096 bits"),
    ("const A = 9 ** 9 ** 9", "4096 bits"),
    ("const A = " + "9" * 5000, "is not declared"),
], ids=lambda value: value[:24])  # fmt: skip
def test_limits(text, cause):
    assert cause in refusal("amd64", text.replace(" / ", "\n"))


def test_what_is_just_within_the_limits():
    text = "macro m(k) / if k / m(k - 1) / end / end / m(63) / const A = 1 << 4095 / const B = range(65536) / "
    text += "const C = " + "(" * 63 + "1" + ")" * 63 + " / " + "if 1 / " * 64 + "end / " * 64
    assert translate("amd64", text.replace(" / ", "\n"))


def test_macros_that_double_meet_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "STATEMENTS", 5000)
    text = "macro m(k)\nif k\nm(k - 1)\nm(k - 1)\nend\nend\nm(50)\n"
    assert "more than 5,000 statements" in refusal("amd64", text)


def test_a_long_file_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    assert "larger than 1 MiB" in refusal("arm", b"\n" * ((1 << 20) + 1))


def test_an_include_cycle_shows_its_way():
    message = refusal("arm", 'include "a.qi"', files={"a.qi": 'include "b.qi"', "b.qi": 'include "./a.qi"'})
    assert all(part in message for part in ("b.qi:1: error: include cycle", "from a.qi:1", "from main.q:1"))


@pytest.mark.parametrize(("target", "bits"), [("arm", 8 * 4080), ("arm64", 8 * 16368), ("amd64", 8 * 32768)])
def test_the_largest_frame(target, bits):
    assert translate(target, function(f"stack{bits} s / p = &s"))


def test_a_hopeless_number_of_live_values():
    body = "int32 all[20010] / for x in all / new x / end / for x in all / free x / end"
    assert "out of registers" in refusal("arm", function(body))


def test_a_flag_that_two_streams_announce_cannot_be_read_after_them():
    body = "interleave / =? n -= 1 / with / =? p -= 1 / end / goto done if = / done:"
    assert "two streams of an `interleave` announce the flag `=`" in refusal("arm", function(body))

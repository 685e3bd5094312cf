"""tools/kernelfile gives back what the translator wrote."""

import pytest
from support import ROOT

import qhasm
from kernelfile import Parameter, evaluate, exports_of, functions_in, instructions_in

TEXT = """/*
 * Generated.
 *
 * int f(uint32_t h[5], const uint8_t *m, size_t len, const uint64_t *powers, unsigned rounds);
 *     Requires: nothing of this sentence, which is prose.
 *     CPU features: avx2 bmi2
 *     Stack:        920 bytes
 *     Reads:        m[(len + 1) * 2], powers[92]
 *     Updates:      h[5]
 *     Opaque:       powers is filled by expand
 *     In place:     h may equal m; no other overlap
 *     Requires:     h[4] < 4 && (len == 1 || len > 8 && len < 10)
 *     Requires:     rounds == 8 || rounds > 10 && rounds < 13
 *     Secret:       *h, *m
 *
 * void g(void);
 *     CPU features: none
 */
\t.globl f
f:
\t/* a step,
\t   on two lines */
\taddq $1, %rax  /* x += 1  (f.q:3) */
\tret // return
"""


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")], ids=["plain", "from Windows"])
def test_each_clause(tmp_path, text):
    path = tmp_path / "a=b.s"
    path.write_bytes(text.encode())
    f, g = functions_in(path)
    assert (f.name, f.result, f.features, f.stack) == ("f", "int", ("avx2", "bmi2"), 920)
    assert f.parameters[:4] == [
        Parameter("h", "uint32_t", True, "updates", "5", True, ("m",), ""),
        Parameter("m", "const uint8_t", True, "reads", "(len + 1) * 2", True, (), ""),
        Parameter("len", "size_t", False, "", "", False, (), ""),
        Parameter("powers", "const uint64_t", True, "reads", "92", False, (), "expand"),
    ]
    assert f.requires == ["h[4] < 4", "(len == 1 || len > 8 && len < 10)", "rounds == 8 || rounds > 10 && rounds < 13"]
    assert [n for n in range(20) if f.allows({"len": n})] == [1, 9]
    assert [n for n in range(20) if f.allows({"len": 1, "rounds": n})] == [8, 11, 12]
    assert (g.prototype, g.features, g.stack, g.parameters) == ("void g(void);", (), None, [])
    assert exports_of(path) == ["f"]


def test_the_header_says_what_the_source_says():
    (written,) = qhasm.contracts(ROOT / "kernels/nh/neon.q", "arm")[:1]
    read = functions_in(ROOT / "arm/nh_neon.s")[0]
    assert (read.prototype, " && ".join(read.requires)) == (written.prototype, " && ".join(written.requires))
    assert [(p.name, p.access, p.count, p.is_secret) for p in read.parameters] == [
        (p.name, p.access or "", p.count or "", p.secret) for p in written.parameters
    ]


def test_instructions():
    add, ret = instructions_in(TEXT)
    assert (add.number, add.mnemonic, add.operands, add.follows) == (23, "addq", "$1, %rax", (".globl f", "f:"))
    assert (add.echo, ret.echo, ret.operands) == ("x += 1  (f.q:3)", "return", "")


@pytest.mark.parametrize(
    ("expression", "value"),
    [("n & 3 == 2", 0), ("(n & 3) == 2", 1), ("9 > n > 2", 0), ("n - 2 - 1 << 1 + 1", 12), ("!n ? 1 : 0x10u / n", 2)],
)
def test_expressions_are_those_of_c(expression, value):
    assert evaluate(expression, {"n": 6}) == value


@pytest.mark.parametrize("expression", ["", "n +", "(n", "n n", "m", "n[0]", "__import__('os')", "2 ** n"])
def test_other_text_is_refused(expression):
    with pytest.raises(ValueError, match="cannot read"):
        evaluate(expression, {"n": 6})

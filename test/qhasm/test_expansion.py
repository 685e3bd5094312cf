"""What happens at translation time: expressions, macros, loops, includes and `interleave`."""

import pytest
from sources import each_target, function, instructions, translate

import qhasm


def constants(text, files=None):
    """The numbers that the text passes to `say`, in order."""
    source = "int64 said\nmacro say(number)\nsaid = number\nend\n" + function(text)
    return [int(line.split("$")[1].split(",")[0], 0) for line in instructions(translate("amd64", source, files=files))]


@pytest.mark.parametrize("expression", [
    "1 + 2 * 3", "(1 + 2) * 3", "7 - 2 - 1", "-7 // 2", "-7 % 3", "2 ** 3 ** 2", "-2 ** 2", "1 << 2 + 3", "~5 & 0xff",
    "6 ^ 3 | 8 & 12", "(1 << 200) >> 198", "0b101 + 0x1F", "1 < 2 < 3", "3 > 2 > 2", "1 < 2 == 1", "1 != 2", "not 3",
    "not 1 == 2", "0 or 5", "4 and 5", "0 and 1 // 0", "1 or 0 and 0", "1 < 2 and 7", "1 if 0 else 2 if 0 else 3",
    "[4, 5, 6][-1]", "[[1, 2], [3, 4]][1][0]", "len([1, 2] + [3] * 4)", "len([])", "[1, 2, 3, 4][::-1][0]",
    "[1, 2, 3, 4][1:3][1]", "len(range(2, 20, 3))", "range(10, 0, -2)[2]", "min(3, 1, 2) + max([4, 9])",
    "[i * i for i in range(9) if i % 2][2]", "[a * b for a, b in zip([2, 3], [5, 7])][1]",
    "[i + v for i, v in enumerate([10, 20])][1]", "[v for v in reversed([1, 2, 3])][0]", "2 in [1, 2]",
    "[10 * i + j for i in range(3) for j in range(i)][2]", "[1, 2] == [1, 2]", "3 not in [1, 2]",
])  # fmt: skip
def test_expressions_are_pythons(expression):
    assert constants(f"say({{{expression}}})") == [eval(expression)]


def test_division_rounds_down():
    assert constants("say(7/2) / say(-7/2)") == [3, -4]


def test_constants_in_statements():
    text = "const A, B = [3, [4, 5]] / said = A / said = B[A - 2] / said = {A * B[0]} / said = -A"
    assert constants(text) == [3, 5, 12, -3]


def test_loops_and_choices():
    text = """
        for i, scale in enumerate([10, 20, 30])
          for j in range(i)
            say(scale + j)
          end
          if i == 0
            say(1)
          elif i == 1
            say(2)
          else
            say(3)
          end
        end
        assert len(range(3)) == 3
    """
    assert constants(text) == [1, 20, 2, 30, 31, 3]


def test_a_branch_not_taken_is_not_looked_at():
    assert constants("if 0 / no such statement / say(missing) / end / say(1)") == [1]


def test_defaults_recursion_and_macros_as_values():
    text = """
        macro countdown(n, step = 1)
          if n > 0
            say(n)
            countdown(n - step, step)
          end
        end
        macro twice(action, n)
          action(n)
          action(n)
        end
        twice(countdown, 2)
        countdown(7, 4)
    """
    assert constants(text) == [2, 1, 2, 1, 7, 3]


def test_an_argument_is_evaluated_where_it_is_written():
    text = "const k = 1 / macro show(value) / const k = 50 / say(value * 2) / end / show(k + 2) / say(k)"
    assert constants(text) == [6, 1]


def test_a_free_name_is_looked_up_where_the_macro_is_called():
    assert constants("macro show() / say(k) / end / for k in [4, 5] / show() / end") == [4, 5]


def test_an_open_bracket_continues_a_line():
    assert constants("const L = [1,  # first\n 2]\nsay(L[0] +\n L[1])") == [3]


def test_text_arguments():
    text = function("macro combine(how, what) / n how what / end / combine(+=, mem64[p + 8]) / combine(^=, 5)")
    assert instructions(translate("amd64", text)) == ["add 8(%rdi), %rsi", "xor $5, %rsi"]


def test_arrays_and_second_names():
    body = "int32 row[2][3] / const a, b = row[1][:2] / a = 1 / b = 2 / assign r5 to row[1][0] / assign r7 to b"
    assert instructions(translate("arm", function(body + " / n = row[1][1] - a")))[-1].endswith("r7, r5")


@each_target
def test_each_expansion_has_its_own_variables_and_labels(target):
    text = "macro wait() / WORD t / t = 3 / again: / =? t -= 1 / goto again if != / end / wait() / wait()"
    jumps = [line.split()[1] for line in instructions(translate(target, function(text))) if ".L" in line]
    assert len(set(jumps)) == 2


def test_includes_are_relative_to_the_including_file():
    files = {"lib/outer.qi": 'say(1)\ninclude "../deep/inner.qi"\n', "deep/inner.qi": "say(2)\n"}
    assert constants('include "lib/outer.qi" / include "deep/inner.qi"', files) == [1, 2, 2]


def test_an_include_meant_for_cpp_does_not_vanish():
    assert constants('#include "round.q"', {"round.q": "say(9)\n"}) == [9]


def streams(ratio, *lengths):
    arms = [f"int64 said{k} / for i in range({n}) / said{k} = {{{10 * k} + i}} / end" for k, n in enumerate(lengths)]
    return f"interleave {ratio} / " + " / with / ".join(arms) + " / end"


@pytest.mark.parametrize(("ratio", "lengths", "order"), [
    ("2:1", (4, 2), [0, 1, 10, 2, 3, 11]),
    ("2:1", (3, 4), [0, 1, 10, 2, 11, 12, 13]),
    ("1:1:2", (2, 1, 3), [0, 10, 20, 21, 1, 22]),
    ("1:1", (0, 2), [10, 11]),
    ("", (4, 2), [0, 10, 1, 2, 11, 3]),
    ("", (1, 4), [10, 11, 0, 12, 13]),
])  # fmt: skip
def test_interleave(ratio, lengths, order):
    assert constants(streams(ratio, *lengths)) == order


def test_interleave_nests():
    text = f"interleave 2:1 / {streams('1:1', 2, 2)} / with / say(8) / say(9) / end"
    assert constants(text) == [0, 10, 8, 1, 11, 9]


def test_statements_that_emit_nothing_take_no_turn():
    text = "int64 a / interleave 1:1 / new a / a = 1 / free a / a = 2 / with / say(3) / say(4) / end"
    assert constants(text) == [1, 3, 2, 4]


@pytest.mark.parametrize(
    "name", ["table", "end", "for", "if", "const", "carry", "x2", "2p22", "r0", "rax", "new", "mem64"]
)
def test_no_word_is_reserved(name):
    text = function(f"int64 {name} / {name} = 4 / {name} += 1 / n = {name}")
    assert [line.split()[0] for line in instructions(translate("amd64", text))] == ["mov", "add", "mov"]


def test_spaces_only_separate_words():
    tight, loose = (function(line) for line in ("n^=(p>>>7)", "n ^ = ( p > > > 7 )"))
    assert instructions(translate("arm", tight)) == instructions(translate("arm", loose)) != []


PLAIN = function("int32 a   # a comment / a = n + 1 / mem32[p] = a").encode()


@pytest.mark.parametrize("variant", [
    PLAIN.replace(b"\n", b"\r\n"),
    b"\xef\xbb\xbf" + PLAIN,
    PLAIN.replace(b" ", b"\t"),
    PLAIN.replace(b"a comment", b"caf\xe9 \xff\x00 */ \x85"),
    PLAIN.replace(b"a comment", "café \u2028".encode()),
    PLAIN.rstrip(b"\n"),
], ids=["crlf", "byte order mark", "tabs", "latin-1", "utf-8", "no last newline"])  # fmt: skip
def test_the_look_of_a_file_changes_nothing(variant):
    assert translate("arm", variant) == translate("arm", PLAIN)


def test_a_file_names_its_target(tmp_path):
    path, body = tmp_path / "own.q", "function void f(void)\n  return\nend\n"
    path.write_text(f"# A title\n\ntarget ARM\n{body}")
    assert qhasm.translate(path) == qhasm.translate(path, "arm")
    for text, asked, complaint in [
        (f"target arm\n{body}", "amd64", "is for arm, but is being translated for amd64"),
        (f"target arm\ntarget amd64\n{body}", None, "is for amd64"),
        (f"target mips\n{body}", "arm", "no target `mips`"),
        (body, None, "names no target; give --target"),
        (body, "mips", "no target `mips`"),
    ]:
        path.write_text(text)
        with pytest.raises(qhasm.Mistake, match=complaint):
            qhasm.translate(path, asked)

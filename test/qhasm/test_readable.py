"""What makes a kernel readable: `define`, closed macros, steps, and the echoes of a `.s` file."""

import re

import pytest
from sources import function, instructions, refusal, translate


def arm(top, body):
    return translate("arm", top.replace(" / ", "\n") + "\n" + function(body, clauses="needs neon"))


def refused(top, body):
    return refusal("arm", top.replace(" / ", "\n") + "\n" + function(body))


def comments(assembly):
    """Headings and echoes, without places, entry and exit."""
    found = re.findall(r"/\* (.*?)(?:  \(\S+\))? \*/", assembly.partition("/* The caller checks")[0])
    return [text for text in found if text not in ("entry", "return")]


def test_a_definition_gives_numbers_lists_and_variables():
    top = "define half(v, i) = v[i // 2].hi if i % 2 else v[i // 2].lo / define twice(x) = [x, 2 * x]"
    body = "reg128 q[2] / half(q, 3) = mem64[p] / mem64[p + twice(8)[1]] = half(q, twice(1)[1] + 1)"
    assert comments(arm(top, body)) == ["q[1].hi = mem64[p]", "mem64[p + 16] = q[1].hi"]


def test_a_definition_may_call_itself_and_be_passed():
    top = "define gcd(a, b) = gcd(b, a % b) if b else a / define apply(f) = f(84, 60)"
    assert instructions(arm(top, "p += apply(gcd)")) == ["add r0, r0, #12"]


def test_a_definition_sees_the_names_of_its_own_place():
    assert instructions(arm("const K = 1 / define k() = K", "const K = 2 / p += k()")) == ["add r0, r0, #1"]


@pytest.mark.parametrize(
    ("top", "body", "message"),
    [
        ("define f2(x) = x + m", "const m = 1 / p += f2(1)", "in `f2`: `m` is not declared"),
        ("define g(x) = g(x)", "p += g(1)", "calls of `g` nest too deep"),
        ("define g(x) = 1 if x == 0 else g(x - 1) + g(x - 1)", "p += g(1, 2)", "`g(x)` cannot take 2"),
        ("define g(x) x", "", "expected `define NAME"),
        ("define g(x, x) = 1", "", "two parameters have the same name"),
        ("define g(x) = x +", "", "the expression is unfinished"),
        ("define len(x) = 1", "", "already has a meaning"),
        ("macro m() / end", "const a = m()", "`m` returns no value"),
        ("macros closed / macro m() / p += 1 / end", "m()", "`p` is not declared"),
        ("macros closed / macro m() / goto out / end", "m() / out:", "`out`"),
        ("macros closed / macro m(k = K) / const j = k + 1 / end", "const K = 1 / m()", "an integer is needed"),
        ("macro m() uses n / p += n / end", "m()", "`p` is not declared"),
        ("macro a() uses p / p += 1 / end / macro b() uses n / a() / end", "b()", "`p` is not declared"),
        ("macro m() uses / end", "", "expected `macro NAME(PARAMETERS) uses"),
        ("", 'step "', 'expected `step "TITLE"`'),
        ("", 'step "round {t}"', "`t` is not declared"),
    ],
)
def test_mistakes(top, body, message):
    assert message in refused(top, body)


def test_a_closed_macro_sees_the_file_and_an_open_one_its_caller():
    macro, body = "const K = 1 / macro m(x) / x += K / end", "const K = 2 / m(p) / p += K"
    assert instructions(arm(macro, body)) == ["add r0, r0, #2"] * 2
    assert instructions(arm("macros closed / " + macro, body)) == ["add r0, r0, #1", "add r0, r0, #2"]


def test_uses_shares_variables_and_labels():
    top = "macros closed / macro leave_if_zero() uses n, out / =? n - 0 / goto out if = / end"
    assert comments(arm(top, "leave_if_zero() / p += 1 / out:")) == ["=? n - 0", "goto out if =", "p += 1"]


def test_a_closed_macro_keeps_its_surroundings_when_it_is_passed():
    top = "macros closed / macro run(p, action) / action() / end"
    assert comments(arm(top, "macro bump() / p += 4 / end / run(n, bump)")) == ["p += 4"]


def test_the_new_words_are_still_names():
    body = "int32 step, define, macros / step = 1 // one / define = step // two / macros = define / step: / p += macros"
    assert len(instructions(arm("", body))) == 4


def test_an_echo_has_the_real_variables_and_constants():
    top = "macro load(to, source, op, k) / to = source / to op {k << 12} / end"
    body = "int32 w[2] / const AT = 8 / load(w[1], mem32[p + AT], ^=, 3)"
    assert comments(arm(top, body)) == ["w[1] = mem32[p + 8]", "w[1] ^= 0x3000"]


def test_steps_nest_and_end_with_their_block():
    top = 'macro bump(x) / step "Bump {x} # (" / x += 1 / end'
    text = arm(top, 'step "First */" / again: / bump(p) / n += 2 / step "Round {1 + 1}" / n += 3')
    assert comments(text) == ["First * / / Bump p # (", "p += 1", "First * /", "n += 2", "Round 2", "n += 3"]
    assert text.index("Bump") < text.index(".Lagain:")


def test_mixed_steps_are_numbered():
    body = 'step "Both" / interleave / step "Left" / p += 1 / p += 2 / with / step "Right" / n += 1 / end / n += 2'
    heading = ["Both; interleaved:", "  [1] Left", "  [2] Right"]
    assert comments(arm("", body)) == [*heading, "[1] p += 1", "[2] n += 1", "[1] p += 2", "Both", "n += 2"]


def test_a_scheduled_statement_keeps_its_step():
    body = 'schedule cortex-a8 / step "Chain" / p += 1 / p += 2 / p += 3 / step "Other" / n += 1 / end'
    found = comments(arm("", body))
    numbers = {title: number for number, title in (line.split() for line in found[1:3])}
    assert found[0] == "Several steps; ordered by `schedule`:"
    assert {f"{numbers['Other']} n += 1", f"{numbers['Chain']} p += 3"} < set(found)


def test_a_place_counts_code_from_the_head_of_its_macro():
    text = arm("macro m(x) / # why /  / for i in [1] / x += i / end / end", "n += 1 / m(p)")
    assert re.findall(r"\+= 1  \((\S+)\)", text) == ["main.q:f+2", "main.q:m+2"]

"""Why a statement has no form: the forms nearest to it, and what differs."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

from qhasm.ir.form import Form
from qhasm.ir.program import Label, Ref, Symbol
from qhasm.notation.expression import number
from qhasm.notation.words import Tokens, is_word

_SHOWN = 3
_CANDIDATES = 150
_BRACKETS = "()[],;"
_ARITHMETIC = {"+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"}


@dataclass(frozen=True, slots=True)
class _Word:
    """An operand, by the kinds that it is or may be; or else a keyword or an operator."""

    text: str
    kinds: tuple[str, ...] = ()

    @property
    def outline(self) -> str:
        return "operand" if self.kinds else self.text

    @property
    def weight(self) -> float:
        """What it costs to lack this word. An operator says most of what an author wants."""
        return 0.5 if self.text in _BRACKETS else 1 if self.kinds or is_word(self.text) else 2


def shape(tokens: Tokens) -> str:
    return " ".join(word.kinds[0] if word.kinds and word.kinds != ("number",) else word.text for word in _said(tokens))


def unbraced(tokens: Tokens) -> str:
    """Arithmetic on two numbers, as it should have been written. A sum may be a displacement, so it comes last."""
    words = _said(tokens)
    found = [
        (operator.text in "+-", f"{left.text} {operator.text} {right.text}")
        for left, operator, right in zip(words, words[1:], words[2:], strict=False)
        if left.kinds == right.kinds == ("number",) and operator.text in _ARITHMETIC
    ]
    return min(found)[1] if found else ""


def near_forms(tokens: Tokens, forms: list[Form]) -> list[tuple[Form, str]]:
    """Each with what differs."""
    said = _said(tokens)
    texts = {word.outline for word in said} | {word.kinds[0] for word in said if word.kinds}
    patterns = {form: _wanted(form) for form in forms if any(texts.intersection(each) for each in form.slots.values())}

    def unshared(form: Form) -> int:
        return len(texts ^ {text for word in patterns[form] for text in (word.outline, *word.kinds[:1])})

    compared = [(*_compare(said, patterns[form]), form) for form in sorted(patterns, key=unshared)[:_CANDIDATES]]
    compared.sort(key=lambda each: (each[0], each[2].order))
    limit = min(sum(word.weight for word in said) * 0.6, compared[0][0] + 1) if compared else 0
    nearest = {difference: form for cost, difference, form in reversed(compared) if cost <= limit}
    ranked = [(form, difference) for _, difference, form in compared if nearest.get(difference) is form]
    return ranked[:_SHOWN]


def _said(tokens: Tokens) -> list[_Word]:
    def word(token: str) -> _Word:
        if isinstance(token, Ref):
            return _Word(token.name, (token.type, *["stack"] * bool(token.variable.size)))
        if isinstance(token, Symbol | Label):
            return _Word(token, ("symbol" if isinstance(token, Symbol) else "label",))
        return _Word(token, ("number",) if number(token) is not None else ())

    return _with_whole_operators([word(token) for token in tokens])


def _wanted(form: Form) -> list[_Word]:
    words = [_Word(t, form.slots.get(t) or (("literal",) if number(t) is not None else ())) for t in form.pattern]
    return _with_whole_operators(words)


def _with_whole_operators(words: list[_Word]) -> list[_Word]:
    """`>>` is one word."""
    joined = []
    for sign, group in groupby(words, lambda word: word.text if word.text in "<>*/" and not word.kinds else ""):
        run = list(group)
        joined += [_Word(sign * len(run))] if sign else run
    return joined


def _compare(said: list[_Word], wanted: list[_Word]) -> tuple[float, str]:
    cost, differences = 0.0, []
    matcher = SequenceMatcher(None, [word.outline for word in said], [word.outline for word in wanted], autojunk=False)
    for kind, a, b, c, d in matcher.get_opcodes():
        ours, theirs = said[a:b], wanted[c:d]
        if kind == "equal":
            unfit = [(word, slot) for word, slot in zip(ours, theirs, strict=True) if not _suits(word, slot)]
            cost += sum(0.75 if "number" not in word.kinds + slot.kinds else 1 for word, slot in unfit)
            differences += [f"{_kind(slot)} for `{word.text}`" for word, slot in unfit]
            continue
        cost += max(sum(word.weight for word in side) for side in (ours, theirs))
        old, new = (f"`{' '.join(word.text for word in side)}`" for side in (ours, theirs))
        differences.append({"delete": f"no {old}", "insert": f"{new} too", "replace": f"{new} for {old}"}[kind])
    return cost, "it has " + ", ".join(dict.fromkeys(differences)) if differences else "it has one variable twice"


def _suits(word: _Word, slot: _Word) -> bool:
    if slot.kinds == ("literal",):
        return number(word.text) == number(slot.text)
    return not slot.kinds or not set(word.kinds).isdisjoint(slot.kinds)


def _kind(slot: _Word) -> str:
    return {"literal": f"`{slot.text}`", "number": "a number"}.get(slot.kinds[0], " or ".join(slot.kinds))

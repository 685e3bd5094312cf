"""Reads a form's pattern as a sum of terms, which is all the arithmetic that pointers are followed through.

Whatever this module does not recognise is one opaque term. So a new form can make the analysis lose a pointer, but
cannot mislead it.
"""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from qhasm.ir.form import Form

MEMORY = "<memory>"  # as a source: the statement's memory operand, or its stack variable
ZERO = "0"  # as a source: that digit in the pattern

_OPERAND = r"mem\d+ \[ [^]]* \]|\* \( u?int\d+ \* \) (?:\( [^)]* \)|& \w+|\w+)"
_PINS = re.compile(r"^inplace |^assign [\w ]+ to ")
_STEP = re.compile(r"(\w+) ([-+]) = (\w+)")
_ASSIGNMENT = re.compile(r"([\w<> ]+?) (?:([-+&]) )?= (.+)")
_MASK = re.compile(r"(\w+) & (~ )?(\w+)")
_NARROWING = frozenset(["&", "<", ">", "*", "(", "bits"])


class Term(NamedTuple):
    negative: bool
    sources: tuple[str, ...]  # slots, or MEMORY
    whole: bool  # it is its one source, a whole word, as that stands
    narrowed: bool = False  # it masks, shifts, scales or cuts its sources, as is done to an index


class Mask(NamedTuple):
    """`source & constant` or `source & ~constant`"""

    source: str
    constant: str
    inverted: bool


class Reading(NamedTuple):
    results: list[list[Term]]  # the value that is written or stored is one of these sums
    mask: Mask | None
    load: list[Term]  # the addresses
    store: list[Term]
    steps: dict[str, list[Term]]  # the new value of each pointer that moves on


@cache
def reading_of(form: Form, word_bits: int) -> Reading:
    return _Reader(form, word_bits).reading()


class _Reader:
    def __init__(self, form: Form, word_bits: int) -> None:
        self.form, self.word_bits = form, word_bits
        self.words = {slot for slot, kinds in form.slots.items() if kinds == (f"int{word_bits}",)}
        self.stack = {slot for slot, kinds in form.slots.items() if kinds[0].startswith("stack")} - {*form.addressed}
        self.symbols = {slot for slot, kinds in form.slots.items() if kinds == ("symbol",)} - {*form.load, *form.store}
        self.addresses = {*form.addressed, *self.symbols}
        self.memory_bits = self._memory_bits()

    def reading(self) -> Reading:
        form = self.form
        steps = {slot: [Term(False, (slot,), True)] for slot in form.load + form.store}
        parts = []
        for part in " ".join(form.pattern).split(" ; "):
            if (step := _STEP.fullmatch(part)) and step[1] in steps:
                steps[step[1]].append(self._term(step[2] == "-", [step[3]]))
            elif not re.fullmatch(r"assign [\w ]+", part):
                parts.append(_PINS.sub("", part))
        text = re.sub(_OPERAND, MEMORY, " ; ".join(parts))
        for slot in self.stack:
            text = re.sub(rf"\b{slot}\b(?: \[ \w+ \])?", MEMORY, text)
        results, mask = self._results(text)
        return Reading(results, mask, self._address(form.load), self._address(form.store), steps)

    def _memory_bits(self) -> int:
        names = [*self.form.pattern, *(self.form.slots[slot][0] for slot in self.stack)]
        named = [int(found[1]) for name in names if (found := re.fullmatch(r"(?:mem|stack)(\d+)", name))]
        return 8 * self.form.size or (named[0] if named else 0)

    def _results(self, text: str) -> tuple[list[list[Term]], Mask | None]:
        opaque = [[self._opaque(text)]], None
        if not (found := _ASSIGNMENT.fullmatch(text)) or ";" in text:
            return opaque
        left, right = found[1].split(), found[3].split()
        registers = right if left == [MEMORY] else left
        if not found[2] and [MEMORY] in (left, right) and self.words.issuperset(registers):
            fits = self.memory_bits == self.word_bits * len(registers)
            return ([[Term(False, (source,), True)] for source in right], None) if fits else opaque
        if len(left) > 1 or not self._is_word(left[0]):
            return opaque
        right = [*left, found[2], *right] if found[2] else right
        masked = _MASK.fullmatch(" ".join(right))
        if masked and masked[1] in self.words and self.form.slots.get(masked[3]) == ("number",):
            return opaque[0], Mask(masked[1], masked[3], bool(masked[2]))
        if any(sign in right for sign in "^|=") or ("&" in right and not self.addresses):
            return opaque  # these bind less than a sum does
        return [self._sum(each.split()) for each in " ".join(right).split(" or ")], None

    def _sum(self, tokens: list[str]) -> list[Term]:
        depth, pieces = 0, [["+"]]
        for token in tokens:
            depth += (token in "([") - (token in ")]")
            if token in "+-" and not depth:
                pieces.append([token])
            else:
                pieces[-1].append(token)
        return [self._term(sign == "-", rest) for sign, *rest in pieces if rest]

    def _term(self, negative: bool, tokens: list[str]) -> Term:
        is_number = len(tokens) == 1 and (tokens == [ZERO] or self.form.slots.get(tokens[0]) == ("number",))
        if is_number or (tokens[-1] in self.addresses and tokens[:-1] in ([], ["&"])):
            return Term(negative, (tokens[-1],), True)
        sources = tuple(token for token in tokens if token in self.form.slots or token == MEMORY)
        whole = len(tokens) == 1 and self._is_word(tokens[0])
        return Term(negative, sources, whole, self._narrows(tokens))

    def _is_word(self, token: str) -> bool:
        return token in self.words or (token == MEMORY and self.memory_bits == self.word_bits)

    def _narrows(self, tokens: list[str]) -> bool:
        return not _NARROWING.isdisjoint(tokens) or 0 < self.memory_bits < self.word_bits

    def _opaque(self, text: str) -> Term:
        form = self.form
        data = [shape.slot for shape in form.reads if shape.slot not in {*form.load, *form.store, *self.stack}]
        reads_memory = form.load or any(shape.slot in self.stack for shape in form.reads)
        sources = (*data, *sorted(self.addresses), *[MEMORY] * bool(reads_memory))
        return Term(False, sources, False, self._narrows(text.split()))

    def _address(self, slots: list[str]) -> list[Term]:
        """The first slot is the base. Another counts whole if nothing but a sign stands beside it."""
        pattern = self.form.pattern
        before, after = {b: a for a, b in pairwise(pattern)}, dict(pairwise(pattern))
        terms = [Term(False, (slot,), True) for slot in slots[:1]]
        for slot in slots[1:]:
            plain = before.get(slot) in ("+", "-") and after.get(slot) in ("+", "-", "]", ")")
            terms.append(Term(before.get(slot) == "-", (slot,), plain and slot in self.words, not plain))
        return terms

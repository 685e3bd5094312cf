"""One form of a machine description: its template and attributes, parsed when a statement first needs them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from qhasm.mistakes import Mistake, Origin
from qhasm.notation.expression import FUNCTIONS, KEYWORDS, Compiled, Value, compile_expression, number
from qhasm.notation.words import is_word, tokenize

_PIECE = re.compile(r"(<>|[<>&])(\w+)(?:\.(lo|hi|[bhwsdqxyz](?![\[}]))\b)?|~[sck]|\{([^{}]*)\}|;")
_NOT_VARIABLES = (("number",), ("label",), ("symbol",), ("register",))
_TRAITS = ("partial", "conditional", "selects", "keeps", "whole", "jump", "vartime", "legacy", "classic")
_HALF = {"lo": 0, "hi": 1}

Operands = dict[str, str | int]
Encodings = Mapping[str, Callable[[int], bool]]


class Operand(NamedTuple):
    """A variable in a template."""

    slot: str
    side: str  # "<", ">" or "&": the port that gives its place
    suffix: str
    displacement: Compiled | None


class Shape(NamedTuple):
    """A port that each instruction of the form has."""

    slot: str
    half: int | None
    in_place: bool


class Check(NamedTuple):
    names: frozenset[str]
    text: str
    value: Compiled
    test: Callable[[int], bool]
    wanted: str


Piece = str | Operand | Compiled


class _NoNames:
    def look_up(self, name: str) -> Value:
        raise Mistake(f"`{name}` is not a slot of this statement's form")

    def half(self, value: Value, which: str) -> Value:
        raise Mistake("an expression in a form cannot take a half")

    def spend(self, steps: int) -> None:
        pass


_NO_NAMES = _NoNames()


def evaluate(expression: Compiled, operands: Mapping[str, Value]) -> Value:
    return expression(_NO_NAMES, dict(operands))


@dataclass(slots=True, eq=False, repr=False)
class Form:
    encodings: Encodings  # the tests of constants that its attributes may name
    order: int
    origin: Origin
    spelling: str
    pattern: tuple[str, ...]
    slots: dict[str, tuple[str, ...]]
    template: str
    attributes: str

    # The rest is filled in by `parse`. docs/machines.md says what the attributes mean.
    occurrences: list[str] = field(init=False)  # the slots of the pattern, in order
    lines: list[list[Piece]] = field(init=False)
    reads: list[Shape] = field(init=False)
    writes: list[Shape] = field(init=False)
    addressed: list[str] = field(init=False)
    checks: list[Check] = field(init=False)
    offset_checks: list[Check] = field(init=False)  # those that wait for the frame
    pins: dict[str, list[str]] = field(init=False)
    unassigned: dict[str, list[str]] = field(init=False)  # the pins that hold without the form's `assign`
    consecutive: list[list[str]] = field(init=False)
    ascending: list[list[str]] = field(init=False)
    distinct: list[list[str]] = field(init=False)
    early: list[tuple[str, str]] = field(init=False)  # a result that is written before an operand is read
    sets: str = field(init=False)
    kills: str = field(init=False)
    uses: list[str] = field(init=False)
    load: list[str] = field(init=False)
    store: list[str] = field(init=False)
    gates: list[str] = field(init=False)  # masks that decide which bytes of memory are touched
    needs: list[str] = field(init=False)
    surprise: str = field(init=False)
    size: int = field(init=False)
    traits: set[str] = field(init=False)
    parsed: bool = False

    @property
    def mnemonic(self) -> str:
        return re.split(r"[ ~.]", self.template, maxsplit=1)[0]

    def parse(self) -> Form:
        if not self.parsed:
            try:
                self._parse_template(self._parse_attributes())
            except Mistake as mistake:
                raise Mistake(mistake.cause, self.origin) from None
            self.occurrences = [token for token in self.pattern if token in self.slots]
            self.parsed = True
        return self

    def _takes_variable(self, slot: str) -> bool:
        return slot in self.slots and self.slots[slot] not in _NOT_VARIABLES

    def _parse_attributes(self) -> list[str]:
        lists: dict[str, list[list[str]]] = {}
        self.checks, self.offset_checks, self.traits = [], [], set()
        for attribute in self.attributes.split():
            key, equals, value = attribute.partition("=")
            if equals and is_word(key) and ":" not in value:
                lists.setdefault(key, []).append(value.split(","))
            elif ":" in attribute:
                check = _check(self.encodings, *attribute.rsplit(":", 1))
                (self.offset_checks if any(map(self._takes_variable, check.names)) else self.checks).append(check)
            elif attribute in _TRAITS:
                self.traits.add(attribute)
            else:
                raise Mistake(f"unknown attribute `{attribute}`")

        def words(key: str) -> list[str]:
            return [word for each in lists.pop(key, []) for word in each if word]

        self.sets, self.kills = "".join(words("sets")), "".join(words("kills"))
        self.uses, self.load, self.store, self.needs = words("uses"), words("load"), words("store"), words("needs")
        self.gates = words("gate")
        self.surprise = "".join(words("surprise"))
        self.size = int((words("size") or ["0"])[-1])
        self.consecutive, self.ascending = lists.pop("consecutive", []), lists.pop("ascending", [])
        self.distinct = lists.pop("distinct", [])
        implicit = words("implicit")
        self.pins = {slot: each[-1] for slot, each in lists.items()}
        self.unassigned = {slot: each[0] for slot, each in lists.items() if len(each) > 1}
        for slot in [*self.pins, *self.load, *self.store, *chain(*self.consecutive, *self.ascending, *self.distinct)]:
            if slot not in self.slots:
                raise Mistake(f"`{slot}` is neither an attribute nor a slot of the pattern `{self.spelling}`")
        return implicit

    def _parse_template(self, implicit: list[str]) -> None:
        mentions: list[tuple[int, str, str, str]] = []  # the instruction's number, the mode, the slot, the suffix
        self.lines = [[]]
        text, at = self.template, 0
        while found := _PIECE.search(text, at):
            line, end = self.lines[-1], found.end()
            line.append(text[at : found.start()])
            if found[0] == ";":
                self.lines.append([])
            elif found[0][0] == "~":
                line.append(found[0])
            elif found[1] and self._takes_variable(found[2]):
                mode, slot, suffix, displacement = found[1], found[2], found[3] or "", None
                if text[end : end + 1] == "{" and self.slots[slot][0].startswith("stack"):
                    close = text.index("}", end)
                    displacement, end = compile_expression(tuple(tokenize(text[end + 1 : close]))), close + 1
                earlier = [m for m in mentions if m[0] < len(self.lines) and ">" in m[1] and m[2] == slot]
                if any(m[3] == suffix or m[3] not in _HALF for m in earlier):
                    mode = ">"  # it reads the template's own result
                mentions.append((len(self.lines), mode, slot, suffix))
                line.append(Operand(slot, mode[-1], suffix, displacement))
            elif found[4] and self._is_expression(found[4]):
                line.append(compile_expression(tuple(tokenize(found[4]))))
            else:
                end = found.start() + 1
                line.append(found[0][0])
            at = end
        self.lines[-1].append(text[at:])
        for operand in implicit:
            if not (found := _PIECE.fullmatch(operand)) or not self._takes_variable(found[2]):
                raise Mistake(f"`{operand}` is not an operand")
            mentions.append((1, found[1], found[2], found[3] or ""))
        self.reads, self.writes = _shapes(mentions, "<"), _shapes(mentions, ">")
        self.addressed = [shape.slot for shape in _shapes(mentions, "&")]
        self.early = [
            (w[2], r[2])
            for w in mentions
            if ">" in w[1]
            for r in mentions
            if "<" in r[1] and r[0] > w[0] and r[2] != w[2]
        ]

    def _is_expression(self, text: str) -> bool:
        names = [token for token in tokenize(text) if token.isidentifier() and token not in KEYWORDS | FUNCTIONS]
        return all(name in self.slots and not self._takes_variable(name) for name in names)


def _shapes(mentions: list[tuple[int, str, str, str]], side: str) -> list[Shape]:
    halves: dict[str, set[int | None]] = {}
    for _, mode, slot, suffix in mentions:
        if side in mode:
            halves.setdefault(slot, set()).add(_HALF.get(suffix))
    in_place = {slot for _, mode, slot, _ in mentions if mode == "<>"}
    return [Shape(slot, each.pop() if len(each) == 1 else None, slot in in_place) for slot, each in halves.items()]


def _check(encodings: Encodings, text: str, limit: str) -> Check:
    tokens = tuple(tokenize(text))
    names = frozenset(token for token in tokens if token.isidentifier())
    if limit in encodings:
        return Check(names, text, compile_expression(tokens), encodings[limit], f"a constant of the kind `{limit}`")
    ranges = []
    for part in limit.split(","):
        bounds, _, step = part.partition("/")
        low, _, high = bounds.partition("..")
        ranges.append(range(_signed(low), _signed(high or low) + 1, _signed(step or "1")))
    wanted = " or ".join(
        str(r.start)
        if r.stop == r.start + 1
        else f"from {r.start} to {r.stop - 1}" + f" in steps of {r.step}" * (r.step > 1)
        for r in ranges
    )
    return Check(names, text, compile_expression(tokens), lambda n: any(n in r for r in ranges), wanted)


def _signed(text: str) -> int:
    if (value := number(text.removeprefix("-"))) is None:
        raise Mistake(f"`{text}` is neither a number nor a test in the target's encodings.py")
    return -value if text.startswith("-") else value

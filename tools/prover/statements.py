"""What the lines of a `prove` block do to a run.

A cut puts unknowns in place of limbs. Those that nothing in the run mentions any more are used again, so the later
turns of a loop are the very terms of the earlier ones, and cost only look-ups.
"""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

from . import NotProved, claims
from .integers import Integer, combine, interval, tighten, within
from .listing import Limb, Statement
from .machine import Machine
from .powers import Powers
from .reading import congruent, learn_unsigned, signed, unsigned
from .solver import escape
from .words import Opaque, Value, Word, bounded, mentions_of, sample_of, world

_generations: dict[tuple[object, int], int] = world.table()  # the bit of each block's first unknowns, its second, ...
_unknowns: dict[tuple[Statement, int], list[Value]] = world.table()
_numbers: dict[tuple[tuple[Limb, Value], ...], "Named"] = world.table()
_results: dict[tuple[object, ...], Any] = world.table()


class CaseLeftOut(Exception):
    """Only one that is tried on the side may be."""


class Named(NamedTuple):
    value: Any
    mentions: int


@dataclass
class Block:
    """One that has begun. In a scheduled region its limbs come one by one, and those of other blocks between them."""

    taken: dict[tuple[str, str], list[tuple[Limb, Value, Value]]] = field(default_factory=dict)  # as it was, as it is
    kept: list[str] = field(default_factory=list)
    bit: int = 0  # of its unknowns
    named: frozenset[str] = frozenset()

    def copy(self) -> "Block":
        return replace(self, taken={key: rows[:] for key, rows in self.taken.items()}, kept=self.kept[:])


@dataclass
class Proof:
    """The state of the `prove` blocks along one path."""

    specifications: Mapping[str, Any]
    names: dict[str, Named] = field(default_factory=dict)
    uses: Counter[str] = field(default_factory=Counter)  # of each name, in claims that held
    blocks: dict[object, Block] = field(default_factory=dict)
    powers: Powers = field(default_factory=Powers)

    def copy(self) -> "Proof":
        blocks = {key: each.copy() for key, each in self.blocks.items()}
        return Proof(self.specifications, self.names.copy(), self.uses.copy(), blocks, Powers(self.powers.known.copy()))

    def keep_common(self, other: "Proof") -> None:
        self.names = {name: each for name, each in self.names.items() if other.names.get(name) == each}
        self.powers.known = dict(self.powers.known.items() & other.powers.known.items())
        self.uses &= other.uses

    def run(self, statement: Statement, machine: Machine) -> None:
        if statement.limbs:
            self._take(statement, machine)
        elif statement.verb == "given":
            try:
                claims.require(statement.text, self._values())
            except NotProved:
                raise CaseLeftOut from None
        elif statement.verb == "end":
            self._end(statement.block)
        else:
            self._name_incoming(statement.block)
            self._evaluate(statement)

    def _take(self, statement: Statement, machine: Machine) -> None:
        block = self.blocks.setdefault(statement.block, Block())
        old = new = [machine.peek(limb.place, limb.first, limb.bits) for limb in statement.limbs]
        for limb, value in zip(statement.limbs, old, strict=True) if statement.verb not in ("assume", "same") else ():
            require_bounds(limb, value)
        if statement.verb == "bound":
            new = [_loosened(limb, value) for limb, value in zip(statement.limbs, old, strict=True)]
        elif statement.verb in ("cut", "assume"):
            new = _unknowns_for(statement, block.bit or self._free_bit(statement.block, machine))
        elif statement.verb == "same":
            twins = {(limb.weight, was): now for limb, was, now in block.taken.get(("cut", statement.text), ())}
            if any((limb.weight, value) not in twins for limb, value in zip(statement.limbs, old, strict=True)):
                raise NotProved("these are not the limbs that were cut under this name")
            new = [twins[limb.weight, value] for limb, value in zip(statement.limbs, old, strict=True)]
        for limb, value in zip(statement.limbs, new, strict=True) if new is not old else ():
            machine.poke(limb.place, limb.first, limb.bits, value)
        if statement.verb != "same":
            block.taken.setdefault((statement.verb, statement.text), []).extend(
                zip(statement.limbs, old, new, strict=True)
            )

    def _free_bit(self, key: object, machine: Machine) -> int:
        pending = [
            value for each in self.blocks.values() for rows in each.taken.values() for row in rows for value in row[1:]
        ]
        held = _union([*map(mentions_of, {*machine.values(), *pending}), *(each.bit for each in self.blocks.values())])
        held |= _union([each.mentions for each in self.names.values()])
        bits = (_generations.setdefault((key, n), 1 << len(_generations)) for n in count())
        self.blocks[key].bit = bit = next(bit for bit in bits if not bit & held)
        self.powers.forget(bit)
        return bit

    def _name_incoming(self, key: object) -> None:
        block = self.blocks.setdefault(key, Block())
        for (verb, name), rows in block.taken.items():
            if name in block.named:
                continue
            block.named |= {name}
            if name in self.names:
                self.names[f"old_{name}"] = self.names[name]
            if verb != "assume":
                self.names[name] = _named([(limb, new if verb == "bound" else old) for limb, old, new in rows])

    def _evaluate(self, statement: Statement) -> None:
        if statement.verb == "keep" and (floor := re.fullmatch(r"(\w+) >= (\d+)", statement.text)):
            return self._keep_floor(self.blocks[statement.block], floor[1], int(floor[2]))
        target, _, text = statement.text.partition("=") if statement.verb == "let" else ("", "", statement.text)
        used = {name: self.names[name] for name in claims.names_in(text) if name in self.names}
        block = self.blocks[statement.block]
        # In a region, a limb may be cut before the block's other limbs are made from it.
        is_early = any(each.mentions & block.bit for each in used.values())
        early = [row for (verb, _), rows in block.taken.items() if verb == "cut" and is_early for row in rows]
        key = (statement, *(each.value for each in used.values()), *early)
        if key not in _results or "exponent" in claims.names_in(text):
            zeros = [_limb_number(limb, new) - _limb_number(limb, old) for limb, old, new in early]
            if target:
                _results[key] = claims.value_of(claims.parse(text), self._values())
            else:
                claims.require(text, self._values(), zeros)
                _results[key] = None
        if target:
            self.names[target.strip()] = Named(_results[key], _union([each.mentions for each in used.values()]))
        else:
            self.uses.update(set(claims.names_in(text)))
        if statement.verb == "keep":
            self.blocks[statement.block].kept.append(text)
        return None

    def _keep_floor(self, block: Block, name: str, least: int) -> None:
        """The limbs' own bounds cannot say that a whole number is not small."""
        if ("bound", name) not in block.taken:
            raise NotProved(f"`{name}` has no `bound` in this block")
        claims.require_difference(_named([row[:2] for row in block.taken["bound", name]]).value, least, 0, None, {})
        key = tuple((limb, new) for limb, _, new in block.taken["bound", name])
        loose = _numbers[key]
        self.names[name] = _numbers[key] = loose._replace(value=within(loose.value, least, interval(loose.value)[1]))

    def _values(self) -> dict[str, Any]:
        return {**self.specifications, "exponent": self.powers.exponent} | {
            name: it.value for name, it in self.names.items()
        }

    def _end(self, key: object) -> None:
        block = self.blocks.pop(key, Block())
        for (verb, name), rows in block.taken.items():
            self.names.pop(f"old_{name}", None)
            named = self.names[name] = _named([(limb, value) for limb, _, value in rows])
            if verb == "base":
                self.powers.start(name, named.value, named.mentions)
            elif verb == "cut" and self.powers.known:
                self.powers.follow(_named([(limb, value) for limb, value, _ in rows]).value, named.value, block.bit)
        for text in block.kept:
            if any(self.names[name].mentions & ~block.bit for name in claims.names_in(text) if name in self.names):
                raise NotProved("`keep` may speak only of inputs, and of what its own block cuts")
            claims.keep(text, self._values())


def _unknowns_for(statement: Statement, bit: int) -> list[Value]:
    if (statement, bit) not in _unknowns:
        _unknowns[statement, bit] = [
            bounded(each.bits, each.least, each.most, world.chance.randint(each.least, each.most), mentions=bit)
            for each in statement.limbs
        ]
    return _unknowns[statement, bit]


def _named(limbs: list[tuple[Limb, Value]]) -> Named:
    if (key := tuple(limbs)) not in _numbers:
        number = combine(*((_limb_number(limb, value), 1 << limb.weight) for limb, value in limbs))
        _numbers[key] = Named(number, _union([mentions_of(value) for _, value in limbs]))
    return _numbers[key]


def _union(masks: list[int]) -> int:
    total = 0
    for each in masks:
        total |= each
    return total


def _limb_number(limb: Limb, value: Value) -> Integer:
    return signed(value, limb.bits) if limb.least < 0 else unsigned(value)


def _loosened(limb: Limb, value: Value) -> Value:
    assert not isinstance(value, Opaque)
    if (key := ("bound", limb, value)) not in _results:
        _results[key] = bounded(limb.bits, limb.least, limb.most, sample_of(value), value)
    loose: int | Word = _results[key]
    return loose


def _stays_within(limb: Limb, number: Integer) -> bool:
    with suppress(NotProved):
        return escape(tighten(number), limb.least, limb.most, effort=1 / 4) is None
    return False


def require_bounds(limb: Limb, value: Value) -> None:
    key = limb.least, limb.most, limb.bits, value
    if limb.most - limb.least == (1 << limb.bits) - 1 or key in _results:
        return
    low, high = interval(number := _limb_number(limb, value))
    if low < limb.least or high > limb.most:
        if isinstance(value, Word) and limb.least >= 0 and _stays_within(limb, lazy := congruent(value, limb.bits)):
            learn_unsigned(value, within(lazy, limb.least, limb.most))
        elif not _stays_within(limb, number):
            raise NotProved(
                f"the limb of weight 2^{limb.weight} in {limb.place} must be in {limb.least:#x}..{limb.most:#x}; "
                f"all that is known is {low:#x}..{high:#x}"
            )
    _results[key] = None

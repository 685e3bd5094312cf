"""Exact integers: linear forms over bounded unknowns, each form with an interval that holds for all data."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count
from math import gcd
from typing import TypeAlias

from .words import world

_serial = count()


@dataclass(slots=True, eq=False)
class Unknown:
    """`kind` says how it comes from its operands:

    free      any integer in its interval; if it has an operand, equal to that, which only congruences look at
    floor     the operand over `divisor`, rounded down
    product   of the two operands
    choice    the second operand if the first is 1, and the third if it is 0
    """

    kind: str
    least: int
    most: int
    operands: tuple[Integer, ...] = ()
    divisor: int = 1
    place: object = field(default_factory=lambda: world.place)
    serial: int = field(default_factory=lambda: next(_serial))

    def number(self) -> Integer:
        return form(0, {self: 1}, self.least, self.most)


@dataclass(slots=True, eq=False)
class Number:
    constant: int
    terms: dict[Unknown, int]
    least: int
    most: int
    summands: dict[Number, int] | None = None  # if it is a sum: where one cancels, its interval must not count

    def __add__(self, other: Integer) -> Integer:
        return combine((self, 1), (other, 1))

    __radd__ = __add__

    def __sub__(self, other: Integer) -> Integer:
        return combine((self, 1), (other, -1))

    def __rsub__(self, other: int) -> Integer:
        return combine((other, 1), (self, -1))

    def __neg__(self) -> Integer:
        return combine((self, -1))

    def __mul__(self, other: Integer) -> Integer:
        return combine((self, other)) if isinstance(other, int) else product(self, other)

    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Integer:
        return self * self ** (exponent - 1) if exponent else 1

    def __floordiv__(self, divisor: int) -> Integer:
        return floor(self, divisor)

    def __mod__(self, divisor: int) -> Integer:
        return within(self - divisor * floor(self, divisor), 0, divisor - 1)


Integer: TypeAlias = int | Number
_floors: dict[tuple[object, int], Unknown] = world.table()


def form(constant: int, terms: dict[Unknown, int], least: int, most: int) -> Integer:
    assert least <= most
    return least if least == most else Number(constant, terms, least, most) if terms else constant


def interval(x: Integer) -> tuple[int, int]:
    return (x, x) if isinstance(x, int) else (x.least, x.most)


def spread(x: Integer) -> int:
    return 0 if isinstance(x, int) else x.most - x.least


def key_of(x: Integer) -> object:
    return x if isinstance(x, int) else (x.constant, frozenset(x.terms.items()))


def within(x: Integer, least: int, most: int) -> Integer:
    """For an interval that the caller knows to hold."""
    if isinstance(x, int) or (least <= x.least and x.most <= most):
        return x
    return form(x.constant, x.terms, max(least, x.least), min(most, x.most))


def combine(*parts: tuple[Integer, int]) -> Integer:
    """The sum of each number times its factor."""
    constant = least = most = 0
    terms: dict[Unknown, int] = {}
    summands: dict[Number, int] = {}
    for x, factor in parts:
        if isinstance(x, int) or not factor:
            step = factor * interval(x)[0]
            constant, least, most = constant + step, least + step, most + step
            continue
        low, high = (x.least, x.most) if factor > 0 else (x.most, x.least)
        constant, least, most = constant + factor * x.constant, least + factor * low, most + factor * high
        for unknown, coefficient in x.terms.items():
            if total := terms.pop(unknown, 0) + factor * coefficient:
                terms[unknown] = total
        for summand, coefficient in (x.summands or {x: 1}).items():
            before, more = summands.get(summand, 0), factor * coefficient
            summands[summand] = before + more
            if before * more < 0:
                common = min(abs(before), abs(more))
                least, most = (
                    least + common * (summand.most - summand.least),
                    most - common * (summand.most - summand.least),
                )
    number = form(constant, terms, least, most)
    if isinstance(number, Number):
        number.summands = summands
    return number


def from_terms(constant: int, terms: dict[Unknown, int]) -> Integer:
    least = sum(factor * (each.least if factor > 0 else each.most) for each, factor in terms.items())
    most = sum(factor * (each.most if factor > 0 else each.least) for each, factor in terms.items())
    return form(constant, terms, constant + least, constant + most)


def choice(flag: Integer, if_set: Integer, if_clear: Integer) -> Integer:
    if isinstance(flag, int):
        return if_set if flag else if_clear
    ends = (*interval(if_set), *interval(if_clear))
    if isinstance(step := if_set - if_clear, int):
        return within(if_clear + step * flag, min(ends), max(ends))
    return Unknown("choice", min(ends), max(ends), (flag, if_set, if_clear)).number()


def product(a: Number, b: Number) -> Integer:
    for x, other in ((a, b), (b, a)):
        if spread(x) == 1:
            return choice(x - x.least, other * x.most, other * x.least)
    ends = [x * y for x in interval(a) for y in interval(b)]
    return Unknown("product", max(min(ends), 0) if a is b else min(ends), max(ends), (a, b)).number()


def floor(x: Integer, divisor: int) -> Integer:
    """Equal floors must meet in one unknown, so each is brought to its smallest form first."""
    if not isinstance(divisor, int) or divisor < 1:
        raise ValueError("a divisor must be a positive constant")
    if isinstance(x, int):
        return x // divisor
    least, most = x.least // divisor, x.most // divisor
    if divisor == 1 or least == most:
        return x if divisor == 1 else least
    if spread(x) == 1:
        return x - x.least + least
    whole = from_terms(x.constant // divisor, {u: c // divisor for u, c in x.terms.items() if c % divisor == 0})
    terms = {u: c for u, c in x.terms.items() if c % divisor}
    if not terms:
        return within(whole, least, most)
    common = gcd(divisor, *terms.values())
    divisor, constant = divisor // common, x.constant % divisor // common
    rest = from_terms(constant, {u: c // common for u, c in terms.items()})
    assert isinstance(rest, Number)
    only = next(iter(terms))
    if rest.terms == {only: 1} and only.kind == "floor":
        part = floor(only.operands[0] + constant * only.divisor, only.divisor * divisor)
        return within(whole + part, least, most)
    low, high = interval(whole)
    low, high = max(rest.least // divisor, least - high), min(rest.most // divisor, most - low)
    unknown = _floors.setdefault((key_of(rest), divisor), Unknown("floor", low, high, (rest,), divisor))
    return within(whole + within(unknown.number(), low, high), least, most)


def tighten(x: Integer, rounds: int = 4) -> Integer:
    """Finds remainders that are spelt out, as in f - 2^k floor(f / 2^k), which plain intervals take for wide."""
    if isinstance(x, int):
        return x
    scale, low, high = 1, 0, 0
    rest: Integer = x
    for _ in range(rounds):
        x = within(x, -(-(interval(plain := _plain(rest))[0] + low) // scale), (interval(plain)[1] + high) // scale)
        floors = [each for each in rest.terms if each.kind == "floor"] if isinstance(rest, Number) else []
        if not floors or isinstance(rest, int):
            break
        terms = rest.terms
        last = max(floors, key=lambda each: (abs(terms[each]) * (each.most - each.least), each.serial))
        factor, divisor = rest.terms[last], last.divisor
        others = from_terms(rest.constant, {u: c for u, c in rest.terms.items() if u is not last})
        rest = combine((others, divisor), (last.operands[0], factor))
        ends = (0, -factor * (divisor - 1))
        scale, low, high = scale * divisor, low * divisor + min(ends), high * divisor + max(ends)
    return x


def _plain(x: Integer) -> Integer:
    return x if isinstance(x, int) else from_terms(x.constant, x.terms)


def unknowns_below(numbers: list[Integer], done: dict[Unknown, object] | None = None) -> list[Unknown]:
    """All that these depend on, each after its operands. With `done`, free unknowns are looked through."""
    found: set[Unknown] = set()
    waiting = list(numbers)
    while waiting:
        if isinstance(x := waiting.pop(), Number):
            for each in x.terms.keys() - found:
                if done is None or each not in done:
                    found.add(each)
                    waiting += each.operands if each.kind != ("free" if done is None else "floor") else ()
    return sorted(found, key=lambda each: each.serial)

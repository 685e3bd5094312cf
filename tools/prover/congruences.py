"""Congruences modulo a large prime, by evaluation at a random point.

Every input and every floor gets a value of its own. If both sides then agree, they are the same polynomial in those,
whatever the carries are, but for a chance of degree / prime.
"""

import random
from typing import Any

from .integers import Integer, Number, Unknown, unknowns_below
from .words import world

_points: dict[int, dict[Unknown, Any]] = world.table()
_chance = random.SystemRandom()


def residue(x: Integer, prime: int) -> int:
    values = _points.setdefault(prime, {})

    def value(x: Integer) -> int:
        return (x if isinstance(x, int) else x.constant + sum(c * values[u] for u, c in x.terms.items())) % prime

    for each in unknowns_below([x], values):
        if each.kind == "floor" or not each.operands:
            values[each] = _chance.randrange(prime)
        else:
            a, *rest = map(value, each.operands)
            is_choice = each.kind == "choice"
            values[each] = a * rest[0] + (1 - a) * rest[1] if is_choice else a * rest[0] % prime if rest else a
    return value(x)


def pin(x: Number, target: Integer, prime: int) -> bool:
    """Gives an unknown of x that has no value yet the one that makes x congruent to the target."""
    wanted = residue(target, prime)
    last, factor = next(iter(x.terms.items()))
    if last not in _points[prime] and last.kind == "free" and not last.operands:
        _points[prime][last] = 0
        _points[prime][last] = (wanted - residue(x, prime)) * pow(factor, -1, prime) % prime
    return residue(x, prime) == wanted


def uncancelled(x: Integer, prime: int) -> list[Unknown]:
    """The floors and unexplained words that x still depends on, latest first: where a carry or an overflow is lost."""
    slopes: dict[Unknown, int] = {}

    def pass_back(x: Integer, slope: int) -> None:
        for unknown, factor in () if isinstance(x, int) else x.terms.items():
            slopes[unknown] = (slopes.get(unknown, 0) + slope * factor) % prime

    pass_back(x, 1)
    suspects = []
    for each in reversed(unknowns_below([x], {})):
        slope = slopes.get(each, 0)
        if each.kind == "floor" or not each.operands:
            suspects += [each] * bool(slope and each.place)
            continue
        a, *rest = (residue(operand, prime) for operand in each.operands)
        factors = (rest[0] - rest[1], a, 1 - a) if each.kind == "choice" else (rest[0], a) if rest else (1,)
        for operand, factor in zip(each.operands, factors, strict=True):
            pass_back(operand, slope * factor)
    return suspects

"""Curve25519 and Ed25519. Every formula is modulo p."""

from functools import cache
from typing import TypeAlias

from ..integers import Integer

Numbers: TypeAlias = tuple[Integer, ...]
P25519 = 2**255 - 19
HALF = (P25519 + 1) // 2


# ---- The ladder: RFC 7748, section 5. Points are (x2, z2, x3, z3).


def ladder_double(points: Numbers) -> Numbers:
    x2, z2 = points[:2]
    aa, bb = (x2 + z2) ** 2, (x2 - z2) ** 2
    e = aa - bb
    return aa * bb, e * (aa + 121665 * e)


def ladder_sum(x1: Integer, points: Numbers) -> Numbers:
    x2, z2, x3, z3 = points
    da, cb = (x3 - z3) * (x2 + z2), (x3 + z3) * (x2 - z2)
    return (da + cb) ** 2, x1 * (da - cb) ** 2


def swapped(swap: int, points: Numbers) -> Numbers:
    return points[2:] + points[:2] if swap else points


def ladder_step(x1: Integer, points: Numbers) -> Numbers:
    return ladder_double(points) + ladder_sum(x1, points)


def from_sums(*sums: Integer) -> Numbers:
    """(x, z, ...) from (x + z, x - z, ...), as kernels keep them."""
    return tuple(HALF * (a + sign * b) for a, b in zip(sums[::2], sums[1::2], strict=True) for sign in (1, -1))


def either(bit: Integer, if_set: Integer, if_clear: Integer) -> Integer:
    return if_clear + bit * (if_set - if_clear)


# ---- Inversion: Bernstein and Yang, "Fast constant-time gcd computation and modular inversion", section 8

LEAST_STEPS = 590  # from delta = 1/2, for numbers of 256 bits: computed by Wuille, in "safegcd-bounds"


def division_step(zeta: Integer, is_odd: Integer, f: Integer, g: Integer) -> Numbers:
    """zeta = -delta - 1/2 is a signed word, and `is_odd` is the lowest bit of g. Gives zeta, 2 f and 2 g."""
    turns = is_odd * -(zeta // 2**64)
    return either(turns, -zeta - 2, zeta - 1), 2 * either(turns, g, f), either(turns, g - f, g + is_odd * f)


def halved(step: Numbers) -> Numbers:
    return step[0], step[1] // 2, step[2] // 2


# ---- Ed25519: RFC 8032, sections 5.1 and 5.1.4. A point is (X, Y, Z, T).

D = -121665 * pow(121666, -1, P25519) % P25519
ORDER = 2**252 + 27742317777372353535851937790883648493
BASE = (
    15112221349535400772501151409588531511454012693041857206046113283949847762202,
    46316835694926478169428394003475163141307993866256225615783033603165251855960,
)


def addend(point: Numbers) -> Numbers:
    """What an addition wants of its second point."""
    x, y, z, t = point
    return y - x, y + x, 2 * D * t, 2 * z


def negated(addend: Numbers, is_negated: Integer = 1) -> Numbers:
    minus, plus, t, *z = addend
    return either(is_negated, plus, minus), either(is_negated, minus, plus), either(is_negated, -t, t), *z


def signed_entry(addends: tuple[Numbers, ...], digit: int, stride: int) -> Numbers:
    """From a table of the multiples 0, 1, 2, ... with stride 1, or of 1, 3, 5, ... with stride 2."""
    return negated(addends[abs(digit) // stride], int(digit < 0))


def point_sum(point: Numbers, addend: Numbers) -> Numbers:
    x, y, z, t = point
    a, b, c, d = (y - x) * addend[0], (y + x) * addend[1], t * addend[2], z * addend[3]
    e, f, g, h = b - a, d - c, d + c, b + a
    return extended(e, f, g, h)


def point_double(point: Numbers) -> Numbers:
    x, y, z = point[:3]
    a, b, c = x**2, y**2, 2 * z**2
    h = a + b
    e, g = h - (x + y) ** 2, a - b
    f = c + g
    return extended(e, f, g, h)


def scaled(factor: Integer, numbers: Numbers) -> Numbers:
    """The same point, in projective coordinates."""
    return tuple(factor * each for each in numbers)


def extended(e: Integer, f: Integer, g: Integer, h: Integer) -> Numbers:
    """Kernels keep a point just short of the last four products."""
    return e * f, g * h, f * g, e * h


@cache
def base_multiple(n: int) -> Numbers:
    """n B, with Z = 1."""
    point: Numbers = (0, 1, 1, 0)
    for bit in f"{n % ORDER:b}":
        point = point_double(point)
        point = point_sum(point, addend((*BASE, 1, BASE[0] * BASE[1]))) if bit == "1" else point
        point = tuple(each % P25519 for each in point)
    assert isinstance(point[2], int)
    return scaled(pow(point[2], -1, P25519), point)


def signed_comb(teeth: int, count: int, spacing: int, first: int) -> Numbers:
    """The addend for `count` bits of a scalar, from bit `first` up, each of which stands for 1/2 or -1/2."""
    twice = sum((2 * (teeth >> n & 1) - 1) << first + spacing * n for n in range(count))
    return addend(base_multiple(twice * (ORDER + 1) // 2))

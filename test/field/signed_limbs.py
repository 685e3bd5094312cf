"""Elements in signed limbs of radix 2^25.5, with samples at the edges of the sizes that radix.qi defines."""

import itertools
import random

from tables.edwards import P

WIDTH = [26, 25] * 5
PLACE = [sum(WIDTH[:i]) for i in range(10)]
SIZE_1 = [2**25 + 2**10, 2**24 + 2**9] * 5
NEAR = [base + n for base in (0, P, 2**255, 2 * P, 2**256) for n in (-39, -20, -19, -2, -1, 0, 1, 2, 18, 19, 38)]


def in_bytes(number):
    return (number % 2**256).to_bytes(32, "little")


def value(limbs):
    return sum(limb << place for limb, place in zip(limbs, PLACE, strict=True))


def has_size(limbs, size):
    return all(abs(limb) <= size * unit for limb, unit in zip(limbs, SIZE_1, strict=True))


def cut(number, centred):
    """The top limb takes whatever is left."""
    limbs = []
    for width in WIDTH[:9]:
        half = centred << width - 1
        limbs.append((number + half) % 2**width - half)
        number = number - limbs[-1] >> width
    return [*limbs, number]


def extremes(size):
    patterns = [1] * 10, [-1] * 10, [1, -1] * 5, [-1, 1] * 5
    return [[sign * size * unit for sign, unit in zip(signs, SIZE_1, strict=True)] for signs in patterns]


def samples(size, rng):
    near = [cut(sign * number, centred) for number in NEAR for sign in (1, -1) for centred in (0, 1)]
    edges = [[rng.choice((0, 1, -1, size * unit, -size * unit)) for unit in SIZE_1] for _ in range(60)]
    anywhere = [[rng.randint(-size * unit, size * unit) for unit in SIZE_1] for _ in range(20)]
    return [limbs for limbs in extremes(size) + near + edges + anywhere if has_size(limbs, size)]


def operands(*sizes):
    """Each with every sample of its size, and each two with their extremes against each other."""
    rng = random.Random(25519)
    pools = [samples(size, rng) for size in sizes]
    for a, b in itertools.product(range(4), repeat=2):
        for mask in (0b01010101, 0b00110011):
            yield [pool[a if mask >> k & 1 else b] for k, pool in enumerate(pools)]
    for pool in pools:
        rng.shuffle(pool)
    for turn in range(max(map(len, pools))):
        yield [pool[turn % len(pool)] for pool in pools]


def check(results, expected, sizes=None):
    assert [value(limbs) % P for limbs in results] == [number % P for number in expected]
    assert all(has_size(limbs, size) for limbs, size in zip(results, sizes or [1] * len(results), strict=True))

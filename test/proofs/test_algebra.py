"""Whatever the prover says of a word as an integer is true of its sample."""

import random
from functools import cache

import pytest

from prover import integers, reading, solver, words
from prover.integers import interval


def random_words(chance, width):
    """Limbs, and what kernels do to them."""
    ends = [(0, 2**width - 1), (0, 2**26), (-(2**25), 2**25), (0, 1), (-1, 0), (0, 2 ** (width - 1))]
    made = [words.bounded(width, *it, chance.choice([*it, chance.randint(*it)])) for it in chance.choices(ends, k=4)]
    for _ in range(25):
        a, b, c = (chance.choice([*made, 1, 19, 2**16, 2**26 - 1, 2**width - 1]) for _ in range(3))
        count, wide = chance.choice([1, 2, 6, 25, 26, 31]), 2 * width
        ways = [
            (words.add, a, b, width), (words.add, a, b, width), (words.subtract, a, b, width),
            (words.multiply, a, b, width), (words.and_, a, b), (words.or_, a, b), (words.xor, a, b),
            (words.shift_left, a, count, width), (words.shift_right, a, count, width), (words.field, a, 0, 32),
            (words.shift_right_signed, a, count, width), (words.carry_of, a, b, 0, width), (words.invert, a, width),
            (words.is_below, a, b, width), (words.select, a, b, c, width), (words.insert, a, b, count, 1, width),
            (words.choose, words.field(a, count, 1), b, c, width),
            (words.extend, words.field(a, 0, 26), 26, width, True),
            (words.field, words.multiply(words.extend(a, width, wide, True), b, wide), count, width),
        ]  # fmt: skip
        meaning, *operands = chance.choice(ways)
        made.append(meaning(*operands))
    return made


def evaluator():
    """Gives None for a number with a part that is only known to lie in an interval."""
    inputs = {next(iter(x.terms)): atom.sample for atom, x in reading._atoms.items() if atom.kind == "input"}

    @cache
    def of_unknown(each):
        operands = [value(x) for x in each.operands]
        if each.kind == "free" or None in operands:
            return inputs.get(each)
        a, *rest = operands
        result = a // each.divisor if each.kind == "floor" else a * rest[0] if each.kind == "product" else rest[1 - a]
        assert each.least <= result <= each.most
        return result

    def value(x):
        if isinstance(x, int) or None in map(of_unknown, x.terms):
            return x if isinstance(x, int) else None
        result = x.constant + sum(factor * of_unknown(each) for each, factor in x.terms.items())
        assert x.least <= result <= x.most
        return result

    return value


@pytest.fixture(autouse=True)
def fresh_world():
    yield
    words.world.forget()


@pytest.mark.parametrize("width", [32, 64])
def test_readings_and_their_intervals(width):
    chance, exact = random.Random(width), 0
    for _ in range(600):
        words.world.forget()
        reading.read_as_integers()
        for x in random_words(chance, width):
            sample = words.sample_of(x)
            for number, right in [
                (reading.unsigned(x), sample),
                (reading.signed(x, width), words.as_signed(sample, width)),
            ]:
                least, most = interval(integers.tighten(number))
                assert least <= right <= most
                found = evaluator()(number)
                assert found in (right, None)
                exact += found is not None
    assert exact > 20000


def test_sums_that_meet_are_equal():
    """Each rewrite checks its own sample, so building the words is the test."""
    chance = random.Random(3)
    for _ in range(600):
        words.world.forget()
        a, b, c = random_words(chance, chance.choice([32, 64]))[-3:]
    a, b, c = (words.unknown(32) for _ in range(3))
    assert words.add(words.add(a, b, 32), c, 32) is words.add(a, words.add(c, b, 32), 32)
    assert words.add(a, b, 32) is not words.xor(a, b)


def test_the_solver_finds_the_one_bad_value():
    x = reading.unsigned(words.bounded(64, 0, 2**62, 5))
    assert solver.escape((x + 19) // 2**61 - (x + 18) // 2**61, 0, 0, [x])[1] % 2**61 == 2**61 - 19
    assert solver.escape((x + 19) // 2**61 - (x + 18) // 2**61, 0, 1) is None

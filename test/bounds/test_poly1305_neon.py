"""Recomputes the bounds that kernels/poly1305/neon.q and its includes state, from the largest possible operands.

Every value here is an inclusive upper bound. The steps follow the macros of the same names.
"""

import re
from pathlib import Path

import pytest

KERNELS = Path(__file__).parents[2] / "kernels" / "poly1305"
WORD, LIMB = 2**32 - 1, 2**26 - 1
R = [0x0FFFFFFF, 0x0FFFFFFC, 0x0FFFFFFC, 0x0FFFFFFC]
R_LIMBS = [LIMB] * 4 + [R[3] >> 8]
POWER = [LIMB] * 4 + [2**26 + 2**6 - 1]
LANES = [LIMB, 2**26 + 2**15 - 1, WORD, WORD, WORD]
TOP = 5  # h[4] between blocks


def constant(name):
    text = "".join(path.read_text() for path in KERNELS.glob("neon*"))
    return int(re.search(rf"^const {name} = (\d+)", text, re.MULTILINE)[1])


def fits(value, bits):
    if value >> bits:
        raise OverflowError(f"{value:#x} does not fit in {bits} bits")
    return value


def within(values, bounds):
    return all(value <= bound for value, bound in zip(values, bounds, strict=True))


def fold_top(top):
    return fits(5 * (fits(top, 32) >> 2), 32)


def block(top):
    """h[4] after one turn of `blocks`."""
    h4 = top + 2  # the bit 2^128 and a carry
    w = [word + word // 4 for word in R]
    d = [sum(WORD * (R[c - i] if i <= c else w[c - i]) for i in range(4)) for c in range(4)]
    short = [fits(h4 * factor, 32) for factor in (w[1], w[2], w[3], R[0])]
    fits(d[1] + (fits(d[0], 64) >> 32) + short[0], 64)
    fits(d[2] + short[1] + (short[2] << 32), 64)
    fits(fold_top((d[3] >> 32) + short[3]) + 5, 32)
    return 3 + 1


def multiply(a, x):
    return [sum(a[i] * (x[c - i] if i <= c else fits(5 * x[c - i], 32)) for i in range(5)) for c in range(5)]


def reduce(column):
    column = column[:]
    column[4] += column[3] >> 26
    column[0] += 5 * fits(column[4] >> 26, 32)
    column[1] += column[0] >> 26
    column[2] += column[1] >> 26
    return [LIMB] * 4 + [LIMB + (fits(LIMB + (column[2] >> 26), 32) >> 26)]


def write_rows(power):
    """The limbs of a row, by word and column."""
    limb = power + [fits(5 * x, 32) for x in power]

    def entry(j, c):
        return LIMB + (limb[c - j - 1] >> 26 - 6 * j if c else 5 * (power[4 - j] >> 26 - 6 * j))

    return [power] + [[entry(j, c) for c in range(5)] for j in range(1, 4)]


def columns(pairs, more_pads, lanes):
    """One lane of a pass that multiplies this many pairs, before the carries."""
    row, product = write_rows(POWER), multiply(lanes, POWER)
    result = []
    for c in range(5):
        pads = fits((pairs + more_pads) * row[3][c], 32)
        last_pair = WORD << 6 * c if c < 4 else 2**24
        fits(pads + (last_pair >> 32), 32)
        result.append(pairs * sum(WORD * limbs[c] for limbs in row) + (pads << 32) + last_pair + product[c])
    return result


def carry_into_lanes(column):
    total = 0
    for each in column:
        total = fits(each + (total >> 26), 64)
    return [LIMB, LIMB + (WORD + 320 * (total >> 32) >> 26), WORD, WORD, WORD]


def gather(column):
    """h[4], from the sums over both lanes."""
    fits(column[0] + 320 * (fits(column[4], 64) >> 32), 64)
    fits(fold_top(255 + (fits(max(column[1:4]), 64) >> 50)) + 5, 32)
    return 3 + 2


def test_a_block_keeps_the_top_word_small():
    assert block(TOP) <= TOP
    assert (TOP + 1 << 128) < 2 * (2**130 - 5)  # so one subtraction reduces fully


def test_powers_and_rows():
    assert within(R_LIMBS, POWER)
    assert max(multiply(POWER, POWER)) < 2**57
    assert within(reduce([2**57 - 1] * 5), POWER)
    assert max(map(max, write_rows(POWER))) < 2**26 + 2**21


def test_passes():
    n = constant("MANY_ROWS")
    first, full = columns(n, TOP + 1, [0] * 5), columns(n - 1, 0, LANES)
    assert max(first + full) < 2**63.7
    assert within(carry_into_lanes(first), LANES)
    assert within(carry_into_lanes(full), LANES)


def test_joining_the_lanes():
    assert gather([2 * each for each in multiply(LANES, POWER)]) <= TOP
    assert gather([int(2**63.9)] * 5) <= TOP


def test_few_blocks():
    def limbs(top):
        return [LIMB] * 4 + [(top + 1 << 24) - 1]

    cube = limbs(block(0))
    column = [4 * each for each in multiply(limbs(3 + 2), list(map(max, POWER, cube)))]
    assert max(column) < 2**60
    assert gather(column) <= TOP


def test_too_much_is_noticed():
    with pytest.raises(OverflowError):
        carry_into_lanes(columns(12, TOP + 1, [0] * 5))
    with pytest.raises(OverflowError):
        block(7)
    with pytest.raises(OverflowError):
        reduce([2**58] * 5)

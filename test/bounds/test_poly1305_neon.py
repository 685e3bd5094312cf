"""Recomputes the bounds that kernels/poly1305/neon.q and its includes state, from the largest possible operands.

Every value here is an inclusive upper bound. The steps follow the macros of the same names. The limits are read from
the source, and the kernel itself is run on the largest operands, where its sums must come close to those found here.
"""

import re
import struct
from pathlib import Path

import pytest
from watched import Watched

KERNELS = Path(__file__).parents[2] / "kernels" / "poly1305"
WORD, LIMB = 2**32 - 1, 2**26 - 1
R = [0x0FFFFFFF, 0x0FFFFFFC, 0x0FFFFFFC, 0x0FFFFFFC]
R_LIMBS = [LIMB] * 4 + [R[3] >> 8]
POWER = [LIMB] * 4 + [2**26 + 2**6 - 1]
LANES = [LIMB, 2**26 + 2**15 - 1, WORD, WORD, WORD]
TOP = 5  # h[4] between blocks


def stated(words):
    """The number that the source gives after these words: 8, 2^57 or 2^26 + 2^21."""
    text = re.sub(r"\n#", "", "".join(path.read_text() for path in KERNELS.glob("neon*.q*")))
    terms = re.search(rf"{words} ((?:2\^)?\d+(?:\.\d)?(?: \+ 2\^\d+)?)", text)[1].split(" + ")
    return sum(int(2 ** float(term[2:])) if term.startswith("2^") else int(term) for term in terms)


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
    product = stated("a product whose columns are below")
    assert max(multiply(POWER, POWER)) < product
    assert within(reduce([product - 1] * 5), POWER)
    assert max(map(max, write_rows(POWER))) < stated("Table limbs are below")


def test_passes():
    n = stated("const MANY_ROWS =")
    first, full = columns(n, TOP + 1, [0] * 5), columns(n - 1, 0, LANES)
    assert max(first + full) < stated("both stay below")
    assert within(carry_into_lanes(first), LANES)
    assert within(carry_into_lanes(full), LANES)


def test_joining_the_lanes():
    assert gather([2 * each for each in multiply(LANES, POWER)]) <= TOP
    assert gather([stated("moved columns, which must be below")] * 5) <= TOP


def test_few_blocks():
    def limbs(top):
        return [LIMB] * 4 + [(top + 1 << 24) - 1]

    cube = limbs(block(0))
    column = [4 * each for each in multiply(limbs(3 + 2), list(map(max, POWER, cube)))]
    assert max(column) < stated("The columns stay below")
    assert gather(column) <= TOP


def test_too_much_is_noticed():
    with pytest.raises(OverflowError):
        carry_into_lanes(columns(12, TOP + 1, [0] * 5))
    with pytest.raises(OverflowError):
        block(7)
    with pytest.raises(OverflowError):
        reduce([2**58] * 5)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    return Watched("arm", KERNELS / "neon.q", tmp_path_factory.mktemp("poly1305"))


def test_the_kernel_makes_rows_within_their_bound(kernel):
    for r in [b"\xff" * 16, *(bytes(range(first, first + 16)) for first in range(0, 240, 30))]:
        largest, (powers, _) = kernel.call("qk_poly1305_expand_neon", bytes(736), r)
        rows = struct.unpack_from(f"<{20 * stated('const MANY_ROWS =')}I", powers, 32)
        assert 2**25 < max(rows) < stated("Table limbs are below")
        assert 2**50 < largest < stated("a product whose columns are below")


def largest_sum(kernel, row):
    """In a first pass of full length and two more, over all ones, with this in each row of the table."""
    n = stated("const MANY_ROWS =")
    table = struct.pack("<8I", *R_LIMBS, 0, 0, 0) + n * struct.pack("<20I", *sum(zip(*row, strict=True), ()))
    message = b"\xff" * 32 * (3 * n + 1)
    accumulator = struct.pack("<5I", *[WORD] * 4, 3)
    return kernel.call("qk_poly1305_absorb_neon", accumulator, message, len(message), table.ljust(736, b"\0"))[0]


def test_the_kernel_reaches_the_columns_found_here_and_no_more(kernel):
    n = stated("const MANY_ROWS =")
    bound = max(columns(n, TOP + 1, [0] * 5) + columns(n - 1, 0, LANES))
    assert 0.9 * bound < largest_sum(kernel, write_rows(POWER)) <= bound
    assert largest_sum(kernel, [[limb * 9 // 8 for limb in limbs] for limbs in write_rows(POWER)]) > bound

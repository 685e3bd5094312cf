"""Recomputes the bounds that the amd64 files of kernels/*25519 state, from the largest possible operands.

Every value here is an inclusive upper bound. The steps follow the macros of the same names.
"""

import re
from fractions import Fraction
from pathlib import Path

import pytest

KERNELS = Path(__file__).parents[2] / "kernels"
FIELD, PRODUCTS, DIVIDE = (f"field25519/{name}.qi" for name in ("avx2-field", "amd64-products", "amd64-divide"))
LADDER = "x25519/avx2.q"
P = 2**255 - 19
WIDTH = [26, 25] * 5
EXACT = [2**width - 1 for width in WIDTH]
TWO_P = [2**27 - 38] + [2 * limb for limb in EXACT[1:]]


def stated(name, pattern):
    """The number that a source file gives where the pattern has an @."""
    text = re.sub(r"\s*\n#\s*", " ", (KERNELS / name).read_text())
    number = Fraction(re.search(re.escape(pattern).replace("@", r"(\d+(?:\.\d+)?)"), text).group(1))
    return int(number) if number.denominator == 1 else number


def fits(value, bits):
    if value >> bits:
        raise OverflowError(f"{value:#x} does not fit in {bits} bits")
    return value


def of_size(size):
    return [int(size * stated(FIELD, "a unit being @") * 2**width) for width in WIDTH]


def within(limbs, limits):
    return all(limb <= limit for limb, limit in zip(limbs, limits, strict=True))


def product_columns(f, g):
    column = [0] * 10
    for i in range(10):
        for j in range(10):
            column[(i + j) % 10] += fits(f[i] << (i & j & 1), 32) * fits(g[j] * (19 if i + j >= 10 else 1), 32)
    return [fits(total, 64) for total in column]


def carry_columns(column):
    """The limbs, and the largest carry."""
    chains = [int(n) for n in re.search(r"CHAINS = \[(.*)\]", (KERNELS / FIELD).read_text()).group(1).split(",")]
    lengths = [(after - first) % 10 + 1 for first, after in zip(chains, chains[1:] + chains[:1], strict=True)]
    column, carries = list(column), []
    for step in range(max(lengths)):
        for first, length in zip(chains, lengths, strict=True):
            if step < length:
                i = (first + step) % 10
                carries.append((column[i] >> WIDTH[i]) * (19 if i == 9 else 1))
                column[(i + 1) % 10] = fits(column[(i + 1) % 10] + carries[-1], 64)
                column[i] = EXACT[i]
    return column, max(carries)


def allowed_columns():
    return [2 ** stated(FIELD, "must be below 2^@") - 1] * 9 + [2 ** stated(FIELD, "column 9 at most 2^@")]


def test_carrying_gives_size_1():
    limbs, carry = carry_columns(allowed_columns())
    assert carry < 2 ** stated(FIELD, "no carry reaches 2^@")
    assert within(limbs, [limb + 2 ** stated(FIELD, "passes on less than 2^@") for limb in EXACT])
    assert within(limbs, of_size(1))


def test_differences_are_positive_and_grow_by_2():
    assert sum(limb << sum(WIDTH[:i]) for i, limb in enumerate(TWO_P)) == 2 * P
    assert within(of_size(1), TWO_P)
    assert within(TWO_P, of_size(2))


def test_product_columns():
    f, g = of_size(stated(FIELD, "f may have size @")), of_size(stated(FIELD, "g may have size @"))
    column = product_columns(f, g)
    assert 19 * max(g) < stated(FIELD, "a limb stays below @") * 2**26 < 2**32
    assert max(column) == column[0] < Fraction("124.5") * stated(FIELD, "124.5 * @ * 2^52 < 2^63") * 2**52 < 2**63
    assert within(column, allowed_columns())


def test_a_square_can_be_negated_before_its_carries():
    f = of_size(stated(FIELD, "f^2, for f of size @"))
    multiple_of_p = [limb << stated("ed25519/avx2-points.qi", "TWO_P[j / 4] << @") for limb in TWO_P]
    fits(4 * max(f), 32)
    assert max(product_columns(f, f)) < Fraction("124.5") * stated(FIELD, "each below 124.5 * @") * 2**52 < 2**61
    assert within(product_columns(f, f), multiple_of_p)
    assert within(multiple_of_p, allowed_columns())


def test_the_left_factor_of_the_ladder():
    three_lanes = [a + 121666 * e for a, e in zip(of_size(1), of_size(3), strict=True)]
    assert max(three_lanes) < 2 ** stated(LADDER, "121666 E, S), below 2^@")
    x1_t = product_columns(of_size(2), EXACT)
    assert max(x1_t) < Fraction("124.5") * stated(LADDER, "below 124.5 * @") * 2**52
    assert x1_t[9] < stated(LADDER, "column 9 is below @") * 2**51
    excess = 0
    for column, width in zip(map(max, x1_t, three_lanes), WIDTH, strict=True):
        excess = fits(column + excess, 64) >> width
    assert fits(excess, 32) < 2 ** stated(LADDER, "last carry is below 2^@")
    passed = (EXACT[0] + 19 * excess) >> 26
    assert passed < 2 ** stated(LADDER, "passes less than 2^@")
    assert EXACT[1] + passed <= of_size(1)[1]


def integer_product(limb):
    fits(38 * limb, 64)
    carries = [fits((k + 1 + 19 * (4 - k)) * limb * limb >> 51, 64) for k in range(5)]
    limbs = [fits(2**51 - 1 + (carries[k - 1] if k else 19 * carries[4]), 64) for k in range(5)]
    return carries, [2**51 - 1 + (limbs[k - 1] >> 51) * (1 if k else 19) for k in range(5)]


def test_integer_products():
    carries, limbs = integer_product(2 ** stated(PRODUCTS, "Factors have limbs below 2^@") - 1)
    assert max(carries) < 2 ** stated(PRODUCTS, "and its carry below 2^@")
    assert carries[4] < 2 ** stated(PRODUCTS, "its carry is below 2^@")
    assert max(limbs) < 2**51 + 2 ** stated(PRODUCTS, "limbs below 2^51 + 2^@")


def test_freezing_starts_below_2p():
    limb = 2 ** stated("field25519/amd64-limbs.qi", "mod p, for limbs below 2^@") - 1
    wrapped = sum(limb << 51 * k for k in range(4)) + 19 * (limb >> 51) + (2**51 - 1 << 204)
    assert wrapped < 2**255 + 2 ** stated("field25519/amd64-limbs.qi", "x < 2^255 + 2^@") < 2 * P


def test_division():
    run, u_at, v_at = (stated(DIVIDE, f"const {name} = @") for name in ("RUN", "U_AT", "V_AT"))
    assert run + 2 <= min(u_at, v_at - u_at, 64 - v_at)  # a sum of two fields, and its sign
    largest = stated(DIVIDE, "is below @p, has limbs") * P
    for _ in range(stated(DIVIDE, "const BATCHES = @")):
        largest = ((largest << 51) + (2**51 - 1) * P) >> 51
    assert largest < stated(DIVIDE, "end below @ p") * P
    top_limb = (largest >> 204) + 1
    assert top_limb < 2 ** stated(DIVIDE, "signed and below 2^@")
    assert (top_limb << 51) + 2**56 < 2 ** stated(DIVIDE, "sum of products is below 2^@")
    assert top_limb <= stated(DIVIDE, "bias = {@ *") * (2**51 - 1)


def test_larger_operands_would_overflow():
    with pytest.raises(OverflowError):
        product_columns(of_size(1), of_size(4))
    with pytest.raises(OverflowError):
        product_columns(of_size(11), of_size(3))
    with pytest.raises(OverflowError):
        integer_product(2**55)
    assert not within(carry_columns([2**63 - 1] * 10)[0], of_size(1))

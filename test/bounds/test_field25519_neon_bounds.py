"""Recomputes the bounds that kernels/*25519/neon* state, and follows the sizes through the formulas as written there.

Every value here is an inclusive bound on a magnitude.
"""

import re
from pathlib import Path

import pytest

KERNELS = Path(__file__).parents[2] / "kernels"
WIDTH = [26, 25] * 5
SIZE_1 = [2**25 + 2**10, 2**24 + 2**9] * 5


def fits(value, bits):
    if value >> bits - 1:
        raise OverflowError(f"{value:#x} does not fit in {bits} signed bits")
    return value


def columns(m, n):
    """A square has the same columns, and the same 19 or 38 times a limb."""
    sums = [0] * 10
    for i, f in enumerate(SIZE_1):
        for j, g in enumerate(SIZE_1):
            factor = (19 if i + j > 9 else 1) * (2 if i % 2 and j % 2 else 1)
            sums[(i + j) % 10] += fits(m * f, 32) * fits(factor * n * g, 32)
    return sums


def carry(sums):
    """Follows the macro of that name, and returns the largest column and the last carry."""
    sums = sums[:]
    sums[9] += (sums[8] >> 26) + 1
    sums[0] += 19 * fits((sums[9] >> 25) + 1, 32)
    sums[8], top = 2**26, sums[8]
    for c in range(8):
        sums[c + 1] += (sums[c] >> WIDTH[c]) + 1
    last = (sums[8] >> 26) + 1
    assert 2**24 + last <= SIZE_1[9]
    return fits(max(*sums, top), 64), last


@pytest.mark.parametrize(("m", "n"), [(m, n) for m in range(1, 13) for n in (1, 2, 3) if m * n <= 12])
def test_products_within_the_limits(m, n):
    largest, last = carry(columns(m, n))
    assert largest < 125 * m * n * 2**50 < 2**60.6
    assert last < 2**9


@pytest.mark.parametrize(("m", "n"), [(13, 1), (7, 2), (5, 3), (1, 4)])
def test_products_beyond_them(m, n):
    with pytest.raises(OverflowError):
        carry(columns(m, n))


def test_columns_that_are_no_products():
    assert all(2**width - 1 <= 2 * unit for width, unit in zip(WIDTH, SIZE_1, strict=True))  # limbs cut from bytes
    assert carry([unit + 121665 * 2 * unit for unit in SIZE_1])[0] < 2**43  # the ladder's F
    assert carry([2**30 * (2**width - 1) for width in WIDTH])[0] < 2**57  # a matrix of the inversion


def test_pack_needs_one_subtraction_at_most():
    p = 2**255 - 19
    largest = sum(8 * unit << sum(WIDTH[:i]) for i, unit in enumerate(SIZE_1))
    assert largest < 5 * p
    assert 2**255 + 19 * (largest + 5 * p >> 255) < 2 * p


def follow(file, opening, sizes, branch=0):
    """Walks through a formula from the sizes of its inputs. Checks each product, and each comment `size n`."""
    text = (KERNELS / file).read_text().split(opening + "\n")[1].split("\nend\n")[0]
    text = re.sub(r"  if affine\n(.*?)  else\n(.*?)  end\n", rf"\{2 - branch}", text, flags=re.DOTALL)
    sizes, products = dict(sizes), 0
    for call, inside, comment in re.findall(r"^ +(\w+)\((.*)\) *(#.*)?$", text, re.MULTILINE):
        names = re.findall(r"\w+(?:\[\d\])?", re.sub(r"factor$", "factor[0], factor[1]", inside))
        names += ["point_e", "point_g"] * (call == "times_e_and_g")
        names += names[2:] * (call == "square")
        if call in ("load", "store"):
            sizes[names[0]] = sizes[names[1]]
        elif call in ("add", "subtract", "butterfly"):
            sizes |= dict.fromkeys(names[:-2], sizes[names[-2]] + sizes[names[-1]])
        elif call == "replace":
            sizes[names[0]] = max(sizes[names[0]], sizes[names[1]])
        elif call == "multiply_by_constants":
            assert (sizes[names[2]], sizes["kept_aa"], sizes["kept_e"]) == (1, 1, 2)
            carry(columns(1, 2))
            sizes |= dict.fromkeys(names[:2], 1)
        elif call != "choose":
            assert call in ("multiply", "multiply_single", "square", "times_e_and_g")
            count = len(names) // 3
            for f, g in zip(names[count:-count], names[-count:], strict=True):
                carry(columns(sizes[f], sizes[g]))
            sizes |= dict.fromkeys(names[:count], 1)
            products += count
        if stated := re.search(r"size (\d+)( at most)?", comment):
            assert sizes[names[0]] <= int(stated[1]) if stated[2] else sizes[names[0]] == int(stated[1]), inside
    return sizes, products


def test_the_ladder_step_keeps_its_sizes():
    before = {"x2": 1, "z2": 1, "kept_c": 3, "kept_d": 3}
    after, products = follow("x25519/neon.q", "macro ladder_step(x2, z2, position)", before)
    assert products == 8
    assert all(after[name] <= size for name, size in before.items())


POINT = {"point_e": 3, "point_f": 4, "point_g": 3, "point_h": 2}
ADDEND = {f"addend_{name}": 2 for name in ("plus", "minus", "t", "z")}


@pytest.mark.parametrize(
    ("opening", "affine", "count"),
    [("subroutine double_point", 0, 7), ("macro addition(affine)", 0, 8), ("macro addition(affine)", 1, 7)],
)
def test_point_operations_keep_their_sizes(opening, affine, count):
    after, products = follow("ed25519/neon-points.qi", opening, POINT | ADDEND, affine)
    assert products == count
    assert all(after[name] <= size for name, size in POINT.items())
    with pytest.raises(OverflowError):
        follow("ed25519/neon-points.qi", opening, POINT | ADDEND | {"point_f": 5}, affine)

"""Recomputes the bounds that kernels/*25519/arm64* state, and follows the sizes through the formulas as written there.

The columns, and NEON's chain of carries, are those of ARMv7.
"""

import re

import pytest
from test_field25519_neon_bounds import KERNELS, SIZE_1, WIDTH, carry, columns, fits

SIDES = {"FIRST": 0, "WHOLE": 0, "SECOND": 1}
LIMITS = [(m, n) for m in range(1, 13) for n in (1, 2, 3) if m * n <= 12]


def single_ranges(m, n):
    """The least and the most of each limb of a product on the integer unit, whose carries round down."""
    _, last = carry(columns(m, n))
    return [(-last * (i == 9), 2**width - 1 + last * (i == 9)) for i, width in enumerate(WIDTH)]


@pytest.mark.parametrize(("m", "n"), LIMITS)
def test_single_products_and_their_differences_have_size_2(m, n):
    assert all(most - least <= 2 * unit for (least, most), unit in zip(single_ranges(m, n), SIZE_1, strict=True))


def test_the_ladders_multiple_needs_no_chain():
    sums = [most + 121665 * (most - least) for least, most in single_ranges(3, 3)]
    assert max(sums) < 2**43
    carries = [(column >> width) + 1 for column, width in zip(sums, WIDTH, strict=True)]
    incoming = [19 * fits(carries[9], 32), *carries[:9]]
    assert all(2**width + more <= 3 * unit for width, more, unit in zip(WIDTH, incoming, SIZE_1, strict=True))


def test_the_fields_of_a_run_of_division_steps_stay_apart():
    text = (KERNELS / "field25519/arm64-invert.qi").read_text()
    run, u_at, v_at = map(int, re.search(r"RUN, U_AT, V_AT = \[(\d+), (\d+), (\d+)\]", text).groups())
    assert 2 * run == 30
    for width in u_at, v_at - u_at, 64 - v_at:
        fits(2 * 2**run + 1, width)  # a sum before it is halved, with a borrow from below


def follow(file, opening, sizes):
    """Walks through a formula from the sizes of its inputs, as [first, second]. Checks each product and comment."""
    text = (KERNELS / file).read_text().split(opening + "\n")[1].split("\nend\n")[0]
    text = re.sub(r"2x (\w+)\[k\] = signed pairs\((\w+)\[k\]\)", r"sum_of_sides(\1, \2)", text)
    sizes, products = dict(sizes), []

    def product(m, n, size):
        products.append(carry(columns(m, n)))
        return size

    def keep(place, side, size):
        pair = sizes.get(place, [None, None])
        sizes[place] = [size, None] if side == "WHOLE" else [size, pair[1]] if side == "FIRST" else [pair[0], size]

    for call, inside, comment in re.findall(r"^ +(\w+)\((.*)\) *(#.*)?$", text, re.MULTILINE):
        words = inside.split(", ")
        out, (*_, f, g) = words[0], map(sizes.get, words)  # the sizes of the last two arguments
        match call, words[1:]:
            case (("load" | "store" | "load_through"), [source, *_]):
                sizes[out] = sizes[source]
            case "load_single", [source, side]:
                sizes[out] = [sizes[source][SIDES[side]]]
            case "multiply", _:
                sizes[out] = [product(m, n, 1) for m, n in zip(f, g, strict=True)]
            case "square", _:
                sizes[out] = [product(n, n, 1) for n in g]
            case "multiply_single", [side, _, _]:
                keep(out, side, product(*f, *g, 2))
            case "multiply_sides", [side, _]:
                keep(out, side, product(*g, 2))
            case "square_single", [side, _]:
                keep(out, side, product(*g, *g, 2))
            case (("butterfly" | "sum_of_sides"), _):
                sizes[out] = [sum(g)] * 2
            case "limbwise", [source, "<<", _]:
                sizes[out] = [2 * sizes[source][0], sizes[source][1]]
            case "limbwise", [source, "+" | "-", _]:
                sizes[out] = [m + n for m, n in zip(sizes[source], g, strict=True)]
            case (("firsts" | "seconds"), _):
                sizes[out] = [f[call == "seconds"], g[call == "seconds"]]
            case "scale_difference", [multiple]:
                assert sizes["kept_aa"][0] == sizes["kept_bb_u"][0] == 2
                sizes[out], sizes[multiple] = [2], [3]
            case "prepare_step", _:
                after, _ = follow(file, "macro prepare_step(a_c, d_b, x2_z3, choice)", sizes)
                either = [max(after["a_c"] + after["d_b"])] * 2  # the sides may have changed places
                sizes |= dict.fromkeys(["a_c", "d_b", "kept_a_c", "kept_d_b"], either)
            case _:
                raise AssertionError(f"no rule for {call}({inside})")
        if stated := re.search(r"size (\d+)", comment):
            assert max(sizes[out]) == int(stated[1]), inside
    return sizes, len(products)


def test_the_ladder_step_keeps_its_sizes():
    before = dict.fromkeys(["a_c", "d_b", "kept_a_c", "kept_d_b"], (3, 3)) | {"kept_bb_u": (2, 2)}
    after, products = follow("x25519/arm64_neon.q", "macro ladder_step(a_c, d_b)", before)
    assert products == 9
    assert all(tuple(after[name]) == size for name, size in before.items())


POINT = {"e_h": (3, 2), "f_g": (4, 3), "at": (2, 2)}


@pytest.mark.parametrize(("opening", "count"), [("subroutine double_point", 7), ("subroutine add_to_point", 8)])
def test_point_operations_keep_their_sizes(opening, count):
    after, products = follow("ed25519/arm64-points.qi", opening, POINT)
    assert products == count
    assert all(size <= limit for name in POINT for size, limit in zip(after[name], POINT[name], strict=True))
    with pytest.raises(OverflowError):
        follow("ed25519/arm64-points.qi", opening, POINT | {"f_g": (5, 3)})

"""Writes kernels/ed25519/neon-*table*.qi. Run it as: PYTHONPATH=tools python3 -m tables.neon"""

from pathlib import Path

from tables.edwards import BASE, ORDER, D, P, Point, multiple, odd_multiples

PATH = Path(__file__).parents[2] / "kernels" / "ed25519" / "neon-tables.qi"
HALVES_PATH = PATH.with_name("neon-halves-table.qi")
COMBS, TEETH, SPACING = 17, 5, 3
ODD_MULTIPLES = 64

HEADER = """\
# Written by tools/tables/neon.py. An entry is y + x, y - x and 2 d x y of a point, in 32 bytes each.
#
# comb_start     x and y of (2^255 - 1) / 8 B
# combs          entry 16 t + n is 2^(15 t) (8^4 +- 8^3 +- 8^2 +- 8 +- 1) / 2 B, with + where n has a 1 bit
# odd_multiples  entry n is (2 n + 1) B
"""
HALVES_HEADER = """\
# Written by tools/tables/neon.py, with entries as in neon-tables.qi. Entry 64 h + n is (2 n + 1) 2^(128 h) B.
"""


def entry(point: Point) -> list[int]:
    x, y = point
    return [y + x, y - x, 2 * D * x * y]


def fraction(numerator: int, denominator: int) -> Point:
    return multiple(numerator * pow(denominator, -1, ORDER) % ORDER, BASE)


def combs() -> list[int]:
    elements, unit = [], fraction(1, 2)
    for _ in range(COMBS):
        for signs in range(2 ** (TEETH - 1), 2**TEETH):
            weight = sum((2 * (signs >> tooth & 1) - 1) << SPACING * tooth for tooth in range(TEETH))
            elements += entry(multiple(weight, unit))
        unit = multiple(2 ** (SPACING * TEETH), unit)
    return elements


def tables() -> dict[str, list[int]]:
    return {
        "comb_start": list(fraction(2**255 - 1, 2**SPACING)),
        "combs": combs(),
        "odd_multiples": [element for point in odd_multiples(BASE, ODD_MULTIPLES) for element in entry(point)],
    }


def listing(name: str, elements: list[int]) -> str:
    rows = (", ".join(f"{element % P >> 64 * i & 2**64 - 1:#018x}" for i in range(4)) for element in elements)
    return f"\ntable uint64 {name} = [\n  " + ",\n  ".join(rows) + "]\n"


def text() -> str:
    return HEADER + "".join(listing(name, elements) for name, elements in tables().items())


def halves_text() -> str:
    points = [point for unit in (BASE, multiple(2**128, BASE)) for point in odd_multiples(unit, ODD_MULTIPLES)]
    return HALVES_HEADER + listing("halves_multiples", [element for point in points for element in entry(point)])


if __name__ == "__main__":
    PATH.write_text(text())
    HALVES_PATH.write_text(halves_text())

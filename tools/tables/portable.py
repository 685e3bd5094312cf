"""Writes ref/ed25519_constants.h. Run it as: PYTHONPATH=tools python3 -m tables.portable"""

from pathlib import Path

from .edwards import BASE, NEUTRAL, D, P, Point, multiple


def listed(numbers: list[int], indent: str) -> str:
    data = b"".join((number % P).to_bytes(32, "little") for number in numbers)
    rows = (", ".join(f"{byte:#04x}" for byte in data[at : at + 16]) for at in range(0, len(data), 16))
    return indent + "{" + f",\n{indent} ".join(rows) + "}"


def entries(points: list[Point], indent: str) -> str:
    return "".join(listed([y + x, y - x, 2 * D * x * y], indent) + ",\n" for x, y in points)


def comb(number: int) -> list[Point]:
    sums = (2**48 + sum((1 if n >> tooth & 1 else -1) << 16 * tooth for tooth in range(3)) for n in range(8))
    return [multiple(total << 64 * number, BASE) for total in sums]


def files() -> dict[Path, str]:
    combs = "".join(f"    {{\n{entries(comb(number), ' ' * 8)}    }},\n" for number in range(4))
    text = f"""/* Constants of Ed25519, as little-endian bytes. Written by tools/tables/portable.py. */
#include <stdint.h>

/* -121665 / 121666, and 2^((p - 1) / 4). */
static const uint8_t curve_d[32] =
{listed([D], "    ")};
static const uint8_t root_of_minus_1[32] =
{listed([pow(2, (P - 1) // 4, P)], "    ")};

/* An entry is y + x, y - x and 2 d x y. The base point B has y = 4 / 5 and an even x. */
static const uint8_t base_and_neutral[2][96] = {{
{entries([BASE, NEUTRAL], "    ")}}};

/* combs[c][n] = 2^(64 c) (2^48 +- 2^32 +- 2^16 +- 1) B, with a plus for each bit of n that is set. */
static const uint8_t combs[4][8][96] = {{
{combs}}};
"""
    return {Path(__file__).parents[2] / "ref" / "ed25519_constants.h": text}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)

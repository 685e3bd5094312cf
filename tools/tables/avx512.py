"""Writes kernels/ed25519/avx512-*-table.qi. Run it as: PYTHONPATH=tools python3 -m tables.avx512"""

from pathlib import Path

from tables.avx2 import FOLDER, listing
from tables.edwards import BASE, NEUTRAL, ORDER, D, Point, add, divide, multiple

TEETH = [6, 6, 5, 5, 5, 5]


def comb(first: int, teeth: int) -> list[Point]:
    """Sums of +-1/2 times 16^first B, 16^(first + 1) B, ... Entry n has a plus for each bit of n, and for the last."""
    weights = [16 ** (first + tooth) for tooth in range(teeth)]
    points = [multiple((2 * weights[-1] - sum(weights)) * (ORDER + 1) // 2 % ORDER, BASE)]
    for weight in weights[:-1]:
        step = multiple(weight, BASE)
        points += [add(point, step) for point in points]
    return points


def base_table() -> str:
    points = [p for n, teeth in enumerate(TEETH) for half in (0, 32) for p in comb(half + sum(TEETH[:n]), teeth)]
    entries = [[divide(y + x, 2), divide(y - x, 2), D * x * y] for x, y in points]
    comment = "((y + x) / 2, (y - x) / 2, d x y) for the points of base_avx512.q, in the order round, half, entry."
    starts = [sum(2**teeth for teeth in TEETH[:n]) for n in range(len(TEETH))]
    return listing(comment, "COMBS", entries, "avx512") + f"\nconst TEETH = {TEETH}\nconst STARTS = {starts}\n"


def bytes_table() -> str:
    units, points, entries = [BASE, multiple(2**128, BASE)], [NEUTRAL] * 2, []
    for _ in range(129):
        entries.append([n for x, y in points for n in (y + x, y - x, 2, 2 * D * x * y)])
        points = [add(point, unit) for point, unit in zip(points, units, strict=True)]
    comment = "Entry n is (y + x, y - x, 2, 2 d x y) for the point n B, and then for n 2^128 B."
    return listing(comment, "BYTE_MULTIPLES", entries, "avx512")


def files() -> dict[Path, str]:
    return {FOLDER / "avx512-base-table.qi": base_table(), FOLDER / "avx512-bytes-table.qi": bytes_table()}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)

"""Writes kernels/ed25519/avx2-*-table.qi. Run it as: PYTHONPATH=tools python3 -m tables.avx2"""

from pathlib import Path

from tables.edwards import BASE, ORDER, D, P, divide, multiple, odd_multiples

FOLDER = Path(__file__).parents[2] / "kernels" / "ed25519"


def listing(comment: str, name: str, entries: list[list[int]], script: str = "avx2") -> str:
    rows = ("  [" + ",\n   ".join(f"{n % P:#066x}" for n in entry) + "]" for entry in entries)
    heading = f"# Written by tools/tables/{script}.py.\n#\n# {comment}\n\n"
    return heading + f"const {name} = [\n" + ",\n".join(rows) + "]\n"


def base_table() -> str:
    entries, half = [], multiple((ORDER + 1) // 2, BASE)
    for _ in range(64):
        entries += [[divide(y + x, 2), divide(y - x, 2), D * x * y] for x, y in odd_multiples(half, 8)]
        half = multiple(16, half)
    comment = "Entry 8 i + n is ((y + x) / 2, (y - x) / 2, d x y) for the point (n + 1/2) 16^i B."
    return listing(comment, "BASE_MULTIPLES", entries)


def odd_table() -> str:
    entries = [[y + x, x - y, 2 * D * x * y, 2] for x, y in odd_multiples(BASE, 64)]
    return listing("Entry n is (y + x, x - y, 2 d x y, 2) for the point (2 n + 1) B.", "ODD_MULTIPLES", entries)


def files() -> dict[Path, str]:
    return {FOLDER / "avx2-base-table.qi": base_table(), FOLDER / "avx2-odd-table.qi": odd_table()}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)

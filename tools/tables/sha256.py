"""Writes kernels/sha256/constants.qi. Run it as: PYTHONPATH=tools python3 -m tables.sha256"""

from bisect import bisect
from pathlib import Path

PRIMES = [p for p in range(2, 312) if all(p % q for q in range(2, p))]


def fraction_of_root(n: int, degree: int) -> int:
    return (bisect(range(2**36), n << 32 * degree, key=lambda x: x**degree) - 1) % 2**32


def sigma(x: int, first: int, second: int, shift: int) -> int:
    twice = x << 32 | x
    return (twice >> first ^ twice >> second ^ x >> shift) % 2**32


def padding_schedule() -> list[int]:
    w = [2**31, *[0] * 14, 512]
    while len(w) < 64:
        w.append((w[-16] + sigma(w[-15], 7, 18, 3) + w[-7] + sigma(w[-2], 17, 19, 10)) % 2**32)
    return w


def listing(comment: str, name: str, words: list[int]) -> str:
    rows = ("  " + ", ".join(f"{word:#010x}" for word in words[i : i + 8]) for i in range(0, len(words), 8))
    return f"\n# {comment}\nconst {name} = [\n" + ",\n".join(rows) + "]\n"


def files() -> dict[Path, str]:
    initial, constants = [fraction_of_root(p, 2) for p in PRIMES[:8]], [fraction_of_root(p, 3) for p in PRIMES]
    text = "# Written by tools/tables/sha256.py.\n"
    text += listing("The first 32 bits after the point of the square roots of the first 8 primes.", "INITIAL", initial)
    text += listing("The same of the cube roots of the first 64 primes.", "K", constants)
    text += listing("The schedule of the block that pads a message of 64 bytes.", "PADDING", padding_schedule())
    return {Path(__file__).parents[2] / "kernels" / "sha256" / "constants.qi": text}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)

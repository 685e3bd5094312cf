"""NH with four passes, each with the key moved on by four words, as ref/nh.h has it."""

from .bits import Bits


def sums(message: list[Bits], key: list[Bits]) -> list[Bits]:
    totals = [Bits(0, 64)] * 4
    for turn in range(4):
        x = [m + k for m, k in zip(message, key[4 * turn :], strict=False)]
        for i in range(0, len(x), 4):
            totals[turn] += x[i].times(x[i + 2]) + x[i + 1].times(x[i + 3])
    return totals

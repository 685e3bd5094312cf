"""The constants that AArch64 instructions can hold."""

from functools import partial

from qhasm.ir.form import Encodings
from qhasm.targets.encodings import COMMON, fits


def addend(n: int) -> bool:
    """Twelve bits, perhaps shifted left by twelve."""
    return 0 <= n < 1 << 12 or (0 < n < 1 << 24 and n % (1 << 12) == 0)


def pattern(bits: int, n: int) -> bool:
    """The constant of a logical instruction: a run of ones, rotated and repeated."""
    digits = f"{n % (1 << bits):0{bits}b}"
    period = (digits * 2).index(digits, 1)
    return fits(n, bits) and (digits[:period] + digits[0]).count("01") == 1


def one_move(bits: int, n: int) -> bool:
    """A pattern, or a value with one halfword that differs from all zeros or from all ones."""
    halfwords = [n >> shift & 0xFFFF for shift in range(0, bits, 16)]
    return fits(n, bits) and (max(map(halfwords.count, (0, 0xFFFF))) >= len(halfwords) - 1 or pattern(bits, n))


ENCODINGS: Encodings = {
    **COMMON,
    "addend": addend,
    **{f"{test.__name__}{bits}": partial(test, bits) for test in (pattern, one_move) for bits in (32, 64)},
}

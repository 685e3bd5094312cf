"""The constants that ARM and NEON instructions can hold."""

from qhasm.ir.form import Encodings
from qhasm.targets.encodings import COMMON, WORD


def wraps_to_word(n: int) -> bool:
    """n is a 32-bit integer, or the negative or complement of one."""
    return -WORD - 1 <= n <= WORD


def alu(n: int) -> bool:
    """ARM's data-processing constant: eight bits, rotated by an even count."""
    word = n & WORD
    return wraps_to_word(n) and any((word << count | word >> 32 - count) & WORD < 256 for count in range(0, 32, 2))


def one_byte(n: int) -> bool:
    """NEON's vorr.i32 and vbic.i32: at most one of the four bytes is not zero."""
    return wraps_to_word(n) and any(n & WORD & ~(0xFF << shift) == 0 for shift in (0, 8, 16, 24))


def byte_then_ones(n: int) -> bool:
    """NEON's vmov.i32 and vmvn.i32: one byte, or 0x0000XXff or 0x00XXffff."""
    return one_byte(n) or (wraps_to_word(n) and (n & 0xFFFF00FF == 0xFF or n & 0xFF00FFFF == 0xFFFF))


ENCODINGS: Encodings = {**COMMON, "alu": alu, "one_byte": one_byte, "byte_then_ones": byte_then_ones}

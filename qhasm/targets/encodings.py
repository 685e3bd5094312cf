"""Which constants an instruction can hold: the tests that the attributes of a form name, as in `n:alu`."""

from collections.abc import Callable

WORD = 0xFFFFFFFF


def fits(n: int, bits: int) -> bool:
    """n is a signed or an unsigned integer of that width."""
    return -(1 << bits - 1) <= n < 1 << bits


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


def byte_mask(n: int) -> bool:
    """NEON's vmov.i64: each of the eight bytes is 00 or ff."""
    return fits(n, 64) and all(n >> shift & 0xFF in (0, 0xFF) for shift in range(0, 64, 8))


def sign_extended(n: int) -> bool:
    """amd64's constant in a 64-bit instruction: 32 bits, extended by their sign."""
    return fits(n, 64) and (n + (1 << 31)) % (1 << 64) <= WORD


TESTS: dict[str, Callable[[int], bool]] = {
    "byte": lambda n: fits(n, 8),
    "halfword": lambda n: fits(n, 16),
    "word": lambda n: fits(n, 32),
    "doubleword": lambda n: fits(n, 64),
    "alu": alu,
    "one_byte": one_byte,
    "byte_then_ones": byte_then_ones,
    "byte_mask": byte_mask,
    "sign_extended": sign_extended,
    "displacement": lambda n: -(1 << 31) <= n < 1 << 31,
    "scale": lambda n: n in (1, 2, 4, 8),
}

"""Which constants an instruction can hold: the tests that a form names, as in `n:byte`. A target adds its own."""

from qhasm.ir.form import Encodings

WORD = 0xFFFFFFFF


def fits(n: int, bits: int) -> bool:
    """n is a signed or an unsigned integer of that width."""
    return -(1 << bits - 1) <= n < 1 << bits


def byte_mask(n: int) -> bool:
    """NEON's vmov.i64: each of the eight bytes is 00 or ff."""
    return fits(n, 64) and all(n >> shift & 0xFF in (0, 0xFF) for shift in range(0, 64, 8))


COMMON: Encodings = {
    "byte": lambda n: fits(n, 8),
    "halfword": lambda n: fits(n, 16),
    "word": lambda n: fits(n, 32),
    "doubleword": lambda n: fits(n, 64),
    "byte_mask": byte_mask,
}

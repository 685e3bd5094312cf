"""The constants that amd64 instructions can hold."""

from qhasm.ir.form import Encodings
from qhasm.targets.encodings import COMMON, WORD, fits


def sign_extended(n: int) -> bool:
    """amd64's constant in a 64-bit instruction: 32 bits, extended by their sign."""
    return fits(n, 64) and (n + (1 << 31)) % (1 << 64) <= WORD


ENCODINGS: Encodings = {
    **COMMON,
    "sign_extended": sign_extended,
    "displacement": lambda n: -(1 << 31) <= n < 1 << 31,
    "scale": lambda n: n in (1, 2, 4, 8),
}

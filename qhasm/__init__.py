"""qkern's implementation of qhasm, Daniel J. Bernstein's language for assembly with named variables."""

from qhasm.mistakes import Mistake
from qhasm.pipeline import contracts, translate

VERSION = "0.1.0"

__all__ = ["VERSION", "Mistake", "contracts", "translate"]

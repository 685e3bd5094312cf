"""qkern's implementation of qhasm, Daniel J. Bernstein's language for assembly with named variables."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from qhasm.mistakes import Mistake
    from qhasm.pipeline import contracts, translate

VERSION = "0.1.0"

__all__ = ["VERSION", "Mistake", "contracts", "translate"]


def __getattr__(name: str) -> object:
    """Loads the translator when it is asked for, so that an older Python can import `qhasm.respell`."""
    if name not in __all__:
        raise AttributeError(f"module 'qhasm' has no attribute '{name}'")
    return getattr(import_module("qhasm.mistakes" if name == "Mistake" else "qhasm.pipeline"), name)

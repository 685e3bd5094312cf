"""What entry and exit code tell an unwinder. Each object format spells these events in its own way.

A depth counts the bytes below the caller's stack pointer. A register is named as the assembler names it.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Depth:
    """The register by which the frame is known is now this deep."""

    bytes: int


@dataclass(frozen=True, slots=True)
class Deeper:
    bytes: int


@dataclass(frozen=True, slots=True)
class KnownBy:
    """The frame is now known by this register; without a depth, at the same depth as before."""

    register: str
    depth: int | None = None


@dataclass(frozen=True, slots=True)
class Realigned:
    """The word at `offset` from the stack pointer holds an address of this depth."""

    offset: int
    depth: int


@dataclass(frozen=True, slots=True)
class Saved:
    register: str
    depth: int


@dataclass(frozen=True, slots=True)
class Restored:
    register: str


@dataclass(frozen=True, slots=True)
class Lost:
    """The caller's value cannot be found."""

    register: str


@dataclass(frozen=True, slots=True)
class SignatureFlipped:
    """The return address has just been signed, or authenticated."""


Event = Depth | Deeper | KnownBy | Realigned | Saved | Restored | Lost | SignatureFlipped
Code = list[str | Event]

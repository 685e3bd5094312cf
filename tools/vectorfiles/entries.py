"""The lines of a list. Each is a kind, a place and a text, with tabs between them.

    file    begins a file, whose name is the text
    own     the same for a file in our format, which has its set in its name
    line    a line of that file
    read    such a file, for the C program to read itself: this is all that a machine without Python lists
    skip    a case that cannot run, and why; without a place, the whole file
    fail    one that is malformed, and how
    a set   a case of that set, in our format
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

Case = tuple[str, dict[str, bytes | int]]  # a set, and its fields
HASHES = {"SHA-256": "sha256", "SHA-512": "sha512"}


class Entry(NamedTuple):
    kind: str
    place: str
    text: str

    def __str__(self) -> str:
        return "\t".join(re.sub(r"[\0\n\r]", "?", part) for part in self)


class Lacking(Exception):
    """The case is sound, but cannot run."""


class Malformed(Exception):
    pass


class Record:
    """The values of one test, by names in any case."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = {name.lower(): value for name, value in values.items() if value is not None}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self.values

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise Malformed(f"{name} is missing")
        return self.values[name.lower()]

    def get(self, name: str, default: Any = None) -> Any:
        return self.values.get(name.lower(), default)

    def hex(self, name: str) -> bytes:
        try:
            return bytes.fromhex(self[name].lower().removeprefix("0x"))
        except (AttributeError, ValueError):
            raise Malformed(f"{name} must be whole bytes in hex") from None

    def number(self, name: str) -> int:
        if not re.fullmatch(r"[0-9]{1,20}", str(self[name])):
            raise Malformed(f"{name} must be a decimal number")
        return int(self[name])

    def flag(self, name: str) -> bool:
        if str(self[name]).lower() not in ("true", "false"):
            raise Malformed(f"{name} must be true or false")
        return str(self[name]).lower() == "true"

    def sized(self, name: str, length: str, bits_in_unit: int = 1) -> bytes:
        """A value whose length may be stated too. NIST writes an empty one as 00."""
        if length not in self:
            return self.hex(name)
        bits = self.number(length) * bits_in_unit
        if bits % 8:
            raise Lacking("qkern takes only whole bytes")
        value = self.hex(name)
        if 8 * len(value) != bits and (bits, value) != (0, b"\0"):
            raise Malformed(f"{length} is {self[length]}, but {name} has {len(value)} bytes")
        return value[: bits // 8]


def hash_set(algorithm: str, prefix: str = "") -> str:
    """Our set for SHA-256 or SHA2-256."""
    name = algorithm.upper().replace("SHA2-", "SHA-")
    if name not in HASHES:
        raise Lacking(f"qkern lacks {algorithm}")
    return prefix + HASHES[name]


def entries_of(place: str, convert: Callable[..., Iterable[Case]], *arguments: Any) -> Iterator[Entry]:
    try:
        for name, fields in convert(*arguments):
            words = (f"{key}={each.hex() if isinstance(each, bytes) else int(each)}" for key, each in fields.items())
            yield Entry(name, place, " ".join(words))
    except Lacking as why:
        yield Entry("skip", place, str(why))
    except Malformed as why:
        yield Entry("fail", place, f"malformed: {why}")

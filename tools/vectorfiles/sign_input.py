"""The sign.input of Ed25519's authors. A line is `secret:public:message:signed:`, all in hex."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .entries import Case, Entry, Malformed, Record, entries_of

FIELDS = ("the secret key", "the public key", "the message", "the signed message")


def recognises(name: str, lines: list[str]) -> bool:
    return name.lower().startswith("sign.input") or any(re.match(r"\s*[0-9a-fA-F]{128}:", line) for line in lines[:20])


def _convert(line: str) -> Iterator[Case]:
    parts = line.removesuffix(":").split(":")
    if len(parts) != len(FIELDS):
        raise Malformed(f"the line has {len(parts)} fields between colons, not {len(FIELDS)}")
    secret, public, message, signed = map(Record(dict(zip(FIELDS, parts, strict=True))).hex, FIELDS)
    if secret[32:] != public or signed[64:] != message:
        raise Malformed("the secret key must end in the public key, and the signed message in the message")
    yield "ed25519", {"seed": secret[:32], "pk": public, "msg": message, "sig": signed[:64]}


def entries(lines: list[str]) -> Iterator[Entry]:
    for number, line in enumerate(lines, 1):
        if case := line.partition("#")[0].strip():
            yield from entries_of(f":{number}", _convert, case)

"""COFF, for Windows. Each machine has a module for its convention and its unwind data."""

from __future__ import annotations

import re

from qhasm.respell import windows_amd64, windows_arm64
from qhasm.respell.listing import CannotRespell, Frame, Line, Listing, lines


def coff(listing: Listing) -> str:
    _check_types(listing)
    on_amd64 = listing.target == "amd64"
    result: list[Line] = []
    for item in listing.items:
        if not isinstance(item, Frame):
            result += _outside_frames(item)
        elif on_amd64:
            name = windows_amd64.inner_name(item.symbol) if item.symbol in listing.functions else item.symbol
            result += _procedure(name, windows_amd64.body(item), exported=False)
        else:
            result += _procedure(item.symbol, windows_arm64.body(item), exported=item.symbol in listing.functions)
    if on_amd64:
        vectors = windows_amd64.vectors_to_keep(listing)
        for name, function in listing.functions.items():
            result += lines("", ".text", ".p2align 4")
            result += _procedure(name, windows_amd64.entry(name, function, vectors), exported=True)
    return listing.text(f"COFF, {(windows_amd64 if on_amd64 else windows_arm64).TITLE}", result)


def _outside_frames(line: Line) -> list[Line]:
    if line.code.startswith(".section "):
        return lines(".text" if line.code.startswith(".section .text") else '.section .rdata, "dr"')
    return [] if line.code.startswith(".hidden ") else [line]


def _procedure(name: str, body: list[Line], exported: bool) -> list[Line]:
    symbol = f".def {name}; .scl {2 if exported else 3}; .type 32; .endef"
    return [*lines(symbol, f"{name}:", f".seh_proc {name}"), *body, Line(".seh_endproc")]


def _check_types(listing: Listing) -> None:
    for name, function in listing.functions.items():
        for parameter in function.parameters or []:
            if len(re.findall(r"\blong\b", parameter)) == 1:
                raise CannotRespell(f"{name}: a long has 32 bits on Windows; give `{parameter}` a type of fixed width")

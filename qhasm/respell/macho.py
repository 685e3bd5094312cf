"""Mach-O, for Apple's systems. The conventions and the unwind data are ELF's, and only the spelling differs."""

from __future__ import annotations

import re

from qhasm.respell.listing import CannotRespell, Frame, Line, Listing, lines

_ARGUMENT_REGISTERS = 8
_WHOLE_WORD = re.compile(r"[*[]|\b(?:u?int64_t|size_t|ptrdiff_t|u?intptr_t|long)\b")


def macho(listing: Listing) -> str:
    if listing.target == "arm64":
        _check_stack_arguments(listing)
    outside = [item.code for item in listing.items if isinstance(item, Line)]
    exported = {code.split()[1] for code in outside if code.startswith(".globl ")}
    foreign = {code.split()[1] for code in outside if code.startswith(".hidden ")} - exported
    result: list[Line] = []
    for item in listing.items:
        if isinstance(item, Frame):
            result += [Line(f"_{item.symbol}:"), *item.labels, Line(".cfi_startproc")]
            result += [*item.lines, Line(".cfi_endproc")]
        else:
            result += _outside_frames(item, exported)
    # With no .subsections_via_symbols, as that would let a linker part a function from its subroutines.
    return listing.text("Mach-O", [line._replace(code=_operands(line.code, foreign)) for line in result])


def _outside_frames(line: Line, exported: set[str]) -> list[Line]:
    word, _, rest = line.code.partition(" ")
    if word == ".section":
        return lines(".text" if rest.startswith(".text") else ".section __TEXT, __const")
    if word == ".globl":
        return lines(f".globl _{rest}")
    if word == ".hidden":
        return lines(f".private_extern _{rest}") * (rest in exported)
    return lines(f"_{word}") if word[:-1] in exported and word.endswith(":") else [line]


def _operands(code: str, foreign: set[str]) -> str:
    code = re.sub(r"(?<![\w.])\.L", "L", code)
    for name in foreign:
        code = re.sub(rf"(?<=[ :]){re.escape(name)}\b", f"_{name}", code)
    code = re.sub(r"^(adrp \w+, [\w.]+)", r"\1@PAGE", code)
    return re.sub(r":lo12:([\w.]+)", r"\1@PAGEOFF", code)


def _check_stack_arguments(listing: Listing) -> None:
    """Apple packs narrow arguments on the stack, where the standard gives each a word."""
    for name, function in listing.functions.items():
        for parameter in (function.parameters or [])[_ARGUMENT_REGISTERS:-1]:
            if not _WHOLE_WORD.search(parameter):
                raise CannotRespell(f"{name}: on Apple's arm64, `{parameter}` must have 64 bits or come last")

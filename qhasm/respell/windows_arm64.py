"""Windows on arm64. The convention is the standard one; each instruction of entry and exit gets an unwind code."""

from __future__ import annotations

import re

from qhasm.respell.listing import PAGE, Frame, Line, lines

TITLE = "Windows ARM64"
_SIGNING = ("hint #25", "hint #29")  # left out: assemblers before LLVM 16 have no unwind code for them
_PRESERVED = r"x19|x2[0-8]|d[89]|d1[0-5]"


def body(frame: Frame) -> list[Line]:
    # Clang must know a function's length before it lays the code out, so it takes no alignment inside one.
    frame = frame._replace(lines=[line for line in frame.lines if not line.code.startswith(".p2align")])
    if frame.function is None:
        return [*_parents_frame(frame), *frame.labels, *_without_dwarf(frame.lines)]
    start = next((at for at, line in enumerate(frame.lines) if line.code in _SIGNING), None)
    if start is None:
        return [*frame.labels, Line(".seh_endprologue"), *_without_dwarf(frame.lines)]
    # The stack grows a page at a time.
    probes = [f"sub x16, sp, #{depth}" for depth in range(PAGE, frame.function.stack_bytes + 1, PAGE)]
    before = [*frame.lines[:start], *(line for probe in probes for line in lines(probe, "ldr xzr, [x16]"))]
    result = list(frame.labels)
    for line in _without_dwarf(before):
        result += [line, *lines(".seh_nop") * line.is_instruction]
    return result + _described(frame.lines[start + 1 :])


def _without_dwarf(code: list[Line]) -> list[Line]:
    return [line for line in code if not line.code.startswith(".cfi_")]


def _described(code: list[Line]) -> list[Line]:
    """From the frame record on. An instruction belongs to entry or exit if DWARF speaks of it, or if it sets sp."""
    result: list[Line] = []
    in_prologue, in_epilogue = True, False
    for line, following in zip(code, [*code[1:], Line("")]):  # noqa: B905 (Python 3.9)
        if line.code.startswith(".cfi_"):
            continue
        sets_sp = re.match(r"(mov|sub) sp, ", line.code)
        if sets_sp or re.match(r"\.cfi_(def_cfa|offset|restore )", following.code):
            if not in_prologue and not in_epilogue:
                result.append(Line(".seh_startepilogue"))
            in_epilogue = not in_prologue
            result += _with_unwind_code(line)
            continue
        if in_prologue or in_epilogue:
            result.append(Line(".seh_endprologue" if in_prologue else ".seh_endepilogue"))
            in_prologue = in_epilogue = False
        result += [line] * (line.code not in _SIGNING)
    return result


def _with_unwind_code(line: Line) -> list[Line]:
    if record := re.fullmatch(r"(?:stp|ldp) x29, x30, \[sp\]?, #-?(\d+)\]?!?", line.code):
        return [line, Line(f".seh_save_fplr_x {record[1]}")]
    if reserved := re.fullmatch(r"sub sp, sp, #(\d+)", line.code):
        return [line, Line(f".seh_stackalloc {reserved[1]}")]
    if line.code.startswith("mov "):
        return [line, Line(".seh_set_fp")]
    registers, offset = re.findall(_PRESERVED, line.code), int(line.code.rpartition("#")[2].rstrip("]"))
    if len(registers) == 2 and int(registers[1][1:]) == int(registers[0][1:]) + 1:
        return [line, _saved(registers[0], offset, "p")]
    result = []
    for at, register in enumerate(registers):  # only neighbours have a code as a pair
        place = offset + 8 * at
        result += [line._replace(code=f"{line.code[:2]}r {register}, [sp, #{place}]"), _saved(register, place)]
    return result


def _saved(register: str, offset: int, pair: str = "") -> Line:
    return Line(f".seh_save_{'f' * (register[0] == 'd')}reg{pair} {register}, {offset}")


def _parents_frame(frame: Frame) -> list[Line]:
    """A subroutine unwinds as a part of its caller. Codes need instructions to stand for, so it gets some that never
    run, before its label."""
    rules = "\n".join(line.code for line in frame.lines if line.code.startswith(".cfi_"))
    pushed = int(re.findall(r"def_cfa x29, (\d+)", rules)[0])
    saved = re.findall(rf"offset ({_PRESERVED}), (-\d+)", rules)
    codes = [Line(f".seh_save_fplr_x {pushed}"), *(_saved(name, pushed + int(at)) for name, at in saved)]
    codes += lines(".seh_set_fp")
    return [*(line for code in codes for line in (Line("nop"), code)), Line(".seh_endprologue")]

"""Windows on amd64: a thin entry calls the System V code."""

from __future__ import annotations

import re

from qhasm.respell.listing import PAGE, Frame, Function, Line, Listing, lines

TITLE = "Windows x64; an entry adds up to 320 bytes of stack, and saves rsi, rdi and those of xmm6-15 in use"
_WINDOWS_ARGUMENTS = ("%rcx", "%rdx", "%r8", "%r9")
_SYSTEM_V_ARGUMENTS = ("%rdi", "%rsi", "%rdx", "%rcx", "%r8", "%r9")
_PUSHED = ("%rbp", "%rsi", "%rdi")
_CLASSIC_ARGUMENTS = 8
# Unwind codes cannot follow a frame that aligns itself. So an entry aligns first, and each frame's size is a constant.
_ALIGNMENT = 64


def inner_name(name: str) -> str:
    return f"{name}.sysv"


def vectors_to_keep(listing: Listing) -> list[int]:
    code = " ".join(line.code for item in listing.items if isinstance(item, Frame) for line in item.lines)
    named = set(map(int, re.findall(r"%[xyz]mm(\d+)", code)))
    return [n for n in range(6, 16) if n in named or "vzeroall" in code]


def entry(name: str, function: Function, vectors: list[int]) -> list[Line]:
    kept = 16 * len(vectors)
    code = [each for register in _PUSHED for each in (f"pushq {register}", f".seh_pushreg {register}")]
    code += [f"subq ${kept}, %rsp", f".seh_stackalloc {kept}"] * bool(kept)
    code += ["movq %rsp, %rbp", ".seh_setframe %rbp, 0"]
    for at, n in enumerate(vectors):
        code += [f"movaps %xmm{n}, {16 * at}(%rsp)", f".seh_savexmm %xmm{n}, {16 * at}"]
    code += [".seh_endprologue"]

    count = _CLASSIC_ARGUMENTS if function.parameters is None else len(function.parameters)
    room = -(-8 * max(count - len(_SYSTEM_V_ARGUMENTS), 0) // _ALIGNMENT) * _ALIGNMENT
    deepest = _ALIGNMENT + room + 8 + function.stack_bytes
    code += [f"testb %al, {-depth}(%rsp)" for depth in range(PAGE, deepest + 1, PAGE)]  # the stack grows a page a time
    code += [f"andq ${-_ALIGNMENT}, %rsp", *[f"subq ${room}, %rsp"] * bool(room)]
    for n in range(count):
        source = _WINDOWS_ARGUMENTS[n] if n < 4 else f"{kept + 8 * (len(_PUSHED) + 1 + n)}(%rbp)"
        if n < len(_SYSTEM_V_ARGUMENTS):
            code += [f"movq {source}, {_SYSTEM_V_ARGUMENTS[n]}"]
        else:
            code += [f"movq {source}, %rax", f"movq %rax, {8 * (n - len(_SYSTEM_V_ARGUMENTS))}(%rsp)"]

    code += [f"call {inner_name(name)}"]
    code += [f"movaps {16 * at}(%rbp), %xmm{n}" for at, n in enumerate(vectors)]
    code += ["nop"] * (not vectors)  # an unwinder must not find the return address in the epilogue
    return lines(*code, f"leaq {kept}(%rbp), %rsp", *(f"popq {register}" for register in reversed(_PUSHED)), "ret")


def body(frame: Frame) -> list[Line]:
    result = list(frame.labels)
    prologue_end, depth = len(result), 8
    for line in frame.lines:
        if line.code.startswith(".cfi_"):
            continue
        if line.code == "vzeroupper":  # an unwinder knows an epilogue by its instructions, and this is none of them
            at = len(result)
            while at > 0 and re.fullmatch(r"popq .*|(addq|movq) .*, %rsp", result[at - 1].code):
                at -= 1
            result.insert(at, line)
            continue
        result.append(line)
        if pushed := re.fullmatch(r"pushq (.*)", line.code):
            result += lines(f".seh_pushreg {pushed[1]}")
            prologue_end, depth = len(result), depth + 8
        elif moved := re.fullmatch(r"(subq|andq) \$-?(\d+), %rsp", line.code):
            size = int(moved[2]) if moved[1] == "subq" else -depth % int(moved[2])
            result += lines(f".seh_stackalloc {size}") * bool(size)
            prologue_end, depth = len(result), depth + size
    result.insert(prologue_end, Line(".seh_endprologue"))
    return result

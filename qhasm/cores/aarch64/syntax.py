"""Takes apart one AArch64 instruction, as the translator or a disassembler writes it."""

import re
from dataclasses import dataclass, field

# Registers are numbered x0-x30, sp, the flags, v0-v31. The zero register has no number.
LR, SP, FLAGS, V0 = 30, 31, 32, 33
REGISTER_COUNT = V0 + 32

_OPERAND = re.compile(r"\s*(\[[^\]]*\]!?|\{[^}]*\}(?:\[\w+\])?|[^,]+),?")
_NAMED = {"sp": "x31", "wsp": "w31", "fp": "x29", "lr": "x30"}
_REGISTER = re.compile(r"([xwbhsdqv])(\d+|zr)(?:\.(\d*)([bhsdq]))?(\[\w+\])?")
_MODIFIER = re.compile(r"(lsl|lsr|asr|ror|msl|[su]xt[bhwx])(?:\s*#?(\d+|0x[0-9a-f]+))?")
_BRANCH = re.compile(r"b\.?(eq|ne|hs|lo|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)")
_CONSTANT = re.compile(r"#?(-?(?:0x[0-9a-f]+|0|[1-9]\d*))")
_BYTES = {"b": 1, "h": 2, "s": 4, "w": 4, "d": 8, "x": 8, "q": 16, "v": 16}


def register_name(register: int) -> str:
    if register >= V0:
        return f"v{register - V0}"
    return {SP: "sp", FLAGS: "flags"}.get(register, f"x{register}")


@dataclass(frozen=True)
class Operand:
    """`kind` is r for integer registers, v for vector ones (also in a list), and empty for anything else."""

    kind: str = ""
    registers: tuple[int, ...] = ()
    width: int = 0  # the bytes that it names of each register
    element: int = 0  # the bytes of a lane
    lane: bool = False
    constant: int | None = None


@dataclass(frozen=True)
class Address:
    base: int
    index: int | None = None  # a register that is added, before or after the access
    writeback: bool = False
    offset: int | None = 0  # of the access, unless only the linker knows it
    increment: int | None = None  # of the base, if it is a constant


@dataclass
class Syntax:
    mnemonic: str  # every conditional branch is "b.cond"
    operands: list[Operand] = field(default_factory=list)
    shifted: bool = False  # its last register operand is shifted or extended
    address: Address | None = None


def parse(text: str) -> Syntax:
    mnemonic, _, tail = " ".join(text.lower().split()).partition(" ")
    syntax = Syntax("b.cond" if _BRANCH.fullmatch(mnemonic) else mnemonic)
    words = [word.strip() for word in _OPERAND.findall(tail)]
    for position, word in enumerate(words):
        if word.startswith("["):
            syntax.address = _parse_address(word, words[position + 1 :])
            break
        if modifier := _MODIFIER.fullmatch(word):
            idle = modifier[1] in ("lsl", "lsr", "asr", "ror") and not int(modifier[2] or "0", 0)
            syntax.shifted = syntax.operands[-1].kind == "r" and not idle
            if (constant := syntax.operands[-1].constant) is not None and not idle:
                syntax.operands[-1] = Operand(
                    constant=constant << int(modifier[2], 0) if modifier[1] == "lsl" else None
                )
        else:
            syntax.operands.append(_parse_list(word) if word.startswith("{") else _parse_register(word))
    return syntax


def _parse_register(word: str) -> Operand:
    match = _REGISTER.fullmatch(_NAMED.get(word, word))
    if match is None:
        constant = _CONSTANT.fullmatch(word)
        return Operand(constant=int(constant[1], 0) if constant else None)
    letter, number, lanes, element, lane = match.groups()
    if letter in "xw":
        return Operand("r", () if number == "zr" else (int(number),), _BYTES[letter], _BYTES[letter])
    size = _BYTES[element or letter]
    return Operand("v", (V0 + int(number),), size if lane else size * int(lanes or 1), size, bool(lane))


def _parse_list(word: str) -> Operand:
    inside, _, lane = word[1:].partition("}")
    members = [_parse_register(name.strip() + lane) for name in re.split("[,-]", inside)]
    first, registers = members[0], tuple(member.registers[0] for member in members)
    if "-" in inside:
        registers = tuple(range(registers[0], registers[-1] + 1))
    return Operand("v", registers, first.width, first.element, first.lane)


def _parse_address(word: str, after: list[str]) -> Address:
    parts = [part.strip() for part in word.rstrip("!").strip("[]").split(",")] + after
    base, *others = (register for part in parts for register in _parse_register(part).registers)
    writeback = word.endswith("!") or bool(after)
    if others:
        return Address(base, others[0], writeback)
    distance = _parse_register(parts[1]).constant if len(parts) > 1 else 0
    return Address(base, None, writeback, 0 if after else distance, distance if writeback else None)

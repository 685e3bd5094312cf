"""Takes apart one ARM or Thumb-2 instruction in unified syntax, as the translator or a disassembler writes it."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

# Registers are numbered r0-r15, the flags, d0-d31.
SP, LR, PC, FLAGS, D0 = 13, 14, 15, 16, 17
REGISTER_COUNT = D0 + 32

CONDITIONS = ("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "cs", "cc")
_CORE = {f"r{n}": n for n in range(16)} | {"sb": 9, "sl": 10, "fp": 11, "ip": 12, "sp": SP, "lr": LR, "pc": PC}
_OPERAND = re.compile(r"\s*(\[[^\]]*\]!?|\{[^}]*\}|[^,]+),?")
_VECTOR = re.compile(r"([sdq])(\d+)(\[\d*\])?")
_SHIFT = re.compile(r"(lsl|lsr|asr|ror|rrx)(?:\s+(\S+))?")
_CONSTANT = re.compile(r"#-?(0x[0-9a-f]+|0|[1-9]\d*)")
_HINT = re.compile(r",?\s*:\s*(\w+)")
_MULTIPLE = re.compile(r"v?(?:ldm|stm)(ia|ib|da|db)?")


def register_name(register: int) -> str:
    if register >= D0:
        return f"d{register - D0}"
    return {SP: "sp", LR: "lr", PC: "pc", FLAGS: "flags"}.get(register, f"r{register}")


@dataclass(frozen=True)
class Operand:
    """`kind` is r, s, d or q for registers (also in a list), and empty for anything else."""

    kind: str = ""
    registers: tuple[int, ...] = ()
    lane: str = ""  # "[1]" for one lane, "[]" for all
    is_list: bool = False
    constant: int | None = None


@dataclass
class Address:
    """An access starts at base + offset + sign * shift(index).

    With `writeback`, the base then grows by the register `step`, or by `increment`, or else by the bytes accessed.
    """

    base: int
    offset: int = 0
    index: int | None = None
    sign: int = 1
    shift: tuple[str, int] = ("lsl", 0)
    step: int | None = None
    increment: int | None = None
    hint: int = 0  # the promised alignment in bytes
    writeback: bool = False


@dataclass
class Syntax:
    mnemonic: str
    condition: str = ""
    sets_flags: bool = False
    datatype: str = ""
    operands: list[Operand] = field(default_factory=list)
    shifted: bool = False
    shift_count: int | None = None  # a register
    address: Address | None = None


def parse(text: str, mnemonics: Container[str]) -> Syntax | None:
    """Returns None unless the instruction is one of `mnemonics`, which is what tells `bls` from `bics`."""
    head, _, tail = " ".join(text.lower().split()).partition(" ")
    syntax = _parse_mnemonic(head, mnemonics)
    if syntax is None:
        return None
    words = [word.strip() for word in _OPERAND.findall(tail)]
    if syntax.mnemonic in ("push", "pop", "vpush", "vpop"):
        _parse_multiple(syntax, ["sp!", *words], "db" if syntax.mnemonic.endswith("push") else "ia")
    elif multiple := _MULTIPLE.fullmatch(syntax.mnemonic):
        _parse_multiple(syntax, words, multiple[1] or "ia")
    else:
        _parse_operands(syntax, words)
    return syntax


def _parse_mnemonic(head: str, mnemonics: Container[str]) -> Syntax | None:
    name, *suffixes = head.split(".")
    datatype = next((suffix for suffix in suffixes if suffix not in ("w", "n")), "")
    if re.fullmatch("it[te]{0,3}", name):
        name = "it"
    readings = [(name, "")] + ([(name[:-2], name[-2:])] if name[-2:] in CONDITIONS else [])
    for stem, condition in readings:
        if stem in mnemonics:
            return Syntax(stem, condition, False, datatype)
    for stem, condition in readings:
        if stem.endswith("s") and stem[:-1] in mnemonics and not stem.startswith("v"):
            return Syntax(stem[:-1], condition, True, datatype)
    return None


def _parse_operands(syntax: Syntax, words: list[str]) -> None:
    if "bf" not in syntax.mnemonic and [word[0] for word in words[-2:]] == ["#", "#"]:
        words = words[:-1]  # one constant, spelt as a byte and its rotation
    for position, word in enumerate(words):
        if word.startswith("["):
            syntax.address = _parse_address(word, words[position + 1 :])
            syntax.operands.append(Operand())
            return
        if shift := _SHIFT.fullmatch(word):
            syntax.shifted, syntax.shift_count = True, _CORE.get(shift[2])
        else:
            syntax.operands.append(_parse_list(word) if word.startswith("{") else _parse_register(word))


def _parse_multiple(syntax: Syntax, words: list[str], mode: str) -> None:
    registers = _parse_list(words[1])
    size = len(registers.registers) * (8 if registers.kind in "dq" else 4)
    offset = {"ia": 0, "ib": 4, "da": 4 - size, "db": -size}[mode]
    syntax.address = Address(_CORE[words[0].rstrip("! ")], offset, writeback=words[0].endswith("!"))
    syntax.address.increment = size if mode[0] == "i" else -size
    syntax.operands = [Operand(), registers]


def _parse_register(word: str) -> Operand:
    if word in _CORE:
        return Operand("r", (_CORE[word],))
    if word == "apsr_nzcv":
        return Operand("r", (FLAGS,))
    if not (vector := _VECTOR.fullmatch(word)):
        return Operand(constant=int(word[1:], 0) if _CONSTANT.fullmatch(word) else None)
    kind, number = vector[1], int(vector[2])
    halves = {"s": (number // 2,), "d": (number,), "q": (2 * number, 2 * number + 1)}[kind]
    return Operand(kind, tuple(D0 + half for half in halves), vector[3] or "")


def _parse_list(word: str) -> Operand:
    members: list[Operand] = []
    for item in word.strip("{}").replace(" ", "").split(","):
        first, _, last = item.partition("-")
        if not last:
            members.append(_parse_register(first))
        elif first in _CORE:
            members += [Operand("r", (n,)) for n in range(_CORE[first], _CORE[last] + 1)]
        else:
            members += [_parse_register(f"{first[0]}{n}") for n in range(int(first[1:]), int(last[1:]) + 1)]
    registers = tuple(register for member in members for register in member.registers)
    return Operand(members[0].kind, registers, members[0].lane, is_list=True)


def _parse_address(word: str, after: list[str]) -> Address:
    inside = word.rstrip("!").strip("[]")
    hint = _HINT.search(inside)
    base, *parts = (part.strip() for part in _HINT.sub("", inside).split(","))
    address = Address(_CORE[base], hint=int(hint[1], 0) // 8 if hint else 0)
    address.writeback = word.endswith("!") or bool(after)
    if after:
        address.step, address.increment = _CORE.get(after[0].lstrip("+-")), _parse_register(after[0]).constant
    for part in parts + after[1:]:
        if part.startswith("#"):
            address.offset = address.increment = int(part[1:], 0)
        elif shift := _SHIFT.fullmatch(part):
            address.shift = (shift[1], int((shift[2] or "#1").lstrip("#"), 0))
        else:
            address.index, address.sign = _CORE[part.lstrip("+-")], -1 if part.startswith("-") else 1
    return address

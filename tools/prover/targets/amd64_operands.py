"""amd64's registers and operands, as objdump writes them in Intel's syntax."""

import re
from typing import NamedTuple

_OLD = ("ax", "cx", "dx", "bx", "sp", "bp", "si", "di")
RAX, RCX, RDX, RSP, FIRST_MASK = 0, 1, 2, 4, 16  # the mask registers are kept behind the integer ones
REGISTERS = {
    name: (number, width)
    for number, old in enumerate(_OLD)
    for name, width in ((f"r{old}", 64), (f"e{old}", 32), (old, 16), (old.removesuffix("x") + "l", 8))
}
REGISTERS |= {
    f"r{n}{end}": (n, width) for n in range(8, 16) for end, width in (("", 64), ("d", 32), ("w", 16), ("b", 8))
}
REGISTERS |= {f"k{n}": (FIRST_MASK + n, 64) for n in range(8)}
_SIZES = {"BYTE": 8, "WORD": 16, "DWORD": 32, "QWORD": 64, "XMMWORD": 128, "YMMWORD": 256, "ZMMWORD": 512}
_VECTORS = {"x": 128, "y": 256, "z": 512}


class Operand(NamedTuple):
    kind: str  # "core", "vector", "memory", "broadcast" or "constant"
    size: int = 0
    number: int = 0  # of the register; the constant; the displacement
    scaled: tuple[tuple[int, int], ...] = ()  # the registers of an address, each with its factor
    is_relative: bool = False
    mask: int | None = None
    zeroes: bool = False


def operand(text: str) -> Operand:
    if found := re.fullmatch(r"(.*)\{k(\d)\}(\{z\})?", text):
        return operand(found[1])._replace(mask=FIRST_MASK + int(found[2]), zeroes=bool(found[3]))
    if text in REGISTERS:
        return Operand("core", REGISTERS[text][1], REGISTERS[text][0])
    if found := re.fullmatch(r"([xyz])mm(\d+)", text):
        return Operand("vector", _VECTORS[found[1]], int(found[2]))
    if found := re.fullmatch(r"(?:(\w+) (PTR|BCST) )?\[(.*)\]", text):
        terms = re.findall(r"([-+]?\w+)(?:\*(\d))?", found[3])
        displacement = sum(int(term, 16) for term, _ in terms if "0x" in term)
        names = [(term.lstrip("+"), int(scale or 1)) for term, scale in terms if "0x" not in term]
        scaled = tuple((REGISTERS[name][0], scale) for name, scale in names if name != "rip")
        kind = "broadcast" if found[2] == "BCST" else "memory"
        return Operand(kind, _SIZES[found[1]] if found[1] else 0, displacement, scaled, "rip" in found[3])
    return Operand("constant", number=int(text.partition(" <")[0], 16))

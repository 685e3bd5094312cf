"""An instruction of each shape that the proved kernels have, and states in which to try it."""

import re
from functools import cache

from support import ROOT

from prover.duties import duty_of
from prover.listing import Listing

# Proofs of whole calls would fail if these were wrong.
CALLS_AND_STACK = re.compile(r"(call|ret|bl|bx|v?push|v?pop|jmp|b|adrp?|hint|nop|bti|[pa]\w+iasp|endbr64)\b|.*\bpc\b")
REGISTER = re.compile(r"\b([xyz]mm|[rxwvdqsk])\d+|\b(s[lb]|fp|ip|lr|r[a-d]x|r[sd]i|rbp)\b")


def shape_of(text):
    """Registers and displacements count as alike, but not which operands are the same."""
    text = re.sub(r"\[([^]]*)\]", lambda found: re.sub(r"#?[-+]?(0x\w+|\b\d+\b)", "N", found[0]), text)
    seen = {}
    return REGISTER.sub(lambda found: f"{found[1] or 'r'}<{seen.setdefault(found[0], len(seen))}>", text)


@cache
def instructions(target):
    shapes = {}
    for file in sorted((ROOT / target).glob("*.s")):
        listing = Listing(file)
        if all(duty_of(name).check for name in listing.functions):
            for each in listing.instructions.values():
                text = re.sub(r"\[rip[^]]*\]", "[rsi+0x40]", re.sub(r"[0-9a-f]+ <.*>$", "0 <target>", each.text))
                if each.line and not CALLS_AND_STACK.match(text):
                    shapes.setdefault(re.sub(r"0x\w{5,}|#\d{5,}", "N", shape_of(text)), text)
    return list(shapes.values())


def number(chance, bits):
    """Often small, or made of few different bytes, so that lanes are equal, counts fit and carries run far."""
    kind = chance.randrange(4)
    if kind == 0:
        return int.from_bytes(bytes(chance.choices([0] * 9 + [1, 3, 0x80, 0xFF], k=bits // 8)), "little")
    if kind == 1:
        return int.from_bytes(bytes(chance.choices([0xFF] * 9 + [0, 0x7F, 0x80], k=bits // 8)), "little")
    return chance.getrandbits(bits)


def aim(text, machine, middle):
    """The values, by the prover's numbers of registers, that keep the instruction's address near `middle`."""
    found = re.search(r"(?<![\w}])\[([a-z][^]]*)\](?:, (\w+))?", text)
    if not found or text.startswith("lea"):
        return {}
    terms = re.findall(r"(-?)#?(-?\w+)(?:\*(\d))?", re.split(r" :|, (?:lsl|[su]xtw)", found[1])[0])
    registers = [machine.core_names[name] for _, name, _ in terms if name in machine.core_names]
    displacement = sum(int(sign + name, 0) for sign, name, _ in terms if name not in machine.core_names)
    if len(set(registers)) < len(registers):
        return None
    return dict.fromkeys(registers[1:], 0 if machine.link is None else 8) | {registers[0]: middle - displacement}

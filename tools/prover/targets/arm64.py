"""AArch64: the integer instructions, loads and stores. arm64_neon.py has the rest."""

import re
from collections.abc import Callable
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

from ..machine import CONDITIONS, Machine, Meaning, result_flags, split_operands, sum_flags
from ..vectors import Vector, lanes
from ..words import (
    Value,
    add,
    and_,
    choose,
    extend,
    field,
    insert,
    invert,
    is_zero,
    multiply,
    ones,
    or_,
    shift_left,
    signed_field,
    subtract,
    xor,
)
from . import arm64_neon
from .arm64_neon import Registers
from .common import SHIFTS, leading_zeros, reverse_bits, reverse_elements, shift

SP, LR = 31, 30


class Operand(NamedTuple):
    """A register or a constant, perhaps shifted or extended."""

    register: int | None
    width: int = 64
    constant: int = 0
    shift: str = ""
    by: int = 0


class Address(NamedTuple):
    base: int
    offset: Operand
    writes_back: bool


class Arm64(Machine):
    tool_prefix, word_bits, vector_bits = "aarch64-linux-gnu-", 64, 128
    core_names = MappingProxyType({f"{letter}{n}": n for letter in "xw" for n in range(31)} | {"sp": SP})
    vector_names = MappingProxyType({f"{letter}{n}": n for letter in "vqd" for n in range(32)})
    stack_pointer, arguments, link = SP, tuple(range(8)), LR

    def get(self, operand: Operand, width: int = 64) -> Value:
        if operand.register is None:
            return operand.constant << operand.by & ones(width)
        value = self.core[operand.register]
        value = field(value, 0, 32) if operand.width == 32 else value
        if operand.shift in ("uxtw", "sxtw"):
            return shift_left(extend(value, 32, width, operand.shift == "sxtw"), operand.by, width)
        return shift(operand.shift, value, operand.by, operand.width) if operand.shift else value

    def put(self, operand: Operand, value: Value) -> None:
        if operand.register is not None:
            self.core[operand.register] = value

    def reach(self, address: Address, then: Operand | None = None) -> Value:
        where = add(self.core[address.base], self.get(address.offset), 64)
        if address.writes_back or then:
            self.core[address.base] = add(where, self.get(then), 64) if then else where
        return where

    @classmethod
    def decode(cls, text: str) -> tuple[Meaning, tuple[Any, ...]]:
        mnemonic, _, rest = text.partition(" ")
        operands = _operands(split_operands(rest))
        if mnemonic[:2] == "b." and mnemonic[2:] in CONDITIONS:
            return (lambda m, target: m.jump_if(m.holds(mnemonic[2:]), target.constant)), operands
        is_vector = any(isinstance(each, Registers) for each in operands) and mnemonic not in _ACCESSES
        return (arm64_neon.MEANINGS if is_vector else MEANINGS)[mnemonic], operands


def _operands(texts: list[str]) -> tuple[Any, ...]:
    operands: list[Any] = []
    for text in texts:
        if found := re.fullmatch(r"(lsl|lsr|asr|ror|[us]xtw)(?: #(\d+))?", text):
            operands[-1] = operands[-1]._replace(shift=found[1], by=int(found[2] or 0))
        elif found := re.fullmatch(r"\[(\w+)(?:, (.*))?\](!?)", text):
            offset = _operands(split_operands(found[2]))[0] if found[2] else Operand(None)
            operands.append(Address(Arm64.core_names[found[1]], offset, bool(found[3])))
        elif text in Arm64.core_names or text[1:] == "zr":
            operands.append(Operand(Arm64.core_names.get(text), 32 if text[0] == "w" else 64))
        elif found := re.fullmatch(r"#(-?\w+)|([0-9a-f]+) <.*", text):
            operands.append(Operand(None, constant=int(found[1], 0) if found[1] else int(found[2], 16)))
        else:
            operands.append(text if text in (*CONDITIONS, "c") else arm64_neon.operand(text))
    return tuple(operands)


def _arithmetic(m: Arm64, to: Operand, a: Operand, b: Operand, *, name: str, sets: bool) -> None:
    width, subtracts = a.width, name in ("sub", "sbc")
    x, y = m.get(a, width), m.get(b, width)
    carry = m.flag("c") if name in ("adc", "sbc") else int(subtracts)
    result = subtract(subtract(x, y, width), xor(carry, 1), width) if subtracts else add(add(x, y, width), carry, width)
    if sets:
        m.flags = sum_flags(x, y, carry, result, width, subtracts=subtracts)
    m.put(to, result)


def _plain(meaning: Callable[..., Value], sets: bool = False) -> Meaning:
    """The meaning gets the operands and the width. A condition is an operand of one bit."""

    def run(m: Arm64, to: Operand, *operands: Any) -> None:
        values = [m.holds(each) if isinstance(each, str) else m.get(each, to.width) for each in operands]
        result = meaning(*values, to.width)
        if sets:
            m.flags = result_flags(result, to.width) | {"c": 0, "v": 0}
        m.put(to, result)

    return run


def _comparing(meaning: Meaning) -> Meaning:
    return lambda m, a, b: meaning(m, Operand(None, a.width), a, b)


def _long(is_signed: bool) -> Meaning:
    def product(a: Value, b: Value, *rest: Any) -> Value:
        exact = multiply(extend(a, 32, 64, is_signed), extend(b, 32, 64, is_signed), 64)
        return add(rest[0], exact, 64) if len(rest) == 2 else exact

    return _plain(product)


def _access(m: Arm64, *operands: Any, loads: bool, size: int = 0, is_signed: bool = False) -> None:
    """One register or a pair."""
    count = 1 if isinstance(operands[1], Address) else 2
    size = size or (operands[0].size if isinstance(operands[0], Registers) else operands[0].width) // 8
    stored = [] if loads else [_contents(m, each, 8 * size) for each in operands[:count]]
    where = m.reach(*operands[count:])
    for place, register in enumerate(operands[:count]):
        address = m.offset(where, size * place)
        if not loads:
            m.store(address, stored[place])
        elif isinstance(register, Registers):
            arm64_neon.put(m, register, m.load(address, size))
        else:
            m.put(register, extend(m.load_number(address, size), 8 * size, register.width, is_signed))


def _contents(m: Arm64, register: Any, size: int) -> Vector:
    return arm64_neon.get(m, register) if isinstance(register, Registers) else (size, [field(m.get(register), 0, size)])


def _call(m: Arm64, target: Operand) -> None:
    m.core[LR], m.next = m.next, target.constant


def _keeping(m: Arm64, to: Operand, half: Operand) -> None:
    m.put(to, insert(m.get(to), half.constant, half.by, 16, to.width))


def _insert_field(m: Arm64, to: Operand, source: Operand, first: Operand, count: Operand) -> None:
    m.put(to, insert(m.get(to), field(m.get(source), 0, count.constant), first.constant, count.constant, to.width))


_ACCESSES: dict[str, Meaning] = {
    **{name: partial(_access, loads=True) for name in ("ldr", "ldur", "ldp")},
    **{name: partial(_access, loads=False) for name in ("str", "stur", "stp")},
    **{f"ldr{letter}": partial(_access, loads=True, size=n) for letter, n in (("b", 1), ("h", 2))},
    **{f"str{letter}": partial(_access, loads=False, size=n) for letter, n in (("b", 1), ("h", 2))},
    **{f"ldrs{it}": partial(_access, loads=True, size=n, is_signed=True) for it, n in (("b", 1), ("h", 2), ("w", 4))},
}
MEANINGS: dict[str, Meaning] = {
    **_ACCESSES,
    **{it + s: partial(_arithmetic, name=it, sets=bool(s)) for it in ("add", "adc", "sub", "sbc") for s in ("", "s")},
    "cmp": _comparing(partial(_arithmetic, name="sub", sets=True)),
    "tst": _comparing(_plain(lambda a, b, _: and_(a, b), sets=True)),
    "ands": _plain(lambda a, b, _: and_(a, b), sets=True),
    "and": _plain(lambda a, b, _: and_(a, b)),
    "orr": _plain(lambda a, b, _: or_(a, b)),
    "eor": _plain(lambda a, b, _: xor(a, b)),
    "bic": _plain(lambda a, b, w: and_(a, invert(b, w))),
    "mov": _plain(lambda a, _: a),
    "adrp": _plain(lambda a, _: a),
    "movk": _keeping,
    "mvn": _plain(invert),
    "neg": _plain(lambda a, w: subtract(0, a, w)),
    **{name: _plain(partial(lambda kind, a, n, w: shift(kind, a, and_(n, w - 1), w), name)) for name in SHIFTS},
    "extr": _plain(lambda high, low, first, w: field(lanes((w, [low, high]), 2 * w)[0], first, w)),
    "ubfx": _plain(lambda a, first, count, _: field(a, first, count)),
    "sbfx": _plain(lambda a, first, count, w: signed_field(field(a, first, count), count, 0, w)),
    "ubfiz": _plain(lambda a, first, count, w: shift_left(field(a, 0, count), first, w)),
    "bfi": _insert_field,
    "rev": _plain(lambda a, w: lanes(reverse_elements((w, [a]), 8, w), w)[0]),
    "rbit": _plain(reverse_bits),
    "clz": _plain(leading_zeros),
    "mul": _plain(multiply),
    **dict.fromkeys(("umull", "umaddl"), _long(is_signed=False)),
    **dict.fromkeys(("smull", "smaddl"), _long(is_signed=True)),
    "csel": _plain(lambda a, b, holds, w: choose(holds, a, b, w)),
    "cinv": _plain(lambda a, holds, w: choose(holds, invert(a, w), a, w)),
    "cneg": _plain(lambda a, holds, w: choose(holds, subtract(0, a, w), a, w)),
    "csetm": _plain(lambda holds, w: subtract(0, holds, w)),
    "b": lambda m, target: m.jump_if(1, target.constant),
    "bl": _call,
    "ret": lambda m: m.jump_if(1, m.concrete(m.core[LR], "a return address")),
    "cbz": lambda m, a, target: m.jump_if(is_zero(m.get(a), a.width), target.constant),
    "cbnz": lambda m, a, target: m.jump_if(xor(is_zero(m.get(a), a.width), 1), target.constant),
    "tbz": lambda m, a, bit, target: m.jump_if(xor(field(m.get(a), bit.constant, 1), 1), target.constant),
    "tbnz": lambda m, a, bit, target: m.jump_if(field(m.get(a), bit.constant, 1), target.constant),
    **dict.fromkeys(("nop", "bti", "paciasp", "autiasp"), lambda m, *_: None),  # as on a core without those checks
}

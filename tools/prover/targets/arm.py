"""ARMv7 in ARM state: the integer instructions. arm_neon.py has the rest."""

import re
from collections.abc import Callable
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

from .. import NotProved
from ..machine import CONDITIONS, UNDEFINED, Flag, Machine, Meaning, result_flags, split_operands, sum_flags
from ..vectors import lanes
from ..words import Value, add, and_, choose, extend, field, insert, invert, multiply, or_, signed_field, subtract, xor
from . import arm_neon
from .common import SHIFTS, leading_zeros, reverse_bits, reverse_elements, shift

SP, LR, PC = 13, 14, 15
NAMES = {f"r{n}": n for n in range(16)} | {"sb": 9, "sl": 10, "fp": 11, "ip": 12, "sp": SP, "lr": LR, "pc": PC}


class Operand(NamedTuple):
    """A register, perhaps shifted by a constant or by another; or a constant."""

    register: int | None
    constant: int = 0
    shift: str = ""
    by: "Operand | None" = None


class Address(NamedTuple):
    base: int
    offset: Operand
    alignment: int = 1
    writes_back: bool = False


class Arm(Machine):
    tool_prefix, word_bits, vector_bits = "arm-linux-gnueabihf-", 32, 64
    core_names = MappingProxyType(NAMES)
    vector_names = MappingProxyType({f"d{n}": n for n in range(32)})
    stack_pointer, arguments, link = SP, (0, 1, 2, 3), LR

    def get(self, operand: Operand) -> Value:
        if operand.register is None:
            return operand.constant
        value = self.address + 8 if operand.register == PC else self.core[operand.register]
        return shift(operand.shift, value, and_(self.get(operand.by), 255), 32) if operand.by else value

    def put(self, operand: Operand, value: Value) -> None:
        assert operand.register is not None
        if operand.register == PC:
            self.next = self.concrete(value, "a return address")
        else:
            self.core[operand.register] = value

    def reach(self, address: Address, then: Operand | None = None) -> Value:
        """`then` is added to the base afterwards."""
        where = add(self.core[address.base], self.get(address.offset), 32)
        if address.writes_back or then:
            self.core[address.base] = add(where, self.get(then), 32) if then else where
        return where

    @classmethod
    def decode(cls, text: str) -> tuple[Meaning, tuple[Any, ...]]:
        mnemonic, _, rest = text.partition(" ")
        operands = _operands(split_operands(rest))
        if mnemonic.startswith("v"):
            return arm_neon.decode(mnemonic, operands)
        if mnemonic in MEANINGS:
            return MEANINGS[mnemonic], operands
        if mnemonic[-2:] not in CONDITIONS:
            raise KeyError(mnemonic)
        return _conditional, (mnemonic[-2:], mnemonic[:-2], MEANINGS[mnemonic[:-2]], operands)


def _operands(texts: list[str]) -> tuple[Any, ...]:
    operands: list[Any] = []
    for text in texts:
        if text[:3] in SHIFTS:
            operands[-1] = operands[-1]._replace(shift=text[:3], by=_operands([text[4:]])[0])
        elif found := re.fullmatch(r"\[(\w+)(?: :(\d+))?(?:, (.*))?\](!?)", text):
            offset = _operands(split_operands(found[3]))[0] if found[3] else Operand(None)
            operands.append(Address(NAMES[found[1]], offset, int(found[2] or 8) // 8, bool(found[4])))
        elif text in NAMES:
            operands.append(Operand(NAMES[text]))
        elif found := re.fullmatch(r"#(-?\w+)|([0-9a-f]+) <.*", text):
            number = int(found[1], 0) if found[1] else int(found[2], 16)
            operands.append(Operand(None, number % 2**32 if number < 0 else number))
        elif re.match(r"\{(r\d|s[lb]|fp|ip|lr|pc)", text):
            operands.append(_operands(split_operands(text[1:-1])))
        elif text != "{0}":
            operands.append(arm_neon.operand(text))
    return tuple(operands)


def _conditional(m: Arm, condition: str, name: str, meaning: Meaning, operands: tuple[Any, ...]) -> None:
    holds = m.holds(condition)
    is_branch = name in ("b", "bx", "bl", "pop") or name[:3] in ("ldr", "str")
    if is_branch or isinstance(holds, int):
        if m.takes_branch(holds) if is_branch else holds:
            meaning(m, *operands)
        return
    core, flags, following = m.core[:], m.flags, m.next
    meaning(m, *operands)
    if m.next != following:
        raise NotProved("a branch depends on the data")
    m.core = [choose(holds, new, old, 32) for new, old in zip(m.core, core, strict=True)]
    m.flags = (
        {name: partial(_either, holds, m.flags[name], flags[name]) for name in flags} if m.flags is not flags else flags
    )


def _either(holds: Value, *flags: Flag) -> Value:
    new, old = (flag() if callable(flag) else flag for flag in flags)
    return choose(holds, new, old, 1)


def _arithmetic(m: Arm, to: Operand | None, a: Operand, b: Operand, *, name: str, sets: bool) -> None:
    x, y = (m.get(b), m.get(a)) if name == "rsb" else (m.get(a), m.get(b))
    subtracts = name not in ("add", "adc")
    carry = m.flag("c") if name in ("adc", "sbc") else int(subtracts)
    result = subtract(subtract(x, y, 32), xor(carry, 1), 32) if subtracts else add(add(x, y, 32), carry, 32)
    if sets:
        m.flags = sum_flags(x, y, carry, result, 32, subtracts=subtracts)
    if to:
        m.put(to, result)


def _logic(m: Arm, to: Operand | None, *operands: Operand, meaning: Callable[..., Value], sets: bool) -> None:
    """The shifter's carry is left undefined: no kernel reads it."""
    result = meaning(*map(m.get, operands))
    if sets:
        m.flags = m.flags | result_flags(result, 32) | {"c": UNDEFINED}
    if to:
        m.put(to, result)


def _long_product(m: Arm, low: Operand, high: Operand, a: Operand, b: Operand, *, name: str) -> None:
    x, y = (extend(m.get(each), 32, 64, name[0] == "s") for each in (a, b))
    product = multiply(x, y, 64)
    if name[1:] == "mlal":
        product = add(product, lanes((32, [m.get(low), m.get(high)]), 64)[0], 64)
    elif name == "umaal":
        product = add(add(product, m.get(low), 64), m.get(high), 64)
    m.put(low, field(product, 0, 32))
    m.put(high, field(product, 32, 32))


def _load(m: Arm, to: Operand, address: Address, then: Operand | None = None, *, size: int, is_signed: bool) -> None:
    m.put(to, extend(m.load_number(m.reach(address, then), size), 8 * size, 32, is_signed))


def _store(m: Arm, source: Operand, address: Address, then: Operand | None = None, *, size: int) -> None:
    value = field(m.get(source), 0, 8 * size)
    m.store(m.reach(address, then), (8 * size, [value]))


def _pair(m: Arm, first: Operand, *rest: Any, loads: bool) -> None:
    """objdump names only the even register."""
    assert first.register is not None
    where = m.reach(*(rest[1:] if isinstance(rest[0], Operand) else rest))
    if loads:
        m.core[first.register : first.register + 2] = lanes(m.load(where, 8, 4), 32)
    else:
        m.store(where, (32, m.core[first.register : first.register + 2]), 4)


def _push(m: Arm, registers: tuple[Operand, ...]) -> None:
    m.core[SP] = m.offset(m.core[SP], -4 * len(registers))
    m.store(m.core[SP], (32, list(map(m.get, registers))), 4)


def _pop(m: Arm, registers: tuple[Operand, ...]) -> None:
    for register in registers:
        m.put(register, m.load_number(m.core[SP], 4))
        m.core[SP] = m.offset(m.core[SP], 4)


def _call(m: Arm, target: Operand) -> None:
    m.core[LR], m.next = m.next, target.constant


def _comparing(meaning: Meaning) -> Meaning:
    return lambda m, *operands: meaning(m, None, *operands)


_LOGIC: dict[str, Callable[..., Value]] = {
    "mov": lambda a: a,
    "movw": lambda a: a,
    "mvn": lambda a: invert(a, 32),
    "and": and_,
    "orr": or_,
    "eor": xor,
    "bic": lambda a, b: and_(a, invert(b, 32)),
    **{name: partial(lambda kind, a, count: shift(kind, a, and_(count, 255), 32), name) for name in SHIFTS},
    "mul": lambda a, b: multiply(a, b, 32),
    "mla": lambda a, b, c: add(multiply(a, b, 32), c, 32),
    "ubfx": field,
    "sbfx": lambda a, first, count: signed_field(field(a, first, count), count, 0, 32),
    "rev": lambda a: reverse_elements((32, [a]), 8, 32)[1][0],
    "clz": lambda a: leading_zeros(a, 32),
    "rbit": lambda a: reverse_bits(a, 32),
}
MEANINGS: dict[str, Meaning] = {
    **{name + s: partial(_logic, meaning=it, sets=bool(s)) for name, it in _LOGIC.items() for s in ("", "s")},
    **{
        name + s: partial(_arithmetic, name=name, sets=bool(s))
        for name in ("add", "adc", "sub", "sbc", "rsb")
        for s in ("", "s")
    },
    "cmp": _comparing(partial(_arithmetic, name="sub", sets=True)),
    "cmn": _comparing(partial(_arithmetic, name="add", sets=True)),
    "tst": _comparing(partial(_logic, meaning=and_, sets=True)),
    "movt": lambda m, to, half: m.put(to, insert(m.get(to), half.constant, 16, 16, 32)),
    **{name: partial(_long_product, name=name) for name in ("umull", "umlal", "umaal", "smull", "smlal")},
    **{f"ldr{letter}": partial(_load, size=n, is_signed=False) for letter, n in (("", 4), ("h", 2), ("b", 1))},
    **{f"ldrs{letter}": partial(_load, size=n, is_signed=True) for letter, n in (("h", 2), ("b", 1))},
    **{f"str{letter}": partial(_store, size=n) for letter, n in (("", 4), ("h", 2), ("b", 1))},
    "ldrd": partial(_pair, loads=True),
    "strd": partial(_pair, loads=False),
    "push": _push,
    "pop": _pop,
    "b": lambda m, target: m.put(Operand(PC), m.get(target)),
    "bx": lambda m, target: m.put(Operand(PC), m.get(target)),
    "bl": _call,
    "nop": lambda m: None,
}

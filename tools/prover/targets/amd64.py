"""amd64: the integer instructions. amd64_vectors.py has the rest.

The flag `c` is kept as ARM has it after a subtraction: it is the opposite of amd64's CF. So the conditions are ARM's.
"""

from collections.abc import Callable
from functools import partial
from types import MappingProxyType
from typing import Any

from ..machine import UNDEFINED, Flag, Machine, Meaning, result_flags, split_operands, sum_flags
from ..vectors import lanes
from ..words import (
    Opaque,
    Value,
    add,
    and_,
    carry_of,
    choose,
    extend,
    field,
    insert,
    invert,
    move,
    multiply,
    on_samples,
    ones,
    or_,
    rotate_left,
    sample_of,
    subtract,
    xor,
)
from . import amd64_vectors
from .amd64_operands import RAX, RDX, REGISTERS, RSP, Operand, operand
from .common import reverse_elements, shift

_CONDITIONS = {
    "e": "eq", "ne": "ne", "b": "cc", "ae": "cs", "a": "hi", "be": "ls", "s": "mi", "ns": "pl",
    "l": "lt", "ge": "ge", "g": "gt", "le": "le", "o": "vs", "no": "vc",
}  # fmt: skip
_SPOILT: dict[str, Flag] = dict.fromkeys("nzcv", UNDEFINED)


class Amd64(Machine):
    tool_prefix, objdump_options, word_bits, vector_bits = "x86_64-linux-gnu-", ("-Mintel",), 64, 512
    core_names = MappingProxyType({name: number for name, (number, _) in REGISTERS.items()})
    vector_names = MappingProxyType({f"{letter}mm{n}": n for letter in "xyz" for n in range(32)})
    stack_pointer, arguments, link = RSP, (7, 6, 2, 1, 8, 9), None

    def reach(self, address: Operand, width: int = 64) -> Value:
        where: Value = address.number + self.next * address.is_relative & ones(width)
        for register, scale in address.scaled:
            term = field(self.core[register], 0, width)
            where = add(where, multiply(term, scale, width) if scale > 1 else term, width)
        return where

    def get(self, source: Operand, width: int = 64) -> Value:
        if source.kind == "core":
            return field(self.core[source.number], 0, source.size) if source.size < 64 else self.core[source.number]
        return (
            source.number & ones(width)
            if source.kind == "constant"
            else self.load_number(self.reach(source), source.size // 8)
        )

    def put(self, to: Operand, value: Value) -> None:
        if to.kind == "memory":
            self.store(self.reach(to), (to.size, [value]))
        else:
            self.core[to.number] = value if to.size >= 32 else insert(self.core[to.number], value, 0, to.size, 64)

    @classmethod
    def decode(cls, text: str) -> tuple[Meaning, tuple[Any, ...]]:
        if "nop" in text.split() or text in ("xchg ax,ax", "endbr64"):
            return (lambda m: None), ()
        mnemonic, _, rest = text.partition(" ")
        return MEANINGS.get(mnemonic) or amd64_vectors.MEANINGS[mnemonic], tuple(map(operand, split_operands(rest)))


def _arithmetic(m: Amd64, to: Operand, source: Operand, *, name: str) -> None:
    width = to.size
    a, b = m.get(to), m.get(source, width)
    extra = xor(m.flag("c"), 1) if name in ("adc", "sbb") else 0
    if name in ("add", "adc"):
        result = add(add(a, b, width), extra, width)
        m.flags = sum_flags(a, b, extra, result, width, subtracts=False)
        m.flags["c"] = lambda: xor(carry_of(a, b, extra, width), 1)
    else:
        result = subtract(subtract(a, b, width), extra, width)
        m.flags = sum_flags(a, b, xor(extra, 1), result, width, subtracts=True)
    if name != "cmp":
        m.put(to, result)


def _negate(m: Amd64, to: Operand) -> None:
    result = subtract(0, old := m.get(to), to.size)
    m.flags = sum_flags(0, old, 1, result, to.size, subtracts=True)
    m.put(to, result)


def _logic(m: Amd64, to: Operand, *sources: Operand, meaning: Callable[..., Value], writes: bool = True) -> None:
    operands = (to, *sources)[-2:]
    is_zeroing = meaning is xor and operands[0] == operands[1]
    values = [m.get(each, to.size) for each in operands]
    result = 0 if is_zeroing else meaning(invert(values[0], to.size) if len(sources) == 2 else values[0], values[1])
    m.flags = result_flags(result, to.size) | {"c": 1, "v": 0}
    if writes:
        m.put(to, result)


def _shift(m: Amd64, to: Operand, count: Operand, *, kind: str) -> None:
    """The carry and the overflow are left undefined: no kernel reads them."""
    bits = and_(m.get(count), to.size - 1)
    result = shift(kind, m.get(to), bits, to.size)
    is_plain = kind != "ror" and isinstance(bits, int) and bits
    m.flags = _SPOILT | (result_flags(result, to.size) if is_plain else {})
    m.put(to, result)


def _plain(meaning: Callable[..., Value], spoils_flags: bool = False, reads_result: bool = False) -> Meaning:
    """The meaning gets the operands and the width."""

    def run(m: Amd64, to: Operand, *sources: Operand) -> None:
        m.put(to, meaning(*(m.get(each, to.size) for each in ((to, *sources) if reads_result else sources)), to.size))
        if spoils_flags:
            m.flags = _SPOILT

    return run


def _extend(m: Amd64, to: Operand, source: Operand, *, is_signed: bool) -> None:
    m.put(to, extend(m.get(source), source.size, to.size, is_signed))


def _product(m: Amd64, high: Operand, low: Operand, a: Value, b: Value, is_signed: bool) -> None:
    product = multiply(extend(a, 64, 128, is_signed), extend(b, 64, 128, is_signed), 128)
    m.put(low, field(product, 0, 64))
    m.put(high, field(product, 64, 64))


def _multiply(m: Amd64, to: Operand, *sources: Operand, is_signed: bool = True) -> None:
    if sources:
        a, b = (m.get(each, to.size) for each in (to, *sources)[-2:])
        m.put(to, multiply(a, b, to.size))
    elif to.size == 64:
        _product(m, Operand("core", 64, RDX), Operand("core", 64, RAX), m.core[RAX], m.get(to), is_signed)
    else:
        raise ValueError
    m.flags = _SPOILT


def _scatter(x: Value, mask: Value, width: int, *, gathers: bool) -> Value:
    if not isinstance(mask, int):
        return Opaque(sample_of(_scatter(sample_of(x), mask.sample, width, gathers=gathers)))
    moves: dict[int, int] = {}
    for packed, spread in enumerate(bit for bit in range(width) if mask >> bit & 1):
        source, target = (spread, packed) if gathers else (packed, spread)
        moves[target - source] = moves.get(target - source, 0) | 1 << target
    result: Value = 0
    for left, bits in moves.items():
        result = xor(result, move(x, left, bits))
    return result


def _low_bits(x: Value, count: Value, _: int) -> Value:
    return and_(x, on_samples(lambda n: ones(n & 255) & ones(64), count))


def _push(m: Amd64, value: Value) -> None:
    m.core[RSP] = m.offset(m.core[RSP], -8)
    m.store(m.core[RSP], (64, [value]))


def _pop(m: Amd64) -> Value:
    value, m.core[RSP] = m.load_number(m.core[RSP], 8), m.offset(m.core[RSP], 8)
    return value


def _call(m: Amd64, target: Operand) -> None:
    _push(m, m.next)
    m.next = target.number


def _move_if(m: Amd64, to: Operand, source: Operand, *, condition: str) -> None:
    m.put(to, choose(m.holds(condition), m.get(source), m.get(to), to.size))


MEANINGS: dict[str, Meaning] = {
    **{name: partial(_arithmetic, name=name) for name in ("add", "adc", "sub", "sbb", "cmp")},
    "neg": _negate,
    **{name: partial(_logic, meaning=it) for name, it in (("and", and_), ("andn", and_), ("or", or_), ("xor", xor))},
    "test": partial(_logic, meaning=and_, writes=False),
    "not": _plain(invert, reads_result=True),
    **dict.fromkeys(("mov", "movabs", "kmovq"), _plain(lambda a, _: a)),
    "movzx": partial(_extend, is_signed=False),
    **dict.fromkeys(("movsx", "movsxd"), partial(_extend, is_signed=True)),
    "lea": lambda m, to, address: m.put(to, m.reach(address, to.size)),
    **{name: partial(_shift, kind=it) for name, it in (("shl", "lsl"), ("shr", "lsr"), ("sar", "asr"), ("ror", "ror"))},
    "rol": _plain(lambda a, n, w: rotate_left(a, n % w, w), True, True),
    **{
        name: _plain(partial(lambda kind, a, n, w: shift(kind, a, and_(n, w - 1), w), kind))
        for name, kind in (("shlx", "lsl"), ("shrx", "lsr"), ("sarx", "asr"), ("rorx", "ror"))
    },
    "shrd": _plain(lambda low, high, n, w: field(lanes((w, [low, high]), 2 * w)[0], n % w, w), True, True),
    "bswap": _plain(lambda a, w: lanes(reverse_elements((w, [a]), 8, w), w)[0], reads_result=True),
    "bzhi": _plain(_low_bits, True),
    "pdep": _plain(partial(_scatter, gathers=False)),
    "pext": _plain(partial(_scatter, gathers=True)),
    "tzcnt": _plain(lambda a, w: on_samples(lambda n: (n & -n).bit_length() - 1 if n else w, a), True),
    "imul": _multiply,
    "mul": partial(_multiply, is_signed=False),
    "mulx": lambda m, high, low, source: _product(m, high, low, m.core[RDX], m.get(source), False),
    **{f"cmov{name}": partial(_move_if, condition=condition) for name, condition in _CONDITIONS.items()},
    **{
        f"j{name}": partial(lambda condition, m, target: m.jump_if(m.holds(condition), target.number), condition)
        for name, condition in _CONDITIONS.items()
    },
    "jmp": lambda m, target: m.jump_if(1, target.number),
    "call": _call,
    "ret": lambda m: m.jump_if(1, m.concrete(_pop(m), "a return address")),
    "push": lambda m, source: _push(m, m.get(source)),
    "pop": lambda m, to: m.put(to, _pop(m)),
    "kxorw": lambda m, to, a, b: m.put(to, 0 if a == b else field(xor(m.get(a), m.get(b)), 0, 16)),
    "kshiftrq": _plain(lambda a, n, w: shift("lsr", a, n & 255, w)),
}

"""What the three targets share: registers, flags and memory with symbolic data, and control that is concrete."""

import copy
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Self, TypeAlias

from . import NotProved
from .memory import Memory
from .vectors import Vector, lanes, lanewise, part, replace
from .words import UNDEFINED as UNDEFINED
from .words import Value, add, and_, carry_of, field, insert, invert, is_zero, or_, sample_of, xor

Flag: TypeAlias = Value | Callable[[], Value]  # most flags are never read, so they are worked out on demand
Meaning: TypeAlias = Callable[..., None]

_OPERAND = re.compile(r"(?:\[[^\]]*\]|\{(?:[^{}])*\}|[^,\[{])+")


def split_operands(text: str) -> list[str]:
    return [each.strip() for each in _OPERAND.findall(text)]


def result_flags(result: Value, width: int) -> dict[str, Flag]:
    return {"n": lambda: field(result, width - 1, 1), "z": lambda: is_zero(result, width)}


def sum_flags(a: Value, b: Value, carry: Value, result: Value, width: int, *, subtracts: bool) -> dict[str, Flag]:
    """Of a + b + carry, or of a + ~b + carry. This carry is ARM's: after a subtraction, 1 means no borrow."""

    def addend() -> Value:
        return invert(b, width) if subtracts else b

    def overflow() -> Value:
        sign_a, sign_b, sign = (field(each, width - 1, 1) for each in (a, addend(), result))
        return and_(xor(sign_a, sign), xor(sign_b, sign))

    return result_flags(result, width) | {"c": lambda: carry_of(a, addend(), carry, width), "v": overflow}


class Machine:
    tool_prefix: ClassVar[str]
    objdump_options: ClassVar[tuple[str, ...]] = ()
    word_bits: ClassVar[int]
    core_names: ClassVar[Mapping[str, int]]
    vector_names: ClassVar[Mapping[str, int]]
    vector_bits: ClassVar[int]
    stack_pointer: ClassVar[int]
    arguments: ClassVar[tuple[int, ...]]
    link: ClassVar[int | None]

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.core: list[Value] = []
        self.vectors: list[Vector] = []
        self.flags: dict[str, Flag] = dict.fromkeys("nzcv", UNDEFINED)
        self.address = self.next = 0  # of the instruction that is running, and of the one to come
        self.branches: dict[int, tuple[int, ...]] = {}  # by address, whether each was taken
        self.addresses = 0  # a hash of all that were used
        self.guide: Mapping[int, tuple[int, ...]] | None = (
            None  # the same from a run on numbers: only where all data is public
        )

    @classmethod
    def decode(cls, text: str) -> tuple[Meaning, tuple[Any, ...]]:
        """A line of objdump's as a function and its operands. Raises KeyError or ValueError if it is unknown."""
        raise NotImplementedError

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.memory, twin.core, twin.vectors = self.memory.copy(), self.core[:], self.vectors[:]
        twin.branches = self.branches.copy()
        return twin

    def values(self) -> Iterator[Value]:
        """All that the call could have written."""
        self.flags = {name: self.flag(name) for name in self.flags}
        yield from (*self.core, *map(self.flag, self.flags))
        yield from (lane for _, values in self.vectors for lane in values)
        for region in self.memory.regions.values():
            yield from (cell[0] for cell in set(region.cells) if cell) if region.writable else ()

    def keep_common(self, other: Self) -> None:
        def common(a: Value, b: Value) -> Value:
            return a if a == b else UNDEFINED

        self.core = list(map(common, self.core, other.core))
        self.vectors = [
            a if a == b else lanewise(common, min(a[0], b[0]), a, b)
            for a, b in zip(self.vectors, other.vectors, strict=True)
        ]
        self.flags = {name: common(self.flag(name), other.flag(name)) for name in self.flags}
        for key, region in self.memory.regions.items():
            if region.writable:
                region.keep_common(other.memory.regions[key])

    def flag(self, name: str) -> Value:
        flag = self.flags[name]
        return flag() if callable(flag) else flag

    def holds(self, condition: str) -> Value:
        """By ARM's names."""
        if condition in _OPPOSITES:
            return xor(self.holds(_OPPOSITES[condition]), 1)
        if condition == "hi":
            return and_(self.flag("c"), xor(self.flag("z"), 1))
        if condition == "lt":
            return xor(self.flag("n"), self.flag("v"))
        if condition == "le":
            return or_(self.flag("z"), self.holds("lt"))
        return self.flag(_FLAG_OF[condition])

    def concrete(self, value: Value, what: str) -> int:
        if not isinstance(value, int):
            raise NotProved(f"{what} depends on the data")
        return value

    def takes_branch(self, bit: Value) -> int:
        before = self.branches.get(self.address, ())
        if self.guide and not isinstance(bit, int):
            bit = self.guide[self.address][len(before)]
        self.branches[self.address] = (*before, taken := self.concrete(bit, "a branch"))
        return taken

    def jump_if(self, bit: Value, target: int) -> None:
        if self.takes_branch(bit):
            self.next = target

    def load(self, address: Value, size: int, alignment: int = 1) -> Vector:
        return self.memory.load(self._aligned(address, alignment), size)

    def store(self, address: Value, vector: Vector, alignment: int = 1) -> None:
        self.memory.store(self._aligned(address, alignment), vector)

    def _aligned(self, address: Value, alignment: int) -> int:
        if (number := self.concrete(address, "an address")) % alignment:
            raise NotProved(f"an address is not aligned to {alignment} bytes")
        self.addresses = hash((self.addresses, number))
        return number

    def load_number(self, address: Value, size: int) -> Value:
        return lanes(self.load(address, size), 8 * size)[0]

    def offset(self, base: Value, distance: Value) -> Value:
        mask = (1 << self.word_bits) - 1
        return add(base, distance & mask if isinstance(distance, int) else distance, self.word_bits)

    # A place is as the translator writes it: a register, `*register` for the memory behind one, or `sp+offset`.

    def _address_of(self, place: str, first: int, count: int) -> int | None:
        if place.startswith(("sp+", "*")) and (first % 8 or count not in (8, 16, 32, 64)):
            raise NotProved("a limb in memory is 1, 2, 4 or 8 whole bytes")
        if place.startswith("sp+"):
            return sample_of(self.core[self.stack_pointer]) + int(place[3:]) + first // 8
        return sample_of(self.core[self.core_names[place[1:]]]) + first // 8 if place.startswith("*") else None

    def peek(self, place: str, first: int, count: int) -> Value:
        if (address := self._address_of(place, first, count)) is not None:
            return self.memory.number_at(address, count // 8)
        if place in self.core_names:
            return field(self.core[self.core_names[place]], first, count)
        start, size = _lane_around(first, count)
        return field(lanes(part(self.vectors[self.vector_names[place]], start, size), size)[0], first - start, count)

    def poke(self, place: str, first: int, count: int, value: Value) -> None:
        if (address := self._address_of(place, first, count)) is not None:
            region, offset = self.memory.find(address, count // 8)
            if not region.writable:
                raise NotProved("a limb of an input can only be `read`; load it first")
            region.put(offset, (count, [value]))
        elif place in self.core_names:
            number = self.core_names[place]
            self.core[number] = insert(self.core[number], value, first, count, self.word_bits)
        else:
            number, (start, size) = self.vector_names[place], _lane_around(first, count)
            lane = insert(self.peek(place, start, size), value, first - start, count, size)
            self.vectors[number] = replace(self.vectors[number], start, (size, [lane]))


def _lane_around(first: int, count: int) -> tuple[int, int]:
    size = 32 if first % 32 + count <= 32 else 64
    return first - first % size, size


_FLAG_OF = {"eq": "z", "cs": "c", "mi": "n", "vs": "v"}
_OPPOSITES = {"ne": "eq", "cc": "cs", "pl": "mi", "vc": "vs", "ls": "hi", "ge": "lt", "gt": "le"}
CONDITIONS = (*_FLAG_OF, *_OPPOSITES, "hi", "lt", "le")

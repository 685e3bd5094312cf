"""What the stages need to know of a calling convention: who keeps which register, and how to enter and leave."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from qhasm.ir.contract import INTEGER_BITS
from qhasm.ir.program import Argument, Guard, Instruction, Port
from qhasm.targets.unwind import Code


@dataclass(slots=True)
class Frame:
    """The stack and the saved registers of the functions that share code."""

    instructions: list[Instruction]
    size: int = 0  # of the variables, in bytes
    alignment: int = 4
    slots: dict[int, range] = field(default_factory=dict)  # the bytes that the variables of each size take
    saved: dict[str, list[int]] = field(default_factory=dict)  # by pool: the preserved registers that entry pushes
    parked: list[int] = field(default_factory=list)  # core registers that a classic author saves, who knows where
    features: set[str] = field(default_factory=set)
    anchor: str = ""  # as the assembler spells it: the symbol below which the frame ends, modulo 4096


@dataclass(slots=True)
class Wipe:
    """What may hold secrets at one exit."""

    registers: dict[str, list[int]]  # by pool
    words: int = 0  # a bit for every four bytes of the frame


class Result(NamedTuple):
    register: int | None  # None for the 0 that the classic `leave` gives without an output
    c_type: str  # empty in classic code

    @property
    def bits(self) -> int:
        """0 for a whole register."""
        return INTEGER_BITS.get(self.c_type, 0)


def spans(words: int) -> Iterator[tuple[int, int]]:
    """The start and end, in bytes, of each run of set bits."""
    while words:
        lowest = words & -words
        rest = words + lowest
        yield 4 * (lowest.bit_length() - 1), 4 * ((rest & -rest).bit_length() - 1)
        words &= rest


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


class Convention(ABC):
    title: str
    preserved: Mapping[str, frozenset[int]]  # by pool
    argument_registers: tuple[int, ...]
    result_register: int
    predeclared: Mapping[str, str]  # variables, with their types

    # For files written for the original qhasm, where it had this target.
    classic_entries: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # the registers left to the author
    classic_exits: tuple[str, ...] = ("return",)
    old_callers: tuple[str, ...] = ()  # what `caller x` binds, in order
    anchors_frames = False  # whether `enter f stackaligned4096 SYMBOL` exists
    idle_caller = ""  # the original kept its frame there; nothing is kept there now, but files still park it

    def saved_name(self, pool: str, name: str) -> str:
        """How much of the register is saved, if not all."""
        return name

    @abstractmethod
    def stack_bytes(self, frame: Frame) -> int:
        """How far a function moves the stack pointer at most, calls aside."""

    @abstractmethod
    def landing(self) -> Code:
        """The first instructions of an exported function."""

    @abstractmethod
    def guard(self, guard: Guard, label: str, condition: str) -> Code:
        """Tests an argument where the caller left it, and jumps on the condition with this suffix."""

    @abstractmethod
    def entry(self, frame: Frame, arguments: list[tuple[Argument, Port]]) -> Code: ...

    @abstractmethod
    def exit(self, frame: Frame, wipe: Wipe, result: Result | None) -> Code: ...

    @abstractmethod
    def subroutine_entry(self, frame: Frame) -> Code: ...

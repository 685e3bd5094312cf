"""What the stages need to know of a target."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from qhasm.ir.program import Argument, Guard, Port, Program
from qhasm.mistakes import Mistake

if TYPE_CHECKING:
    from qhasm.select.form import Form

Tokens = tuple[str, ...]
Operands = dict[str, str | int]
Qualifier = Callable[["Form", Operands], tuple["Form", Operands]]


@dataclass(frozen=True, slots=True)
class Pool:
    order: tuple[int, ...]  # in which registers are handed out: those that need no saving first
    preserved: frozenset[int]


@dataclass(slots=True)
class Frame:
    """The stack and the saved registers of the functions that share code."""

    size: int = 0  # of the variables, in bytes
    alignment: int = 4
    saved: dict[str, list[int]] = field(default_factory=dict)  # by pool: the preserved registers that entry pushes
    parked: list[int] = field(default_factory=list)  # core registers that a classic author saves, who knows where
    features: set[str] = field(default_factory=set)
    wide_vectors: bool = False  # amd64: some instruction touches the upper half of a ymm register
    scalar_end: int = 0  # the slots from scalar_start to here are those that only the integer unit uses
    scalar_start: int = 0


@dataclass(slots=True)
class Wipe:
    """What may hold secrets at one exit."""

    registers: dict[str, list[int]] = field(default_factory=lambda: {"core": [], "vector": []})
    words: int = 0  # a bit for every four bytes of the frame


def spans(words: int) -> Iterator[tuple[int, int]]:
    """The start and end, in bytes, of each run of set bits."""
    while words:
        lowest = words & -words
        rest = words + lowest
        yield 4 * (lowest.bit_length() - 1), 4 * ((rest & -rest).bit_length() - 1)
        words &= rest


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def frame_address_rule(stack_register: int, offset: int, pushed: int) -> str:
    """DWARF for a realigned frame: the caller's stack pointer is `pushed` above the word at `offset`."""
    rule = [0x70 + stack_register, *_leb128(offset), 0x06, 0x23, *_leb128(pushed)]  # breg, deref, plus_uconst
    return ".cfi_escape " + ", ".join(f"{byte:#04x}" for byte in [0x0F, len(rule), *rule])


def _leb128(value: int) -> list[int]:
    """Reads the same as a signed and as an unsigned number."""
    return [value] if value < 64 else [value & 0x7F | 0x80, *_leb128(value >> 7)]


class Target(ABC):
    name: str
    convention: str  # for the header of a .s file
    word_bits: int
    frame_limit: int
    function_alignment: int  # as a power of two
    pools: Mapping[str, Pool]
    types: Mapping[str, tuple[str, str, int]]  # each spelling: its type, its pool and the registers that it takes there
    pool_types: Mapping[str, str]  # the type that fills a register of each pool
    halves: Mapping[str, str]  # the type of `.lo`
    registers: Mapping[str, tuple[str, int, int]]  # each name: its pool, its number and the registers that it covers
    argument_registers: tuple[int, ...]
    result_register: int
    link_register: str | None  # where a call leaves the return address, if not on the stack
    predeclared: Mapping[str, str]
    classic_entries: Mapping[str, tuple[str, ...]]  # the preserved registers that each leaves to the author
    classic_exits: tuple[str, ...]
    old_callers: tuple[str, ...]  # what `caller x` binds, in order
    conditions: Mapping[str, tuple[str, str]]  # the suffix for a condition and for its opposite
    implied_features: Mapping[str, tuple[str, ...]]
    landing: tuple[str, ...]  # the first instructions of an exported function
    preamble: tuple[str, ...]
    table_section: str
    trailer: tuple[str, ...]
    table_alignment = 5  # as a power of two
    extra_forms: tuple[Path, ...] = ()  # descriptions that come before those of its name

    @property
    def fullest(self) -> "Target":
        """The variant that has all the forms."""
        return self

    def for_program(self, program: Program) -> "Target":
        """The variant that has the registers and forms which the program asks for."""
        return self

    def reach(self, form: "Form", pool: str) -> int:
        """The registers of the pool that the form's encoding can name, as a mask."""
        return -1

    def spellings(self, tokens: Tokens) -> Iterator[Tokens]:
        """Other ways to say a statement that no form has."""
        return iter(())

    def qualifier(self, tokens: Tokens) -> tuple[Tokens, Qualifier | None]:
        """The statement without an ending that many forms may take, and what adds that to a form."""
        return tokens, None

    def register(self, name: str) -> tuple[str, int, int]:
        if name not in self.registers:
            raise Mistake(f"`{name}` is not a register that a variable can take")
        return self.registers[name]

    def suffix(self, condition: str) -> str:
        return self.conditions[condition.lstrip("!")][condition[0] == "!"]

    def with_implied(self, features: Iterable[str]) -> set[str]:
        return {each for feature in features for each in (feature, *self.implied_features.get(feature, ()))}

    @abstractmethod
    def register_name(self, type: str, number: int, suffix: str = "") -> str: ...

    @abstractmethod
    def stack_operand(self, offset: int, address: bool) -> str: ...

    @abstractmethod
    def stack_alignment(self, size: int) -> int: ...

    @abstractmethod
    def stack_bytes(self, frame: Frame) -> int:
        """How far a function moves the stack pointer at most, calls aside."""

    @abstractmethod
    def guard(self, guard: Guard) -> list[str]: ...

    @abstractmethod
    def entry(self, frame: Frame, arguments: list[tuple[Argument, Port]]) -> list[str]: ...

    @abstractmethod
    def exit(self, frame: Frame, wipe: Wipe, result: int | None, zero_result: bool) -> list[str]: ...

    @abstractmethod
    def subroutine_entry(self, frame: Frame) -> list[str]: ...

    @abstractmethod
    def call(self, label: str) -> str: ...

    @abstractmethod
    def subroutine_return(self) -> str: ...

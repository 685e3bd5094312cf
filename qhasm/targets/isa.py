"""What the stages need to know of an instruction set: its registers, and how its forms are found and spelt."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType

from qhasm.ir.form import Encodings, Form, Operands
from qhasm.ir.program import Program
from qhasm.mistakes import Mistake
from qhasm.notation.words import Tokens

Qualifier = Callable[[Form, Operands], tuple[Form, Operands]]


@dataclass(frozen=True, slots=True)
class Pool:
    """Registers that can stand in for each other. There may be up to 32."""

    registers: tuple[int, ...]
    type: str  # that fills one
    title: str  # for messages
    paired: bool = False  # two neighbours, the even one first, make a wider register


class InstructionSet(ABC):
    name: str
    title: str
    word_bits: int
    frame_limit: int
    function_alignment: int  # as a power of two
    table_alignment = 5
    tables_follow_code = False  # because instructions reach them by a distance that the assembler must know
    # The sizes of slot that come first in a frame: ARM's ldrd reaches 255 bytes, vldr 1020 and ldr 4095.
    nearest_slots: Mapping[int, int] = MappingProxyType({8: 0, 16: 1, 4: 2})
    pools: Mapping[str, Pool]
    types: Mapping[str, tuple[str, str, int]]  # each spelling: its type, its pool and the registers that it takes there
    halves: Mapping[str, str]  # the type of `.lo`
    upper_halves: Mapping[str, str] = MappingProxyType({})  # and of `.hi`, where that is no register of its own
    registers: Mapping[str, tuple[str, int, int]]  # each name: its pool, its number and the registers that it covers
    link_register: str | None  # where a call leaves the return address, if not on the stack
    conditions: Mapping[str, tuple[str, str]]  # the suffix for a condition and for its opposite
    implied_features: Mapping[str, tuple[str, ...]]
    descriptions: tuple[Path, ...]  # the .forms files; of two forms that fit, the earlier is taken
    encodings: Encodings

    @property
    def fullest(self) -> "InstructionSet":
        """The variant that has all the forms."""
        return self

    def for_program(self, program: Program) -> "InstructionSet":
        """The variant that has the registers and forms which the program asks for."""
        return self

    @property
    def call_bytes(self) -> int:
        """How far a call moves the stack pointer."""
        return 0 if self.link_register else self.word_bits // 8

    def reach(self, form: Form, pool: str) -> int:
        """The registers of the pool that the form's encoding can name, as a mask."""
        return -1

    def standard_spellings(self, tokens: Tokens) -> list[Tokens]:
        """Where many spellings mean one thing: those that patterns and statements are both brought to."""
        return []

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

    def plain_name(self, pool: str, number: int) -> str:
        """As messages and comments name a register."""
        return self.register_name(self.pools[pool].type, number).lstrip("%")

    def suffix(self, condition: str) -> str:
        return self.conditions[condition.lstrip("!")][condition[0] == "!"]

    def with_implied(self, features: Iterable[str]) -> set[str]:
        return {each for feature in features for each in (feature, *self.implied_features.get(feature, ()))}

    @abstractmethod
    def directives(self, features: set[str]) -> list[str]:
        """What the assembler must be told before code that uses these features."""

    @abstractmethod
    def register_name(self, type: str, number: int, suffix: str = "") -> str: ...

    @abstractmethod
    def stack_operand(self, offset: int, address: bool) -> str: ...

    @abstractmethod
    def stack_alignment(self, size: int) -> int: ...

    @abstractmethod
    def call(self, label: str) -> str: ...

    @abstractmethod
    def subroutine_return(self) -> str: ...

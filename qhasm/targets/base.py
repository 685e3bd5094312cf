"""A target is three things, each replaceable: an instruction set, a calling convention and an object format."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from qhasm.ir.program import Program
from qhasm.targets.convention import Convention
from qhasm.targets.formats.base import ObjectFormat
from qhasm.targets.isa import InstructionSet


@dataclass(frozen=True, slots=True)
class Registers:
    """A pool under a convention."""

    order: tuple[int, ...]  # in which they are handed out: those that need no saving first
    preserved: frozenset[int]


@dataclass(frozen=True)
class Target:
    isa: InstructionSet
    convention: Convention
    format: ObjectFormat

    @property
    def name(self) -> str:
        return self.isa.name

    @property
    def title(self) -> str:
        return f"{self.isa.title}, {self.format.title}, {self.convention.title}"

    @cached_property
    def pools(self) -> Mapping[str, Registers]:
        pools = {}
        for name, pool in self.isa.pools.items():
            preserved = self.convention.preserved.get(name, frozenset())
            pools[name] = Registers(tuple(sorted(pool.registers, key=preserved.__contains__)), preserved)
        return pools

    def for_program(self, program: Program) -> "Target":
        """With the variant of the instruction set that the program asks for."""
        return replace(self, isa=self.isa.for_program(program))

"""Which memory each instruction of straight-line code accesses, as far as its pointers are known."""

from collections.abc import Hashable
from dataclasses import dataclass

from qhasm.check.pointers import ANYWHERE, ELSEWHERE, Places
from qhasm.cores.base import Core
from qhasm.cores.sketch import Sketch, sketches
from qhasm.ir.program import Argument, Instruction, Variable
from qhasm.schedule.values import Values
from qhasm.targets.isa import InstructionSet

_FAR = 1 << 40
Pointer = tuple[Hashable, int]  # a stack variable or some other starting point, and a distance from it


@dataclass(frozen=True, slots=True)
class Access:
    base: Hashable
    start: int
    end: int
    roots: Places
    stores: bool

    def may_overlap(self, other: "Access") -> bool:
        if self.base == other.base:
            return self.start < other.end and other.start < self.end
        if any(isinstance(each.base, Variable) and not each.base.address_taken for each in (self, other)):
            return False
        return ANYWHERE in self.roots or ANYWHERE in other.roots or not self.roots.isdisjoint(other.roots)


class Sketched(dict[Instruction, list[Sketch]]):
    def __init__(self, isa: InstructionSet, core: Core) -> None:
        self.isa, self.core = isa, core

    def __missing__(self, instruction: Instruction) -> list[Sketch]:
        self[instruction] = sketches(instruction, self.isa, self.core)
        return self[instruction]


class Pointers:
    """Follows constant distances between pointers through straight-line code."""

    def __init__(self, values: Values, sketched: Sketched) -> None:
        self.values = values
        self.sketched, self.core = sketched, sketched.core
        self.known: dict[int, Pointer] = {}  # by unit

    def step(self, instruction: Instruction) -> list[Access | None]:
        """What each machine instruction accesses."""
        found = self.sketched[instruction]
        accesses = [self._access(instruction, sketch) for sketch in found]
        moved = self._result(found[0]) if len(found) == 1 else {}
        for port in instruction.writes:
            for unit in port.units:
                self.known[unit] = moved.get(unit, (object(), 0))
        return accesses

    def _pointer(self, sketch: Sketch, register: int) -> Pointer:
        if register == self.core.stack_pointer and sketch.stack:
            return sketch.stack.variable, 0
        if (unit := sketch.unit(register)) is None:
            return object(), 0
        writer = self.values.only_writer.get(sketch.value(register))
        if unit not in self.known and writer and writer.addressed and len(self.sketched[writer]) == 1:
            self.known |= self._result(self.sketched[writer][0])
        return self.known.setdefault(unit, (unit, 0))

    def _access(self, instruction: Instruction, sketch: Sketch) -> Access | None:
        if not (transfer := self.core.transfer(sketch.timing)):
            return None
        base, start = self._pointer(sketch, transfer.base)
        places = self.values.reaches.get(instruction) or {sketch.stack.variable if sketch.stack else ANYWHERE}
        roots = frozenset(ELSEWHERE if isinstance(place, Argument) else place for place in places)  # any may overlap
        start, end = start + transfer.offset, start + transfer.offset + transfer.size
        if transfer.stride is not None:
            base = object()
        elif sketch.stack and transfer.stores and not sketch.stack.in_place:
            start, end = 0, sketch.stack.variable.size
        return Access(base, start, end, roots, transfer.stores)

    def _result(self, sketch: Sketch) -> dict[int, Pointer]:
        """The unit, if any, that the instruction sets at a constant distance from another pointer."""
        step = self.core.pointer_step(sketch.timing)
        if step is None or (unit := sketch.unit(step[0])) is None:
            return {}
        base, start = self._pointer(sketch, step[1])
        return {unit: (base, start + step[2])}


def marked(instruction: Instruction) -> list[Access]:
    """A statement that emits nothing keeps its place among the accesses to the memory that it speaks of."""
    if instruction.kind == "public memory":
        return [Access(object(), 0, 0, frozenset({ANYWHERE}), True)]
    variables = [port.variable for port in instruction.reads + instruction.writes if not instruction.form]
    return [Access(variable, -_FAR, _FAR, frozenset({variable}), True) for variable in variables if variable.size]

"""Turns matched instructions, which have no registers yet, into timings and memory accesses."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from qhasm.cores.cortex_a8 import STORE, Core, Stages, Timing, TimingError
from qhasm.cores.cortex_a8.syntax import D0, SP
from qhasm.ir.form import Operand, evaluate
from qhasm.ir.program import Instruction, Port, Ref, Variable
from qhasm.mistakes import Mistake
from qhasm.schedule.values import ANYWHERE, Root, Values

_FAR = 1 << 40
Pointer = tuple[Hashable, int]  # a stack variable or some other starting point, and a distance from it


@dataclass(frozen=True, slots=True)
class Access:
    base: Hashable
    start: int
    end: int
    roots: frozenset[Root]
    stores: bool
    by_neon: bool = False

    def may_overlap(self, other: "Access") -> bool:
        if self.base == other.base:
            return self.start < other.end and other.start < self.end
        if any(isinstance(each.base, Variable) and not each.base.address_taken for each in (self, other)):
            return False
        return ANYWHERE in self.roots or ANYWHERE in other.roots or not self.roots.isdisjoint(other.roots)


@dataclass(frozen=True, slots=True)
class Sketch:
    """One machine instruction, spelt with made-up registers."""

    text: str
    timing: Timing
    values: dict[int, int]  # the value that each made-up register stands for
    units: dict[int, int]
    stack: Port | None

    def numbered(self, numbers: dict[Hashable, int]) -> Timing:
        """The timing with a number for each unit, which is added to `numbers` if it is new."""

        def number(register: int) -> int:
            return numbers.setdefault(self.units.get(register, f"fixed {register}"), len(numbers))

        def stages(pairs: Stages) -> Stages:
            return tuple((number(register), stage) for register, stage in pairs)

        timing = self.timing
        return replace(
            timing,
            reads=stages(timing.reads),
            results=stages(timing.results),
            neon_reads=stages(timing.neon_reads),
            neon_results=stages(timing.neon_results),
            accumulators=tuple((number(register), late, soon) for register, late, soon in timing.accumulators),
            destinations=frozenset(number(register) for register in sorted(timing.destinations)),
        )


def sketches(instruction: Instruction, core: Core) -> list[Sketch]:
    places: dict[tuple[str, str], int] = {}
    values: dict[int, int] = {}
    units: dict[int, int] = {}
    stack = None

    def spell(operand: Operand) -> str:
        nonlocal stack
        side = {"<": instruction.reads, ">": instruction.writes, "&": instruction.addressed}[operand.side]
        port, ref = next(port for port in side if port.slot == operand.slot), instruction.operands[operand.slot]
        if port.variable.size:
            stack = port
            offset = evaluate(operand.displacement, instruction.operands) if operand.displacement else 0
            return f"sp, #{offset}" if operand.side == "&" else f"[sp, #{offset}]"
        place = places.setdefault((operand.side, operand.slot), len(places))
        registers = [place] if port.variable.pool == "core" else [D0 + 2 * place, D0 + 2 * place + 1]
        for register, half in zip(registers, (0, -1), strict=False):
            values[register], units[register] = port.values[half], port.units[half]
        if port.variable.pool == "core":
            return f"r{place}"
        whole = not operand.suffix and isinstance(ref, Ref) and ref.type == "reg128"
        return f"q{place}" if whole else f"d{2 * place + (operand.suffix == 'hi')}"

    marks = {"~s": "s" if instruction.announced else "", "~c": "eq" if instruction.condition else ""}
    found = []
    for pieces in instruction.form.lines if instruction.form else ():
        text = ""
        for piece in pieces:
            if isinstance(piece, str):
                text += marks.get(piece, piece)
            else:
                text += spell(piece) if isinstance(piece, Operand) else str(evaluate(piece, instruction.operands))
        try:
            found.append(Sketch(text.strip(), core.timing(text.strip()), values, units, stack))
        except TimingError:
            cause = f"the {core.name} table has no timing for `{text.split()[0]}`, so it cannot stand in a `schedule`"
            if instruction.statement.region:
                raise Mistake(cause, instruction.origin) from None
    return found


class Pointers:
    """Follows constant distances between pointers through straight-line code."""

    def __init__(self, values: Values, sketched: dict[Instruction, list[Sketch]]) -> None:
        self.values = values
        self.sketched = sketched
        self.known: dict[int, Pointer] = {}  # by unit

    def step(self, instruction: Instruction) -> list[Access | None]:
        """What each machine instruction accesses."""
        found = self.sketched[instruction]
        accesses = [self._access(sketch) for sketch in found]
        moved = self._result(found[0]) if len(found) == 1 else {}
        for port in instruction.writes:
            for unit in port.units:
                self.known[unit] = moved.get(unit, (object(), 0))
        return accesses

    def _pointer(self, sketch: Sketch, register: int) -> Pointer:
        if register == SP and sketch.stack:
            return sketch.stack.variable, 0
        if register not in sketch.units:
            return object(), 0
        unit, writer = sketch.units[register], self.values.only_writer.get(sketch.values[register])
        if unit not in self.known and writer and writer.addressed:
            self.known |= self._result(self.sketched[writer][0])
        return self.known.setdefault(unit, (unit, 0))

    def _access(self, sketch: Sketch) -> Access | None:
        timing, address = sketch.timing, sketch.timing.syntax.address
        if address is None or not timing.size:
            return None
        base, start = self._pointer(sketch, address.base)
        roots: set[Root] = {base} if isinstance(base, Variable) else set()
        for register in (address.base, address.index):
            if register in sketch.values:
                roots |= self.values.roots[sketch.values[register]]
        start, end = start + address.offset, start + address.offset + timing.size
        if address.index is not None:
            base = object()
        elif sketch.stack and timing.memory == STORE and not sketch.stack.in_place:
            start, end = 0, sketch.stack.variable.size
        return Access(base, start, end, frozenset(roots or {ANYWHERE}), timing.memory == STORE, bool(timing.pipe))

    def _result(self, sketch: Sketch) -> dict[int, Pointer]:
        """The unit, if any, that the instruction sets at a constant distance from another pointer."""
        if not (step := sketch.timing.pointer_step):
            return {}
        result, source, distance = step
        base, start = self._pointer(sketch, source)
        return {sketch.units[result]: (base, start + distance)}


def marked(instruction: Instruction) -> list[Access]:
    """A statement that emits nothing keeps its place among the accesses to the memory that it speaks of."""
    if instruction.kind == "public memory":
        return [Access(object(), 0, 0, frozenset({ANYWHERE}), True)]
    variables = [port.variable for port in instruction.reads + instruction.writes if not instruction.form]
    return [Access(variable, -_FAR, _FAR, frozenset({variable}), True) for variable in variables if variable.size]

"""Finds the timing of instructions that have no registers yet. The tables know assembly, so stand-ins are spelt out."""

from dataclasses import dataclass

from qhasm.cores.base import Core, Timing
from qhasm.cores.table import TimingError
from qhasm.ir.form import Operand, evaluate
from qhasm.ir.program import Instruction, Port, Ref
from qhasm.mistakes import Mistake
from qhasm.targets.isa import InstructionSet


@dataclass(frozen=True, slots=True)
class Sketch:
    """One machine instruction. The keys of kept orders are hashes of `text`, so its spelling must not change."""

    text: str
    timing: Timing
    ports: dict[int, tuple[Port, int]]  # what each stand-in stands for: a port, and which of its units
    stack: Port | None

    def unit(self, register: int) -> int | None:
        """None for a register that the instruction names itself, such as the flags."""
        if register not in self.ports:
            return None
        port, half = self.ports[register]
        return port.units[half]

    def value(self, register: int) -> int:
        port, half = self.ports[register]
        return port.values[half]


def sketches(instruction: Instruction, isa: InstructionSet, core: Core) -> list[Sketch]:
    """An instruction without a timing is a mistake in a region, and is left out elsewhere."""
    places: dict[tuple[str, str], int] = {}
    ports: dict[int, tuple[Port, int]] = {}
    stack = None

    def spell(operand: Operand) -> str:
        nonlocal stack
        side = {"<": instruction.reads, ">": instruction.writes, "&": instruction.addressed}[operand.side]
        port, ref = next(port for port in side if port.slot == operand.slot), instruction.operands[operand.slot]
        assert isinstance(ref, Ref)
        if port.variable.size:
            stack = port
            offset = evaluate(operand.displacement, instruction.operands) if operand.displacement else 0
            assert isinstance(offset, int)
            return isa.stack_operand(offset, operand.side == "&")
        pool = port.variable.pool
        width = 1 + isa.pools[pool].paired
        first = width * places.setdefault((operand.side, operand.slot), len(places))
        for unit in range(width):
            ports[core.register(pool, first + unit)] = port, min(unit, len(port.units) - 1)
        if operand.suffix in ("lo", "hi"):
            return isa.register_name(isa.halves[port.variable.type], first + (width - 1) * (operand.suffix == "hi"))
        return isa.register_name(ref.type, first, operand.suffix)

    marks = {"~s": "s" if instruction.announced else "", "~c": isa.suffix("=") if instruction.condition else ""}
    found = []
    for pieces in instruction.form.lines if instruction.form else ():
        text = ""
        for piece in pieces:
            if isinstance(piece, str):
                text += marks.get(piece, piece)
            else:
                text += spell(piece) if isinstance(piece, Operand) else str(evaluate(piece, instruction.operands))
        try:
            found.append(Sketch(text.strip(), core.timing(text.strip()), ports, stack))
        except TimingError:
            cause = f"the {core.name} table has no timing for `{text.split()[0]}`, so it cannot stand in a `schedule`"
            if instruction.statement.region:
                raise Mistake(cause, instruction.origin) from None
    return found

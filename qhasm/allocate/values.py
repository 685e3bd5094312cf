"""The fourth stage: names become values. The writes that reach a common read are one value."""

from collections.abc import Iterator
from dataclasses import dataclass

from qhasm.ir.dataflow import forward
from qhasm.ir.graph import Block, Graph
from qhasm.ir.program import Instruction, Port, Variable
from qhasm.mistakes import Mistake


@dataclass(slots=True, eq=False)
class Value:
    variable: Variable
    unit: int
    born: Instruction

    @property
    def name(self) -> str:
        units = self.variable.units
        return self.variable.name + ((".lo", ".hi")[units.index(self.unit)] if len(units) > 1 else "")

    @property
    def written_unit(self) -> int:
        """The unit by which the author knows it."""
        variable = self.variable
        return variable.original.units[variable.units.index(self.unit)] if variable.original else self.unit


def find_values(graph: Graph) -> list[Value]:
    """Gives every port its values, as positions in the list returned."""
    _find_live_units(graph)
    return _Webs(graph).values


def lives(block: Block) -> Iterator[tuple[Instruction, dict[int, int]]]:
    """The block's instructions from last to first, each with the value of every unit that is live after it."""
    live = dict(block.values_out)
    for at in range(len(block.instructions) - 1, -1, -1):
        instruction = block.instructions[at]
        yield instruction, live
        for port in instruction.writes:
            for unit in port.units:
                live.pop(unit, None)
        for port in instruction.reads:
            if not port.variable.address_taken:
                for unit, value in zip(port.units, port.values, strict=True):
                    if not block.undefined or (at, unit) not in block.undefined:
                        live[unit] = value


def _find_live_units(graph: Graph) -> None:
    written: dict[Block, set[int]] = {}
    fresh: dict[Block, set[int]] = {}  # live at the block's start, and not yet passed on to its predecessors
    for block in graph.blocks:
        writes = written[block] = set()
        for instruction in block.instructions:
            for port in instruction.reads:
                if not port.variable.address_taken:
                    block.live_in.update(unit for unit in port.units if unit not in writes)
            for port in instruction.writes:
                writes.update(port.units)
        fresh[block] = set(block.live_in)
    while fresh:
        block, units = fresh.popitem()
        for predecessor in block.predecessors:
            if more := units - written[predecessor] - predecessor.live_in:
                predecessor.live_in |= more
                fresh.setdefault(predecessor, set()).update(more)

    # A unit needs no register before its first write, even if a partial write then reads it.
    def join(block: Block, known: set[int] | None, arriving: set[int]) -> set[int] | None:
        arriving = arriving & block.live_in
        return arriving if known is None else None if arriving <= known else known | arriving

    nothing: set[int] = set()
    for block, defined in forward(graph, nothing, lambda block, defined: defined | written[block], join).items():
        block.live_in = defined


class _Webs:
    """Union-find over the writes and the units that are live at each block's start."""

    def __init__(self, graph: Graph) -> None:
        self.parent: list[int] = []
        self.buffers: dict[Variable, int] = {}
        starts = {block: {unit: self.new() for unit in sorted(block.live_in)} for block in graph.blocks}
        for block in graph.blocks:
            current = dict(starts[block])
            for at, instruction in enumerate(block.instructions):
                self.step(block, at, instruction, current)
            for successor in block.successors:
                for unit, value in starts[successor].items():
                    if unit in current:
                        self.unite(current[unit], value)
                        block.values_out[unit] = value
        self.values: list[Value] = []
        numbers: dict[int, int] = {}
        for instruction in graph.instructions:
            for port in instruction.ports:
                for at, value in enumerate(port.values):
                    port.values[at] = numbers.setdefault(self.find(value), len(self.values))
                    if port.values[at] == len(self.values):
                        self.values.append(Value(port.variable, port.units[at], instruction))
        for block in graph.blocks:
            block.values_out = {unit: numbers[self.find(value)] for unit, value in block.values_out.items()}

    def new(self) -> int:
        self.parent.append(len(self.parent))
        return self.parent[-1]

    def find(self, value: int) -> int:
        parent = self.parent
        while parent[value] != value:
            parent[value] = parent[parent[value]]
            value = parent[value]
        return value

    def unite(self, a: int, b: int) -> None:
        self.parent[self.find(b)] = self.find(a)

    def record(self, port: Port, values: list[int]) -> None:
        if port.values:  # another copy of the subroutine has been here, and the code is the same
            for known, value in zip(port.values, values, strict=True):
                self.unite(known, value)
        else:
            port.values = values

    def buffer(self, variable: Variable) -> list[int]:
        """A variable whose address is taken is one value from start to end."""
        if variable not in self.buffers:
            self.buffers[variable] = self.new()
        return [self.buffers[variable]]

    def step(self, block: Block, at: int, instruction: Instruction, current: dict[int, int]) -> None:
        unspecified: dict[int, int] = {}
        for port in instruction.reads + instruction.addressed:
            if port.variable.address_taken:
                self.record(port, self.buffer(port.variable))
                continue
            if missing := [unit for unit in port.units if unit not in current]:
                if len(missing) == len(port.units) and not port.optional:
                    name = (
                        Value(port.variable, missing[0], instruction).name if len(missing) == 1 else port.variable.name
                    )
                    raise Mistake(f"`{name}` is read here, but nothing has written it", instruction.origin)
                for unit in missing:
                    unspecified.setdefault(unit, self.new())
                    block.undefined.add((at, unit))
            self.record(port, [current[unit] if unit in current else unspecified[unit] for unit in port.units])
        for port in instruction.writes:
            if port.variable.address_taken:
                self.record(port, self.buffer(port.variable))
                continue
            kept = [unit for read in instruction.reads if read.slot == port.slot for unit in read.units]
            for unit in port.units:
                if not (port.in_place and unit in kept):
                    current[unit] = self.new()
                elif unit in unspecified:
                    current[unit] = unspecified[unit]
            self.record(port, [current[unit] for unit in port.units])

"""What the scheduler needs to know about a graph's values. It also renames them, so that names bind no order."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from qhasm.allocate.values import find_values
from qhasm.check.pointers import NULL, Places, follow_pointers
from qhasm.ir.graph import Graph
from qhasm.ir.program import Instruction, Port, Program, Variable


def ports(instruction: Instruction) -> list[Port]:
    return instruction.reads + instruction.writes + instruction.addressed


class Values:
    """The lists are indexed by `flow`'s value numbers."""

    def __init__(self, graph: Graph, program: Program, word_bits: int, unused_units: Iterator[int]) -> None:
        self.instructions = graph.instructions
        self.values = find_values(graph)
        self.allowed = [-1] * len(self.values)  # masks of registers
        self.seats = [
            (value, 0) for value in range(len(self.values))
        ]  # a bundle of adjacent registers, and where in it
        self._find_seats()
        self.reaches: dict[Instruction, Places] = {}  # what each load or store may touch, in any call
        for found in follow_pointers(graph, program, word_bits).values():
            for each, reach in found.items():
                self.reaches[each] = reach.load.union(reach.store, self.reaches.get(each, ())) - {NULL}
        writers = [(port.values[0], each) for each in self.instructions for port in each.writes]
        counts = Counter(value for value, _ in writers)
        self.only_writer = {value: writer for value, writer in writers if counts[value] == 1}
        self._kept = set(program.predeclared.values())
        self._unused_units = unused_units

    def seat(self, value: int) -> tuple[int | str, int]:
        """Values with the same seat must share a register, so their lives may not overlap."""
        allowed = self.allowed[value]
        if allowed > 0 and allowed.bit_count() == 1:
            return self.values[value].variable.pool, allowed
        return self.seats[value]

    def _find_seats(self) -> None:
        members = [[value] for value in range(len(self.values))]
        for instruction in self.instructions:
            registers = [port for port in ports(instruction) if not port.variable.size]
            runs = [port.values for port in registers]
            for port in registers:
                for value in port.values:
                    self.allowed[value] &= port.allowed
            for slots in instruction.form.consecutive if instruction.form else ():
                runs.append([v for slot in slots for v in next(p for p in registers if p.slot == slot).values])
            for low, high in (pair for run in runs for pair in pairwise(run)):
                (kept, below), (absorbed, above) = self.seats[low], self.seats[high]
                if kept != absorbed:
                    for value in members[absorbed]:
                        self.seats[value] = kept, self.seats[value][1] - above + below + 1
                    members[kept] += members[absorbed]

    def rename(self) -> None:
        """Gives each value of a region a variable of its own, shared only with halves that must sit beside it."""

        def family(value: int) -> tuple[Variable, int, int]:
            variable, (bundle, place) = self.values[value].variable, self.seats[value]
            return variable, bundle, place - variable.units.index(self.values[value].unit)

        families = [family(value) for value in range(len(self.values))]
        touched = [(each, port) for each in self.instructions for port in ports(each) if not port.variable.size]
        fixed = {families[port.values[0]] for each, port in touched if each.entry or port.variable in self._kept}
        renamed: dict[tuple[Variable, int, int], Variable] = {}
        for instruction, port in touched:
            key, old = families[port.values[0]], port.variable
            if instruction.statement.region and key not in fixed and key not in renamed:
                units = tuple(next(self._unused_units) for _ in old.units)
                renamed[key] = Variable(old.name, old.type, old.pool, units, original=old)
        for key, value in zip(families, self.values, strict=True):
            if new := renamed.get(key):
                value.variable, value.unit = new, new.units[value.variable.units.index(value.unit)]
        for _, port in touched:
            port.variable = self.values[port.values[0]].variable
            port.units = tuple(self.values[value].unit for value in port.values)

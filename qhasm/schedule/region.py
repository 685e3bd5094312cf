"""One `schedule` region of a routine, and the problem that the search is given for it."""

from collections.abc import Hashable, Iterable
from functools import partial
from hashlib import sha256
from itertools import islice

from qhasm.allocate.values import lives
from qhasm.cores.base import Step
from qhasm.cores.sketch import Sketch
from qhasm.ir.graph import Graph
from qhasm.ir.program import Instruction, Region, Routine
from qhasm.mistakes import Mistake
from qhasm.schedule.costs import Cost, Order
from qhasm.schedule.dependences import find_dependences, find_groups
from qhasm.schedule.options import read_opening
from qhasm.schedule.pointers import Access, Pointers, Sketched
from qhasm.schedule.pressure import Lives, count_registers, register_classes
from qhasm.schedule.problem import Node, Problem
from qhasm.schedule.values import Values, ports
from qhasm.targets.base import Target

LONGEST = 10_000  # statements
_CONTEXT = 40  # statements on either side that are timed with a region outside a loop

Steps = dict[Instruction, list[Step]]
Granules = dict[Instruction, list[list[int]]]


class Stretch:
    """A region's instructions in their routine."""

    def __init__(self, region: Region, routine: Routine, start: int, end: int, target: Target) -> None:
        self.cores, self.options = read_opening(region, target)
        if end - start > LONGEST:
            raise Mistake(f"a `schedule` takes at most {LONGEST:,} statements; split it", region.origin)
        self.region, self.routine, self.start, self.end, self.target = region, routine, start, end, target
        self.written = routine.instructions[start:end]
        self.order: Order = []
        self.live: Lives = []

    @property
    def place(self) -> str:
        line = self.region.origin.line
        return f"{line.file.name}:{line.number}"

    def note_lives(self, graph: Graph) -> None:
        for block in graph.blocks:
            if block.routine is self.routine and self.written[0] in block.instructions:
                before: set[int] = set()
                for instruction, live in (backwards := lives(block)):
                    if instruction is self.written[-1]:
                        after = set(live.values())
                    if instruction is self.written[0]:
                        next(backwards, None)  # which brings `live` to the point before the instruction
                        before = set(live.values())
                        break
                self.live.append((before, after))

    def analyse(self, values: Values) -> None:
        sketched = [Sketched(self.target.isa, core) for core in self.cores]
        self.first, self.last, self.loop = _surroundings(self.routine.instructions, self.start, self.end)
        around = self.routine.instructions[self.first : self.last]
        granules = _granules(around, Pointers(values, sketched[0]), self.loop)
        numbers: dict[Hashable, int] = {}
        self.steps = [_steps(around, each, granules, numbers) for each in sketched]  # for each core
        self.registers = len(numbers)
        self.groups = self._fuse(find_groups(self.written))
        self.order = list(range(len(self.groups)))
        self.nodes = [Node(after) for after in find_dependences(self.groups, values, Pointers(values, sketched[0]))]
        self.classes = register_classes(self.target, values)
        self.live_in = count_registers(self.nodes, self.groups, self.live, values, self.classes)
        self.fingerprint = self._fingerprint(sketched[0])
        self.reset_limits()

    def reset_limits(self) -> None:
        self.limits = [min(each.size, self.options.get(each.pool, each.size)) for each in self.classes]

    @property
    def emits(self) -> bool:
        return bool(self.order) and any(self.steps[0][each] for each in self.written)

    @property
    def context(self) -> tuple[list[Instruction], list[Instruction]]:
        """The code before and after the region as it stands now, as it may be another region."""
        instructions = self.routine.instructions
        return instructions[self.first : self.start], instructions[self.end : self.last]

    def problem(self) -> Problem:
        costs = []
        for core, steps in zip(self.cores, self.steps, strict=True):
            lead_in, lead_out, *nodes = (_chain(steps, part) for part in (*self.context, *self.groups))
            costs.append(Cost(core, self.registers, nodes, lead_in, lead_out, self.loop))
        return Problem(self.nodes, costs, self.live_in, self.limits[:])

    def apply(self, order: Order) -> None:
        self.order = order
        self.routine.instructions[self.start : self.end] = [each for index in order for each in self.groups[index]]

    def _fuse(self, groups: list[list[Instruction]]) -> list[list[Instruction]]:
        """Neighbours that the core issues as one stay together."""
        core, steps = self.cores[0], self.steps[0]
        fused = groups[:1]
        for group in groups[1:]:
            before, after = _chain(steps, fused[-1]), _chain(steps, group)
            if before and after and core.fuses(before[-1], after[0]):
                fused[-1] += group
            else:
                fused.append(group)
        return fused

    def _fingerprint(self, sketched: Sketched) -> str:
        """Depends on the instructions and on how they feed each other, but not on names, lines or comments."""
        numbers: dict[int, int] = {}
        rows = [
            (
                [sketch.text for sketch in sketched[each]] or each.kind,
                [numbers.setdefault(unit, len(numbers)) for port in ports(each) for unit in port.units],
            )
            for each in self.written
        ]
        names = " ".join(core.name for core in self.cores)
        return sha256(repr((names, rows)).encode()).hexdigest()[:16]


def _chain(steps: Steps, instructions: Iterable[Instruction]) -> list[Step]:
    return [step for instruction in instructions for step in steps.get(instruction, ())]


def _steps(path: list[Instruction], sketched: Sketched, granules: Granules, numbers: dict[Hashable, int]) -> Steps:
    """Each unit counts as a register of its own, with a number that is added to `numbers` if it is new."""

    def number(sketch: Sketch, register: int) -> int:
        unit = sketch.unit(register)
        return numbers.setdefault(f"fixed {register}" if unit is None else unit, len(numbers))

    pairs = [pair for each in path for pair in zip(sketched[each], granules[each], strict=True)]
    steps = iter(sketched.core.steps([(sketch.timing, partial(number, sketch), pieces) for sketch, pieces in pairs]))
    return {each: list(islice(steps, len(sketched[each]))) for each in path}


def _surroundings(instructions: list[Instruction], start: int, end: int) -> tuple[int, int, bool]:
    """The straight path around a region, and whether it is a loop. Conditional jumps out of it are taken to fail."""

    def runs_on(instruction: Instruction) -> bool:
        jumps = instruction.kind == "form" and instruction.label and not instruction.condition
        return bool(instruction.depths) and not jumps and instruction.kind not in ("enter", "exit", "call", "return")

    first = start
    while first and runs_on(instructions[first - 1]):
        first -= 1
    tops = {id(instructions[at].label): at for at in range(first, start) if instructions[at].kind == "label"}
    last = end
    while last < len(instructions):
        instruction = instructions[last]
        if instruction.kind == "form" and id(instruction.label) in tops:
            return tops[id(instruction.label)], last + 1, True
        if not runs_on(instruction):
            break
        last += 1
    return max(first, start - _CONTEXT), min(last, end + _CONTEXT), False


def _granules(path: list[Instruction], pointers: Pointers, loop: bool) -> Granules:
    """Numbers the 16-byte pieces of memory that are known to be accessed. Starting points are taken to be aligned."""
    moving = {unit for each in path for port in each.writes for unit in port.units} if loop else set()
    numbers: dict[tuple[Hashable, int], int] = {}

    def pieces(access: Access | None) -> list[int]:
        if access is None or access.base in moving:  # the next turn is somewhere else
            return []
        places = range(access.start // 16, (access.end + 15) // 16)
        return [numbers.setdefault((access.base, place), len(numbers)) for place in places]

    return {instruction: [pieces(access) for access in pointers.step(instruction)] for instruction in path}

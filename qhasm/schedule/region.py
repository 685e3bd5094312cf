"""One `schedule` region of a routine: its options, its dependences, and the problem that the search is given."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from hashlib import sha256

from qhasm.allocate.values import lives
from qhasm.cores.cortex_a8 import Core
from qhasm.cores.cortex_a8.pipeline import Step
from qhasm.ir.graph import Graph
from qhasm.ir.program import Instruction, Region, Routine, Variable
from qhasm.mistakes import Mistake
from qhasm.schedule.problem import Node, Order, Problem, pack, unpack
from qhasm.schedule.steps import Access, Pointers, Sketch, marked, sketches
from qhasm.schedule.values import Values, ports

LONGEST = 10_000  # statements
_CONTEXT = 40  # statements on either side that are timed with a region outside a loop

# The classes of register that can run out: a pool, and the part of it that some instructions insist on.
CLASSES = (("core", 14), ("vector", 32), ("vector", 16), ("vector", 8))
OPTIONS = {"core": range(1, 15), "vector": range(2, 33), "sweeps": range(1001)}


def read_options(region: Region) -> dict[str, int]:
    options = {}
    for word in region.options.replace(" =", "=").replace("= ", "=").split()[1:]:
        name, _, value = word.partition("=")
        if name not in OPTIONS:
            raise Mistake(f"`{name}` is not an option of `schedule`; there are {', '.join(OPTIONS)}", region.origin)
        if not (value.isascii() and value.isdecimal() and len(value) < 9 and int(value) in OPTIONS[name]):
            raise Mistake(f"`{name}=` takes a number from {OPTIONS[name][0]} to {OPTIONS[name][-1]}", region.origin)
        options[name] = int(value)
    return options


class _Sketched(dict[Instruction, list[Sketch]]):
    def __init__(self, core: Core) -> None:
        self.core = core

    def __missing__(self, instruction: Instruction) -> list[Sketch]:
        self[instruction] = sketches(instruction, self.core)
        return self[instruction]


class Stretch:
    """A region's instructions in their routine."""

    def __init__(self, region: Region, routine: Routine, start: int, end: int) -> None:
        if end - start > LONGEST:
            raise Mistake(f"a `schedule` takes at most {LONGEST:,} statements; split it", region.origin)
        self.region, self.routine, self.start, self.end = region, routine, start, end
        self.options = read_options(region)
        self.limits = [min(size, self.options.get(pool, size)) for pool, size in CLASSES]
        self.written = routine.instructions[start:end]
        self.order: Order = []
        self.live: list[tuple[set[int], set[int]]] = []  # values before and after it, for each call of its routine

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

    def analyse(self, values: Values, core: Core) -> None:
        """Takes all that it needs from the ports, as the next analysis of the graph overwrites their values."""
        self.groups = _groups(self.written)
        self.order = list(range(len(self.groups)))
        self.core = core
        sketched = _Sketched(core)
        self.nodes = [Node((), after) for after in _dependences(self.groups, values, Pointers(values, sketched))]
        self.live_in = self._count_registers(values)
        self.first, self.last, self.loop = _surroundings(self.routine.instructions, self.start, self.end)
        around = self.routine.instructions[self.first : self.last]
        numbers: dict[Hashable, int] = {}
        timings = {each: [sketch.numbered(numbers) for sketch in sketched[each]] for each in around}
        granules = _granules(around, Pointers(values, sketched), self.loop)
        self.steps = {each: tuple(map(Step, timings[each], granules[each])) for each in around}
        self.registers = len(numbers)
        self.nodes = [replace(n, steps=tuple(self._steps(g))) for n, g in zip(self.nodes, self.groups, strict=True)]
        self.fingerprint = self._fingerprint(sketched)

    def problem(self) -> Problem:
        """The code around the region is taken as it stands now, as it may be another region."""
        instructions = self.routine.instructions
        lead_in = self._steps(instructions[self.first : self.start])
        lead_out = self._steps(instructions[self.end : self.last])
        return Problem(
            self.core, self.registers, self.nodes, lead_in, lead_out, self.loop, self.live_in, self.limits[:]
        )

    def apply(self, order: Order) -> None:
        self.order = order
        self.routine.instructions[self.start : self.end] = [each for index in order for each in self.groups[index]]

    def _steps(self, instructions: Iterable[Instruction]) -> list[Step]:
        return [step for instruction in instructions for step in self.steps.get(instruction, ())]

    def _fingerprint(self, sketched: _Sketched) -> str:
        """Depends on the instructions and on how they feed each other, but not on names, lines or comments."""
        numbers: dict[int, int] = {}
        rows = [
            (
                [sketch.text for sketch in sketched[each]] or each.kind,
                [numbers.setdefault(unit, len(numbers)) for port in ports(each) for unit in port.units],
            )
            for each in self.written
        ]
        return sha256(repr((self.core.name, rows)).encode()).hexdigest()[:16]

    def _count_registers(self, values: Values) -> int:
        """Notes what each node takes and frees, and returns the pressure at the start."""
        narrowest: dict[int, int] = {}  # by bundle: the number of registers that it must stay below
        for (bundle, _), allowed in zip(values.seats, values.allowed, strict=True):
            narrowest[bundle] = min(narrowest.get(bundle, 32), allowed.bit_length() if allowed > 0 else 32)

        def weight(value: int) -> int:
            own, below = values.values[value].variable.pool, narrowest[values.seats[value][0]]
            return pack(pool == own and (pool == "core" or below <= size) for pool, size in CLASSES)

        live_out = {values.values[value].unit for _, after in self.live for value in after}
        held: dict[int, tuple[int, int | None, set[int]]] = {}  # by unit: weight, the node that wrote it, its readers
        for before, _ in self.live:
            held |= {values.values[value].unit: (weight(value), None, set()) for value in sorted(before)}
        frees: list[Counter[int]] = [Counter() for _ in self.nodes]

        def release(unit: int) -> None:
            amount, writer, readers = held.pop(unit)
            mask = sum(1 << reader for reader in readers)
            for reader in readers:
                frees[reader][mask] += amount
            if not readers and writer is not None:
                self.nodes[writer].wastes += amount

        for index, group in enumerate(self.groups):
            for instruction in group:
                for unit in (unit for port in instruction.reads for unit in port.units if unit in held):
                    held[unit][2].add(index)
                for port in instruction.writes:
                    for unit, value in zip(port.units, port.values, strict=True):
                        if unit in held:
                            release(unit)
                        held[unit] = weight(value), index, set()
                        self.nodes[index].takes += weight(value)
        for unit in [unit for unit in held if unit not in live_out]:
            release(unit)
        for node, freed in zip(self.nodes, frees, strict=True):
            node.frees = [(mask, amount) for mask, amount in freed.items() if amount]
        at_start = [unpack(sum(map(weight, before)), len(CLASSES)) for before, _ in self.live]
        return pack(max(counts) for counts in zip(*at_start, strict=True))


def _groups(instructions: list[Instruction]) -> list[list[Instruction]]:
    """A `new` moves with the first instruction that touches its variable; anything else moves alone."""
    groups: list[list[Instruction]] = []
    waiting: dict[Variable, list[Instruction]] = {}
    for instruction in instructions:
        if instruction.kind == "note" and instruction.writes and not instruction.writes[0].variable.size:
            waiting.setdefault(instruction.writes[0].variable, []).append(instruction)
        else:
            groups.append(
                [new for port in ports(instruction) for new in waiting.pop(port.variable, [])] + [instruction]
            )
    return groups + list(waiting.values())


def _dependences(groups: list[list[Instruction]], values: Values, pointers: Pointers) -> list[list[int]]:
    writer: dict[Hashable, int] = {}
    readers: dict[Hashable, list[int]] = {}
    loads: list[tuple[int, Access]] = []
    stores: list[tuple[int, Access]] = []
    dependences = []
    for index, group in enumerate(groups):
        after: set[int | None] = set()
        for instruction in group:
            read, written = _resources(instruction, values)
            for key in read:
                after.add(writer.get(key))
                readers.setdefault(key, []).append(index)
            for key in written:
                after |= {writer.get(key), *readers.pop(key, [])}
                writer[key] = index
            for access in filter(None, pointers.step(instruction) + marked(instruction)):
                rivals = stores + loads if access.stores else stores
                after.update(earlier for earlier, other in rivals if access.may_overlap(other))
                (stores if access.stores else loads).append((index, access))
        dependences.append(sorted(earlier for earlier in after if earlier is not None and earlier != index))
    return dependences


def _resources(instruction: Instruction, values: Values) -> tuple[list[Hashable], list[Hashable]]:
    """The registers and flags that it reads, and those that it writes."""
    read: list[Hashable]
    written: list[Hashable]
    read, written = (
        [key for port in side if not port.variable.size for key in (*port.units, *map(values.seat, port.values))]
        for side in (instruction.reads, instruction.writes)
    )
    if instruction.kind in ("public", "secret"):  # a mark changes what later readers see
        written += read
    return read + ["flags"] * bool(instruction.uses), written + ["flags"] * bool(instruction.sets + instruction.kills)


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


def _granules(path: list[Instruction], pointers: Pointers, loop: bool) -> dict[Instruction, list[tuple[int, ...]]]:
    """Numbers the 16-byte pieces of memory in which a hazard can arise. Starting points are taken to be aligned."""
    moving = {unit for each in path for port in each.writes for unit in port.units} if loop else set()

    def pieces(access: Access | None) -> list[tuple[Hashable, int]]:
        if access is None or access.base in moving:  # the next turn is somewhere else
            return []
        return [(access.base, piece) for piece in range(access.start // 16, (access.end + 15) // 16)]

    accesses = {instruction: pointers.step(instruction) for instruction in path}
    kinds: dict[tuple[Hashable, int], set[tuple[bool, bool]]] = {}
    for access in filter(None, (access for each in accesses.values() for access in each)):
        for piece in pieces(access):
            kinds.setdefault(piece, set()).add((access.by_neon, access.stores))
    shared = [piece for piece, seen in kinds.items() if len(seen) > 1 and any(by_neon for by_neon, _ in seen)]
    numbers = {piece: number for number, piece in enumerate(shared)}
    return {
        instruction: [tuple(numbers[piece] for piece in pieces(access) if piece in numbers) for access in each]
        for instruction, each in accesses.items()
    }

"""The fifth stage: values get registers. This module states the constraints, and `colour` solves them."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import combinations, pairwise, product

from qhasm.allocate.colour import BIAS, Bundle, Search
from qhasm.allocate.values import Value, lives
from qhasm.ir.graph import Graph
from qhasm.ir.program import CORE, Instruction, Port
from qhasm.mistakes import Mistake, Origin
from qhasm.targets.base import Target

_EVEN, _ODD = 0x55555555, 0xAAAAAAAA
_SEARCH_STEPS = 12_000_000
_QUICK_SEARCH_STEPS = 400_000
_HOPELESS = 20_000  # live values: more than any frame holds, and too many to look for the tightest place


class NoRoom(Mistake):
    """There are enough registers at each statement, but no way was found to assign them."""

    def __init__(self, cause: str, origin: Origin, pool: str) -> None:
        super().__init__(cause, origin)
        self.pool = pool


class Interference:
    """Which values are live together, and where each pool is fullest."""

    def __init__(self, graph: Graph, values: list[Value], target: Target) -> None:
        self.values = values
        self.neighbours: list[set[int]] = [set() for _ in values]  # each pair is recorded on one side or both
        self.peak = dict.fromkeys(target.pools, 0)
        self.kept_for_partial_write: dict[int, Instruction] = {}  # of the values that are live at a peak
        pools = [value.variable.pool for value in values]
        tightest: dict[str, tuple[Instruction, list[int]]] = {}
        for block in graph.blocks:
            for instruction, live in lives(block):
                written = [v for port in instruction.writes if not port.variable.address_taken for v in port.values]
                if instruction.kind == "enter":  # an argument that nobody reads takes no register
                    written = [value for value in written if values[value].unit in live]
                    instruction.writes = [
                        port
                        for port in instruction.writes
                        if port.variable.address_taken or set(port.values) & set(written)
                    ]
                for pool in {pools[value] for value in written}:
                    together = {value for value in (*live.values(), *written) if pools[value] == pool}
                    if len(together) > self.peak.get(pool, target.isa.frame_limit // 4):
                        self.peak[pool] = len(together)
                        tightest[pool] = instruction, sorted(together)
                        if pool not in target.pools:
                            raise Mistake(
                                f"the frame is larger than {target.isa.frame_limit} bytes", instruction.origin
                            )
                    if self.peak.get(pool, 0) <= 32:  # otherwise all is lost, and only the peak is wanted
                        for value in written:
                            if pools[value] == pool:
                                self.neighbours[value] |= together
                if len(live) > _HOPELESS:
                    cause = f"out of registers and stack slots: more than {_HOPELESS:,} values are live here"
                    raise Mistake(cause, instruction.origin)
        for pool, (instruction, together_there) in tightest.items():
            if self.peak[pool] > len(target.pools[pool].order):
                self.kept_for_partial_write = _next_used_in_part(graph, instruction, set(together_there))
                unit = target.isa.pools[pool].title
                cause = f"out of registers: {self.peak[pool]} {unit} are needed here, and there are"
                raise Mistake(
                    f"{cause} {len(target.pools[pool].order)}\n{self.listing(together_there)}", instruction.origin
                )

    def listing(self, live: list[int]) -> str:
        halves = Counter(self.values[value].variable for value in live)
        lines = {}
        for value in (self.values[each] for each in live[:200]):
            name = value.variable.name if halves[value.variable] > 1 else value.name
            lines[value.variable] = f"live: {name}, from {value.born.origin.line.place}"
        return "\n".join([*self.partial_writes(live[:200]), *lines.values()])

    def partial_writes(self, live: list[int]) -> list[str]:
        """In a loop, or where a name is used again, filling a vector lane by lane keeps its old value alive."""
        for each in live:
            if each in self.kept_for_partial_write:
                name, place = self.values[each].variable.name, self.kept_for_partial_write[each].origin.line.place
                return [
                    f"`{name}` stays live only because {place} writes a part of it and keeps the rest",
                    f"if the old value is not wanted, put `new {name}` before the first such write",
                ]
        return []


def _next_used_in_part(graph: Graph, here: Instruction, live: set[int]) -> dict[int, Instruction]:
    """The values whose next use, in the text and round from its start, is a partial write after a full use."""
    instructions = list(graph.instructions)
    at = instructions.index(here) + 1
    next_use: dict[int, tuple[Instruction, Port]] = {}
    last_use: dict[int, Port] = {}
    for instruction in instructions[at:] + instructions[:at]:
        for port in instruction.reads:
            for value in live.intersection(port.values):
                next_use.setdefault(value, (instruction, port))
                last_use[value] = port
    return {value: use for value, (use, port) in next_use.items() if port.optional and not last_use[value].optional}


def allocate(
    graph: Graph, values: list[Value], interference: Interference, target: Target, steps: int | None = None
) -> None:
    """`steps` cuts the search short, for a caller that only asks whether the registers are easy to find."""
    by_value = _Allocator(graph, values, interference, target)
    for pool in target.pools:
        if by_value.solve_quickly(pool):
            continue
        # Tying the values of each name together leaves a small problem: often the one that the author solved.
        for tie in (_Allocator.tie_names, _Allocator.tie_updates):
            with suppress(Mistake):
                if _Allocator(graph, values, interference, target, partial(tie, pool=pool)).solve_quickly(pool):
                    break
        else:
            by_value.solve(pool, steps)


def _register_ports(instruction: Instruction) -> list[Port]:
    return [port for port in instruction.reads + instruction.writes if not port.variable.size]


class _Allocator:
    def __init__(
        self,
        graph: Graph,
        values: list[Value],
        interference: Interference,
        target: Target,
        tie: Callable[["_Allocator"], None] | None = None,
    ) -> None:
        self.graph = graph
        self.values = values
        self.interference = interference
        self.target = target
        self.instructions = graph.instructions
        self.bundle_of = [Bundle([(value, 0)]) for value in range(len(values))]
        self.offset = [0] * len(values)
        everything = {name: sum(1 << n for n in pool.order) for name, pool in target.pools.items()}
        self.allowed = [everything.get(value.variable.pool, 0) for value in values]
        self.pinned_at: dict[int, Instruction] = {}
        for instruction in self.instructions:
            self.restrict(instruction)
        if tie:
            tie(self)
        self.bundles = [b for b in dict.fromkeys(self.bundle_of) if not values[b.members[0][0]].variable.size]
        for bundle in self.bundles:
            self.settle(bundle)
        for value, neighbours in enumerate(interference.neighbours):
            if not values[value].variable.size:
                self.separate_all(value, neighbours)
        for instruction in self.instructions:
            self.relate(instruction)

    def narrow(self, value: int, mask: int, instruction: Instruction) -> None:
        if not self.allowed[value] & mask:
            raise Mistake(
                f"`{self.values[value].name}` cannot be in the register that this statement needs; copy it first"
                + self.why_pinned(value),
                instruction.origin,
            )
        if self.allowed[value] & ~mask:
            self.allowed[value] &= mask
            self.pinned_at[value] = instruction

    def why_pinned(self, value: int) -> str:
        line = self.pinned_at.get(value, self.values[value].born).origin.line
        return f"\nthe register of `{self.values[value].name}` is decided at {line.place}: {line.quote}"

    def restrict(self, instruction: Instruction) -> None:
        ports, types = _register_ports(instruction), self.target.isa.types
        for port in ports:
            for value, parity in zip(port.values, (_EVEN, _ODD) if len(port.values) == 2 else (-1,), strict=True):
                if port.allowed & parity != -1:
                    self.narrow(value, port.allowed & parity, instruction)
            if len(port.values) == 2:
                self.adjoin(port.values[0], port.values[1], instruction)
            if port.slot == "result":
                self.bundle_of[port.values[0]].preferred = self.target.convention.result_register
        for slots in instruction.form.consecutive if instruction.form else ():
            listed = [value for slot in slots for value in _port(ports, slot).values]
            kinds = instruction.form.slots[slots[0]] if instruction.form and len(listed) == len(slots) else ()
            distance = max((types[kind][2] for kind in kinds if kind in types), default=1)  # 2 for halves of pairs
            for low, high in pairwise(listed):
                self.adjoin(low, high, instruction, distance)
        for slots in instruction.form.ascending if instruction.form else ():
            registers = sorted(self.target.pools[CORE].order)
            for at, slot in enumerate(slots):
                room = registers[at : len(registers) - len(slots) + at + 1]
                self.narrow(_port(ports, slot).values[0], sum(1 << n for n in room), instruction)

    def tie_names(self, pool: str) -> None:
        first: dict[int, int] = {}
        for number, value in enumerate(self.values):
            if value.variable.pool == pool and self.allowed[number].bit_count() > 1:
                self.adjoin(first.setdefault(value.unit, number), number, value.born, distance=0)

    def tie_updates(self, pool: str) -> None:
        """Weaker, and it survives `schedule`: `x += y` is in place wherever the old x dies there."""
        values, neighbours = self.values, self.interference.neighbours
        for instruction in self.instructions:
            read, written = (
                [
                    v
                    for port in ports
                    if port.variable.pool == pool
                    for v in port.values
                    if self.allowed[v].bit_count() > 1
                ]
                for ports in (instruction.reads, instruction.writes)
            )
            for old, new in product(read, written):
                together = old in neighbours[new] or new in neighbours[old]
                if values[old].written_unit == values[new].written_unit and not together:
                    self.adjoin(old, new, instruction, distance=0)

    def adjoin(self, low: int, high: int, instruction: Instruction, distance: int = 1) -> None:
        kept, absorbed = self.bundle_of[low], self.bundle_of[high]
        shift = self.offset[low] + distance - self.offset[high]
        if kept is absorbed:
            if shift:
                names = f"`{self.values[low].name}` and `{self.values[high].name}`"
                raise Mistake(
                    f"{names} must be in adjacent registers here, but cannot be; copy one", instruction.origin
                )
            return
        if len(kept.members) < len(absorbed.members):
            kept, absorbed, shift = absorbed, kept, -shift
        for value, _ in absorbed.members:
            self.bundle_of[value] = kept
            self.offset[value] += shift
            self.pinned_at.setdefault(value, instruction)
        kept.members += absorbed.members

    def settle(self, bundle: Bundle) -> None:
        least = min(self.offset[value] for value, _ in bundle.members)
        bundle.members = sorted((value, self.offset[value] - least) for value, _ in bundle.members)
        bundle.units = [(self.values[value].written_unit, offset) for value, offset in bundle.members]
        bundle.domain = -1
        for value, offset in bundle.members:
            self.offset[value] = offset
            bundle.width = max(bundle.width, offset + 1)
            bundle.domain &= self.allowed[value] >> offset
            if not bundle.domain:
                cause = f"the registers that `{self.values[value].name}` and its neighbours need do not fit together"
                raise Mistake(cause, self.pinned_at.get(value, self.values[value].born).origin)

    def separate_all(self, value: int, others: set[int]) -> None:
        """`separate`, with the common case written out, as it runs for every pair of values that are live together."""
        bundle_of, offset, first = self.bundle_of, self.offset, self.bundle_of[value]
        conflicts, own, pinned = first.conflicts, offset[value], first.domain.bit_count() == 1
        for other in sorted(others):  # so that the result does not depend on the order of declarations
            second = bundle_of[other]
            if pinned or second is first:
                if other != value:
                    self.separate(value, other, None)
            else:
                distance = offset[other] - own
                conflicts[second] = conflicts.get(second, 0) | 1 << BIAS + distance
                second.conflicts[first] = second.conflicts.get(first, 0) | 1 << BIAS - distance

    def separate(self, a: int, b: int, instruction: Instruction | None) -> None:
        first, second = self.bundle_of[a], self.bundle_of[b]
        distance = self.offset[b] - self.offset[a]
        if first is second:
            if not distance:
                raise self.clash(a, b, instruction)
            return
        if not first.domain & first.domain - 1 and first.domain << BIAS == second.domain << BIAS + distance:
            raise self.clash(a, b, instruction)
        first.conflicts[second] = first.conflicts.get(second, 0) | 1 << BIAS + distance
        second.conflicts[first] = second.conflicts.get(first, 0) | 1 << BIAS - distance

    def clash(self, a: int, b: int, instruction: Instruction | None) -> Mistake:
        first, second = self.values[a], self.values[b]
        origin = (instruction or first.born).origin
        if a == b:
            return Mistake(f"this instruction needs two registers, and `{first.name}` stands in both places", origin)
        where = "the same register"
        if self.allowed[a].bit_count() == 1:
            isa, variable, number = self.target.isa, first.variable, self.allowed[a].bit_length() - 1
            type = variable.type if len(variable.units) == 1 else isa.halves[variable.type]
            where = isa.register_name(type, number).lstrip("%")
        cause = f"`{first.name}` and `{second.name}` are live together, and both must be in {where}; copy one"
        return Mistake(cause + self.why_pinned(a) + self.why_pinned(b), origin)

    def relate(self, instruction: Instruction) -> None:
        form = instruction.form
        if not form or not (form.distinct or form.early or form.ascending):
            return
        ports = _register_ports(instruction)
        apart = [
            (a, b)
            for slots in form.distinct
            for a, b in combinations(ports, 2)
            if a.slot != b.slot and a.slot in slots and b.slot in slots
        ]
        apart += [(a, b) for a, b in product(instruction.writes, instruction.reads) if (a.slot, b.slot) in form.early]
        for a, b in apart:
            if a.variable.pool == b.variable.pool and not a.variable.size:
                for pair in product(a.values, b.values):
                    self.separate(*pair, instruction)
        for slots in form.ascending:
            for low, high in combinations([_port(ports, slot).values[0] for slot in slots], 2):
                first, second = self.bundle_of[low], self.bundle_of[high]
                least = self.offset[high] - self.offset[low]  # the least distance at which `low` is not below `high`
                if first is second:
                    if least <= 0:
                        raise Mistake("the registers of this list cannot be in rising order", instruction.origin)
                    continue
                first.ordered = second.ordered = True
                first.conflicts[second] = first.conflicts.get(second, 0) | (1 << 2 * BIAS) - (1 << BIAS + least)
                second.conflicts[first] = second.conflicts.get(first, 0) | (2 << BIAS - least) - 1

    def search(self, name: str, registers: int, budget: int) -> Bundle | None:
        """Gives the pool's ports places among its first registers, or returns the bundle that was hardest to place."""
        order = self.target.pools[name].order
        bundles = [bundle for bundle in self.bundles if self.values[bundle.members[0][0]].variable.pool == name]
        search = Search(
            bundles, order, self.target.isa.pools[name].paired, sum(1 << n for n in order[:registers]), budget
        )
        if not search.run():
            return search.stuck
        for instruction in self.instructions:
            for port in instruction.reads + instruction.writes:
                if port.variable.pool == name:
                    port.places = [self.bundle_of[value].position + self.offset[value] for value in port.values]
        return None

    def solve_quickly(self, name: str) -> bool:
        pool = self.target.pools[name]
        total = len(pool.order)
        step = 1 + self.target.isa.pools[name].paired
        fewest = max(-(-self.interference.peak[name] // step) * step, total - len(pool.preserved))
        counts = [*range(fewest, total, step)[:2], total]  # each preserved register costs a push and a pop
        return any(self.search(name, count, _QUICK_SEARCH_STEPS) is None for count in counts)

    def solve(self, name: str, steps: int | None) -> None:
        if stuck := self.search(
            name, len(self.target.pools[name].order), steps or _SEARCH_STEPS + 1000 * len(self.bundles)
        ):
            raise self.no_room(stuck, name)

    def no_room(self, bundle: Bundle, pool: str) -> Mistake:
        members = {value for value, _ in bundle.members}
        tightest: tuple[int, Instruction, list[int]] = 0, self.values[min(members)].born, []
        for block in self.graph.blocks:
            for instruction, live in lives(block):
                written = [value for port in instruction.writes for value in port.values]
                together = {v for v in (*live.values(), *written) if self.values[v].variable.pool == pool}
                if together & members and len(together) > tightest[0]:
                    tightest = len(together), instruction, sorted(together)
        cause = f"out of registers: none stays free for all the life of `{self.values[min(members)].name}`"
        advice = "there are enough at each statement, so a copy that splits a long life may help"
        return NoRoom(f"{cause}\n{advice}\n{self.interference.listing(tightest[2])}", tightest[1].origin, pool)


def _port(ports: list[Port], slot: str) -> Port:
    return next(port for port in ports if port.slot == slot)

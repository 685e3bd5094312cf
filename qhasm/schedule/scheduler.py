"""Finds a program's regions, gives each its kept order or a searched one, and sees that the registers suffice."""

from collections import Counter
from collections.abc import Callable
from itertools import count, groupby

from qhasm.allocate.constraints import Interference, NoRoom, allocate
from qhasm.allocate.values import find_values
from qhasm.cores.cortex_a8 import Core
from qhasm.ir.graph import Graph, build_graphs
from qhasm.ir.program import Program
from qhasm.mistakes import Mistake
from qhasm.schedule.anneal import anneal
from qhasm.schedule.greedy import first_orders
from qhasm.schedule.orders import order_path, read_orders
from qhasm.schedule.region import CLASSES, Stretch
from qhasm.schedule.values import Values, forget_values, ports
from qhasm.targets.base import Target

_QUICK_SWEEPS = 16
_QUICK_WORK = 24_000  # nodes times sweeps, so that a huge region takes seconds too
_QUICK_MARGIN = 1.01  # a quick search stops this near the bound
_REPAIR = 0.05  # cycles that annealing is expected to pay for each register lacking at a node
_ATTEMPTS = 5  # each with fewer registers than the one before
_ALLOCATION_STEPS = 1_000_000  # an order that needs more of the allocator is too fragile to keep

Report = Callable[[int, float], None]


def reorder(program: Program, target: Target) -> None:
    scheduler = Scheduler(program, target)
    if not scheduler.stretches:
        return
    kept = read_orders(scheduler.path)
    again = f"run `python3 -m qhasm.search {program.path}`"
    searched = []
    for key, stretch in scheduler.stretches.items():
        if kept is None or key not in kept:
            if kept is not None:
                program.warn(
                    f"{scheduler.path} has no order for this region as it is now; {again}", stretch.region.origin
                )
            scheduler.search(stretch)
            searched.append(stretch)
        elif stretch.problem().is_legal(kept[key]):
            stretch.apply(kept[key])
        else:
            raise Mistake(
                f"the order in {scheduler.path} breaks this region's dependences; {again}", stretch.region.origin
            )
    scheduler.make_room(searched)


class Scheduler:
    def __init__(self, program: Program, target: Target) -> None:
        self.program, self.target = program, target
        self.path = order_path(program.path)
        self.stretches: dict[str, Stretch] = {}  # by their keys in the file of orders
        found = self._find_stretches()
        if found:
            self._analyse(found)
        seen: Counter[str] = Counter()
        for stretch in found:
            if stretch.order and any(node.steps for node in stretch.nodes):
                seen[stretch.fingerprint] += 1
                repeat = seen[stretch.fingerprint]
                self.stretches[stretch.fingerprint + f"/{repeat}" * (repeat > 1)] = stretch

    def _find_stretches(self) -> list[Stretch]:
        stretches = []
        for routine in self.program.routines:
            start = 0
            for region, members in groupby(routine.instructions, lambda instruction: instruction.statement.region):
                end = start + len(list(members))
                if region:
                    core = region.options.partition(" ")[0]
                    if self.target.name != "arm" or core != "cortex-a8":
                        known = "cortex-a8" if self.target.name == "arm" else "none"
                        cause = f"there is no timing table for `{core}`" if core else "`schedule` needs a core's name"
                        raise Mistake(f"{cause}; {self.target.name} has {known}", region.origin)
                    stretches.append(Stretch(region, routine, start, end))
                start = end
        return stretches

    def _analyse(self, stretches: list[Stretch]) -> None:
        """Regions that never run are left alone."""
        instructions = [each for routine in self.program.routines for each in routine.instructions]
        units = [unit for each in instructions for port in ports(each) for unit in port.variable.units]
        units += [unit for variable in self.program.predeclared.values() for unit in variable.units]
        unused_units = count(max(units, default=0) + 1)
        for graph, inside in self._graphs(stretches):
            values = Values(graph, self.program, unused_units)
            for stretch in inside:
                stretch.note_lives(graph)
            values.rename()
            for stretch in inside:
                stretch.analyse(values, Core(stretch.region.options.partition(" ")[0]))
        forget_values(self.program)

    def _graphs(self, stretches: list[Stretch]) -> list[tuple[Graph, list[Stretch]]]:
        """The graphs that hold any of these regions, each with its own."""
        warnings = len(self.program.warnings)
        graphs = build_graphs(self.program)
        del self.program.warnings[warnings:]  # the pipeline builds the graphs again
        members = [(graph, set(graph.instructions)) for graph in graphs]
        pairs = [(graph, [each for each in stretches if each.written[0] in held]) for graph, held in members]
        return [(graph, inside) for graph, inside in pairs if inside]

    def search(self, stretch: Stretch, sweeps: int | None = None, report: Report | None = None) -> None:
        """Improves on the region's present order: quickly, unless a number of sweeps is given."""
        problem = stretch.problem()
        starts = [
            (problem.merit(order), order) for order in (stretch.order, *first_orders(problem, sweeps is not None))
        ]
        content = problem.bound
        if sweeps is None:
            content *= _QUICK_MARGIN
            sweeps = stretch.options.get("sweeps", min(_QUICK_SWEEPS, _QUICK_WORK // len(stretch.order)))
        (least_lack, _), safest = min(starts)
        _, fastest = min((cycles + _REPAIR * lack, order) for (lack, cycles), order in starts)
        order = anneal(problem, fastest, sweeps, content, report)
        if problem.lacking(order) > least_lack:
            order = anneal(problem, safest, sweeps, content, report)
        stretch.apply(order)

    def shortage(self, stretches: list[Stretch], thorough: bool = False) -> tuple[Mistake, list[Stretch]] | None:
        """Tries the allocator. If it fails, gives its complaint and the regions that may be to blame."""
        try:
            for graph, inside in self._graphs(stretches) if stretches else ():
                try:
                    values = find_values(graph)
                    interference = Interference(graph, values, self.target)
                    allocate(graph, values, interference, self.target, None if thorough else _ALLOCATION_STEPS)
                except Mistake as mistake:
                    at_fault = [s for s in inside if any(each.origin is mistake.origin for each in s.written)]
                    return mistake, at_fault or inside
        finally:
            forget_values(self.program)
        return None

    def make_room(self, stretches: list[Stretch], sweeps: int | None = None) -> None:
        """Enough registers at each instruction may still not be enough in all, so this leaves more and more spare."""
        attempts = dict.fromkeys(stretches, 0)
        while shortage := self.shortage(list(attempts)):
            mistake, suspects = shortage
            changed = False
            while suspects and not changed:
                for stretch in suspects:
                    attempts[stretch] += 1
                    if not isinstance(mistake, NoRoom) or attempts[stretch] > _ATTEMPTS:
                        del attempts[stretch]
                        self._give_up(stretch)
                    elif _tighten(stretch, mistake.pool):
                        self.search(stretch, sweeps)
                        changed = True
                suspects = [stretch for stretch in suspects if stretch in attempts]

    def _give_up(self, stretch: Stretch) -> None:
        written = sorted(stretch.order)
        stretch.limits = [size for _, size in CLASSES]
        if not stretch.problem().lacking(written):  # otherwise let the allocator complain about the best try
            stretch.apply(written)
            cause = "no better order of this region was found that fits the registers, so it stays as written"
            self.program.warn(cause, stretch.region.origin)


def _tighten(stretch: Stretch, pool: str) -> bool:
    """Lowers the region's limits, and says whether its order now breaks them."""
    step = 1 if pool == "core" else 2
    stretch.limits = [
        max(limit - step * (name == pool and size > 8), 0)
        for limit, (name, size) in zip(stretch.limits, CLASSES, strict=True)
    ]
    return stretch.problem().lacking(stretch.order) > 0

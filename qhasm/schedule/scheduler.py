"""Finds a program's regions, gives each its kept order or a searched one, and sees that the registers suffice."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import count, groupby

from qhasm.allocate.constraints import Interference, NoRoom, allocate
from qhasm.allocate.values import find_values
from qhasm.ir.graph import Graph, build_graphs
from qhasm.ir.program import Program
from qhasm.mistakes import Mistake
from qhasm.schedule.anneal import Report, anneal
from qhasm.schedule.costs import Order
from qhasm.schedule.draft import copy_of
from qhasm.schedule.greedy import first_orders
from qhasm.schedule.orders import Recipe, order_path, read_orders
from qhasm.schedule.polish import polish
from qhasm.schedule.region import Stretch
from qhasm.schedule.values import Values, ports
from qhasm.targets.base import Target

QUICK = Recipe()
_QUICK_SWEEPS = 24
_QUICK_WORK = 30_000  # nodes times sweeps, so that a huge region takes seconds too
_QUICK_MARGIN = 1.01  # a quick search stops this near the bound
_POLISHED = 2000  # sweeps, from which on a search ends with `polish`
_POLISH_TRIES = 20  # for each sweep
_REPAIR = 0.05  # cycles that annealing is expected to pay for each register lacking at a node
_ATTEMPTS = 5  # each with fewer registers than the one before
_FEW = 8  # registers: a class this small is never made smaller
_ALLOCATION_STEPS = 1_000_000  # an order that needs more of the allocator is too fragile to keep


def reorder(program: Program, target: Target) -> Program:
    """The program with each region in its new order."""
    if not any(each.statement.region for routine in program.routines for each in routine.instructions):
        return program
    scheduler = Scheduler(program, target)
    kept = read_orders(scheduler.path) if scheduler.stretches else None
    again = f"run `python3 -m qhasm.search {program.path}`"
    searched = []
    for key, stretch in scheduler.stretches.items():
        if kept is None or key not in kept:
            if kept is not None:
                cause = f"{scheduler.path} has no order for this region as it is now; {again}"
                scheduler.warn(cause, stretch)
            searched.append(stretch)
        elif stretch.problem().is_legal(kept[key].order):
            stretch.apply(kept[key].order)
        else:
            raise Mistake(
                f"the order in {scheduler.path} breaks this region's dependences; {again}", stretch.region.origin
            )
    for stretch in searched:
        scheduler.search(stretch)
    scheduler.make_room(searched)
    return replace(copy_of(scheduler.draft), warnings=scheduler.warnings)


class Scheduler:
    def __init__(self, program: Program, target: Target) -> None:
        self.draft, self.target = copy_of(program), target
        self.path = order_path(program.path)
        self.warnings = program.warnings[:]
        self.stretches: dict[str, Stretch] = {}  # by their keys in the file of orders
        found = self._find_stretches()
        if found:
            self._analyse(found)
        seen: Counter[str] = Counter()
        for stretch in found:
            if stretch.emits:
                seen[stretch.fingerprint] += 1
                repeat = seen[stretch.fingerprint]
                self.stretches[stretch.fingerprint + f"/{repeat}" * (repeat > 1)] = stretch

    def warn(self, cause: str, stretch: Stretch) -> None:
        self.warnings.append(stretch.region.origin.report("warning", cause))

    def _find_stretches(self) -> list[Stretch]:
        stretches = []
        for routine in self.draft.routines:
            start = 0
            for region, members in groupby(routine.instructions, lambda instruction: instruction.statement.region):
                end = start + len(list(members))
                if region:
                    stretches.append(Stretch(region, routine, start, end, self.target))
                start = end
        return stretches

    def _analyse(self, stretches: list[Stretch]) -> None:
        """Regions that never run are left alone."""
        instructions = [each for routine in self.draft.routines for each in routine.instructions]
        units = [unit for each in instructions for port in ports(each) for unit in port.variable.units]
        units += [unit for variable in self.draft.predeclared.values() for unit in variable.units]
        unused_units = count(max(units, default=0) + 1)
        for graph, inside in _graphs(self.draft, stretches):
            values = Values(graph, self.draft, self.target.isa.word_bits, unused_units)
            for stretch in inside:
                stretch.note_lives(graph)
            values.rename()
            for stretch in inside:
                stretch.analyse(values)

    def search(
        self,
        stretch: Stretch,
        recipe: Recipe = QUICK,
        *,
        refine: bool = False,
        enough: float | None = None,
        report: Report | None = None,
    ) -> None:
        """Orders the region afresh, or improves its present order. `enough` cycles end the search early."""
        problem = stretch.problem()
        sweeps, content = recipe.sweeps, problem.bound
        orders = [stretch.order] * refine + list(first_orders(problem, thorough=sweeps >= 100 and not refine))
        starts = [(problem.merit(order), order) for order in orders]
        if not sweeps:
            content *= _QUICK_MARGIN
            sweeps = stretch.options.get("sweeps", min(_QUICK_SWEEPS, _QUICK_WORK // len(stretch.order)))
        elif enough is not None:
            content = enough
        (least_lack, _), safest = min(starts)
        _, fastest = min((cycles + _REPAIR * lack, order) for (lack, cycles), order in starts)
        order = anneal(problem, fastest, recipe.seed, sweeps, content, report)
        if problem.lacking(order) > least_lack:
            order = anneal(problem, safest, recipe.seed, sweeps, content, report)
        if recipe.sweeps >= _POLISHED:
            fits = partial(self._fits, stretch)
            order = polish(problem, order, recipe.seed, _POLISH_TRIES * sweeps, content, fits)
        stretch.apply(order)

    def _fits(self, stretch: Stretch, order: Order) -> bool:
        stretch.apply(order)
        return not self.shortage([stretch])

    def shortage(self, stretches: list[Stretch], thorough: bool = False) -> tuple[Mistake, list[Stretch]] | None:
        """Tries the allocator on a copy. If it fails, gives its complaint and the regions that may be to blame."""
        for graph, inside in _graphs(copy_of(self.draft), stretches) if stretches else ():
            try:
                values = find_values(graph)
                interference = Interference(graph, values, self.target)
                allocate(graph, values, interference, self.target, None if thorough else _ALLOCATION_STEPS)
            except Mistake as mistake:
                at_fault = [s for s in inside if any(each.origin is mistake.origin for each in s.written)]
                return mistake, at_fault or inside
        return None

    def make_room(self, stretches: list[Stretch], recipe: Recipe = QUICK) -> bool:
        """Enough registers at each instruction may still not be enough in all, so this leaves more and more spare.

        Says whether the orders were fine as they were.
        """
        attempts = dict.fromkeys(stretches, 0)
        untouched = True
        while shortage := self.shortage(list(attempts)):
            mistake, suspects = shortage
            changed = untouched = False
            while suspects and not changed:
                for stretch in suspects:
                    attempts[stretch] += 1
                    if not isinstance(mistake, NoRoom) or attempts[stretch] > _ATTEMPTS:
                        del attempts[stretch]
                        self._give_up(stretch)
                    elif self._tighten(stretch, mistake.pool):
                        self.search(stretch, recipe._replace(sweeps=recipe.sweeps // 2), refine=True)
                        changed = True
                suspects = [stretch for stretch in suspects if stretch in attempts]
        return untouched

    def _tighten(self, stretch: Stretch, pool: str) -> bool:
        """Lowers the region's limits, and says whether its order now breaks them."""
        step = 1 + self.target.isa.pools[pool].paired
        stretch.limits = [
            max(limit - step * (each.pool == pool and each.size > _FEW), 0)
            for limit, each in zip(stretch.limits, stretch.classes, strict=True)
        ]
        return stretch.problem().lacking(stretch.order) > 0

    def _give_up(self, stretch: Stretch) -> None:
        written = sorted(stretch.order)
        stretch.limits = [each.size for each in stretch.classes]
        if not stretch.problem().lacking(written):  # otherwise let the allocator complain about the best try
            stretch.apply(written)
            self.warn(
                "no better order of this region was found that fits the registers, so it stays as written", stretch
            )


def _graphs(program: Program, stretches: list[Stretch]) -> list[tuple[Graph, list[Stretch]]]:
    """The graphs that hold any of these regions, each with its own."""
    members = [(graph, {each.statement.region for each in graph.instructions}) for graph in build_graphs(program)]
    pairs = [(graph, [each for each in stretches if each.region in held]) for graph, held in members]
    return [(graph, inside) for graph, inside in pairs if inside]

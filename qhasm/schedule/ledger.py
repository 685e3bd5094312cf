"""The long search. It keeps each region's best order, with a record that stays true when other regions change."""

from collections.abc import Iterator
from dataclasses import replace

from qhasm.mistakes import Mistake
from qhasm.output import replace_file
from qhasm.schedule.anneal import Report
from qhasm.schedule.costs import Order
from qhasm.schedule.orders import (
    INHERITED,
    MADE,
    MATCHED,
    ONCE_MADE,
    REFINED,
    Recipe,
    Record,
    format_orders,
    read_orders,
)
from qhasm.schedule.region import Stretch
from qhasm.schedule.scheduler import QUICK, Scheduler


def cycles_of(stretch: Stretch, order: Order) -> list[float]:
    return [round(cost.cycles(order), 3) for cost in stretch.problem().costs]


class Ledger:
    def __init__(self, scheduler: Scheduler) -> None:
        """Gives each region its kept order, if that still serves."""
        self.scheduler = scheduler
        kept = read_orders(scheduler.path) or {}
        self.records: dict[Stretch, Record] = {}
        for key, stretch in scheduler.stretches.items():
            if key in kept and stretch.problem().is_legal(kept[key].order):
                stretch.apply(kept[key].order)
                self.records[stretch] = kept[key]
        # The code around each region when its record was last known to be true.
        self._contexts = {
            stretch: stretch.context
            for stretch, record in self.records.items()
            if record.cycles == cycles_of(stretch, record.order)
        }

    def complete(self) -> None:
        """Gives the other regions a quick order, and sees that all together fit the registers."""
        scheduler, stretches = self.scheduler, list(self.scheduler.stretches.values())
        fresh = [stretch for stretch in stretches if stretch not in self.records]
        for stretch in fresh:
            scheduler.search(stretch)
            self._note(stretch, Record(stretch.order, [], MADE, QUICK))
        scheduler.make_room(fresh)
        if scheduler.shortage(stretches, thorough=True):
            scheduler.make_room(stretches)
            if shortage := scheduler.shortage(stretches, thorough=True):
                raise shortage[0]
        for stretch in stretches:
            stretch.reset_limits()
            if stretch.order != self.records[stretch].order:
                self._note(stretch, Record(stretch.order, [], REFINED, QUICK))

    def improve(self, stretch: Stretch, recipe: Recipe, report: Report | None, *, refine: bool = False) -> None:
        """A faster order replaces the kept one. One as fast shows how to reach it."""
        record, problem = self.records[stretch], stretch.problem()
        order = self._run(stretch, recipe, report, refine=refine)
        if order is None:
            return
        if problem.merit(order) < problem.merit(record.order):
            stretch.apply(order)
            self._note(stretch, Record(order, [], REFINED if refine else MADE, recipe))
        elif not refine and not self.is_reproducible(stretch):
            self._credit(stretch, recipe, order)

    def match(self, stretch: Stretch, recipe: Recipe, report: Report | None) -> None:
        """Searches only until the kept order's cycles are reached, and keeps that order."""
        if not self.is_reproducible(stretch):
            self._credit(stretch, recipe, self._run(stretch, recipe, report, matching=True))

    def reproduces(self, stretch: Stretch, report: Report | None) -> bool:
        record = self.records[stretch]
        order = self._run(stretch, record.recipe, report, matching=record.origin == MATCHED)
        return order == record.order if record.origin == MADE else self._reaches(stretch, order)

    def is_reproducible(self, stretch: Stretch) -> bool:
        return self.records[stretch].reproducible and self._contexts.get(stretch) == stretch.context

    def settle(self) -> Iterator[Stretch]:
        """Runs each recorded search again if the code around its region has changed. Yields the region first."""
        for stretch, record in list(self.records.items()):
            if record.reproducible and not self.is_reproducible(stretch):
                yield stretch
                self.match(stretch, record.recipe, None)

    def save(self) -> None:
        scheduler = self.scheduler
        regions = []
        for key, stretch in scheduler.stretches.items():
            record = replace(self.records[stretch], cycles=cycles_of(stretch, stretch.order))
            if record.reproducible and not self.is_reproducible(stretch):
                record.origin = ONCE_MADE if record.origin == MADE else INHERITED
            regions.append((key, stretch.region.origin.line.file.name, record))
        try:
            replace_file(str(scheduler.path), format_orders(scheduler.draft.path, regions).encode())
        except OSError as error:
            raise Mistake(f"cannot write {scheduler.path}: {error.strerror}") from None

    def _run(
        self, stretch: Stretch, recipe: Recipe, report: Report | None, *, refine: bool = False, matching: bool = False
    ) -> Order | None:
        """What the search gives, unless that is slower or gets no registers. The region is left as it was."""
        scheduler, before = self.scheduler, stretch.order
        enough = stretch.problem().cycles(before) if matching else None
        try:
            scheduler.search(stretch, recipe, refine=refine, enough=enough, report=report)
            if stretch.order == before:
                return before
            if not self._reaches(stretch, stretch.order):
                return None
            fits = scheduler.make_room([stretch], recipe) or not scheduler.shortage([stretch])
            return stretch.order if fits else None
        finally:
            stretch.apply(before)
            stretch.reset_limits()

    def _reaches(self, stretch: Stretch, order: Order | None) -> bool:
        problem = stretch.problem()
        return order is not None and problem.merit(order) <= problem.merit(self.records[stretch].order)

    def _credit(self, stretch: Stretch, recipe: Recipe, order: Order | None) -> None:
        if self._reaches(stretch, order):
            self._note(stretch, Record(stretch.order, [], MATCHED, recipe))

    def _note(self, stretch: Stretch, record: Record) -> None:
        self.records[stretch], self._contexts[stretch] = record, stretch.context

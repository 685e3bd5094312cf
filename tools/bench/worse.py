"""Which of qkern's own figures are worse than earlier ones of the same core."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from . import results
from .compare import LEAST_CHANGE
from .cores import CORES
from .figures import Figures, Row, in_folder, measured
from .report.table import Table
from .results import Implementation, Results


class Verdict(NamedTuple):
    table: Table  # a row for each figure that is worse
    compared: int

    def line(self) -> str:
        if not self.compared:
            return "No figure here has a committed one of the same core to be compared with."
        return f"{len(self.table.rows)} of {self.compared} figures are worse than before."

    def text(self) -> str:
        return "\n".join([self.table.text()] * bool(self.table.rows) + [self.line()])


def figures_of(run: Results) -> list[Figures]:
    """qkern's figures in a saved run. A kit's modelled figures count too."""
    found = {"": measured(run)}
    for it in run.modelled:
        if it.core in CORES and it.implementation not in ("probe", *CORES[it.core].arch.peers) and it.cycles > 0:
            core = CORES[it.core]
            figures = found.setdefault(core.name, Figures(core.title, core.arch.name, "", "", "", model=core.name))
            figures.implementations = [Implementation(it.implementation, "", False)]
            figures.rows.append(Row(it.primitive, it.length, {it.implementation: it.cycles}))
    return list(found.values())


def load(path: Path) -> list[Figures]:
    return in_folder(path) if path.is_dir() else figures_of(results.load(path))


def _pairs(old: Figures, new: Figures) -> Iterator[tuple[str, str, int, int]]:
    for row in new.rows:
        before = old.row(row.primitive, row.length, row.aligned)
        if before and old.own in before.cycles and new.own in row.cycles:
            yield row.primitive, str(row.length), before.cycles[old.own], row.cycles[new.own]
    for name in sorted(old.kernels.keys() & new.kernels.keys()):
        yield name, "", old.kernels[name], new.kernels[name]


def worse(earlier: Sequence[Figures], fresh: Sequence[Figures]) -> Verdict:
    rows, compared = [], 0
    for old, new in ((old, new) for new in fresh for old in earlier if old.same_core(new)):
        allowed = 0 if new.model else LEAST_CHANGE
        for name, length, before, now in _pairs(old, new):
            compared += 1
            if now > before * (1 + allowed):
                title = old.title + ", modelled" * bool(old.model)
                rows.append([title, name, length, str(before), str(now), f"{now / before - 1:+.1%}"])
    notes = [f"A modelled figure is worse from one cycle on, a measured one from {LEAST_CHANGE:.0%}."]
    return Verdict(Table(["core", "call", "bytes", "before", "now", "change"], rows, notes, 2), compared)

"""The figures of one core, measured or modelled, as tables show them and as docs/figures/ keeps them."""

import json
import re
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .cores import CORES
from .files import PROJECT, BenchError, Format
from .results import Figure, Implementation, Modelled, Rejection, Results

FOLDER = PROJECT / "docs/figures"


@dataclass
class Row:
    primitive: str
    length: int
    cycles: dict[str, int]  # of one call, by implementation
    aligned: bool = True
    operation: bool = False  # a modelled call that has one length
    slow_vsra: int = 0
    worst: int = 0  # with every open assumption at its worst
    # Of a measured call, worked out before the cycles were rounded:
    per_byte: float = 0
    speed_up: float = 0
    by_medians: float = 0


@dataclass
class Figures:
    core: str
    arch: str
    commit: str
    date: str
    compiler: str
    model: str = ""  # the name of the core's model, or "" if it was measured
    cpu: str = ""
    counter: str = ""
    estimate: bool = False
    emulated: bool = False
    avx512: str = ""
    busy: bool = False
    noise: float = 0  # the typical median over its second percentile; 0 if unknown
    nops: list[float] = field(default_factory=list)  # a cycle: at best, and the median
    implementations: list[Implementation] = field(default_factory=list)  # ours first
    rejected: list[Rejection] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    probes: dict[str, int] = field(default_factory=dict)  # modelled cycles a call
    kernels: dict[str, int] = field(default_factory=dict)  # measured cycles of the catalogue's calls

    def __post_init__(self) -> None:
        if self.model and self.model not in CORES:
            raise ValueError(f"no modelled core is called '{self.model}'")
        if any(cycles <= 0 for row in self.rows for cycles in row.cycles.values()):
            raise ValueError("a call takes no time")

    @property
    def title(self) -> str:
        return self.core + ", other thread busy" * self.busy

    @property
    def own(self) -> str:
        return self.implementations[0].name if self.implementations else ""

    @property
    def peers(self) -> list[Implementation]:
        return [it for it in self.implementations[1:] if it.peer]

    @property
    def file_name(self) -> str:
        words = re.findall(r"[a-z0-9]+", self.core.lower()) + ["busy"] * self.busy
        return f"modelled-{self.model}.json" if self.model else f"measured-{'-'.join(words)}.json"

    def row(self, primitive: str, length: int, aligned: bool = True) -> Row | None:
        wanted = (primitive, length, aligned)
        return next((row for row in self.rows if (row.primitive, row.length, row.aligned) == wanted), None)

    def fastest_peer(self, row: Row) -> str:
        return min((it.name for it in self.peers if it.name in row.cycles), key=row.cycles.__getitem__, default="")

    def speed_up(self, row: Row) -> float:
        """The fastest peer's time over ours, or 0."""
        peer = self.fastest_peer(row)
        return row.speed_up or (row.cycles[peer] / row.cycles[self.own] if peer and self.own in row.cycles else 0)

    def same_core(self, other: "Figures") -> bool:
        return (self.model, self.cpu, self.arch, self.busy) == (other.model, other.cpu, other.arch, other.busy)


FORMAT = Format("qkern-figures", 1, "a file of figures", Figures)


def in_order(found: Iterable[Figures]) -> list[Figures]:
    """The modelled cores, then the measured ones."""
    return sorted(found, key=lambda it: ([*CORES, ""].index(it.model), it.title))


def in_folder(folder: Path) -> list[Figures]:
    return in_order(FORMAT.load(path) for path in sorted(folder.glob("m*.json")))


def committed() -> list[Figures]:
    return in_folder(FOLDER)


def of_kernels(arch: str) -> dict[str, dict[str, int]]:
    """The catalogue's modelled cycles, by function and then by core."""
    entries = json.loads((FOLDER / "catalogue.json").read_bytes())["entries"]
    return {it["function"]: it.get("modelled", {}) for it in entries if it["file"].startswith(f"{arch}/")}


def place(figures: Figures) -> Path:
    """Where they are to be committed. The file of another core is refused."""
    path = FOLDER / figures.file_name
    if path.exists() and not figures.same_core(held := FORMAT.load(path)):
        raise BenchError(f"{path} holds the figures of {held.cpu}, and this is {figures.cpu}: choose another name")
    return path


def _measured_row(run: Results, key: tuple[str, int, bool], cell: dict[str, Figure]) -> Row:
    primitive, length, aligned = key
    own = run.implementations[0].name
    row = Row(primitive, length, {name: max(1, round(figure.low)) for name, figure in cell.items()}, aligned)
    rivals = [cell[peer] for peer in run.names(peers=True) if peer in cell and peer != own]
    if (ours := cell.get(own)) and ours.low > 0:
        row.per_byte = round(ours.low / length, 2) if length else 0
        row.speed_up = round(min((rival.low for rival in rivals), default=0) / ours.low, 2)
        row.by_medians = round(min((rival.median for rival in rivals), default=0) / ours.median, 2)
    return row


def measured(run: Results, name: str = "") -> Figures:
    """Without a name, the core takes that of its committed figures, or else that of the CPU."""
    figures = Figures(name or run.cpu, run.arch, run.commit, run.date[:10], run.compiler, cpu=run.cpu, busy=run.busy)
    figures.core = name or next((it.core for it in committed() if it.cpu == run.cpu), run.cpu)
    figures.counter, figures.avx512 = run.counter, run.avx512
    figures.estimate, figures.emulated = run.estimate, run.emulated
    figures.implementations, figures.rejected = run.implementations, run.rejected
    cells: dict[tuple[str, int, bool], dict[str, Figure]] = {}
    for series in run.series:
        for length, figure in series.figures().items():
            cells.setdefault((series.primitive, length, series.aligned), {})[series.implementation] = figure
    figures.rows = [_measured_row(run, key, cell) for key, cell in cells.items()] if run.implementations else []
    spreads = [it.median / it.low for cell in cells.values() for it in cell.values() if it.low > 0]
    figures.noise = round(statistics.median(spreads or [0]), 3)
    for probe in run.probes:
        if probe.name == "nop" and min(probe.low, probe.median) > 0:
            figures.nops = [round(probe.steps / cycles, 1) for cycles in (probe.low, probe.median)]
    return figures


def as_modelled(all_figures: Iterable[Figures]) -> list[Modelled]:
    """As a saved run and the board kit hold them."""
    flat = []
    for it in all_figures:
        flat += [
            Modelled(row.primitive, code, row.length, cycles, row.slow_vsra * (code == it.own), it.model)
            for row in it.rows
            for code, cycles in row.cycles.items()
        ]
        flat += [Modelled(name, "probe", 0, cycles, 0, it.model) for name, cycles in it.probes.items()]
    return flat

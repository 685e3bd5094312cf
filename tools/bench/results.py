"""A run's results, and the versioned JSON file that holds them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .files import Format


class Figure(NamedTuple):
    """Cycles a call: the second percentile and the quartiles."""

    low: float
    q1: float
    median: float
    q3: float


@dataclass
class Implementation:
    name: str
    version: str
    peer: bool


@dataclass
class Rejection:
    primitive: str
    implementation: str


@dataclass
class Series:
    primitive: str
    implementation: str
    aligned: bool
    lengths: list[int]
    low: list[float]
    q1: list[float]
    median: list[float]
    q3: list[float]
    compiler: str = ""  # if not the run's own

    def __post_init__(self) -> None:
        if {len(column) for column in (self.low, self.q1, self.median, self.q3)} != {len(self.lengths)}:
            raise ValueError(f"the columns of {self.primitive} by {self.implementation} differ in length")
        if not self.lengths or min(self.lengths) < 0 or min(self.median) <= 0:
            raise ValueError(f"{self.primitive} by {self.implementation} has no figures, or impossible ones")

    def figures(self) -> dict[int, Figure]:
        return dict(zip(self.lengths, map(Figure, self.low, self.q1, self.median, self.q3), strict=True))


@dataclass
class Modelled:
    primitive: str  # or the name of a probe or a bare kernel, whose implementation is "probe" or "kernel"
    implementation: str
    length: int
    cycles: int
    slow_vsra: int = 0  # cycles if vsra takes two; 0 if unknown, or if the call has no vsra
    core: str = "a8"


@dataclass
class Probe:
    name: str
    steps: int
    low: float
    median: float


@dataclass
class BareKernel:
    name: str
    size_name: str
    size: int
    standing: str
    low: float = 0  # 0 if it was not timed
    median: float = 0

    @property
    def may_be_timed(self) -> bool:
        return self.standing in ("tested", "untested")


@dataclass
class CompilerTrial:
    primitive: str
    compiler: str
    length: int
    low: float


@dataclass
class Results:
    qkern: str
    commit: str
    date: str
    arch: str
    cpu: str
    compiler: str
    counter: str
    avx512: str
    estimate: bool
    emulated: bool
    implementations: list[Implementation]
    rejected: list[Rejection]
    series: list[Series]
    probes: list[Probe]
    modelled: list[Modelled]
    compiler_trials: list[CompilerTrial] = field(default_factory=list)
    busy: bool = False  # the core's other thread was kept so
    kernels: list[BareKernel] = field(default_factory=list)

    def primitives(self) -> list[str]:
        return list(dict.fromkeys(series.primitive for series in self.series))

    def names(self, *, peers: bool) -> list[str]:
        return [it.name for it in self.implementations if it.peer == peers]


FORMAT = Format("qkern-bench", 1, "a saved benchmark run", Results)


def parse(text: str | bytes, source: str) -> Results:
    run: Results = FORMAT.parse(text, source)
    return run


def load(path: Path) -> Results:
    return parse(path.read_bytes(), str(path))


def save(run: Results, path: Path) -> None:
    FORMAT.save(run, path)

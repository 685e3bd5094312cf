"""A run's results, and the versioned JSON file that holds them."""

import json
import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from types import GenericAlias
from typing import Any, NamedTuple, get_args

FORMAT, VERSION = "qkern-bench", 1


class BenchError(Exception):
    """Something that the user should be told in one line."""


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
    primitive: str  # or the name of a probe, whose implementation is "probe"
    implementation: str
    length: int
    cycles: int
    slow_vsra: int = 0  # cycles if vsra takes two; 0 if unknown, or if the call has no vsra


@dataclass
class Probe:
    name: str
    steps: int
    low: float
    median: float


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

    def primitives(self) -> list[str]:
        return list(dict.fromkeys(series.primitive for series in self.series))

    def names(self, *, peers: bool) -> list[str]:
        return [it.name for it in self.implementations if it.peer == peers]


def _read(kind: Any, value: object, where: str) -> Any:
    """`value` as a `kind`. Members that this version does not know are passed over."""
    if isinstance(kind, GenericAlias):
        if isinstance(value, list):
            (item_kind,) = get_args(kind)
            return [_read(item_kind, item, where) for item in value]
    elif kind is float:
        if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e18:
            return value
    elif kind in (int, str, bool):
        if type(value) is kind:
            return value
    elif isinstance(value, dict):
        members = {f.name: _read(f.type, value[f.name], f.name) for f in fields(kind) if f.name in value}
        try:
            return kind(**members)
        except TypeError:
            raise ValueError(f"'{next(f.name for f in fields(kind) if f.name not in value)}' is missing") from None
    raise ValueError(f"'{where}' holds the wrong kind of value")


def parse(text: str | bytes, source: str) -> Results:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BenchError(f"{source} is not JSON: {error}") from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise BenchError(f"{source} is not a saved benchmark run")
    if data.get("version") != VERSION:
        raise BenchError(f"{source} has format version {data.get('version')}; this qkern reads version {VERSION}")
    try:
        results: Results = _read(Results, data, "the file")
    except ValueError as error:
        raise BenchError(f"{source} is damaged: {error}") from error
    return results


def load(path: Path) -> Results:
    return parse(path.read_bytes(), str(path))


def save(results: Results, path: Path) -> None:
    members = {"format": FORMAT, "version": VERSION, **vars(results)}
    write_whole(path, json.dumps(members, default=vars, separators=(",", ":")).replace("},{", "},\n{") + "\n")


def check_writable(path: Path) -> None:
    """To be asked before a long run, so that its results are not lost at the end."""
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise BenchError(f"{path} cannot be written")


def write_whole(path: Path, text: str) -> None:
    """Leaves the old file or the new one, never a part."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

"""What a timed call gives, on any core."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from .trace import Instruction

CACHE_LINE = 64


@dataclass(frozen=True)
class Measurement:
    cycles: int
    instructions: int
    floors: Mapping[str, float]  # the cycles that each resource needs
    mispredictions: int | None  # None where the model takes every branch to be predicted
    code: frozenset[int]  # the addresses touched
    data: frozenset[int]

    @property
    def code_bytes(self) -> int:
        return len(self.code)

    @property
    def data_bytes(self) -> int:
        return len(self.data)

    @property
    def code_lines(self) -> int:
        return len({address // CACHE_LINE for address in self.code})

    @property
    def data_lines(self) -> int:
        return len({address // CACHE_LINE for address in self.data})

    @property
    def a_cycles(self) -> int:
        """For which the Cortex-A8's NEON arithmetic pipe was busy."""
        return int(self.floors["pipe A"])

    @property
    def p_cycles(self) -> int:
        """And its load, store and permute pipe."""
        return int(self.floors["pipe P"])


class Event(NamedTuple):
    """One executed instruction, for the reports."""

    instruction: Instruction[Any]
    cycles: tuple[int | None, ...]  # in which it passed each of the recording's `pipelines`
    pipe: str
    waits: list[tuple[str, int]]
    elapsed: int


class Recording(Protocol):
    """A call after a warm-up call. It can be timed under any assumptions."""

    @property
    def trace(self) -> Sequence[tuple[Instruction[Any], int | None]]: ...

    @property
    def result(self) -> int: ...

    @property
    def pipelines(self) -> tuple[str, ...]: ...

    def time(self, assume: Mapping[str, int] | None = None) -> Measurement: ...

    def events(self, assume: Mapping[str, int] | None = None) -> Iterator[Event]: ...


def addresses(spans: Iterable[tuple[int, int]]) -> frozenset[int]:
    return frozenset(address for start, size in set(spans) for address in range(start, start + size))

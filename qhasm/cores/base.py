"""What `schedule` and `--explain` ask of a core."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

# Only the core that made one of these looks inside it.
Timing = Any  # of an instruction, by the core's own register numbers
Step = Any  # one execution of it, with its registers numbered by the caller
Item = Any  # a step as an estimator has digested it

Path = list[tuple[int, Timing]]  # each instruction with its address
Cells = list[str]
State = tuple[Any, ...]  # of an estimator; the first member is its lateness, in cycles
LONG_AGO = -1000


class Transfer(NamedTuple):
    """`size` bytes at `offset` from the register `base`, and further on by the register `stride`."""

    base: int
    offset: int
    stride: int | None
    size: int
    stores: bool


class Pipeline(Protocol):
    @property
    def elapsed(self) -> int: ...

    def run(self, steps: Iterable[Step], /) -> None: ...


class Profile(NamedTuple):
    """What list scheduling needs to know of a step."""

    side: str  # the work of each side is spread evenly over the region
    kind: str  # no kind is used up long before the others
    feeds: bool  # it gains by a head start, as loads do
    work: float  # what it adds to the lateness if it waits for nothing
    waits: Mapping[int, int]  # the steps that it needs, and how many cycles after their issue


class Estimator(ABC):
    """Times any legal order of some steps, several times faster than the core's pipeline does.

    No legal order changes which step feeds which, so that is worked out once. What remains of a run is a small state
    and a list of issue times. A run overwrites only times that lie ahead of its state, so nothing is copied or undone
    to try something else from there.
    """

    items: list[Item]
    profiles: list[Profile]
    reach: int  # the steps within which an instruction's latencies show

    @abstractmethod
    def start(self) -> tuple[State, list[int]]:
        """An idle core, and a list for the times."""

    @abstractmethod
    def run(self, state: State, items: Iterable[Item], times: list[int]) -> State: ...


class Core(ABC):
    name: str
    short_name: str
    title: str
    stack_pointer: int
    settling: int  # the steps after which a loop is in its steady state
    columns: tuple[str, ...]  # of `--explain`

    @abstractmethod
    def timing(self, text: str) -> Timing:
        """Raises TimingError for an instruction that the core's table lacks."""

    @abstractmethod
    def register(self, pool: str, number: int) -> int:
        """The core's number for one of the target's registers."""

    @abstractmethod
    def transfer(self, timing: Timing) -> Transfer | None: ...

    @abstractmethod
    def pointer_step(self, timing: Timing) -> tuple[int, int, int] | None:
        """(result, source, distance), if it always sets one register at a constant distance from another."""

    @abstractmethod
    def steps(self, timings: Sequence[tuple[Timing, Callable[[int], int], Sequence[int]]]) -> list[Step]:
        """Each timing comes with new numbers for its registers, and the aligned 16 bytes that it is known to access."""

    def fuses(self, first: Step, second: Step) -> bool:
        """Whether the two issue as one when they are adjacent."""
        return False

    @abstractmethod
    def floors(self, steps: Sequence[Step]) -> dict[str, float]:
        """The cycles that each resource needs for these steps, in any order."""

    @abstractmethod
    def pipeline(self, registers: int) -> Pipeline:
        """The cycle model itself, idle. It has the last word on an order."""

    @abstractmethod
    def estimator(self, steps: Sequence[Step], loop: bool, floors: Mapping[str, float]) -> Estimator:
        """The steps are in a legal order. In a loop, the last ones feed the first."""

    @abstractmethod
    def explain_path(self, path: Path) -> list[Cells]:
        """For each instruction, a cell for each of `columns`."""

    @abstractmethod
    def explain_loop(self, turn: Path) -> tuple[float, dict[str, float], list[Cells]]:
        """The cycles of a turn in the steady state, its floors, and the cells of one such turn."""


def last_writers(results: Sequence[Iterable[tuple[int, int]]], loop: bool) -> Iterator[Mapping[int, tuple[int, int]]]:
    """Given each step's (register, stage) pairs, the step and stage that last wrote each register before it."""
    writers = {register: (at, stage) for at, pairs in enumerate(results) for register, stage in pairs} if loop else {}
    for at, pairs in enumerate(results):
        yield writers
        for register, stage in pairs:
            writers[register] = at, stage


def issue_weight(issue: float, pipe: float) -> float:
    """How much of the lateness is that of the issue slots, given their floor and that of the busiest pipe."""
    return 0.9 if issue > 1.15 * pipe else 0.5 if issue > 0.85 * pipe else 0.1 if issue > 0.65 * pipe else 0.01

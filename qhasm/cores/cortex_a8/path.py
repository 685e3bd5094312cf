"""Times a path through ARM code without running it. Branches are taken to be predicted."""

from collections.abc import Hashable, Iterable, Iterator

from qhasm.cores.cortex_a8.facts import Core, Timing
from qhasm.cores.cortex_a8.pipeline import Issue, Pipeline, Step

Path = list[tuple[int, Timing]]  # each instruction with its address
STEADY_STEPS = 120  # a short loop runs this long before its queues settle


def time_path(core: Core, path: Path) -> list[Issue]:
    log: list[Issue] = []
    Pipeline(core).run(_steps(path), log)
    return log


def time_loop(core: Core, turn: Path) -> tuple[float, list[Issue]]:
    """The cycles of a turn in the steady state, and one such turn, counted from its first instruction."""
    settle = 2 + STEADY_STEPS // len(turn)
    log = time_path(core, turn * 3 * settle)
    cycles = (log[-1].elapsed - log[settle * len(turn) - 1].elapsed) / (2 * settle)
    last = log[-len(turn) :]
    start = last[0].arm
    return cycles, [i._replace(arm=i.arm - start, neon=None if i.neon is None else i.neon - start) for i in last]


def _steps(path: Iterable[tuple[int, Timing]]) -> Iterator[Step]:
    """Follows constant distances between pointers to find hazards. A pointer of unknown origin counts as aligned."""
    pointers: dict[int, tuple[Hashable, int]] = {}
    granules: dict[tuple[Hashable, int], int] = {}
    previous = None
    for address, timing in path:
        touched: tuple[int, ...] = ()
        if (place := timing.syntax.address) and place.index is None:
            base, start = pointers.setdefault(place.base, (object(), 0))
            pieces = range((start + place.offset) // 16, (start + place.offset + timing.size + 15) // 16)
            touched = tuple(granules.setdefault((base, piece), len(granules)) for piece in pieces)
        moved = {}
        if step := timing.pointer_step:
            result, source, distance = step
            base, start = pointers.setdefault(source, (object(), 0))
            moved[result] = base, start + distance
        for register in timing.destinations:
            pointers.pop(register, None)
        pointers |= moved
        yield Step(timing, touched, 1 if previous is None else 2 if address != previous + 4 else int(address % 8 == 0))
        previous = address

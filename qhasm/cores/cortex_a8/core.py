"""The Cortex-A8 as `schedule` and `--explain` see it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from qhasm.cores.base import Cells, Core, Path, Transfer
from qhasm.cores.cortex_a8 import facts
from qhasm.cores.cortex_a8.estimator import A8Estimator
from qhasm.cores.cortex_a8.facts import STORE, Stages, Timing
from qhasm.cores.cortex_a8.path import STEADY_STEPS, time_loop, time_path
from qhasm.cores.cortex_a8.pipeline import Issue, Pipeline, Step, floors
from qhasm.cores.cortex_a8.syntax import D0, SP


class CortexA8(Core):
    name, short_name, title = "cortex-a8", "a8", "Cortex-A8"
    stack_pointer = SP
    settling = STEADY_STEPS
    columns = ("ARM", "NEON", "waited")

    def __init__(self, assume: Mapping[str, int] | None = None) -> None:
        self.facts = facts.Core(self.name, assume)

    def timing(self, text: str) -> Timing:
        return self.facts.timing(text)

    def register(self, pool: str, number: int) -> int:
        return number if pool == "core" else D0 + number

    def transfer(self, timing: Timing) -> Transfer | None:
        address = timing.syntax.address
        if address is None or not timing.size:
            return None
        return Transfer(address.base, address.offset, address.index, timing.size, timing.memory == STORE)

    def pointer_step(self, timing: Timing) -> tuple[int, int, int] | None:
        return timing.pointer_step

    def steps(self, timings: Sequence[tuple[Timing, Callable[[int], int], Sequence[int]]]) -> list[Step]:
        """Keeps the granules in which a hazard can arise: NEON accesses them, and something else does too."""
        uses: dict[int, set[tuple[bool, int]]] = {}
        for timing, _, granules in timings:
            for granule in granules:
                uses.setdefault(granule, set()).add((bool(timing.pipe), timing.memory))
        shared = {granule for granule, seen in uses.items() if len(seen) > 1 and any(by_neon for by_neon, _ in seen)}
        return [
            Step(_renumbered(timing, number), tuple(granule for granule in granules if granule in shared))
            for timing, number, granules in timings
        ]

    def floors(self, steps: Sequence[Step]) -> dict[str, float]:
        return floors([step.timing for step in steps])

    def pipeline(self, registers: int) -> Pipeline:
        return Pipeline(self.facts, registers)

    def estimator(self, steps: Sequence[Step], loop: bool, floors: Mapping[str, float]) -> A8Estimator:
        return A8Estimator(self.facts.settings, steps, loop, floors)

    def explain_path(self, path: Path) -> list[Cells]:
        return _cells(path, time_path(self.facts, path))

    def explain_loop(self, turn: Path) -> tuple[float, dict[str, float], list[Cells]]:
        cycles, log = time_loop(self.facts, turn)
        return cycles, floors([timing for _, timing in turn]), _cells(turn, log)


def _renumbered(timing: Timing, number: Callable[[int], int]) -> Timing:
    def stages(pairs: Stages) -> Stages:
        return tuple((number(register), stage) for register, stage in pairs)

    return replace(
        timing,
        reads=stages(timing.reads),
        results=stages(timing.results),
        neon_reads=stages(timing.neon_reads),
        neon_results=stages(timing.neon_results),
        accumulators=tuple((number(register), late, soon) for register, late, soon in timing.accumulators),
        destinations=frozenset(number(register) for register in sorted(timing.destinations)),
    )


def _cells(path: Path, log: list[Issue]) -> list[Cells]:
    return [
        [
            str(issue.arm),
            "" if issue.neon is None else f"{issue.neon} {timing.pipe}",
            ", ".join(f"+{cycles} {reason}" for reason, cycles in issue.waits()),
        ]
        for (_, timing), issue in zip(path, log, strict=True)
    ]

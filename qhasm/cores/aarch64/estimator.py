"""The rules of an in-order `pipeline`, in the form in which the search runs them.

An out-of-order core is estimated as if it issued in order: what need not wait then need not wait in its queues either.
"""

from collections.abc import Iterable, Mapping, Sequence

from qhasm.cores.aarch64.facts import Timing, Timings
from qhasm.cores.aarch64.pipeline import fused
from qhasm.cores.base import LONG_AGO, Estimator, Item, Profile, State, issue_weight, last_writers


class InOrderEstimator(Estimator):
    reach = 12

    def __init__(self, core: Timings, steps: Sequence[Timing], loop: bool, floors: Mapping[str, float]) -> None:
        self.width, self.pipes = core.settings["issue_width"], len(core.pipes)
        groups = {name: need for name, need in floors.items() if name != "issue slots"}
        busiest = max(groups, key=groups.__getitem__)
        self.main = [core.pipes.index(pipe) for pipe in busiest.split("+")]
        self.weight = issue_weight(floors["issue slots"], groups[busiest])
        self.items, self.profiles = [], []
        previous = None
        for at, (step, writers) in enumerate(zip(steps, last_writers([s.results for s in steps], loop), strict=True)):
            waits, forwarded = _waits(core, steps, step, writers)
            pipes, slots = step.pipes, step.slots
            if fused(step, previous):
                waits, pipes, slots = {}, ((),), 0
            previous = step
            self.items.append((at, tuple(waits.items()), forwarded, pipes[0], pipes[1:], step.cycles, slots))
            on_main = step.cycles * min(sum(pipe in self.main for pipe in choice) for choice in pipes) / len(self.main)
            work = self.weight * slots / self.width + (1 - self.weight) * on_main
            side = "vector" if any(operand.kind == "v" for operand in step.syntax.operands) else "integer"
            kind = "memory" if step.memory else "multiply" if step.unit == "multiply" else side
            waits |= {forwarded[0]: forwarded[1]} if forwarded else {}
            self.profiles.append(Profile(side, kind, bool(step.memory), work, waits))

    def start(self) -> tuple[State, list[int]]:
        return (0.0, 0, [0] * self.pipes), [LONG_AGO] * len(self.items)

    def run(self, state: State, items: Iterable[Item], times: list[int]) -> State:
        slot, free, width = state[1], state[2][:], self.width
        for here, waits, forwarded, taken, others, cycles, slots in items:
            if not slots:
                times[here] = times[here - 1]
                continue
            operands = room = slot // width
            for source, delay in waits:
                if times[source] + delay > operands:
                    operands = times[source] + delay
            cycle = operands
            for pipe in taken:
                if free[pipe] > cycle:
                    cycle = free[pipe]
            if cycle > operands:
                for choice in others:
                    start = operands
                    for pipe in choice:
                        if free[pipe] > start:
                            start = free[pipe]
                    if start < cycle:
                        cycle, taken = start, choice
            if forwarded:
                source, soon, late = forwarded
                if cycle <= times[source] + soon:
                    cycle = times[source] + soon
                elif cycle < times[source] + late:
                    cycle = times[source] + late
            for pipe in taken:
                free[pipe] = cycle + cycles
            times[here] = cycle
            slot = (slot if cycle == room else cycle * width) + slots
        issue, main = slot / width, 0
        for pipe in self.main:
            main += free[pipe] if free[pipe] > slot // width else slot // width
        return self.weight * issue + (1 - self.weight) * main / len(self.main), slot, free


def _waits(
    core: Timings, steps: Sequence[Timing], step: Timing, writers: Mapping[int, tuple[int, int]]
) -> tuple[dict[int, int], tuple[int, int, int] | None]:
    """The steps that it waits for, with the cycles, and one whose sum it can take in one early cycle or else late."""
    reads, forwarded = list(step.reads), None
    for register, stage, chained_stage in step.accumulators:
        source, result = writers.get(register, (None, 0))
        if source is None or steps[source].chain != step.chain:
            reads.append((register, stage))
        elif core.settings["window"]:
            reads.append((register, chained_stage))
        else:
            forwarded = source, result + 1 - chained_stage, result + 1 - stage
    waits: dict[int, int] = {}
    for register, stage in reads:
        if register in writers:
            source, result = writers[register]
            waits[source] = max(waits.get(source, 0), result + 1 - stage)
    return waits, forwarded

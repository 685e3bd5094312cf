"""When each instruction of a sequence issues on a 64-bit core, in order or out of order.

Instructions are taken in program order, and each gets the first cycle in which its operands are ready and one of its
pipes is free. Every access hits, every branch is predicted, and no load waits for a store.
"""

from bisect import insort
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import NamedTuple, Self

from qhasm.cores.aarch64.facts import Timing, Timings
from qhasm.cores.aarch64.syntax import REGISTER_COUNT, register_name

LONG_AGO, NEVER = -1000, 1 << 60
Reason = int | str  # the register that was not ready, or a phrase


class Issue(NamedTuple):
    """A wait counts from the first cycle that had a slot for the instruction."""

    cycle: int
    wait: int
    reason: Reason
    elapsed: int  # `Pipeline.elapsed` after this instruction

    def waits(self) -> Iterator[tuple[str, int]]:
        if self.wait:
            yield self.reason if isinstance(self.reason, str) else f"needs {register_name(self.reason)}", self.wait


def floors(core: Timings, timings: Iterable[Timing]) -> dict[str, float]:
    """The cycles that each group of pipes needs for these instructions, in any order."""
    work: Counter[frozenset[int]] = Counter()
    slots = 0
    for timing in timings:
        if not timing.fuses:
            slots += timing.slots
            work[frozenset(pipe for choice in timing.pipes for pipe in choice)] += timing.cycles * len(timing.pipes[0])
    found = {
        "+".join(core.pipes[pipe] for pipe in sorted(group)): sum(n for g, n in work.items() if g <= group) / len(group)
        for group in sorted(work, key=sorted)
    }
    return found | {"issue slots": slots / core.settings["issue_width"]}


class Pipeline:
    """What both kinds share. `ready` is the cycle in which a register could be read in stage 0."""

    def __init__(self, core: Timings, registers: int) -> None:
        self.settings = core.settings
        self.ready = [LONG_AGO] * registers
        self.chains = [("", LONG_AGO)] * registers  # kind and `ready` of the last multiply into each register
        self.previous: Timing | None = None
        self.slot = 0  # the next one free, counted from the first cycle's first
        self.elapsed = 0  # cycles until everything has issued

    def fork(self) -> Self:
        twin = copy(self)
        twin.ready, twin.chains = self.ready[:], self.chains[:]
        return twin

    def run(self, timings: Iterable[Timing], log: list[Issue] | None = None) -> None:
        raise NotImplementedError


def fused(timing: Timing, previous: Timing | None) -> bool:
    return (
        previous is not None
        and previous.syntax.mnemonic == timing.fuses
        and previous.results[0][0] == timing.reads[0][0] == timing.results[0][0]
    )


class InOrder(Pipeline):
    def __init__(self, core: Timings, registers: int) -> None:
        super().__init__(core, registers)
        self.free = [0] * len(core.pipes)

    def fork(self) -> Self:
        twin = super().fork()
        twin.free = self.free[:]
        return twin

    def run(self, timings: Iterable[Timing], log: list[Issue] | None = None) -> None:
        """One loop on local variables, because both the model and the scheduler spend their time here."""
        ready, chains, free, width = self.ready, self.chains, self.free, self.settings["issue_width"]
        slot, previous, cycle = self.slot, self.previous, self.elapsed - 1
        reason: Reason
        for timing in timings:
            if timing.fuses and fused(timing, previous):
                previous = timing
                if log is not None:
                    log.append(Issue(cycle, 0, "", cycle + 1))
                continue
            previous = timing
            room = cycle = slot // width
            reason = ""
            for register, stage in timing.reads:
                if ready[register] - stage > cycle:
                    cycle, reason = ready[register] - stage, register
            earliest, taken = NEVER, timing.pipes[0]
            for choice in timing.pipes:
                start = cycle
                for pipe in choice:
                    if free[pipe] > start:
                        start = free[pipe]
                if start < earliest:
                    earliest, taken = start, choice
            if earliest > cycle:
                cycle, reason = earliest, "pipe busy"
            for register, stage, chained_stage in timing.accumulators:
                forwarded = ready[register] - chained_stage  # in that one cycle, and in no later one
                if cycle <= forwarded and chains[register] == (timing.chain, ready[register]):
                    if cycle < forwarded:
                        cycle, reason = forwarded, register
                elif ready[register] - stage > cycle:
                    cycle, reason = ready[register] - stage, register
            for pipe in taken:
                free[pipe] = cycle + timing.cycles
            for register, stage in timing.results:
                ready[register] = cycle + stage + 1
                if timing.chain:
                    chains[register] = (timing.chain, cycle + stage + 1)
            slot = (slot if cycle == room else cycle * width) + 1
            if log is not None:
                log.append(Issue(cycle, cycle - room, reason, cycle + 1))
        self.slot, self.previous, self.elapsed = slot, previous, cycle + 1


class OutOfOrder(Pipeline):
    """An instruction is dispatched in order, when the window and its pipe's queue have room, and then waits there."""

    def __init__(self, core: Timings, registers: int) -> None:
        super().__init__(core, registers)
        self.retired = [0] * self.settings["window"]  # when each of the last instructions left the window
        self.queues = [[LONG_AGO] * self.settings["queue"] for _ in core.pipes]  # the latest issues, sorted
        self.busy: list[set[int]] = [set() for _ in core.pipes]

    def fork(self) -> Self:
        twin, now = super().fork(), self.slot // self.settings["issue_width"]
        twin.retired, twin.queues = self.retired[:], [queue[:] for queue in self.queues]
        twin.busy = [{cycle for cycle in cycles if cycle >= now} for cycles in self.busy]
        return twin

    def run(self, timings: Iterable[Timing], log: list[Issue] | None = None) -> None:
        ready, chains, queues, busy, retired = self.ready, self.chains, self.queues, self.busy, self.retired
        width, window = self.settings["issue_width"], self.settings["window"]
        slot, previous, elapsed, last_retired = self.slot, self.previous, self.elapsed, retired[-1]
        cycle = elapsed - 1
        reason: Reason
        for timing in timings:
            if timing.fuses and fused(timing, previous):
                previous = timing
                if log is not None:
                    log.append(Issue(cycle, 0, "", elapsed))
                continue
            previous = timing
            room = dispatch = slot // width
            reason = ""
            if retired[-window] > dispatch:
                dispatch, reason = retired[-window], "window full"
            operands = dispatch
            for register, stage in timing.reads:
                if ready[register] - stage > operands:
                    operands, reason = ready[register] - stage, register
            for register, stage, chained_stage in timing.accumulators:
                same_kind = chains[register] == (timing.chain, ready[register])
                if (clear := ready[register] - (chained_stage if same_kind else stage)) > operands:
                    operands, reason = clear, register
            cycles, cycle, taken = timing.cycles, NEVER, 0
            for (pipe,) in timing.pipes:
                used, start = busy[pipe], queues[pipe][0]
                if start < operands:
                    start = operands
                while start in used or (cycles > 1 and not used.isdisjoint(range(start, start + cycles))):
                    start += 1
                if start < cycle or (start == cycle and queues[pipe][0] < queues[taken][0]):
                    cycle, taken = start, pipe
            if cycle > operands:
                reason = "pipe busy"
            queue = queues[taken]
            if queue[0] > dispatch:
                dispatch = queue[0]
            del queue[0]
            insort(queue, cycle)
            if cycles == 1:
                busy[taken].add(cycle)
            else:
                busy[taken].update(range(cycle, cycle + cycles))
            for register, stage in timing.results:
                ready[register] = cycle + stage + 1
                if timing.chain:
                    chains[register] = (timing.chain, cycle + stage + 1)
            slot = (slot if dispatch == room else dispatch * width) + timing.slots
            if cycle + timing.latency > last_retired:
                last_retired = cycle + timing.latency
            retired.append(last_retired)
            if cycle >= elapsed:
                elapsed = cycle + 1
            if log is not None:
                log.append(Issue(cycle, cycle - room, reason, elapsed))
        self.slot, self.previous, self.elapsed, self.retired = slot, previous, elapsed, retired[-window:]


def pipeline_of(core: Timings, registers: int = REGISTER_COUNT) -> Pipeline:
    return (OutOfOrder if core.settings["window"] else InOrder)(core, registers)


def time_loop(core: Timings, turn: Sequence[Timing], registers: int = REGISTER_COUNT) -> float:
    """The cycles of a turn in the steady state."""
    turns = 2 + 2 * max(core.settings["window"], 16) // len(turn)
    pipeline = pipeline_of(core, registers)
    pipeline.run([*turn] * turns)
    settled = pipeline.elapsed
    pipeline.run([*turn] * 2 * turns)
    return (pipeline.elapsed - settled) / (2 * turns)

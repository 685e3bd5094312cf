"""The Cortex-A8's fetch unit, ARM pipeline and NEON pipeline: when each instruction of a sequence issues.

NEON cycles are counted without the fixed distance between the two pipelines, so a NEON instruction that waits for
nothing has the same cycle in both.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from qhasm.cores.cortex_a8.facts import LOAD, STORE, Core, Timing
from qhasm.cores.cortex_a8.syntax import REGISTER_COUNT, register_name

LONG_AGO = -1000
Reason = int | str  # the register that was not ready, or a phrase


class Step(NamedTuple):
    """One execution of an instruction."""

    timing: Timing
    granules: tuple[int, ...] = ()  # the aligned 16 bytes that it accesses, by any numbering
    fetches: int = 0  # fetch cycles between the previous instruction and this one
    mispredicted: bool = False  # it follows a mispredicted branch
    unaligned: bool = False  # an ARM access across a costly boundary


class Issue(NamedTuple):
    """A wait counts from the first cycle that had room for the instruction."""

    arm: int
    arm_wait: int
    arm_reason: Reason
    neon: int | None
    neon_wait: int
    neon_reason: Reason
    elapsed: int  # `Pipeline.elapsed` after this instruction

    def waits(self) -> Iterator[tuple[str, int]]:
        """Each reason in words, with its cycles."""
        for side, cycles, reason in ("ARM", self.arm_wait, self.arm_reason), ("NEON", self.neon_wait, self.neon_reason):
            if cycles:
                yield f"{side}: {reason if isinstance(reason, str) else 'needs ' + register_name(reason)}", cycles


def floors(timings: Sequence[Timing]) -> dict[str, float]:
    """The cycles that each resource needs for these instructions, in any order."""

    def pipe(name: str) -> int:  # the middle steps of a long instruction in the other pipe pair with nothing
        return sum(t.cycles if t.pipe == name else max(t.cycles - 2, 0) for t in timings if t.pipe)

    return {
        "pipe A": pipe("A"),
        "pipe P": pipe("P"),
        "memory": sum(timing.cycles for timing in timings if timing.memory),
        "issue slots": sum(0.5 if timing.pipe else timing.cycles - 0.5 for timing in timings),
    }


class Pipeline:
    def __init__(self, core: Core, registers: int = REGISTER_COUNT) -> None:
        self.settings = core.settings
        self.ready = [LONG_AGO] * registers  # the cycle in which a register could be read in stage 0
        self.chains = [("", LONG_AGO)] * registers  # kind and `ready` of the last multiply into each register
        self.arm_cycle = self.neon_cycle = -1  # the last cycle in use
        self.arm_partner: Timing | None = None  # what is alone in that cycle
        self.neon_partner = ""  # the pipe that is alone in that cycle
        self.fetch_cycle = -1
        self.memory_free = self.moves_done = 0
        self.arm_issues = [LONG_AGO] * self.settings["fetch_queue"]  # when the last entries left each queue
        self.neon_issues = [LONG_AGO] * self.settings["neon_queue"]
        self.load_issues = [LONG_AGO] * self.settings["load_queue"]
        self.neon_stores: dict[int, int] = {}  # granule: cycle
        self.neon_loads: dict[int, int] = {}

    @property
    def elapsed(self) -> int:
        """Cycles until both pipelines have issued everything."""
        return max(self.arm_cycle, self.neon_cycle) + 1

    def fork(self) -> "Pipeline":
        twin = object.__new__(Pipeline)
        twin.__dict__.update(self.__dict__)
        twin.ready, twin.chains = self.ready[:], self.chains[:]
        twin.neon_stores, twin.neon_loads = self.neon_stores.copy(), self.neon_loads.copy()
        return twin

    def run(self, steps: Iterable[Step], log: list[Issue] | None = None) -> None:
        """One long loop on local variables, because both the model and the scheduler spend their time here."""
        settings, ready = self.settings, self.ready
        fetch_queue, neon_queue, load_queue = settings["fetch_queue"], settings["neon_queue"], settings["load_queue"]
        arm_cycle, arm_partner, fetch_cycle = self.arm_cycle, self.arm_partner, self.fetch_cycle
        neon_cycle, neon_partner = self.neon_cycle, self.neon_partner
        memory_free, moves_done = self.memory_free, self.moves_done
        arm_issues, neon_issues, load_issues = self.arm_issues[:], self.neon_issues[:], self.load_issues[:]
        neon_stores, neon_loads = self.neon_stores, self.neon_loads
        hold = settings["hold"]
        reason: Reason
        neon_reason: Reason

        for timing, granules, fetches, mispredicted, unaligned in steps:
            pipe, cycles, memory = timing.pipe, timing.cycles, timing.memory

            # The ARM pipeline, which every instruction passes. First, can it be the second of a pair?
            reason = ""
            if arm_partner is None:
                room = cycle = arm_cycle + 1
            else:
                room = cycle = arm_cycle
                if cycles > 1 and (not pipe or (hold and memory)):
                    cycle, reason = cycle + 1, "needs the first slot"
                elif timing.branch and arm_partner.branch:
                    cycle, reason = cycle + 1, "second branch"
                elif timing.results and not timing.destinations.isdisjoint(arm_partner.destinations):
                    cycle, reason = cycle + 1, "same destination"
            if fetches:
                if mispredicted:
                    fetch_cycle = cycle = arm_cycle + 1 + settings["mispredict"]
                    reason = "mispredicted branch"
                else:
                    fetch_cycle += fetches
                    if fetch_cycle < arm_issues[-fetch_queue]:
                        fetch_cycle = arm_issues[-fetch_queue]
                    if fetch_cycle > cycle:
                        cycle, reason = fetch_cycle, "fetch"
            for register, stage in timing.reads:
                if ready[register] - stage > cycle:
                    cycle, reason = ready[register] - stage, register
            if moves_done > cycle and not timing.to_arm:
                cycle, reason = moves_done, "move from NEON"
            if memory:
                if memory_free > cycle:
                    cycle, reason = memory_free, "memory pipe"
                for granule in granules:
                    if granule in neon_stores and not (pipe and memory == STORE):
                        clear = neon_stores[granule] + settings["reload" if pipe else "neon_store_to_arm"]
                        if clear > cycle:
                            cycle, reason = clear, "NEON store to the same 16 bytes"
                    if memory == STORE and not pipe and granule in neon_loads:
                        clear = neon_loads[granule] + settings["neon_load_to_arm_store"]
                        if clear > cycle:
                            cycle, reason = clear, "NEON load of the same 16 bytes"
            if pipe:
                if neon_issues[-neon_queue] >= cycle:
                    cycle, reason = neon_issues[-neon_queue] + 1, "NEON queue full"
                if memory == LOAD and load_issues[cycles - 1 - load_queue] >= cycle:
                    cycle, reason = load_issues[cycles - 1 - load_queue] + 1, "load queue full"
                arm_partner = timing if cycle > arm_cycle else None
                arm_cycle = cycle
                if memory:
                    memory_free = cycle + cycles
                    if hold and cycles > 1:
                        arm_partner, arm_cycle = timing, memory_free - 1
            else:
                if timing.chain:
                    cycle, reason = self._multiply(timing, timing.results, cycle, reason)
                if unaligned:
                    cycle, reason = cycle + settings["unaligned"], "unaligned access"
                arm_partner = timing if cycle > arm_cycle else None
                arm_cycle = cycle + cycles - 1
                if memory:
                    memory_free = arm_cycle + 1
            for register, stage in timing.results:
                ready[register] = cycle + stage + 1
            arm_issues.append(cycle)
            if not pipe:
                if log is not None:
                    log.append(Issue(cycle, cycle - room, reason, None, 0, "", max(arm_cycle, neon_cycle) + 1))
                continue

            # The NEON pipeline: a step of pipe A and a step of pipe P share a cycle.
            neon_room = start = neon_cycle if neon_partner and neon_partner != pipe else neon_cycle + 1
            neon_reason = ""
            if cycle > start:
                start, neon_reason = cycle, "queue empty"
            for register, stage in timing.neon_reads:
                if ready[register] - stage > start:
                    start, neon_reason = ready[register] - stage, register
            if timing.chain:
                start, neon_reason = self._multiply(timing, timing.neon_results, start, neon_reason)
            for register, stage in timing.neon_results:
                ready[register] = start + stage + 1
            neon_partner = pipe if cycles > 1 or start > neon_cycle else ""
            neon_cycle = start + cycles - 1
            neon_issues.append(start)
            if memory:
                if memory == LOAD:
                    load_issues += range(start, start + cycles)
                accesses = neon_loads if memory == LOAD else neon_stores
                for granule in granules:
                    accesses[granule] = start
            elif timing.to_arm:
                moves_done = start + settings["move_to_arm"]
            if log is not None:
                log.append(Issue(cycle, cycle - room, reason, start, start - neon_room, neon_reason, neon_cycle + 1))

        self.arm_cycle, self.arm_partner, self.fetch_cycle = arm_cycle, arm_partner, fetch_cycle
        self.neon_cycle, self.neon_partner = neon_cycle, neon_partner
        self.memory_free, self.moves_done = memory_free, moves_done
        self.arm_issues, self.neon_issues = arm_issues[-fetch_queue:], neon_issues[-neon_queue:]
        self.load_issues = load_issues[-load_queue:]

    def _multiply(
        self, timing: Timing, results: Iterable[tuple[int, int]], cycle: int, reason: Reason
    ) -> tuple[int, Reason]:
        """Waits for the accumulator, which comes sooner from a multiply of the same kind, and notes this one's kind."""
        ready, chains = self.ready, self.chains
        for register, stage, chained_stage in timing.accumulators:
            clear = ready[register] - (chained_stage if chains[register] == (timing.chain, ready[register]) else stage)
            if clear > cycle:
                cycle, reason = clear, register
        for register, stage in results:
            chains[register] = (timing.chain, cycle + stage + 1)
        return cycle, reason

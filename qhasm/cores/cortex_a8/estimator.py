"""The rules of `pipeline`, without instruction fetch, in the form in which the search runs them."""

from collections.abc import Iterable, Mapping, Sequence

from qhasm.cores.base import LONG_AGO, Estimator, Item, Profile, State, issue_weight, last_writers
from qhasm.cores.cortex_a8.facts import LOAD, STORE
from qhasm.cores.cortex_a8.pipeline import Step

# The list of times holds two rings, for the NEON queue and the load queue, and then two times for each step.
_RING = 512
_MASK = _RING - 1
_PIPES = {"": 0, "A": 1, "P": 2}
Waits = dict[int, int]


class A8Estimator(Estimator):
    reach = 16

    def __init__(
        self, settings: Mapping[str, int], steps: Sequence[Step], loop: bool, floors: Mapping[str, float]
    ) -> None:
        self.settings = settings
        self.neon_queue = settings["neon_queue"]
        arm, neon = max(floors["issue slots"], floors["memory"]), max(floors["pipe A"], floors["pipe P"])
        self.arm_weight = issue_weight(arm, neon)
        main = "A" if floors["pipe A"] >= floors["pipe P"] else "P"
        self.unfilled = (1, 0.9, 0.1) if main == "A" else (1, 0.1, 0.9)  # by the pipe that is alone in the last cycle
        self.items, self.profiles = [], []
        written = last_writers([step.timing.results + step.timing.neon_results for step in steps], loop)
        for at, (step, writers) in enumerate(zip(steps, written, strict=True)):
            timing = step.timing
            arm_waits, neon_waits = _waits(steps, at, writers)
            special = (timing.memory, step.granules, timing.to_arm) if timing.memory or timing.to_arm else None
            here = 2 * _RING + 2 * at
            waits = _by_time(arm_waits, 0), _by_time(neon_waits, 1)
            self.items.append((_PIPES[timing.pipe], timing.cycles, here, *waits, special))
            work = self.arm_weight * (0.5 if timing.pipe else timing.cycles - 0.5)
            work += (1 - self.arm_weight) * timing.cycles * (timing.pipe == main)
            side = "NEON" if timing.pipe else "ARM"
            self.profiles.append(Profile(side, timing.pipe, timing.pipe == "P", work, arm_waits | neon_waits))

    def start(self) -> tuple[State, list[int]]:
        return (0.0, 0, -1, 0, 0, 0, (0, 0, {})), [LONG_AGO] * (2 * _RING + 2 * len(self.items))

    def run(self, state: State, items: Iterable[Item], times: list[int]) -> State:
        """`slot` counts half cycles of the ARM pipeline. `queued` counts NEON instructions."""
        _, slot, neon_cycle, partner, queued, moves_done, memory = state
        depth = self.neon_queue
        for pipe, cycles, here, arm_waits, neon_waits, special in items:
            cycle = room = slot >> 1
            if arm_waits:
                for source, delay in arm_waits:
                    if times[source] + delay > cycle:
                        cycle = times[source] + delay
            if moves_done > cycle and not (special and special[2]):
                cycle = moves_done
            if special and special[0]:
                cycle = self._memory_wait(cycle, pipe, cycles, special, memory, times)
            if pipe:
                if times[queued - depth & _MASK] >= cycle:
                    cycle = times[queued - depth & _MASK] + 1
                slot = slot + 1 if cycle == room else 2 * cycle + 1
                start = neon_cycle if partner and partner != pipe else neon_cycle + 1
                if cycle > start:
                    start = cycle
                for source, delay in neon_waits:
                    if times[source] + delay > start:
                        start = times[source] + delay
                times[here + 1] = times[queued & _MASK] = start
                queued += 1
                partner = pipe if start > neon_cycle or cycles > 1 else 0
                neon_cycle = start + cycles - 1
                if special:
                    times[here] = cycle
                    if special[0]:
                        memory = _after_neon_access(cycle + cycles, start, cycles, special, memory, times)
                    else:
                        moves_done = start + self.settings["move_to_arm"]
                continue
            if cycles == 1:
                slot = slot + 1 if cycle == room else 2 * cycle + 1
            else:
                if cycle == room and slot & 1:  # it needs the first slot
                    cycle += 1
                slot = 2 * (cycle + cycles) - 1
            times[here] = cycle
            if special:
                memory = cycle + cycles, memory[1], memory[2]
        arm, neon = slot / 2, neon_cycle + self.unfilled[partner]
        if neon < arm - 0.5:
            neon = arm - 0.5
        return neon + self.arm_weight * (arm - neon), slot, neon_cycle, partner, queued, moves_done, memory

    def _memory_wait(self, cycle: int, pipe: int, cycles: int, special: Item, memory: State, times: list[int]) -> int:
        (access, granules, _), (free, loaded, recent) = special, memory
        settings = self.settings
        if free > cycle:
            cycle = free
        for granule in granules:
            if (STORE, granule) in recent and not (pipe and access == STORE):
                cycle = max(cycle, recent[STORE, granule] + settings["reload" if pipe else "neon_store_to_arm"])
            if access == STORE and not pipe and (LOAD, granule) in recent:
                cycle = max(cycle, recent[LOAD, granule] + settings["neon_load_to_arm_store"])
        if pipe and access == LOAD:
            left: int = times[_RING + (loaded + cycles - 1 - settings["load_queue"] & _MASK)]
            if left >= cycle:
                return left + 1
        return cycle


def _after_neon_access(free: int, start: int, cycles: int, special: Item, memory: State, times: list[int]) -> State:
    """When the memory pipe is free, the cycles of data loaded so far, and when NEON last accessed each granule."""
    (access, granules, _), (_, loaded, recent) = special, memory
    if access == LOAD:
        for cycle in range(start, start + cycles):
            times[_RING + (loaded & _MASK)] = cycle
            loaded += 1
    if granules:
        recent = recent | {(access, granule): start for granule in granules}
    return free, loaded, recent


def _waits(steps: Sequence[Step], at: int, writers: Mapping[int, tuple[int, int]]) -> tuple[Waits, Waits]:
    """The steps that one waits for in the ARM pipeline and in NEON's, with the cycles."""
    timing = steps[at].timing
    arm: Waits = {}
    neon: Waits = {}

    def wait(waits: Waits, register: int, stage: int, chained_stage: int | None = None) -> None:
        if register in writers:
            source, result = writers[register]
            if chained_stage is not None and steps[source].timing.chain == timing.chain:
                stage = chained_stage
            waits[source] = max(waits.get(source, LONG_AGO), result + 1 - stage)

    for register, stage in timing.reads:
        wait(arm, register, stage)
    for register, stage in timing.neon_reads:
        wait(neon, register, stage)
    for accumulator in timing.accumulators:
        wait(neon if timing.pipe else arm, *accumulator)
    for source in (writers[register][0] for register in timing.destinations if register in writers):
        earlier = steps[source].timing  # two writes of one register cannot pair
        arm[source] = max(arm.get(source, LONG_AGO), 1 if earlier.pipe else earlier.cycles)
    return arm, neon


def _by_time(waits: Waits, pipeline: int) -> tuple[tuple[int, int], ...]:
    """A wait of no cycles is none, as both pipelines issue in order."""
    return tuple((2 * _RING + 2 * source + pipeline, delay) for source, delay in waits.items() if delay > 0)

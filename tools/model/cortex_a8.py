"""Turns the trace of a call into Cortex-A8 cycles."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from qhasm.cores.cortex_a8 import LOAD, Core, Timing, TimingError
from qhasm.cores.cortex_a8.pipeline import Issue, Pipeline, Step

from .armv7_trace import Trace, Tracer
from .errors import ModelError
from .measurement import Event, Measurement, addresses
from .predictor import Predictor
from .program import RETURN_ADDRESS, Program
from .trace import Instruction

GRANULE, FETCH_WORD = 16, 8


@dataclass(frozen=True)
class Recording:
    """Two calls in a row, of which the first trains the branch predictor. It can be timed under any assumptions."""

    warm_up: list[tuple[Instruction[Timing], int]]  # branches and where they led
    trace: Trace
    result: int  # r0 after the second call
    pipelines: tuple[str, ...] = ("ARM", "NEON")

    def time(self, assume: Mapping[str, int] | None = None, log: list[Issue] | None = None) -> Measurement:
        """`log` receives an entry for each instruction of the trace."""
        core = check_assumptions(assume)
        steps = list(self._steps(core))
        pipeline = Pipeline(core)
        pipeline.run(steps, log)
        busy: Counter[str] = Counter()
        executed = Counter(instruction for instruction, _ in self.trace)
        for instruction, count in executed.items():
            timing = core.timing(instruction.text)
            busy[timing.pipe] += count * timing.cycles
        return Measurement(
            cycles=pipeline.elapsed,
            instructions=len(steps),
            floors={"pipe A": busy["A"], "pipe P": busy["P"], "issue slots": (len(steps) + 1) // 2},
            mispredictions=sum(step.mispredicted for step in steps),
            code=addresses((instruction.address, instruction.size) for instruction in executed),
            data=addresses((at, instruction.timing.size) for instruction, at in self.trace if at is not None),
        )

    def events(self, assume: Mapping[str, int] | None = None) -> Iterator[Event]:
        log: list[Issue] = []
        self.time(assume, log)
        for (instruction, _), issue in zip(self.trace, log, strict=True):
            yield Event(instruction, (issue.arm, issue.neon), instruction.timing.pipe, [*issue.waits()], issue.elapsed)

    def _steps(self, core: Core) -> Iterator[Step]:
        predictor = Predictor(core.settings)
        predictor.enter()
        for branch, destination in self.warm_up:
            predictor.mispredicts(branch, destination)
        predictor.enter()
        straight: dict[Instruction[Timing], Step] = {}  # the step of an instruction that is reached by falling through
        previous = None
        for instruction, address in self.trace:
            step = straight.get(instruction)
            if step is None:
                step = Step(core.timing(instruction.text), fetches=_words(instruction.address - 1, instruction))
                straight[instruction] = step
            if previous is None:
                step = step._replace(fetches=1 + _words(instruction.address, instruction))
            elif previous.timing.branch:
                if predictor.mispredicts(previous, instruction.address):
                    step = step._replace(fetches=1, mispredicted=True)
                elif instruction.address != previous.address + previous.size:  # a taken branch loses a fetch cycle
                    step = step._replace(fetches=2 + _words(instruction.address, instruction))
            yield step if address is None else _accessing(step, address)
            previous = instruction


def check_assumptions(assume: Mapping[str, int] | None) -> Core:
    try:
        return Core("cortex-a8", assume)
    except TimingError as error:
        raise ModelError(str(error)) from error


def _words(fetched: int, instruction: Instruction[Timing]) -> int:
    """The fetches still needed for an instruction when the byte at `fetched` has arrived."""
    return (instruction.address + instruction.size - 1) // FETCH_WORD - fetched // FETCH_WORD


def _accessing(step: Step, address: int) -> Step:
    timing = step.timing
    last = address + timing.size - 1
    boundary = 16 if timing.memory == LOAD else 8
    unaligned = not timing.pipe and timing.size <= 4 and address // boundary != last // boundary
    granules = tuple(range(address // GRANULE, last // GRANULE + 1))
    return Step(timing, granules, step.fetches, step.mispredicted, unaligned)


def record(
    program: Program, function: str, arguments: tuple[str | int, ...], between: Callable[[], object]
) -> Recording:
    tracer = Tracer(program)
    first, _ = tracer.trace(function, arguments, with_addresses=False)
    branches = [(this, after.address) for (this, _), (after, _) in pairwise(first) if this.timing.branch]
    branches.append((first[-1][0], RETURN_ADDRESS))
    between()
    return Recording(branches, *tracer.trace(function, arguments, with_addresses=True))

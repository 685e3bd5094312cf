"""The model's tables: listing, stalls, profile and summary."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from qhasm.cores.cortex_a8.pipeline import Issue

from .image import Image
from .measurement import Measurement
from .trace import Instruction, Trace


def function_name(image: Image, instruction: Instruction) -> str:
    function = image.function_at(instruction.address)
    return function.name if function else "?"


def _costs(trace: Trace, log: list[Issue]) -> Iterator[tuple[Instruction, Issue, int]]:
    """Charges each instruction with the cycles by which it moved the end of the run."""
    elapsed = 0
    for (instruction, _), issue in zip(trace, log, strict=True):
        yield instruction, issue, issue.elapsed - elapsed
        elapsed = issue.elapsed


def listing(image: Image, trace: Trace, log: list[Issue], sources: Mapping[int, str], cycles: range) -> Iterator[str]:
    """Every executed instruction that passed the ARM pipeline in one of these cycles."""
    yield f"{'ARM':>7} {'NEON':>7}    {'instruction':40} {'waited':46} source"
    for (instruction, _), issue in zip(trace, log, strict=True):
        if issue.arm in cycles:
            neon = "" if issue.neon is None else issue.neon
            waited = ", ".join(f"+{count} {reason}" for reason, count in issue.waits())
            source = sources.get(instruction.address) or image.place(instruction.address)
            yield f"{issue.arm:7} {neon:>7} {instruction.timing.pipe:1}  {instruction.text:40} {waited:46} {source}"


def stalls(image: Image, trace: Trace, log: list[Issue], sources: Mapping[int, str]) -> Iterator[str]:
    """Each instruction once, in address order, with its totals."""
    runs: Counter[Instruction] = Counter()
    cycles: Counter[Instruction] = Counter()
    waits: defaultdict[Instruction, Counter[str]] = defaultdict(Counter)
    for instruction, issue, cost in _costs(trace, log):
        runs[instruction] += 1
        cycles[instruction] += cost
        for reason, count in issue.waits():
            waits[instruction][reason] += count
    yield f"{'runs':>7} {'cycles':>7}    {'instruction':40} {'waited':46} source"
    for instruction in sorted(runs, key=lambda instruction: instruction.address):
        waited = ", ".join(f"+{count} {reason}" for reason, count in waits[instruction].most_common())
        source = sources.get(instruction.address) or image.place(instruction.address)
        totals = f"{runs[instruction]:7} {cycles[instruction]:7}"
        yield f"{totals} {instruction.timing.pipe:1}  {instruction.text:40} {waited:46} {source}"


def profile(image: Image, trace: Trace, log: list[Issue]) -> Iterator[str]:
    names = {instruction: function_name(image, instruction) for instruction in {entry[0] for entry in trace}}
    cycles: Counter[str] = Counter()
    instructions: Counter[str] = Counter()
    for instruction, _, cost in _costs(trace, log):
        cycles[names[instruction]] += cost
        instructions[names[instruction]] += 1
    yield f"{'cycles':>10} {'share':>6} {'instructions':>13}  function"
    for name, count in cycles.most_common():
        yield f"{count:10} {count / cycles.total():6.1%} {instructions[name]:13}  {name}"


def summary(measurement: Measurement) -> Iterator[str]:
    """Ends with the bare number of cycles, for scripts."""
    m = measurement
    yield f"instructions: {m.instructions}; mispredicted branches: {m.mispredictions}"
    yield f"floors: pipe A {m.a_cycles}, pipe P {m.p_cycles}, issue slots {(m.instructions + 1) // 2}"
    yield f"code touched: {m.code_bytes} bytes in {m.code_lines} cache lines"
    yield f"data touched: {m.data_bytes} bytes in {m.data_lines} cache lines"
    yield "modelled Cortex-A8 cycles:"
    yield str(m.cycles)

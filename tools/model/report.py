"""The model's tables: listing, stalls, profile and summary."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .image import Image
from .measurement import Event, Measurement
from .trace import Instruction


def function_name(image: Image, instruction: Instruction[Any]) -> str:
    function = image.function_at(instruction.address)
    return function.name if function else "?"


def _costs(events: Sequence[Event]) -> Iterator[tuple[Event, int]]:
    """Charges each instruction with the cycles by which it moved the end of the run."""
    elapsed = 0
    for event in events:
        yield event, event.elapsed - elapsed
        elapsed = event.elapsed


def _heading(columns: Sequence[str]) -> str:
    return f"{' '.join(f'{column:>7}' for column in columns)}    {'instruction':40} {'waited':46} source"


def _row(image: Image, numbers: Sequence[int | None], event: Event, sources: Mapping[int, str]) -> str:
    columns = " ".join(f"{'' if number is None else number:>7}" for number in numbers)
    waited = ", ".join(f"+{count} {reason}" for reason, count in event.waits)
    source = sources.get(event.instruction.address) or image.place(event.instruction.address)
    return f"{columns} {event.pipe:1}  {event.instruction.text:40} {waited:46} {source}"


def listing(
    image: Image, pipelines: Sequence[str], events: Sequence[Event], sources: Mapping[int, str], cycles: range
) -> Iterator[str]:
    """Every executed instruction that passed the first pipeline in one of these cycles."""
    yield _heading(pipelines)
    yield from (_row(image, event.cycles, event, sources) for event in events if event.cycles[0] in cycles)


def stalls(image: Image, events: Sequence[Event], sources: Mapping[int, str]) -> Iterator[str]:
    """Each instruction once, in address order, with its totals."""
    runs: Counter[int] = Counter()
    cycles: Counter[int] = Counter()
    waits: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for event, cost in _costs(events):
        address = event.instruction.address
        runs[address] += 1
        cycles[address] += cost
        for reason, count in event.waits:
            waits[address][reason] += count
    yield _heading(("runs", "cycles"))
    for address, event in sorted({event.instruction.address: event for event in events}.items()):
        yield _row(image, (runs[address], cycles[address]), event._replace(waits=waits[address].most_common()), sources)


def profile(image: Image, events: Sequence[Event]) -> Iterator[str]:
    names = {instruction: function_name(image, instruction) for instruction in {event.instruction for event in events}}
    cycles: Counter[str] = Counter()
    instructions: Counter[str] = Counter()
    for event, cost in _costs(events):
        cycles[names[event.instruction]] += cost
        instructions[names[event.instruction]] += 1
    yield f"{'cycles':>10} {'share':>6} {'instructions':>13}  function"
    for name, count in cycles.most_common():
        yield f"{count:10} {count / cycles.total():6.1%} {instructions[name]:13}  {name}"


def summary(core: str, measurement: Measurement) -> Iterator[str]:
    """Ends with the bare number of cycles, for scripts."""
    m = measurement
    branches = "" if m.mispredictions is None else f"; mispredicted branches: {m.mispredictions}"
    yield f"instructions: {m.instructions}{branches}"
    yield "floors: " + ", ".join(f"{resource} {cycles:.0f}" for resource, cycles in m.floors.items())
    yield f"code touched: {m.code_bytes} bytes in {m.code_lines} cache lines"
    yield f"data touched: {m.data_bytes} bytes in {m.data_lines} cache lines"
    yield f"modelled {core} cycles:"
    yield str(m.cycles)

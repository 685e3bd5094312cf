"""Traces a call of a 64-bit program, and turns the trace into cycles.

No rule of these cores depends on an address or on the history of branches, so the tracer takes a block at a time.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from capstone import CS_ARCH_ARM64, CS_MODE_ARM, Cs
from unicorn import UC_HOOK_BLOCK, UC_HOOK_MEM_READ, UC_HOOK_MEM_WRITE, Uc

from qhasm.cores.aarch64.facts import Timing, Timings
from qhasm.cores.aarch64.pipeline import Issue, floors, pipeline_of

from .errors import ModelError
from .machines import AARCH64, core_named
from .measurement import Event, Measurement, addresses
from .program import Program
from .trace import Instruction, disassembled, endless, hooked, not_an_instruction

Trace = list[tuple[Instruction[Timing], None]]
_timings = cache(Timings)


@dataclass(frozen=True)
class Recording:
    core: Timings
    trace: Trace
    accesses: set[tuple[int, int]]  # (address, size)
    result: int  # x0
    pipelines: tuple[str, ...] = ("cycle",)

    def on(self, name: str) -> "Recording":
        """The same instructions on another 64-bit core."""
        if core_named(name).machine is not AARCH64:
            raise ModelError(f"the {core_named(name).title} cannot run a 64-bit program")
        return replace(self, core=_timings(core_named(name).table))

    def time(self, assume: Mapping[str, int] | None = None, log: list[Issue] | None = None) -> Measurement:
        check_assumptions(assume)
        distinct = {instruction: self.core.timing(instruction.text) for instruction, _ in set(self.trace)}
        timings = [distinct[instruction] for instruction, _ in self.trace]
        pipeline = pipeline_of(self.core)
        pipeline.run(timings, log)
        code = addresses((instruction.address, instruction.size) for instruction in distinct)
        needs = floors(self.core, timings)
        return Measurement(pipeline.elapsed, len(timings), needs, None, code, addresses(self.accesses))

    def events(self, assume: Mapping[str, int] | None = None) -> Iterator[Event]:
        log: list[Issue] = []
        self.time(assume, log)
        for (instruction, _), issue in zip(self.trace, log, strict=True):
            yield Event(instruction, (issue.cycle,), "", list(issue.waits()), issue.elapsed)


def check_assumptions(assume: Mapping[str, int] | None) -> None:
    if assume:
        raise ModelError(f"'{next(iter(assume))}' is not an open assumption; the 64-bit cores have none")


def record(
    program: Program, function: str, arguments: tuple[str | int, ...], between: Callable[[], object]
) -> Recording:
    core, decoder = _timings(program.core.table), Cs(CS_ARCH_ARM64, CS_MODE_ARM)
    blocks: dict[tuple[int, int], Trace] = {}
    decoded: dict[int, tuple[Instruction[Timing], None]] = {}
    trace: Trace = []
    accesses: set[tuple[int, int]] = set()

    def decode(address: int, size: int) -> Trace:
        found = list(decoder.disasm_lite(program.read(address, size), address))
        if 4 * len(found) < size:
            raise not_an_instruction(program, address + 4 * len(found))
        return [decoded.setdefault(each[0], (disassembled(program, each, core.timing), None)) for each in found]

    def on_block(_cpu: Uc, address: int, size: int, _data: None) -> None:
        if (address, size) not in blocks:
            blocks[address, size] = decode(address, size)
        trace.extend(blocks[address, size])
        if len(trace) > program.limit:
            raise endless(program, function)

    def on_access(_cpu: Uc, _kind: int, address: int, size: int, _value: int, _data: None) -> None:
        accesses.add((address, size))

    program.call(function, *arguments)
    between()
    with hooked(program, {UC_HOOK_BLOCK: on_block, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE: on_access}):
        return Recording(core, trace, accesses, program.call(function, *arguments))

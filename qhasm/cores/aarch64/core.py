"""A 64-bit core as `schedule` and `--explain` see it. Its steps are timings, as no hazard in memory is modelled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from qhasm.cores.aarch64.estimator import InOrderEstimator
from qhasm.cores.aarch64.facts import STORE, Timing, Timings
from qhasm.cores.aarch64.pipeline import Issue, Pipeline, floors, fused, pipeline_of, time_loop
from qhasm.cores.aarch64.syntax import SP, V0, Operand
from qhasm.cores.base import Cells, Core, Path, Transfer
from qhasm.ir.program import CORE


class AArch64(Core):
    stack_pointer = SP

    def __init__(self, name: str) -> None:
        self.facts = Timings(name)
        self.name, self.short_name, self.title = name, name.partition("-")[2], name.title()
        self.in_order = not self.facts.settings["window"]
        self.settling = 16 + 4 * self.facts.settings["window"]
        self.columns = (self.short_name.upper(), *["waited"] * self.in_order)

    def timing(self, text: str) -> Timing:
        return self.facts.timing(text)

    def register(self, pool: str, number: int) -> int:
        return number if pool == CORE else V0 + number

    def transfer(self, timing: Timing) -> Transfer | None:
        address = timing.syntax.address
        if address is None or not timing.size:
            return None
        index = address.base if address.offset is None else address.index
        return Transfer(address.base, address.offset or 0, index, timing.size, timing.memory == STORE)

    def pointer_step(self, timing: Timing) -> tuple[int, int, int] | None:
        syntax = timing.syntax
        if address := syntax.address:
            return None if address.increment is None else (address.base, address.base, address.increment)
        match syntax.mnemonic, syntax.operands:
            case "mov", [Operand("r", (result,), 8), Operand("r", (source,), 8)]:
                return result, source, 0
            case "add" | "sub", [Operand("r", (result,), 8), Operand("r", (source,), 8), Operand(constant=int(amount))]:
                return result, source, amount if syntax.mnemonic == "add" else -amount
        return None

    def steps(self, timings: Sequence[tuple[Timing, Callable[[int], int], Sequence[int]]]) -> list[Timing]:
        return [
            replace(
                timing,
                reads=tuple((number(register), stage) for register, stage in timing.reads),
                results=tuple((number(register), stage) for register, stage in timing.results),
                accumulators=tuple((number(register), late, soon) for register, late, soon in timing.accumulators),
            )
            for timing, number, _ in timings
        ]

    def fuses(self, first: Timing, second: Timing) -> bool:
        return fused(second, first)

    def floors(self, steps: Sequence[Timing]) -> dict[str, float]:
        return floors(self.facts, steps)

    def pipeline(self, registers: int) -> Pipeline:
        return pipeline_of(self.facts, registers)

    def estimator(self, steps: Sequence[Timing], loop: bool, floors: Mapping[str, float]) -> InOrderEstimator:
        return InOrderEstimator(self.facts, steps, loop, floors)

    def explain_path(self, path: Path) -> list[Cells]:
        return self._cells(self._log([timing for _, timing in path]), 0)

    def explain_loop(self, turn: Path) -> tuple[float, dict[str, float], list[Cells]]:
        timings = [timing for _, timing in turn]
        last = self._log(timings * (3 + self.settling // len(turn)))[-len(turn) :]
        return time_loop(self.facts, timings), self.floors(timings), self._cells(last, min(each.cycle for each in last))

    def _log(self, timings: list[Timing]) -> list[Issue]:
        log: list[Issue] = []
        pipeline_of(self.facts).run(timings, log)
        return log

    def _cells(self, log: list[Issue], start: int) -> list[Cells]:
        """Out of order nearly everything waits, and holds nothing up by that, so only the cycle is shown."""
        rows = [[str(each.cycle - start), ", ".join(f"+{n} {reason}" for reason, n in each.waits())] for each in log]
        return [row[: len(self.columns)] for row in rows]

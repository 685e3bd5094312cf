"""Gives the timing of one AArch64 instruction on one core: its pipes, and when it reads or delivers each register."""

from dataclasses import dataclass
from pathlib import Path

from qhasm.cores.aarch64.syntax import FLAGS, LR, Operand, Syntax, parse
from qhasm.cores.table import Row, TimingError, evaluate, read_table

TABLES = Path(__file__).parent
CORES = ("cortex-a53", "cortex-a72", "neoverse-n1")
LOAD, STORE = 1, 2
Stages = tuple[tuple[int, int], ...]  # (register, stage)


@dataclass(frozen=True, slots=True)
class Timing:
    syntax: Syntax
    unit: str
    pipes: tuple[tuple[int, ...], ...]  # the choices; it holds every pipe of the one that it takes
    cycles: int  # for which it holds them
    slots: int  # of the core's width
    reads: Stages
    results: Stages
    accumulators: tuple[tuple[int, int, int], ...]  # (register, stage, stage if it comes from the same `chain`)
    chain: str  # the kind of multiply, or empty
    fuses: str  # the mnemonic that it joins for nothing, if that comes just before and delivers its one register
    latency: int  # of its last result
    memory: int  # 0, LOAD or STORE
    size: int  # bytes accessed
    branch: bool


class Timings:
    """A core's table, applied to instructions."""

    def __init__(self, name: str) -> None:
        if name not in CORES:
            raise TimingError(f"there is no timing table for '{name}'; the 64-bit cores are: {', '.join(CORES)}")
        self.name = name
        self.table = read_table(TABLES / f"{name}.timing")
        self.settings = self.table.settings
        units = {unit: [choice.split("+") for choice in choices] for unit, choices in self.table.units.items()}
        self.pipes = list(dict.fromkeys(pipe for choices in units.values() for choice in choices for pipe in choice))
        self._units = {
            unit: tuple(tuple(map(self.pipes.index, choice)) for choice in choices) for unit, choices in units.items()
        }
        self._known: dict[str, Timing] = {}

    def timing(self, text: str) -> Timing:
        if text not in self._known:
            self._known[text] = self._look_up(text)
        return self._known[text]

    def _look_up(self, text: str) -> Timing:
        try:
            syntax = parse(text)
        except (IndexError, ValueError):
            syntax = Syntax("")
        facts = self.settings | _facts(syntax)
        for row in self.table.rows.get(syntax.mnemonic, ()):
            operands = _bind(row, syntax)
            if operands is not None and all(facts[name] in values for name, values in row.when.items()):
                return self._apply(row, syntax, operands, facts)
        raise TimingError(f"the {self.name} table has no timing for '{text}'")

    def _apply(self, row: Row, syntax: Syntax, operands: dict[str, tuple[int, ...]], facts: dict[str, int]) -> Timing:
        cycles = facts["cycles"] = evaluate(row.cycles, facts)
        reads: list[tuple[int, int]] = []
        accumulators: list[tuple[int, int, int]] = []
        for name, expression in row.reads.items():
            plain, _, chained = expression.partition("|")
            if chained:
                accumulators += [(r, evaluate(plain, facts), evaluate(chained, facts)) for r in operands[name]]
            else:
                reads += [(r, evaluate(plain, facts)) for r in operands[name]]
        results = [
            (register, evaluate(expression, facts | {"i": i}))
            for name, expression in row.results.items()
            for i, register in enumerate(operands[name])
        ]
        if address := syntax.address:
            reads += [(register, facts["early"]) for register in (address.base, address.index) if register is not None]
            results += [(address.base, facts["early"])] if address.writeback else []
        memory = LOAD if "load" in row.traits else STORE if "store" in row.traits else 0
        wide = facts["q"] or "wide" in row.traits
        unit = f"{row.unit}.q" if wide and f"{row.unit}.q" in self._units else row.unit
        return Timing(
            syntax=syntax,
            unit=unit,
            pipes=self._units[unit],
            cycles=cycles,
            slots=facts["wide_slots"] if wide and not memory else 1,
            reads=tuple(reads),
            results=tuple(results),
            accumulators=tuple(accumulators),
            chain=row.traits.get("chain", ""),
            fuses=row.traits.get("fuses", ""),
            latency=max([cycles, *(stage for _, stage in results)]),
            memory=memory,
            size=evaluate(row.traits["load" if memory == LOAD else "store"], facts) if memory else 0,
            branch="branch" in row.traits,
        )


def _facts(syntax: Syntax) -> dict[str, int]:
    """What a row's conditions and expressions may ask about an instruction."""
    first, *others = syntax.operands or [Operand()]
    data = [operand for operand in syntax.operands if operand.kind]
    return {
        "vector": first.kind == "v",
        "q": any(operand.width == 16 for operand in data),
        "size": 8 * (data[-1].element if data else 0),
        "shifted": syntax.shifted,
        "constant": len(data) == 1,
        "from_vector": any(operand.kind == "v" for operand in others),
        "from_integer": any(operand.kind == "r" for operand in others),
        "one_lane": first.lane,
        "from_lane": any(operand.lane for operand in others),
        "length": max((len(operand.registers) for operand in data), default=0),
        "width": first.width,
        "element": first.element,
        "bytes": sum(operand.width * max(len(operand.registers), 1) for operand in data),
    }


def _bind(row: Row, syntax: Syntax) -> dict[str, tuple[int, ...]] | None:
    """The registers behind each name of the row. Its last name takes all the operands that are left."""
    groups = [operand.registers for operand in syntax.operands]
    fixed = max(len(row.operands) - 1, 0)
    if len(groups) < fixed:
        return None
    rest = tuple(register for group in groups[fixed:] for register in group)
    return dict(zip(row.operands, [*groups[:fixed], rest], strict=False)) | {"flags": (FLAGS,), "link": (LR,)}

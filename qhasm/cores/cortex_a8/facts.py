"""Gives the timing of one instruction: its units, and the stage in which it reads or delivers each register."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from qhasm.cores.cortex_a8.syntax import D0, FLAGS, LR, PC, Operand, Syntax, parse
from qhasm.cores.table import Row, TimingError, evaluate, read_table

LOAD, STORE = 1, 2
Stages = tuple[tuple[int, int], ...]  # (register, stage)


@dataclass(frozen=True, slots=True)
class Timing:
    syntax: Syntax
    pipe: str  # "A" or "P" for a NEON instruction, otherwise empty
    cycles: int  # in that pipe, or else in the ARM pipeline
    reads: Stages  # in the ARM pipeline
    results: Stages
    neon_reads: Stages
    neon_results: Stages
    accumulators: tuple[tuple[int, int, int], ...]  # (register, stage, stage if it comes from the same `chain`)
    chain: str  # the kind of multiply, or empty
    destinations: frozenset[int]  # ARM registers that the other instruction of a pair may not write
    memory: int  # 0, LOAD or STORE
    size: int  # bytes accessed
    branch: bool
    conditional: bool
    call: bool
    to_arm: bool

    @property
    def pointer_step(self) -> tuple[int, int, int] | None:
        """(result, source, distance), if it always sets one register at a constant distance from another."""
        syntax, address = self.syntax, self.syntax.address
        if syntax.condition:
            return None
        if address and address.writeback and address.step is None and address.index is None:
            return address.base, address.base, self.size if address.increment is None else address.increment
        match syntax.mnemonic, syntax.operands:
            case "mov", [result, source] if source.kind == "r" and not syntax.shifted:
                return result.registers[0], source.registers[0], 0
            case "add" | "sub", [result, source, Operand(constant=int(amount))]:
                distance = amount if syntax.mnemonic == "add" else -amount
                return result.registers[0], source.registers[0], (distance + 2**31) % 2**32 - 2**31
        return None


class Core:
    """A timing table, with some of its open assumptions changed if `assume` says so."""

    def __init__(self, name: str = "cortex-a8", assume: Mapping[str, int] | None = None) -> None:
        self.name = name
        self.table = read_table(Path(__file__).with_name(f"{name}.timing"))
        self.settings = dict(self.table.settings)
        for key, value in (assume or {}).items():
            allowed = self.table.assumptions.get(key)
            if allowed is None:
                raise TimingError(f"'{key}' is not an open assumption; those are: {', '.join(self.table.assumptions)}")
            if value not in allowed:
                raise TimingError(f"the assumption '{key}' must be from {allowed[0]} to {allowed[-1]}, not {value}")
            self.settings[key] = value
        self._known: dict[str, Timing] = {}

    def timing(self, text: str) -> Timing:
        if text not in self._known:
            self._known[text] = self._look_up(text)
        return self._known[text]

    def _look_up(self, text: str) -> Timing:
        try:
            syntax = parse(text, self.table.rows)
        except (KeyError, IndexError, ValueError):
            syntax = None
        if syntax is not None:
            facts = self.settings | _facts(syntax)
            for row in self.table.rows[syntax.mnemonic]:
                operands = _bind(row, syntax)
                when = {"float": {0}} | row.when
                if operands is not None and all(facts[name] in values for name, values in when.items()):
                    return _apply(row, syntax, operands, facts)
        raise TimingError(f"the {self.name} table has no timing for '{text}'")


def _facts(syntax: Syntax) -> dict[str, int]:
    """What a row's conditions and expressions may ask about an instruction."""
    operands, address = syntax.operands, syntax.address
    kinds = [operand.kind for operand in operands]
    data = next((operand for operand in operands if operand.is_list), operands[0] if operands else Operand())
    length = len(data.registers)
    size = int("0" + syntax.datatype.lstrip("fipsu"))
    whole_hint = 8 if length % 2 else 16
    return {
        "q": "q" in kinds,
        "size": size,
        "float": syntax.datatype.startswith("f") and address is None,
        "constant": kinds[-1:] == [""],
        "shifted": syntax.shifted,
        "to_arm": kinds[:1] == ["r"],
        "from_arm": "r" in kinds[1:],
        "length": length,
        "all_lanes": data.lane == "[]",
        "one_lane": data.lane not in ("", "[]"),
        "bytes": int(syntax.mnemonic[3]) * size // 8 if data.is_list and data.lane else length * _width(data),
        "scaled": address is not None and address.shift not in (("lsl", 0), ("lsl", 2)),
        "loose": address is not None and address.hint < (1 if data.lane else whole_hint),
    }


def _width(operand: Operand) -> int:
    return 8 if operand.kind in ("d", "q") else 4


def _bind(row: Row, syntax: Syntax) -> dict[str, Operand] | None:
    operands = syntax.operands
    if len(operands) == len(row.operands) - 1 and row.operands[:1] == ["d"] and len(operands) > 1:
        first = operands[0]
        if row.operands[1] == "e":  # ldrd r0, [r2]
            operands = [first, Operand("r", (first.registers[0] + 1,)), *operands[1:]]
        elif syntax.mnemonic != "vmov":  # add r0, r1
            operands = [first, *operands]
    if len(operands) != len(row.operands):
        return None
    count = Operand() if syntax.shift_count is None else Operand("r", (syntax.shift_count,))
    return dict(zip(row.operands, operands, strict=True)) | {"count": count, "flags": Operand("r", (FLAGS,))}


def _apply(row: Row, syntax: Syntax, operands: dict[str, Operand], facts: dict[str, int]) -> Timing:
    cycles = facts["cycles"] = evaluate(row.cycles, facts)

    def stages(name: str, expression: str) -> list[tuple[int, int]]:
        split = "split" in row.traits and operands[name].kind == "q"
        return [
            (register, evaluate(expression, facts | {"i": i}) + (i if split else 0))
            for i, register in enumerate(operands[name].registers)
        ]

    reads: list[tuple[int, int]] = []
    accumulators: list[tuple[int, int, int]] = []
    for name, expression in row.reads.items():
        plain, _, chained = expression.partition("|")
        usual = stages(name, plain)
        if chained:
            accumulators += [(register, stage, evaluate(chained, facts)) for register, stage in usual]
        else:
            reads += usual
    results = [pair for name, expression in row.results.items() for pair in stages(name, expression)]
    branch = "branch" in row.traits or any(register == PC for register, _ in results)
    if syntax.sets_flags:
        results.append((FLAGS, max(2, *(stage for _, stage in results))))
    if syntax.condition:
        reads += [(FLAGS, 3 if branch else 2)] + [(r, 2) for r, _ in results if r < FLAGS and not branch]
        results = [(register, max(stage, 2)) for register, stage in results]
    if "call" in row.traits:
        results.append((LR, 2))
    if address := syntax.address:
        reads += [(register, 1) for register in (address.base, address.index, address.step) if register is not None]
        results += [(address.base, 1)] if address.writeback else []
    memory = LOAD if "load" in row.traits else STORE if "store" in row.traits else 0
    return Timing(
        syntax=syntax,
        pipe="" if row.unit == "arm" else row.unit,
        cycles=cycles,
        reads=tuple(pair for pair in reads if pair[0] < D0 and pair[0] != PC),
        results=tuple(pair for pair in results if pair[0] < D0 and pair[0] != PC),
        neon_reads=tuple(pair for pair in reads if pair[0] >= D0),
        neon_results=tuple(pair for pair in results if pair[0] >= D0),
        accumulators=tuple(accumulators),
        chain=row.traits["chain"] + syntax.datatype if "chain" in row.traits else "",
        destinations=frozenset(register for register, _ in results if register < PC),
        memory=memory,
        size=evaluate(row.traits["load" if memory == LOAD else "store"], facts) if memory else 0,
        branch=branch,
        conditional=bool(syntax.condition) or "tests" in row.traits,
        call="call" in row.traits,
        to_arm="to_arm" in row.traits,
    )

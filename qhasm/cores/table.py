"""Reads a core's timing table, a `.timing` file. docs/cycle-model.md has the format."""

import ast
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}


class TimingError(Exception):
    """An unknown core, a bad assumption, or an instruction without a timing."""


@dataclass(frozen=True)
class Row:
    """Cycles, traits and stages are still expressions, to be evaluated for one instruction."""

    operands: list[str]
    when: dict[str, set[int]]
    unit: str
    cycles: str
    traits: dict[str, str]
    reads: dict[str, str]
    results: dict[str, str]


@dataclass
class Table:
    rows: dict[str, list[Row]] = field(default_factory=dict)
    settings: dict[str, int] = field(default_factory=dict)
    assumptions: dict[str, range] = field(default_factory=dict)  # the settings that may be changed, and to what
    units: dict[str, list[str]] = field(default_factory=dict)  # each with the pipes that can serve it


@cache
def read_table(path: Path) -> Table:
    table = Table()
    _read_into(table, path)
    return table


def _read_into(table: Table, path: Path) -> None:
    mnemonics: list[str] = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        columns = [column.split() for column in line.partition("#")[0].split("::")]
        try:
            if len(columns) > 1:
                mnemonics = columns[0] or mnemonics
                row = _read_row(table, columns[1:])
                for mnemonic in mnemonics:
                    table.rows.setdefault(mnemonic, []).append(row)
            elif columns[0][:1] == ["include"]:
                _read_into(table, path.with_name(columns[0][-1]))
            elif columns[0]:
                _read_setting(table, columns[0])
        except ValueError as error:
            raise TimingError(f"{path}:{number}: this is neither a row nor a setting") from error


def _read_setting(table: Table, words: list[str]) -> None:
    match words:
        case ["set", name, value]:
            table.settings[name] = int(value)
        case ["assume", name, value, limits]:
            low, high = limits.split("..")
            table.settings[name], table.assumptions[name] = int(value), range(int(low), int(high) + 1)
        case ["unit", name, *pipes]:
            table.units[name] = pipes
        case _:
            raise ValueError(words)


def _read_row(table: Table, columns: list[list[str]]) -> Row:
    operands, when, (unit, cycles, *traits), reads, results, _source = columns
    if unit not in table.units:
        raise ValueError(unit)
    facts = {name: {int(n) for n in (values or "1").split(",")} for name, values in _pairs(when, "=").items()}
    return Row(operands, facts, unit, cycles, _pairs(traits, "="), _pairs(reads, ":"), _pairs(results, ":"))


def _pairs(words: list[str], separator: str) -> dict[str, str]:
    return {name: value for name, _, value in (word.partition(separator) for word in words)}


@cache
def _tree(expression: str) -> ast.expr:
    return ast.parse(expression, mode="eval").body


def evaluate(expression: str, facts: Mapping[str, int]) -> int:
    def value(node: ast.expr) -> int:
        match node:
            case ast.Constant(int(number)):
                return number
            case ast.Name(name) if name in facts:
                return facts[name]
            case ast.BinOp(left, operation, right) if type(operation) in _OPERATORS:
                return _OPERATORS[type(operation)](value(left), value(right))
        raise TimingError(f"the timing table's expression '{expression}' has no meaning")

    return value(_tree(expression))

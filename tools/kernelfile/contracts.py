"""The records of contracts.awk, as objects."""

import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .expressions import evaluate, names_in

READER = Path(__file__).with_name("contracts.awk")


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str  # of the integer or of an element, with its `const`
    is_pointer: bool
    access: str  # "reads", "writes" or "updates"; empty for an integer
    count: str  # of elements, as a C expression
    is_secret: bool
    may_equal: tuple[str, ...]  # the inputs that this output may replace
    made_by: str  # for opaque memory, the function that fills it, without the suffix of its back end


@dataclass(frozen=True)
class Function:
    file: Path
    name: str
    result: str
    features: tuple[str, ...]
    stack: int | None
    prototype: str
    parameters: list[Parameter] = field(default_factory=list, compare=False)
    requires: list[str] = field(default_factory=list, compare=False)

    def allows(self, integers: Mapping[str, int]) -> bool:
        """Whether those requirements hold that speak of these integers alone."""
        return all(evaluate(each, integers) for each in self.requires if names_in(each) <= integers.keys())


def _records(file: Path) -> list[list[str]]:
    with file.open("rb") as text:
        printed = subprocess.run(["awk", "-f", READER], stdin=text, stdout=subprocess.PIPE, check=True).stdout
    return [line.split("\t") for line in printed.decode(errors="replace").splitlines()]


def functions_in(file: Path) -> list[Function]:
    """Those that have a prototype in the header."""
    found: list[Function] = []
    for record in _records(file):
        match record:
            case ["function", name, result, features, stack, prototype]:
                size = int(stack) if stack else None
                found.append(Function(file, name, result, tuple(features.split()), size, prototype))
            case ["parameter", name, kind, pointer, access, count, secret, inputs, maker]:
                found[-1].parameters.append(
                    Parameter(name, kind, pointer == "1", access, count, secret == "1", tuple(inputs.split()), maker)
                )
            case ["requires", condition]:
                found[-1].requires.append(condition)
    return found


def exports_of(file: Path) -> list[str]:
    return [record[1] for record in _records(file) if record[0] == "export"]

"""The machine descriptions: families are multiplied out into forms, and the forms' patterns go into a trie."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from qhasm.ir.form import Form
from qhasm.mistakes import File, Line, Mistake, Origin
from qhasm.notation.expression import number
from qhasm.notation.words import tokenize
from qhasm.targets import TARGETS
from qhasm.targets.isa import InstructionSet

_FAMILY = re.compile(r"@([A-Z0-9]+)(?::([0-9]+))?")
_SEAM = "\0"  # keeps `@A@B` from reading as one name once B is filled in
_FEATURES = re.compile(r"needs=(\S+)")

Row = list[str]


@dataclass(slots=True)
class Branch:
    """A node of the trie. Its edges are keywords, and the kinds of operand that a slot takes."""

    words: dict[str, "Branch"] = field(default_factory=dict)
    slots: dict[tuple[str, ...], "Branch"] = field(default_factory=dict)
    forms: list[Form] = field(default_factory=list)


@dataclass(slots=True)
class Machine:
    forms: list[Form] = field(default_factory=list)
    root: Branch = field(default_factory=Branch)
    keywords: set[str] = field(default_factory=set)
    features: set[str] = field(default_factory=set)

    def add(self, form: Form) -> None:
        self.forms.append(form)
        branch = self.root
        for token in form.pattern:
            if token in form.slots:
                branch = branch.slots.get(form.slots[token]) or branch.slots.setdefault(form.slots[token], Branch())
            else:
                word = str(value) if token[0].isdigit() and (value := number(token)) is not None else token
                branch = branch.words.get(word) or branch.words.setdefault(word, Branch())
                self.keywords.add(word)
        branch.forms.append(form)


def load_machine(target: str) -> Machine:
    return machine_of(TARGETS[target].isa)


@cache
def machine_of(isa: InstructionSet) -> Machine:
    machine = Machine()
    for path in isa.descriptions:
        _load_file(machine, isa, path)
    return machine


def _lines(path: Path) -> Iterator[tuple[File, int, str]]:
    file = File(str(path), path.name)
    for line_number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("include "):
            yield from _lines(path.with_name(line.split('"')[1]))
        else:
            yield file, line_number, line


def _load_file(machine: Machine, isa: InstructionSet, path: Path) -> None:
    needs = _FEATURES.findall(path.read_text(encoding="utf-8"))
    machine.features.update(name for names in needs for name in names.split(",") if "@" not in name)
    slots: dict[str, tuple[str, ...]] = {}
    families: dict[str, list[Row]] = {}
    rows: list[Row] = []
    default = ""
    for file, line_number, line in _lines(path):
        words = line.split()
        if not words or words[0].startswith("#"):
            continue
        origin = Origin(Line(file, line_number, " ".join(words), ()))
        columns = [column.strip() for column in line.split("::")] + ["", ""]
        if line[0].isspace():
            rows.append(columns)
        elif len(columns) > 3:
            for pattern, template, attributes in _multiply(columns[:3], families, {}, origin):
                written = tuple(tokenize(pattern))
                tokens = (isa.standard_spellings(written) or [written])[0]
                own = {token: slots[token] for token in tokens if token in slots}
                attributes = f"{default} {attributes}"
                machine.add(Form(isa.encodings, len(machine.forms), origin, pattern, tokens, own, template, attributes))
        elif words[0] == "family" and len(words) == 2:
            rows = families[words[1]] = []
        elif words[0] == "default":
            default = " ".join(words[1:])
        elif words[0] == "let" and "=" in words:
            names, kinds = words[1 : words.index("=")], tuple(words[words.index("=") + 1 :])
            slots = {name: kind for name, kind in (slots | dict.fromkeys(names, kinds)).items() if kind}
        else:
            raise Mistake("expected `let`, `default`, `family` or `PATTERN :: TEMPLATE :: ATTRIBUTES`", origin)


def _multiply(form: Row, families: dict[str, list[Row]], chosen: dict[str, Row], origin: Origin) -> Iterator[Row]:
    """The pattern, template and attributes for each choice of rows."""
    found = _FAMILY.search(" ".join(form))
    if not found:
        yield [text.replace(_SEAM, "") for text in form]
        return
    name = found[1]
    if name not in families:
        raise Mistake(f"there is no family {name}", origin)
    if len(form[0]) + len(form[1]) > 2000:
        raise Mistake(f"the family {name} uses itself", origin)
    for row in [chosen[name]] if name in chosen else families[name]:
        attributes = form[2] if name in chosen else f"{form[2]} {row[2]}"
        filled = [_fill(text, name, row, column) for column, text in enumerate([form[0], form[1], attributes])]
        yield from _multiply(filled, families, chosen | {name: row}, origin)


def _fill(text: str, name: str, row: Row, own_column: int) -> str:
    def cell(use: re.Match[str]) -> str:
        column = int(use[2]) if use[2] else own_column
        return use[0] if use[1] != name else _SEAM + row[column] if column < len(row) else ""

    return _FAMILY.sub(cell, text) if "@" + name in text else text

"""`--expand`: the program as flat source, after macros and scheduling. It translates to the same instructions."""

import re
from collections import Counter

from qhasm.front.read import DIRECTIVES
from qhasm.front.scope import unique
from qhasm.ir.contract import Contract
from qhasm.ir.form import Form
from qhasm.ir.program import Guard, Instruction, Label, Port, Program, Ref, Routine, Symbol, Table, Variable
from qhasm.select.machine import machine_of
from qhasm.targets.base import Target

_OPERATORS = {"=": "==", "!=": "!=", "<": "<", ">": ">", "!<": ">=", "!>": "<="}
_OWN_WORDS = ("new", "free", "call", "align", "leave", "public", "secret", "input", "caller", "output", "constant")


def listing(program: Program, target: Target) -> str:
    return "\n".join(Speller(program, target).program_lines()).strip("\n") + "\n"


def _top(routine: Routine) -> Routine:
    return _top(routine.parent) if routine.parent and routine.parent.kind != "classic" else routine


class Speller:
    """Spells instructions as statements, with a name of its own for each variable."""

    def __init__(self, program: Program, target: Target) -> None:
        self.program = program
        self.routines = [r for r in program.routines if any(each.depths for each in r.instructions)]
        self.names = {variable: name for name, variable in program.predeclared.items()}
        for routine in self.routines:
            if routine.entry:
                self.names |= {argument.variable: argument.variable.name for argument in routine.entry.arguments}
        reserved = [*machine_of(target.isa).keywords, *DIRECTIVES, *_OWN_WORDS, *target.isa.types, *program.symbols]
        reserved += [name.partition("[")[0] for name in self.names.values()]
        reserved += [table.symbol.text for table in program.tables]
        reserved += [each.label.text for routine in self.routines for each in routine.instructions if each.label]
        uses = Counter(dict.fromkeys(reserved, 1))
        self.homes: dict[Variable, Routine | None] = {}  # where each is declared; None is file level
        for routine in self.routines:
            home = _top(routine) if _top(routine).kind != "classic" else None
            for instruction in routine.instructions:
                variables = [port.variable for port in instruction.ports]
                variables += [
                    token.variable for token in instruction.statement.tokens if isinstance(token, Ref) and not variables
                ]
                for variable in [each.original for each in variables if each.original] + variables:
                    if variable not in self.names:
                        self.names[variable] = unique(re.sub(r"\W+", "_", variable.name).rstrip("_") or "v", uses)
                        self.homes[variable] = home
                    elif self.homes.get(variable, home) is not home:
                        self.homes[variable] = None

    def program_lines(self) -> list[str]:
        lines = [f"# {self.program.licence}", ""] * bool(self.program.licence)
        instructions = (each for routine in self.routines for each in routine.instructions)
        symbols = (
            operand for each in instructions for operand in each.operands.values() if isinstance(operand, Symbol)
        )
        foreign = dict.fromkeys(symbol.text for symbol in symbols if not symbol.is_local)
        lines += [f"extern {name}" for name in foreign if name.isidentifier()]
        lines += [line for table in self.program.tables if table.used or table.classic for line in _table(table)]
        lines += self.declarations(None)
        for routine in self.routines:
            if routine.kind == "classic":
                lines += ["", *self.body(routine)]
            elif routine.entry and routine.entry.contract:
                guard = routine.entry.reached_by
                if guard:
                    lines[-1] = _when(guard)
                else:
                    lines += ["", *_prototype(routine.entry.contract)]
                lines += [*self.body(routine), "end"]
            elif _top(routine) is routine:
                lines += ["", *self.subroutine(routine)]
        return lines

    def declarations(self, home: Routine | None) -> list[str]:
        by_type: dict[str, list[str]] = {}
        for variable, its_home in self.homes.items():
            if its_home is home:
                like = f" like {self.names[variable.original]}" if variable.original else ""
                by_type.setdefault(variable.type, []).append(self.names[variable] + like)
        return [
            f"{type} {', '.join(names[at : at + 5])}"
            for type, names in by_type.items()
            for at in range(0, len(names), 5)
        ]

    def subroutine(self, routine: Routine) -> list[str]:
        assert routine.label
        return [f"subroutine {routine.label.text}", *self.body(routine), "end"]

    def body(self, routine: Routine) -> list[str]:
        lines = [f"  {line}" for line in self.declarations(routine)]
        for instruction in routine.instructions:
            dropped = not instruction.depths and instruction.kind == "call"
            if not dropped and not (instruction.kind == "enter" and routine.entry):
                lines.append("  " * (instruction.kind not in ("label", "enter")) + self.statement(instruction))
        for inner in self.routines if _top(routine) is routine else ():
            if inner is not routine and _top(inner) is routine:
                lines += [f"  {line}" for line in self.subroutine(inner)]
        return lines

    def statement(self, instruction: Instruction) -> str:
        tokens, callee = instruction.statement.tokens, instruction.statement.callee
        if instruction.form:
            prefix = "".join(f"{flag}? " for flag in instruction.announced)
            condition = f" if {instruction.condition}" * bool(instruction.condition)
            return prefix + self.form(instruction, instruction.form) + condition
        if instruction.label:
            return instruction.label.text + ":"
        if callee and callee.label:
            return f"call {callee.label.text}"
        if instruction.kind == "return":
            return "return"
        if instruction.kind == "enter" and instruction.entry:
            anchor = instruction.entry.anchor
            return f"{tokens[0]} {instruction.entry.name}" + (f" stackaligned4096 {anchor.text}" if anchor else "")
        port = next(iter(instruction.ports), None)
        words = [self.variable(token, port) if isinstance(token, Ref) else token for token in tokens]
        return " ".join(words).replace(" [ ", "[").replace(" ]", "]")

    def form(self, instruction: Instruction, form: Form) -> str:
        def operand(word: re.Match[str]) -> str:
            slot = word[0]
            value = instruction.operands.get(slot, slot)
            if isinstance(value, Ref):
                names = [self.variable(value, port) for port in instruction.ports if port.slot == slot]
                return "->".join(
                    reversed(dict.fromkeys(names or [self.variable(value, self.alias(instruction, value))]))
                )
            if isinstance(value, Label | Symbol):
                return value.text
            return hex(value) if isinstance(value, int) and abs(value) >= 4096 else str(value)

        return " ".join(re.sub(r"\w+", operand, form.spelling).split())

    @staticmethod
    def alias(instruction: Instruction, ref: Ref) -> Port | None:
        """For a slot that the instruction does not touch: another slot with the same variable."""
        return next((p for p in instruction.ports if instruction.operands.get(p.slot) == ref), None)

    def variable(self, ref: Ref, port: Port | None) -> str:
        """The scheduler renames ports, not statements."""
        variable = port.variable if port else ref.variable
        half = "" if ref.type == variable.type else ref.name[-3:]
        return self.names.get(variable, variable.name) + half


def _table(table: Table) -> list[str]:
    name, elements = table.symbol.text, [hex(element) for element in table.elements]
    if not table.classic:
        rows = ["  " + ", ".join(elements[at : at + 8]) + "," for at in range(0, len(elements), 8)]
        return [f"table uint{8 * table.element_bytes} {name} = [", *rows, "]"]
    if table.element_bytes == 8:
        return [f"const64 {name} = {elements[0]}"]
    return [f"constant {name}:", *(f"const32 {element}" for element in elements)]


def _prototype(contract: Contract) -> list[str]:
    clauses = [f"needs {' '.join(contract.needs)}"] * bool(contract.needs)
    for parameter in contract.parameters:
        if parameter.access:
            clauses.append(f"{parameter.access} {parameter.name}[{parameter.count}]")
        if parameter.made_by:
            clauses.append(f"opaque {parameter.name} from {parameter.made_by}")
        if parameter.secret != parameter.pointer:
            clauses.append(f"{'secret' if parameter.secret else 'public'} {parameter.name}")
    clauses += [f"inplace {out} {source}" for out, source in contract.inplace]
    clauses += [f"requires {condition}" for condition in contract.requires]
    about = [f"# {line}".rstrip() for line in contract.about]
    return [*about, f"function {contract.prototype[:-1]}", *(f"  {clause}" for clause in clauses)]


def _when(guard: Guard) -> str:
    return f"when {guard.argument.variable.name} {_OPERATORS[re.sub('[a-z]', '', guard.condition)]} {guard.bound}"

"""The last stage: instructions with registers and slots become assembler text."""

from dataclasses import dataclass, field

from qhasm.emit.header import comment_text
from qhasm.emit.names import subroutine_names
from qhasm.emit.proofs import ProofComments
from qhasm.emit.steps import outline
from qhasm.ir.form import Form, Operand, evaluate
from qhasm.ir.program import Instruction, Label, Program, Ref, Routine, Symbol, Table
from qhasm.mistakes import Mistake, Origin
from qhasm.targets.base import Target
from qhasm.targets.convention import Frame, Result, Wipe
from qhasm.targets.unwind import Code

_COMMENT_COLUMN = 44
_DATA = {1: ".byte", 2: ".short", 4: ".long", 8: ".quad"}


@dataclass(slots=True)
class Plan:
    """What the analyses have decided, beyond the places in the ports."""

    frames: dict[Instruction, Frame] = field(default_factory=dict)  # of every instruction that can run
    wipes: dict[Instruction, Wipe] = field(default_factory=dict)


@dataclass(slots=True)
class Text:
    lines: list[str]
    code: dict[Instruction, list[str]]  # the machine instructions of each statement


def emit(program: Program, plan: Plan, target: Target) -> Text:
    emitter, format = _Emitter(program, plan, target), target.format
    features = {feature for frame in plan.frames.values() for feature in frame.features}
    emitter.indented(*target.isa.directives(features), *format.open_file())
    for name in _foreign_symbols(program):
        emitter.indented(*format.import_data(name))
    for routine in program.routines:
        if routine.kind != "subroutine":
            emitter.body(routine)
    emitter.close_function()
    tables = [table for table in program.tables if table.used or table.classic]
    if tables and emitter.is_one_block:
        emitter.lines.append("")
        emitter.indented(*format.open_tables(target.isa.tables_follow_code))
    for table in tables:
        emitter.table(table)
    emitter.lines.append("")
    emitter.indented(*format.close_file())
    return Text(emitter.lines, emitter.code)


def _foreign_symbols(program: Program) -> list[str]:
    instructions = (each for routine in program.routines for each in routine.instructions if each.depths)
    symbols = (operand for each in instructions for operand in each.operands.values() if isinstance(operand, Symbol))
    return list(dict.fromkeys(symbol.text for symbol in symbols if not symbol.is_local))


class _Emitter:
    def __init__(self, program: Program, plan: Plan, target: Target) -> None:
        self.plan = plan
        # Classic code may run on into the next function, and classic data into the next label.
        self.is_one_block = any(each.kind == "classic" and each.instructions for each in program.routines) or any(
            table.classic for table in program.tables
        )
        self.subroutine_names = subroutine_names(program)
        self.isa, self.convention, self.format = target.isa, target.convention, target.format
        self.pools = target.pools
        self.proofs = ProofComments(program, target.isa)
        self.code: dict[Instruction, list[str]] = {}
        self.lines: list[str] = []
        self.function = ""  # the symbol whose code is being written
        self.subroutines: list[Routine] = []  # each follows the first function that calls it
        self.subroutines_written = 0
        self.tags: dict[Instruction, str] = {}

    def indented(self, *texts: str) -> None:
        self.lines += [text if text.endswith(":") else f"\t{text}" for text in texts]

    def annotated(self, owner: Instruction, code: Code, remark: str = "", origin: Origin | None = None) -> None:
        line = (origin or owner.origin).line
        echo = remark or (not origin and owner.statement.echo) or line.text
        comment = comment_text(f"{self.tags.get(owner, '')}{echo}  ({line.lasting_place})")
        for text in self.format.text(code, is_exit=owner.kind == "exit"):
            if text[0] == "." or text[-1] == ":":
                self.indented(text)
            else:
                self.lines.append(f"\t{text:{_COMMENT_COLUMN - 1}} /* {comment} */")
                self.code.setdefault(owner, []).append(text)

    def body(self, routine: Routine) -> None:
        steps = outline(routine.instructions)
        self.tags |= steps.tags
        proofs = self.proofs.of(routine)
        for position, instruction in enumerate(routine.instructions):
            self.indented(*(f"/* {comment_text(line)} */" for line in proofs.get(position, ())))
            if (heading := steps.headings.get(instruction)) is not None:
                self.lines += ["", *(f"/* {comment_text(line)} */" for line in heading)]
            padding = instruction.kind == "align" or (instruction.form and not instruction.operands)
            if instruction.depths or (padding and self.function):
                try:
                    self.instruction(instruction)
                except Mistake as mistake:
                    mistake.origin = mistake.origin or instruction.origin
                    raise

    def instruction(self, instruction: Instruction) -> None:
        kind, callee = instruction.kind, instruction.statement.callee
        if instruction.form:
            self.annotated(instruction, [*self.render(instruction, instruction.form)])
        elif kind == "label" and instruction.label:
            self.lines.append(f"{self.format.spell(instruction.label)}:")
        elif kind == "align":
            self.indented(f".p2align {int(instruction.operands['n']).bit_length() - 1}")
        elif kind == "enter":
            self.open_function(instruction)
        elif kind == "exit":
            wipe = self.plan.wipes.get(instruction) or Wipe({pool: [] for pool in self.pools})
            self.annotated(instruction, self.convention.exit(self.plan.frames[instruction], wipe, _result(instruction)))
        elif kind == "return":
            self.annotated(instruction, [self.isa.subroutine_return()], "return")
        elif callee and callee.label:
            self.annotated(instruction, [self.isa.call(self.format.spell(callee.label))])
            if callee not in self.subroutines:
                self.subroutines.append(callee)

    def open_function(self, instruction: Instruction) -> None:
        entry = instruction.entry
        assert entry
        if entry.reached_by:
            self.indented(*self.format.close_frame())
            self.open_inner(entry.reached_by.label)
        else:
            self.close_function()
            self.function = entry.name
            self.open_piece(entry.name, is_code=True)
            self.indented(f".p2align {self.isa.function_alignment}", *self.format.open_function(entry.name))
            self.indented(*self.format.open_frame(), *self.format.text(self.convention.landing()))
        for guard in entry.guards:
            test = self.convention.guard(guard, self.format.spell(guard.label), self.isa.suffix(guard.condition))
            self.annotated(instruction, test, origin=guard.origin)
        ports = {port.variable: port for port in instruction.writes}
        arguments = [(each, ports[each.variable]) for each in entry.arguments if each.variable in ports]
        self.annotated(instruction, self.convention.entry(self.plan.frames[instruction], arguments), "entry")

    def open_piece(self, name: str, is_code: bool) -> None:
        self.lines.append("")
        if not self.is_one_block:
            self.indented(*self.format.own_section(name, is_code))

    def open_inner(self, label: Label) -> None:
        """Code with unwind data of its own, inside the function's symbol."""
        self.lines.append("")
        self.indented(".p2align 4", f"{self.format.spell(label)}:", *self.format.open_frame())

    def close_function(self) -> None:
        if not self.function:
            return
        self.indented(*self.format.close_frame(), *self.format.close_function(self.function))
        while self.subroutines_written < len(self.subroutines):
            self.subroutines_written += 1
            self.subroutine(self.subroutines[self.subroutines_written - 1])
        self.function = ""

    def subroutine(self, routine: Routine) -> None:
        assert routine.label
        name = self.subroutine_names.get(routine, f"{self.function}.{routine.label.text}")
        self.open_piece(name, is_code=True)
        self.indented(".p2align 4", *self.format.open_function(name, exported=False))
        self.indented(f"{self.format.spell(routine.label)}:", *self.format.open_frame())
        self.indented(*self.format.text(self.convention.subroutine_entry(self.plan.frames[routine.instructions[0]])))
        self.body(routine)
        self.indented(*self.format.close_frame(), *self.format.close_function(name))

    def render(self, instruction: Instruction, form: Form) -> list[str]:
        condition = instruction.condition
        marks = {
            "~s": "s" if instruction.announced else "",
            "~k": "",
            "~c": self.isa.suffix(condition) if condition else "",
        }
        lines = []
        for pieces in form.lines:
            text = ""
            for piece in pieces:
                if isinstance(piece, str):
                    text += marks.get(piece, piece)
                elif isinstance(piece, Operand):
                    text += self.operand(instruction, form, piece)
                else:
                    value = evaluate(piece, instruction.operands)
                    text += self.format.spell(value) if isinstance(value, Label | Symbol) else _number(value)
            lines.append(text.strip())
        return lines

    def operand(self, instruction: Instruction, form: Form, operand: Operand) -> str:
        ports = {"<": instruction.reads, ">": instruction.writes, "&": instruction.addressed}[operand.side]
        port = next(port for port in ports if port.slot == operand.slot)
        ref = instruction.operands[operand.slot]
        assert isinstance(ref, Ref)
        if not port.variable.size:
            if operand.suffix in ("lo", "hi"):
                return self.isa.register_name(
                    self.isa.halves[ref.variable.type], port.places[-(operand.suffix == "hi")]
                )
            return self.isa.register_name(ref.type, port.places[0], operand.suffix)
        offset = port.places[0] + (evaluate(operand.displacement, instruction.operands) if operand.displacement else 0)
        offset += self.isa.call_bytes * instruction.depths[0]  # return addresses lie below the frame
        for check in form.offset_checks:
            if operand.slot in check.names and not check.test(
                evaluate(check.value, instruction.operands | {operand.slot: offset})
            ):
                raise Mistake(
                    f"`{ref.name}` is at offset {offset} of the frame, and this instruction needs {check.wanted}"
                )
        return self.isa.stack_operand(offset, operand.side == "&")

    def table(self, table: Table) -> None:
        name, size = str(table.symbol), table.element_bytes
        if not self.is_one_block:
            self.open_piece(table.symbol.text, is_code=False)
        self.indented(".p2align 3" if table.classic and size == 8 else f".p2align {self.isa.table_alignment}")
        if not table.used and name.isidentifier():  # classic data that this file does not use is there for other files
            self.indented(*self.format.export_data(name))
        self.lines.append(f"{self.format.spell(table.symbol)}:")
        per_line = min(16, 32 // size)
        for at in range(0, len(table.elements), per_line):
            self.indented(
                f"{_DATA[size]} " + ", ".join(f"{n:#0{2 * size + 2}x}" for n in table.elements[at : at + per_line])
            )


def _result(exit: Instruction) -> Result | None:
    register = next((port.places[0] for port in exit.reads if port.slot == "result"), None)
    if register is None and exit.statement.tokens != ("leave",):
        return None
    return Result(register, exit.entry.contract.result if exit.entry and exit.entry.contract else "")


def _number(value: int) -> str:
    return str(value) if abs(value) < 4096 else hex(value)

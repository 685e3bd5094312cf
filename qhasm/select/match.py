"""The third stage: each statement becomes an instruction, with a port for every variable that it reads or writes."""

from functools import cache

from qhasm.ir.form import Form, Operand, Shape, evaluate
from qhasm.ir.program import (
    CORE,
    Entry,
    Instruction,
    Kind,
    Label,
    Port,
    Program,
    Ref,
    Routine,
    Statement,
    Symbol,
    Variable,
)
from qhasm.mistakes import Mistake
from qhasm.notation.expression import number
from qhasm.notation.words import is_word, suggestion
from qhasm.select.classic import SURPRISES, Dialect, is_binding
from qhasm.select.lookup import Fit, Lookup
from qhasm.targets.base import Target

_STRAIGHT = ("form", "note", "public", "secret", "public memory")


def match(program: Program, target: Target) -> None:
    matcher = _Matcher(program, target)
    for routine in program.routines:
        matcher.match_routine(routine)
    matcher.widen_classic_choices()


@cache
def _mask(target: Target, names: tuple[str, ...]) -> int:
    mask = 0
    for name in names:
        first, _, last = name.partition("..")
        start, (_, end, width) = target.isa.register(first)[1], target.isa.register(last or first)
        mask |= (1 << end + width) - (1 << start)
    return mask


class _Matcher:
    def __init__(self, program: Program, target: Target) -> None:
        self.program = program
        self.target = target
        self.lookup = Lookup(program, target)
        self.dialect = Dialect(program.routines[0].statements, program, target)
        self.tables = {id(table.symbol): table for table in program.tables}
        self.classic_data = {str(table.symbol) for table in program.tables if table.classic}
        self.classic_features: set[str] = set()
        self.modest: list[tuple[Routine, int, list[Fit]]] = []
        self.names: set[str] = set()
        self.entry: Entry | None = None  # the latest
        self.result: Ref | None = None  # from `assign outputreg 0 to x`

    def features(self, routine: Routine) -> set[str] | None:
        """What the routine may use. A subroutine at file level is checked later, against its callers."""
        if routine.parent and routine.parent.kind != "classic":
            return self.features(routine.parent)
        functions = [routine] if routine.kind == "function" else self.program.routines * (routine.kind != "classic")
        contracts = [each.entry.contract for each in functions if each.entry and each.entry.contract]
        needs = [need for contract in contracts for need in contract.needs]
        known = self.lookup.machine.features | set(self.target.isa.implied_features)
        for need in needs:
            if need not in known and routine.kind == "function":
                raise Mistake(f"`{need}` is not a CPU feature; there are {', '.join(sorted(known))}", routine.origin)
        return self.target.isa.with_implied(needs) if contracts else None

    def match_routine(self, routine: Routine) -> None:
        features = self.features(routine)
        if routine.entry and routine.origin:
            routine.instructions.append(self.enter(Statement(("function",), routine.origin), routine.entry))
        for statement in routine.statements:
            try:
                instruction = self.special(statement, routine) or self.ordinary(statement, routine, features)
                if (statement.region or statement.streams) and (instruction.kind not in _STRAIGHT or instruction.label):
                    raise Mistake("`interleave` and `schedule` take straight-line code: no label, jump, call or return")
            except Mistake as mistake:
                mistake.origin = mistake.origin or statement.origin
                raise
            routine.instructions.append(instruction)
        last = routine.instructions[-1] if routine.instructions else None
        if routine.kind == "subroutine" and routine.origin and not (last and last.kind == "return"):
            routine.instructions.append(self.subroutine_return(Statement(("end",), routine.origin)))

    def ordinary(self, statement: Statement, routine: Routine, features: set[str] | None) -> Instruction:
        fits = self.lookup.fits(statement.tokens, features)
        fit = fits[0]
        if fit.ambiguity and routine.kind != "classic":
            raise Mistake(fit.ambiguity.cause)
        if fit.ambiguity:
            self.program.warn(f"{fit.ambiguity.cause}\nit is read as {fit.ambiguity.taken}", statement.origin)
        if fit.form.surprise:
            self.program.warn(SURPRISES[fit.form.surprise], statement.origin)
        if features is None:
            # Classic code does not say which CPU it is for, so ask for no more than it needs anyway.
            for other in fits[1:]:
                fewer = self.target.isa.with_implied(other.form.needs) < self.target.isa.with_implied(fit.form.needs)
                if fewer and (other.sets, other.kills) == (fit.sets, fit.kills):
                    fit = other
            self.classic_features |= self.target.isa.with_implied(fit.form.needs)
            if fit is not fits[0]:
                self.modest.append((routine, len(routine.instructions), fits))
        instruction = self.instruction(statement, fit)
        if routine.kind == "classic" and fit.form.pattern[0] == "assign":
            for port in (port for port in instruction.ports if port.slot in fit.form.pins):
                names = fit.form.unassigned.get(port.slot)
                port.needed = _mask(self.target, tuple(names)) if names else -1
        return instruction

    def widen_classic_choices(self) -> None:
        for routine, at, fits in self.modest:
            fit = next(fit for fit in fits if self.classic_features.issuperset(fit.form.needs))
            routine.instructions[at] = self.instruction(routine.instructions[at].statement, fit)

    def instruction(self, statement: Statement, fit: Fit) -> Instruction:
        form, operands = fit.form, fit.operands
        instruction = Instruction("form", statement, form, operands, announced=fit.announced, condition=fit.condition)
        instruction.sets, instruction.kills = fit.sets, fit.kills
        for shape in form.reads:
            port = self.port(shape, fit, reading=True)
            port.optional = (shape.in_place and "partial" in form.traits) or _cancels(fit)
            instruction.reads.append(port)
        may_skip = bool(fit.condition) and "selects" not in form.traits
        for shape in form.writes:
            port = self.port(shape, fit)
            port.in_place = shape.in_place or may_skip
            if may_skip and not shape.in_place:  # if the condition fails, the old value stays
                instruction.reads.append(self.port(shape, fit))
            if any(set(port.units) & set(other.units) for other in instruction.writes):
                raise Mistake(f"this instruction would write `{port.variable.name}` twice")
            ref = operands[shape.slot]
            if isinstance(ref, Ref) and ref.before and port.in_place:
                raise Mistake(f"this instruction changes `{ref.before}` in place, so it cannot become `{ref}`")
            is_half = isinstance(ref, Ref) and ref.type != ref.variable.type and len(ref.variable.units) == 1
            if is_half and "keeps" not in form.traits:
                raise Mistake(f"`{ref}` can only be read: a write would change the upper half too")
            instruction.writes.append(port)
        for slot in form.addressed:
            instruction.addressed.append(self.port(Shape(slot, None, False), fit))
            instruction.addressed[-1].variable.address_taken = True
        for operand in operands.values():
            if isinstance(operand, Label):
                instruction.label = operand
            elif isinstance(operand, Symbol) and id(operand) in self.tables:
                self.tables[id(operand)].used = True
            elif isinstance(operand, Ref) and operand.variable.size:
                _check_displacements(form, fit)
        if fit.sets and not fit.announced and not form.writes and not form.store:
            self.program.warn("this comparison announces no flag", statement.origin)
        return instruction

    def port(self, shape: Shape, fit: Fit, reading: bool = False) -> Port:
        ref = fit.operands[shape.slot]
        assert isinstance(ref, Ref)
        ref = ref.before if reading and ref.before else ref
        port = Port(shape.slot, ref.variable, ref.units if shape.half is None else (ref.units[shape.half],))
        if pins := fit.form.pins.get(shape.slot):
            port.allowed = _mask(self.target, tuple(str(fit.operands.get(name, name)) for name in pins))
        port.allowed &= self.target.isa.reach(fit.form, ref.variable.pool)
        return port

    def pinned(self, variable: Variable, register: str, units: tuple[int, ...] = ()) -> Port:
        pool, _, width = self.target.isa.register(register)
        units = units or variable.units
        if (pool, width) != (variable.pool, len(units)):
            raise Mistake(f"`{variable.name}` is of the wrong type for {register}")
        return Port("", variable, units, allowed=_mask(self.target, (register,)))

    def special(self, statement: Statement, routine: Routine) -> Instruction | None:
        """The statements that are the translator's own, not the machine's."""
        tokens, target = statement.tokens, self.target
        first, last, length = tokens[0], tokens[-1], len(tokens)
        if statement.callee:
            return self.call(statement, statement.callee)
        if isinstance(first, Label) and tokens[1:] == (":",):
            return Instruction("label", statement, label=first)
        if first in target.convention.classic_entries and length > 1 and is_word(tokens[1]) and "=" not in tokens:
            if routine.kind != "classic":
                raise Mistake(f"`{first}` cannot stand inside a {routine.kind}")
            return self.enter(statement, self.dialect.entry(tokens))
        if length > 5 or "=" in tokens:
            return None
        ref = last if isinstance(last, Ref) and length > 1 else None
        if (first in target.convention.classic_exits and length <= 2) or tokens == ("leave",):
            if length == 2 and not ref:
                raise Mistake(
                    f"`{first}` takes a variable, and `{last}` is none" + suggestion(last, self.lookup.names())
                )
            return self.leave(statement, routine, ref)
        if first == "align" and length == 2:
            if number(last) not in [1 << power for power in range(13)]:
                raise Mistake("an alignment is a power of two up to 4096")
            return Instruction("align", statement, operands={"n": number(last) or 1})
        if tokens[:3] == ("public", "mem", "[") and length == 5 and isinstance(pointer := tokens[3], Ref):
            return Instruction("public memory", statement, reads=[Port("", pointer.variable, pointer.units)])
        return self.note(statement, routine, ref) if ref else None

    def note(self, statement: Statement, routine: Routine, ref: Ref) -> Instruction | None:
        words, port = statement.tokens[:-1], Port("", ref.variable, ref.units)
        if words == ("new",):
            return Instruction("note", statement, writes=[port])
        if words in (("free",), ("public",), ("secret",)):
            kind: Kind = "note" if words == ("free",) else "public" if words == ("public",) else "secret"
            return Instruction(kind, statement, reads=[port])
        if routine.kind == "classic" and is_binding(statement.tokens):
            return Instruction("note", statement)
        if routine.kind == "classic" and words == ("assign", "outputreg", "0", "to"):
            self.result = ref
            return Instruction("note", statement)
        if len(words) == 3 and words[::2] == ("assign", "to"):
            port = self.pinned(ref.variable, words[1], ref.units)
            if routine.kind == "classic":  # where it may also stand before the first write, to no effect
                port.needed, port.optional = -1, True
            return Instruction("note", statement, reads=[port])
        return None

    def enter(self, statement: Statement, entry: Entry) -> Instruction:
        if entry.name in self.names and not entry.reached_by:
            raise Mistake(f"there is already a function `{entry.name}`", statement.origin)
        if entry.name in self.classic_data:
            raise Mistake(f"there is already a constant `{entry.name}`", statement.origin)
        self.names.add(entry.name)
        self.entry = entry
        registers = self.target.convention.argument_registers
        instruction = Instruction("enter", statement, entry=entry)
        for argument in entry.arguments:
            allowed = 1 << registers[argument.position] if argument.position < len(registers) else -1
            instruction.writes.append(Port("", argument.variable, argument.variable.units, allowed=allowed))
        instruction.writes += [self.pinned(variable, register) for variable, register in entry.held]
        if entry.anchor:
            instruction.operands["anchor"] = entry.anchor
            if id(entry.anchor) in self.tables:
                self.tables[id(entry.anchor)].used = True
        return instruction

    def leave(self, statement: Statement, routine: Routine, result: Ref | None) -> Instruction:
        keyword = statement.tokens[0]
        if routine.kind != "classic" and keyword != "return":
            raise Mistake(f"a {routine.kind} ends with `return`")
        if routine.kind == "subroutine":
            if result:
                raise Mistake("a subroutine has no result: it works on the variables that it sees")
            return self.subroutine_return(statement)
        entry = routine.entry or self.entry
        if not entry or (entry.contract and routine.kind == "classic"):
            raise Mistake("this statement is in no function")
        if entry.contract and (entry.contract.result == "void") == bool(result):
            raise Mistake(f"{entry.name} returns {entry.contract.result}")
        if keyword == "leave":
            result, self.result = self.result or self.dialect.output, None
        instruction = Instruction("exit", statement, entry=entry)
        if result:
            if result.variable.pool != CORE:
                raise Mistake(f"a result is an integer, and `{result}` is a {result.type}")
            instruction.reads.append(Port("result", result.variable, result.units))
        for variable, register in entry.held:
            pool, first, _ = self.target.isa.register(register)
            if first in self.target.pools[pool].preserved:
                instruction.reads.append(self.pinned(variable, register))
        return instruction

    def return_address(self) -> list[Port]:
        link = self.target.isa.link_register
        return [self.pinned(self.program.predeclared["return_address"], link)] if link else []

    def call(self, statement: Statement, callee: Routine) -> Instruction:
        if not callee.origin:
            names = [str(routine.label) for routine in self.program.routines if routine.label]
            raise Mistake(f"there is no subroutine `{callee.label}` here" + suggestion(str(callee.label), names))
        return Instruction("call", statement, writes=self.return_address())

    def subroutine_return(self, statement: Statement) -> Instruction:
        return Instruction("return", statement, reads=self.return_address())


def _cancels(fit: Fit) -> bool:
    """`r = s ^ s`, `r ^= r` and their like with `-` give zero, so nothing need have written the operand."""
    pattern = fit.form.pattern
    ending = pattern[-3:] if pattern[-4:-3] == ("=",) else (*pattern[-4:-2], pattern[-1]) * (pattern[-2:-1] == ("=",))
    if len(ending) != 3 or ending[1] not in ("^", "-") or fit.condition:
        return False
    left, right = (fit.operands.get(slot) for slot in ending[::2])
    return isinstance(left, Ref) and isinstance(right, Ref) and left.name == right.name and left.units == right.units


def _check_displacements(form: Form, fit: Fit) -> None:
    for piece in (piece for line in form.lines for piece in line):
        if isinstance(piece, Operand) and isinstance(ref := fit.operands[piece.slot], Ref) and ref.variable.size:
            start = evaluate(piece.displacement, fit.operands) if piece.displacement else 0
            end = start + (0 if piece.side == "&" else form.size or 1)
            if start < 0 or end > ref.variable.size:
                raise Mistake(f"offset {start} reaches outside `{ref.name}`, which has {ref.variable.size} bytes")

"""The second stage: directives are carried out, leaving each routine a flat list of statements."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from qhasm import interleave, limits
from qhasm.expression import Value, integer, number, sequence, truth, unpack
from qhasm.mistakes import File, Line, Mistake, Origin
from qhasm.program import Argument, Entry, Guard, Label, Program, Ref, Region, Routine, Statement, Symbol, Table
from qhasm.prototype import INTEGER_BITS, add_clause, is_signed, parse_prototype
from qhasm.read import Node, is_word, load, read, tokenize
from qhasm.scope import LABEL, SUBROUTINE, Scopes, Text, UnknownName, closing, split, suggestion
from qhasm.targets.base import Target

_INCLUDE = re.compile(r'include ?"([^"]+)"')
_LICENCE = re.compile(r"^# *(SPDX-License-Identifier: [\w .+()-]+)", re.MULTILINE)
_WHEN = re.compile(r"when (\w+) ?([=!<>]=|[<>])(.+)")
_COMPARISONS = {"==": "=", "!=": "!=", "<": "{}<", ">": "{}>", ">=": "!{}<", "<=": "!{}>"}
_ELEMENT_BYTES = {"uint8": 1, "uint16": 2, "uint32": 4, "uint64": 8}
_UNSUPPORTED_TYPES = {"int3232": "MMX", "float80": "x87"}


@dataclass(slots=True, eq=False)
class Macro:
    name: str
    parameters: list[tuple[str, tuple[str, ...]]]  # each with the tokens of its default
    body: list[Node]

    def __str__(self) -> str:
        return self.name


def expand(path: str, target: Target) -> Program:
    file = File(path, os.path.basename(path))
    text = load(file)
    expander = _Expander(path, target)
    if licence := _LICENCE.search(text):
        expander.program.licence = licence[1].strip()
    expander.run(read(file, text), None)
    return expander.program


def _names(tokens: tuple[str, ...], usage: str) -> list[str]:
    pieces = split(tokens, ",")
    if not pieces or any(len(piece) != 1 or not is_word(piece[0]) for piece in pieces):
        raise Mistake(f"expected `{usage}`")
    return [piece[0] for piece in pieces]


def _around(tokens: tuple[str, ...], separator: str, usage: str) -> tuple[list[str], tuple[str, ...]]:
    """The names before the separator, and the tokens after it."""
    at = tokens.index(separator) if separator in tokens else 0
    return _names(tokens[:at], usage), tokens[at + 1 :]


class _Expander:
    def __init__(self, path: str, target: Target) -> None:
        self.target = target
        self.routine = Routine("classic")
        self.program = Program(path, routines=[self.routine])
        self.output = self.routine.statements
        self.scopes = Scopes(target)
        self.region: Region | None = None
        self.streams: tuple[tuple[Origin, int], ...] = ()
        self.in_clauses = False
        self.count = 0
        self.depth = -1
        self.including = [os.path.realpath(path)]
        self.files: dict[str, list[Node]] = {}
        self.places: dict[int, list[str]] = {}
        self.loose_labels: dict[tuple[Routine, str], Label] = {}
        self.file_subroutines: dict[str, Routine] = {}
        self.directives: dict[str, Callable[[Node, Origin], None]] = {
            "": self.statement, "const": self.const, "table": self.table, "extern": self.extern,
            "include": self.include, "assert": self.assertion, "macro": self.macro, "for": self.loop,
            "if": self.choice, "function": self.function, "subroutine": self.subroutine,
            "interleave": self.interleave, "schedule": self.schedule,
        }  # fmt: skip
        for name, type in target.predeclared.items():
            ref = self.scopes.visible[name] = self.scopes.new_variable(name, type)
            self.program.predeclared[name] = ref.variable

    def run(self, body: list[Node], caller: Origin | None) -> None:
        self.depth += 1
        if self.depth > 2 * limits.DEPTH:
            raise Mistake(f"blocks, macros and includes together nest more than {2 * limits.DEPTH} deep")
        for node in body:
            origin = Origin(node.line, caller)
            try:
                self.tick(1)
                self.directives[node.kind](node, origin)
            except Mistake as mistake:
                mistake.origin = mistake.origin or origin
                if isinstance(mistake, UnknownName):
                    raise mistake.with_suggestion() from None
                raise
        self.depth -= 1

    def tick(self, statements: int) -> None:
        self.count += statements
        if self.count > limits.STATEMENTS:
            raise Mistake(f"more than {limits.STATEMENTS:,} statements after expansion")

    def run_in_scope(self, body: list[Node], caller: Origin | None, names: dict[str, Value]) -> None:
        self.scopes.open()
        for name, value in names.items():
            self.scopes.bind(name, value)
        self.announce_places(body)
        self.run(body, caller)
        self.scopes.close()

    def announce_places(self, body: list[Node]) -> None:
        """Binds a scope's labels and subroutines before it runs, as they may be used above their definitions."""
        if id(body) not in self.places:
            self.places[id(body)] = _places(body)
        for key in self.places[id(body)]:
            name = key.partition(" ")[2]
            if not self.scopes.is_local(key):
                label = self.scopes.new_label(name)
                self.scopes.bind(key, label if key.startswith(LABEL) else Routine("subroutine", label))

    def emit(self, tokens: tuple[str, ...], origin: Origin, callee: Routine | None = None) -> None:
        self.in_clauses = False
        self.output.append(Statement(tokens, origin, self.region, self.streams, callee))

    def statement(self, node: Node, origin: Origin) -> None:
        tokens = node.line.tokens
        first, second = tokens[0], tokens[1] if len(tokens) > 1 else ""
        if not second and origin.caller and isinstance(self.scopes.visible.get(first), Text):
            origin = origin.caller  # a whole statement given to a macro belongs to the line that spells it
        if first == ":":
            raise Mistake("a line that starts with `:` belongs to a machine description, which a .q file cannot hold")
        if tokens == ("startcode",) and first not in self.scopes.visible:
            return  # the original translator echoes this among the statements
        if second == "(" and isinstance(macro := self.scopes.visible.get(first), Macro):
            self.call_macro(macro, tokens, origin)
        elif second == ":" and len(tokens) == 2 and is_word(first):
            self.emit((self.label(first), ":"), origin)
        elif not is_word(second):
            if second == "(" and tokens[-1] == ")" and first not in ("cycles", "*") and "=" not in tokens:
                raise Mistake(f"there is no macro `{first}`" + suggestion(first, list(self.scopes.visible)))
            self.emit(self.scopes.substitute(tokens), origin)
        elif not self.keyword_statement(first, second, node.line, origin):
            self.emit(self.scopes.substitute(tokens), origin)

    def keyword_statement(self, first: str, second: str, line: Line, origin: Origin) -> bool:
        tokens = line.tokens
        contract = self.routine.entry.contract if self.in_clauses and self.routine.entry else None
        if contract and add_clause(contract, self.with_constants(line.text)):
            return True
        if first in _UNSUPPORTED_TYPES and len(tokens) == 2:
            raise Mistake(f"{_UNSUPPORTED_TYPES[first]} registers (`{first}`) are not supported")
        if first == "goto" and tokens[2:3] in ((), ("if",)):
            self.emit((first, self.label(second), *self.scopes.substitute(tokens[2:])), origin)
        elif first == "call" and len(tokens) == 2:
            self.emit(tokens, origin, self.subroutine_named(second))
        elif first in self.target.classic_entries and "=" not in tokens:
            self.emit(tuple(self.word(token) for token in tokens), origin)
        elif first in ("constant", "const32", "const64", "const128") and first not in self.scopes.visible:
            self.classic_data(tokens)
        elif "=" in tokens and "[" not in tokens:
            return False
        else:
            type = self.word(first)
            if not self.scopes.is_type(type):
                return False
            self.declare(type, tokens[1:])
        return True

    def word(self, name: str) -> str:
        """The word that a macro was given for this name, or else the name."""
        value = self.scopes.visible.get(name)
        return value.tokens[0] if isinstance(value, Text) and len(value.tokens) == 1 else name

    def with_constants(self, text: str) -> str:
        def replace(found: re.Match[str]) -> str:
            value = self.scopes.visible.get(found[0])
            return str(value) if isinstance(value, int | Text) else found[0]

        return re.sub(r"\w+", replace, text)

    def label(self, name: str) -> Label:
        passed = self.scopes.visible.get(name)
        if isinstance(passed, Label):
            return passed
        name = self.word(name)
        label: Label | None = self.scopes.visible.get(LABEL + name)
        if label is None and (label := self.loose_labels.get((self.routine, name))) is None:
            label = self.loose_labels[self.routine, name] = self.scopes.new_label(name)
        return label

    def subroutine_named(self, name: str) -> Routine:
        name = self.word(name)
        routine: Routine | None = self.scopes.visible.get(SUBROUTINE + name) or self.file_subroutines.get(name)
        if routine is None:
            routine = self.file_subroutines[name] = Routine("subroutine", self.scopes.new_label(name))
        return routine

    def declare(self, type: str, tokens: tuple[str, ...]) -> None:
        usage = f"expected `{type} NAME, ARRAY[COUNT], ...`"
        for piece in split(tokens, ","):
            if not piece or not is_word(piece[0]):
                raise Mistake(usage)
            name, at = piece[0], 1
            shape: list[int] = []
            while at < len(piece):
                if piece[at] != "[" or len(shape) == limits.DEPTH:
                    raise Mistake(usage)
                close = closing(piece, at)
                shape.append(integer(self.scopes.evaluate(piece[at + 1 : close])))
                at = close + 1
            if name in self.program.predeclared and len(self.scopes.hidden) == 1:
                if shape or self.scopes.new_variable(name, type).type != self.program.predeclared[name].type:
                    raise Mistake(f"`{name}` is predeclared as {self.program.predeclared[name].type}")
            else:
                self.scopes.bind(name, self.array(name, type, shape))

    def array(self, name: str, type: str, shape: list[int], copies: int = 1) -> Value:
        if not shape:
            return self.scopes.new_variable(name, type)
        if not 0 <= shape[0] * copies <= limits.LIST_ELEMENTS:
            raise Mistake(f"an array has from 0 to {limits.LIST_ELEMENTS:,} elements")
        self.scopes.spend(20 * shape[0])
        return tuple(self.array(f"{name}[{i}]", type, shape[1:], copies * shape[0]) for i in range(shape[0]))

    def const(self, node: Node, origin: Origin) -> None:
        names, expression = _around(node.line.tokens[1:], "=", "const NAME = EXPRESSION")
        for name, value in unpack(names, self.scopes.evaluate(expression)).items():
            self.scopes.bind(name, value)

    def new_symbol(self, name: str, text: str, whole_file: bool) -> Symbol:
        symbol = Symbol(name)
        symbol.text = text
        self.scopes.bind(name, symbol)
        if whole_file:
            self.program.symbols[name] = symbol
        return symbol

    def new_table(self, name: str, element_bytes: int, classic: bool) -> Table:
        symbol = self.new_symbol(name, self.scopes.output_label(name), len(self.scopes.hidden) == 1)
        self.program.tables.append(Table(symbol, element_bytes, [], classic))
        return self.program.tables[-1]

    def fill(self, table: Table, values: tuple[Value, ...]) -> None:
        bits = 8 * table.element_bytes
        self.scopes.spend(len(values))
        for value in map(integer, values):
            if not -(1 << bits - 1) <= value < 1 << bits:
                raise Mistake(f"{value:#x} does not fit in {bits} bits")
            table.elements.append(value % (1 << bits))

    def table(self, node: Node, origin: Origin) -> None:
        tokens, usage = node.line.tokens, "table uint32 NAME = [NUMBERS]"
        names, expression = _around(tokens[2:], "=", usage)
        if len(names) != 1 or tokens[1] not in _ELEMENT_BYTES:
            raise Mistake(f"expected `{usage}`, with one of {', '.join(_ELEMENT_BYTES)}")
        values = sequence(self.scopes.evaluate(expression))
        self.fill(self.new_table(names[0], _ELEMENT_BYTES[tokens[1]], classic=False), values)

    def classic_data(self, tokens: tuple[str, ...]) -> None:
        keyword, rest = tokens[0], tokens[1:]
        if keyword == "constant" and rest[1:] == (":",):
            self.new_table(rest[0], 4, classic=True)
            return
        if keyword == "const64" and rest[1:2] == ("=",):
            self.fill(self.new_table(rest[0], 8, classic=True), (self.scopes.evaluate(rest[2:]),))
            return
        values = tuple(number(word) for word in self.scopes.substitute(rest))
        if None in values or (keyword, len(values)) not in (("const32", 1), ("const128", 4)):
            raise Mistake("expected `constant NAME:`, `const32 N`, `const128 N N N N` or `const64 NAME = N`")
        table = self.program.tables[-1] if self.program.tables else None
        if not table or not table.classic or table.element_bytes != 4:
            raise Mistake(f"`{keyword}` needs a `constant NAME:` above it")
        self.fill(table, values)

    def extern(self, node: Node, origin: Origin) -> None:
        for name in _names(node.line.tokens[1:], "extern NAME"):
            self.new_symbol(name, name, whole_file=True)

    def assertion(self, node: Node, origin: Origin) -> None:
        if not truth(self.scopes.evaluate(node.line.tokens[1:])):
            raise Mistake("the assertion is false")

    def check_chain(self, origin: Origin) -> None:
        length, link = 0, origin.caller
        while link:
            length, link = length + 1, link.caller
        if length >= limits.DEPTH:
            raise Mistake(f"macros and includes nest more than {limits.DEPTH} deep")

    def include(self, node: Node, origin: Origin) -> None:
        if not (found := _INCLUDE.fullmatch(node.line.text)):
            raise Mistake('expected `include "FILE"`')
        self.check_chain(origin)
        here = node.line.file
        path, name = (os.path.normpath(os.path.join(os.path.dirname(p), found[1])) for p in (here.path, here.name))
        real = os.path.realpath(path)
        if real in self.including:
            raise Mistake(f"include cycle: {path} includes itself")
        if real not in self.files:
            if os.path.exists(path) and not os.path.isfile(path):
                raise Mistake(f"cannot include {path}: it is not a regular file")
            file = File(path, os.path.basename(name) if os.path.isabs(name) else name)
            self.files[real] = read(file, load(file), origin)
        self.including.append(real)
        if len(self.scopes.hidden) > 1:
            self.announce_places(self.files[real])
        self.run(self.files[real], origin)
        self.including.pop()

    def macro(self, node: Node, origin: Origin) -> None:
        tokens, usage = node.line.tokens, "expected `macro NAME(PARAMETER, PARAMETER = DEFAULT)`"
        if tokens[2:3] != ("(",) or closing(tokens, 2) != len(tokens) - 1:
            raise Mistake(usage)
        pieces = split(tokens[3:-1], ",")
        if any(not p or not is_word(p[0]) or (len(p) > 1 and (p[1] != "=" or len(p) == 2)) for p in pieces):
            raise Mistake(usage)
        if len({piece[0] for piece in pieces}) != len(pieces):
            raise Mistake("two parameters have the same name")
        known = self.scopes.visible.get(tokens[1])
        if not (isinstance(known, Macro) and known.body is node.arms[0][1]):  # a file may be included twice
            self.scopes.bind(tokens[1], Macro(tokens[1], [(p[0], p[2:]) for p in pieces], node.arms[0][1]))

    def call_macro(self, macro: Macro, tokens: tuple[str, ...], origin: Origin) -> None:
        if closing(tokens, 1) != len(tokens) - 1:
            raise Mistake("a macro call stands alone on its line")
        self.check_chain(origin)
        given = split(tokens[2:-1], ",")
        arguments = given + [default for _, default in macro.parameters[len(given) :]]
        if len(arguments) != len(macro.parameters) or not all(arguments):
            expected = ", ".join(name for name, _ in macro.parameters)
            raise Mistake(f"`{macro.name}({expected})` cannot take {sum(map(bool, given))} argument(s)")
        names = {name: self.scopes.argument(a) for (name, _), a in zip(macro.parameters, arguments, strict=True)}
        self.run_in_scope(macro.body, origin, names)

    def loop(self, node: Node, origin: Origin) -> None:
        names, expression = _around(node.line.tokens[1:], "in", "for NAME in LIST")
        values, body = sequence(self.scopes.evaluate(expression)), node.arms[0][1]
        if not body:
            self.tick(len(values))
        for value in values:
            self.run_in_scope(body, origin.caller, unpack(names, value))

    def choice(self, node: Node, origin: Origin) -> None:
        for line, body in node.arms:
            try:
                chosen = line.tokens[0] == "else" or truth(self.scopes.evaluate(line.tokens[1:]))
            except Mistake as mistake:
                mistake.origin = Origin(line, origin.caller)
                raise
            if chosen:
                self.run(body, origin.caller)
                return

    def run_routine(self, routine: Routine, body: list[Node], origin: Origin, names: dict[str, Value]) -> None:
        if self.region or self.streams:
            raise Mistake(f"a {routine.kind} cannot stand inside `interleave` or `schedule`")
        outer, routine.origin = self.routine, origin
        self.program.routines.append(routine)
        self.routine, self.output, self.in_clauses = (
            routine,
            routine.statements,
            bool(routine.entry and not routine.entry.reached_by),
        )
        self.run_in_scope(body, origin.caller, names)
        self.routine, self.output, self.in_clauses = outer, outer.statements, False

    def function(self, node: Node, origin: Origin) -> None:
        if self.routine.kind != "classic":
            raise Mistake(f"a function cannot stand inside a {self.routine.kind}")
        contract = parse_prototype(self.with_constants(node.line.text).removeprefix("function "), node.comment)
        word = self.target.word_bits
        if INTEGER_BITS.get(contract.result, 0) > word:
            raise Mistake(f"a result must fit in one register, and `{contract.result}` does not")
        names: dict[str, Value] = {}
        arguments, position = [], 0
        for parameter in contract.parameters:
            if parameter.name in names:
                raise Mistake(f"two parameters are called `{parameter.name}`")
            double = not parameter.pointer and INTEGER_BITS[parameter.type] > word
            value = names[parameter.name] = self.array(parameter.name, f"int{word}", [2] * double)
            position += position % 2 * double  # a pair starts at an even register or stack word
            refs: tuple[Ref, ...] = value if double else (value,)
            for ref in refs:
                c_type = "" if parameter.pointer else parameter.type
                arguments.append((parameter, Argument(ref.variable, position, c_type, parameter.pointer)))
                position += 1
        entry = Entry(contract.name, [argument for _, argument in arguments], contract=contract)
        self.run_routine(Routine("function", entry=entry), node.arms[0][1], origin, names)
        for parameter, argument in arguments:
            argument.secret = parameter.secret
        for line, body in node.arms[1:]:
            guard = self.guard(entry, Origin(line, origin.caller))
            entry.guards.append(guard)
            other = Entry(entry.name, entry.arguments, contract=contract, reached_by=guard)
            self.run_routine(Routine("function", entry=other), body, guard.origin, names)

    def guard(self, entry: Entry, origin: Origin) -> Guard:
        found = _WHEN.fullmatch(origin.line.text)
        argument = next((each for each in entry.arguments if found and each.variable.name == found[1]), None)
        if not found or not argument or argument.pointer:
            raise Mistake("expected `when PARAMETER > NUMBER`, with an integer parameter of one register", origin)
        if argument.secret:
            raise Mistake(f"this branch depends on a secret: `{found[1]}` is marked secret", origin)
        try:
            bound = integer(self.scopes.evaluate(tuple(tokenize(found[3]))))
        except Mistake as mistake:
            mistake.origin = origin
            raise
        condition = _COMPARISONS[found[2]].format("signed" if is_signed(argument.c_type) else "unsigned")
        return Guard(argument, condition, bound, self.scopes.new_label(f"{entry.name}_when"), origin)

    def subroutine(self, node: Node, origin: Origin) -> None:
        if len(node.line.tokens) != 2:
            raise Mistake("expected `subroutine NAME`")
        routine = self.subroutine_named(node.line.tokens[1])
        if routine.origin:
            raise Mistake(f"subroutine `{routine.label}` is already defined, at {routine.origin.line.place}")
        routine.parent = self.routine
        self.run_routine(routine, node.arms[0][1], origin, {})

    def interleave(self, node: Node, origin: Origin) -> None:
        ratio = [integer(self.scopes.evaluate(part)) for part in split(node.line.tokens[1:], ":")]
        if ratio and (len(ratio) != len(node.arms) or min(ratio) < 1):
            raise Mistake(f"the ratio needs a positive number for each of the {len(node.arms)} streams")
        output, outer = self.output, self.streams
        streams: list[list[Statement]] = []
        for which, (_, body) in enumerate(node.arms):
            self.output, self.streams = [], (*outer, (origin, which))
            self.run(body, origin.caller)
            streams.append(self.output)
        self.output, self.streams = output, outer
        self.scopes.spend(4 * sum(map(len, streams)))
        output += interleave.merge(streams, ratio or None)

    def schedule(self, node: Node, origin: Origin) -> None:
        if self.region or self.streams:
            raise Mistake("`schedule` cannot stand inside `schedule` or `interleave`")
        self.region = Region(self.with_constants(node.line.text).removeprefix("schedule").strip(), origin)
        self.run(node.arms[0][1], origin.caller)
        self.region = None


def _places(body: list[Node]) -> list[str]:
    """The labels and subroutines that belong to the scope of this body."""
    keys = []
    for node in body:
        tokens = node.line.tokens
        if node.kind == "subroutine" and len(tokens) == 2:
            keys.append(SUBROUTINE + tokens[1])
        elif node.kind in ("if", "interleave", "schedule"):
            keys += [key for _, arm in node.arms for key in _places(arm)]
        elif tokens[1:] == (":",):
            keys.append(LABEL + tokens[0])
    return keys

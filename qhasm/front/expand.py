"""The second stage: directives are carried out, leaving each routine a flat list of statements."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from qhasm import limits
from qhasm.front import interleave
from qhasm.front.arguments import apply_marks, entry_of, guard_of
from qhasm.front.data import Tables
from qhasm.front.proofs import assertion_of
from qhasm.front.prototype import add_clause, parse_prototype
from qhasm.front.read import Node, read
from qhasm.front.scope import (
    LABEL,
    SUBROUTINE,
    Definition,
    Scopes,
    Text,
    UnknownName,
    closing,
    name_list,
    names_before,
    split,
)
from qhasm.front.sources import Options, Sources
from qhasm.ir.program import Entry, Label, Program, Proof, Ref, Region, Routine, Statement, Symbol
from qhasm.mistakes import File, Line, Mistake, Origin
from qhasm.notation.expression import FUNCTIONS, KEYWORDS, Value, compile_expression, integer, sequence, truth, unpack
from qhasm.notation.words import is_word, suggestion, tokenize
from qhasm.targets import TARGETS
from qhasm.targets.base import Target

_INCLUDE = re.compile(r'include ?"([^"]+)"')
_STEP = re.compile(r'step ?"([^"]*[^" ][^"]*)"')
_LICENCE = re.compile(r"^# *(SPDX-License-Identifier: [\w .+()-]+)", re.MULTILINE)
_FLAGS = {"carry", "overflow"}  # that a sum may have as a term
_UNSUPPORTED_TYPES = {"float80": "x87"}


@dataclass(slots=True, eq=False)
class Macro:
    name: str
    parameters: list[tuple[str, tuple[str, ...]]]  # each with the tokens of its default
    body: list[Node]
    level: int = 0  # of a closed macro: the number of scopes that were open at its definition
    uses: tuple[str, ...] = ()  # the names that a closed macro takes from its caller

    def __str__(self) -> str:
        return self.name


def expand(path: str, target: Target | None, options: Options | None = None) -> Program:
    """Without a target, the file must name its own."""
    options = options or Options()
    sources = Sources(options.include_directories)
    file, text = sources.main(path)
    nodes = read(file, text, sources)
    expander = _Expander(file, target or _own_target(file, nodes, options.default_target), sources)
    expander.define(options.definitions)
    if licence := _LICENCE.search(text):
        expander.program.licence = licence[1].strip()
    expander.run(nodes, None)
    expander.program.sources = list(sources.paths)
    return expander.program


def _own_target(file: File, nodes: list[Node], default: str | None) -> Target:
    for node in nodes:
        if node.kind == "target":
            return TARGETS[node.line.tokens[1].lower()]
    if default:
        return TARGETS[default]
    choices = ", ".join(TARGETS)
    raise Mistake(f"{file.path} names no target; give --target, or write a line `target NAME`, with one of {choices}")


class _Expander:
    def __init__(self, file: File, target: Target, sources: Sources) -> None:
        self.target = target
        self.routine = Routine("classic")
        self.program = Program(file.path, target.name, routines=[self.routine])
        self.output = self.routine.statements
        self.scopes = Scopes(target)
        self.tables = Tables(self.program, self.scopes)
        self.sources = sources
        self.defined: set[str] = set()  # on the command line
        self.prefixes: dict[str, str] = {}
        self.region: Region | None = None
        self.streams: tuple[tuple[Origin, int], ...] = ()
        self.proof: Proof | None = None
        self.steps: tuple[str, ...] = ()
        self.outer_steps: tuple[str, ...] = ()  # those of the enclosing blocks, which a `step` here does not end
        self.closed_files: set[File] = set()
        self.in_clauses = False
        self.pushed = False
        self.count = 0
        self.depth = -1
        self.including = [os.path.realpath(file.path)]
        self.files: dict[str, list[Node]] = {}
        self.places: dict[int, list[str]] = {}
        self.loose_labels: dict[tuple[Routine, str], Label] = {}
        self.file_subroutines: dict[str, Routine] = {}
        self.directives: dict[str, Callable[[Node, Origin], None]] = {
            "": self.statement, "const": self.const, "table": self.data, "extern": self.data,
            "include": self.include, "assert": self.assertion, "macro": self.macro, "for": self.loop,
            "if": self.choice, "function": self.function, "subroutine": self.subroutine,
            "interleave": self.interleave, "schedule": self.schedule, "target": self.check_target,
            "define": self.definition, "macros": self.close_macros, "step": self.step, "prove": self.prove,
        }  # fmt: skip
        for name, type in target.convention.predeclared.items():
            ref = self.scopes.visible[name] = self.scopes.new_variable(name, type)
            self.program.predeclared[name] = ref.variable

    def define(self, definitions: dict[str, str]) -> None:
        for name, text in definitions.items():
            try:
                value = self.scopes.argument(tuple(tokenize(text))) if text.strip() else Text(())
                self.scopes.bind(name, value)
            except Mistake as mistake:
                raise Mistake(f"-D {name}: {mistake.cause}") from None
            self.defined.add(name)
            if isinstance(value, Text) and (not text or text.isidentifier()):
                self.prefixes[name] = text

    def with_prefixes(self, tokens: tuple[str, ...]) -> tuple[str, ...]:
        """After `-D CRYPTO_NAMESPACE=my_`, CRYPTO_NAMESPACE(name) is the symbol my_name."""
        for at, token in enumerate(tokens):
            if token in self.prefixes and tokens[at + 1 : at + 4 : 2] == ("(", ")") and is_word(tokens[at + 2]):
                symbol = Symbol(self.prefixes[token] + tokens[at + 2])
                symbol.text = str(symbol)
                return self.with_prefixes((*tokens[:at], symbol, *tokens[at + 4 :]))
        return tokens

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
        self.run_with_own_steps(body, caller)
        self.scopes.close()

    def run_with_own_steps(self, body: list[Node], caller: Origin | None) -> None:
        steps, outer_steps = self.steps, self.outer_steps
        self.outer_steps = steps
        self.run(body, caller)
        self.steps, self.outer_steps = steps, outer_steps

    def step(self, node: Node, origin: Origin) -> None:
        if not (found := _STEP.fullmatch(node.line.text)):
            raise Mistake('expected `step "TITLE"`')
        title = self.scopes.interpolate(found[1])
        if len(title) > limits.LINE_CHARACTERS:
            raise Mistake(f"the title grows past {limits.LINE_CHARACTERS:,} characters")
        self.steps = (*self.outer_steps, title.strip())

    def prove(self, node: Node, origin: Origin) -> None:
        if self.proof:
            raise Mistake("`prove` cannot stand inside `prove`")
        if self.routine.kind == "classic":
            raise Mistake("`prove` stands inside a function or a subroutine")
        if self.streams and not self.output:
            raise Mistake("`prove` cannot begin a stream; put it above the `interleave`")
        self.proof = Proof(self.output[-1] if self.output else None, self.region)
        self.routine.proofs.append(self.proof)
        self.run_in_scope(node.arms[0][1], origin.caller, {})
        self.proof = None

    def announce_places(self, body: list[Node]) -> None:
        """Binds a scope's labels and subroutines before it runs, as they may be used above their definitions."""
        if id(body) not in self.places:
            self.places[id(body)] = _places(body)
        for key in self.places[id(body)]:
            name = key.partition(" ")[2]
            if not self.scopes.is_local(key):
                label = self.scopes.new_label(name)
                self.scopes.bind(key, label if key.startswith(LABEL) else Routine("subroutine", label))

    def emit(self, tokens: tuple[str, ...], origin: Origin, callee: Routine | None = None, echo: str = "") -> None:
        self.in_clauses = False
        self.output.append(Statement(tokens, origin, self.region, self.streams, callee, self.steps, echo))

    def emit_filled_in(self, tokens: tuple[str, ...], origin: Origin) -> None:
        for sign, word, after in zip(tokens, tokens[1:], (*tokens[2:], ""), strict=False) if _FLAGS & {*tokens} else ():
            is_term = word in _FLAGS and sign in "+-=" and after in ("", ",", "if")
            if is_term and isinstance(self.scopes.visible.get(word), int):
                raise Mistake(f"`{word}` can be read here as the constant or as the flag; rename the constant")
        tokens, echo = self.scopes.fill_in(tokens)
        self.emit(tokens, origin, echo=echo)

    def statement(self, node: Node, origin: Origin) -> None:
        if self.prefixes:
            node = Node("", replace(node.line, tokens=self.with_prefixes(node.line.tokens)))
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
        elif self.proof:
            self.proof.assertions.append(assertion_of(origin, self.scopes))
        elif second == ":" and len(tokens) == 2 and is_word(first):
            self.emit((self.label(first), ":"), origin)
        elif not is_word(second):
            if second == "(" and tokens[-1] == ")" and first not in ("cycles", "*") and "=" not in tokens:
                raise Mistake(f"there is no macro `{first}`" + suggestion(first, list(self.scopes.visible)))
            self.emit_filled_in(tokens, origin)
        elif not self.keyword_statement(first, second, node.line, origin):
            self.emit_filled_in(tokens, origin)

    def keyword_statement(self, first: str, second: str, line: Line, origin: Origin) -> bool:
        tokens = line.tokens
        contract = self.routine.entry.contract if self.in_clauses and self.routine.entry else None
        if contract and add_clause(contract, self.with_constants(line.text)):
            return True
        if first == "target" and len(tokens) == 2 and first not in self.scopes.visible:
            raise Mistake(f"there is no target `{second}`; the targets are {', '.join(TARGETS)}")
        if first in _UNSUPPORTED_TYPES and len(tokens) == 2:
            raise Mistake(f"{_UNSUPPORTED_TYPES[first]} registers (`{first}`) are not supported")
        if first == "goto" and tokens[2:3] in ((), ("if",)):
            label, (condition, echo) = self.label(second), self.scopes.fill_in(tokens[2:])
            self.emit((first, label, *condition), origin, echo=f"goto {label.text} {echo}".strip())
        elif first == "call" and len(tokens) == 2:
            self.emit(tokens, origin, self.subroutine_named(second), f"call {self.word(second)}")
        elif first in ("push", "pop") and "pushed_vectors" in self.program.predeclared and "=" not in tokens:
            self.push_or_pop(tokens, origin)
        elif first in self.target.convention.classic_entries and "=" not in tokens:
            self.emit(tuple(self.word(token) for token in tokens), origin)
        elif first in ("constant", "const32", "const64", "const128") and first not in self.scopes.visible:
            self.tables.classic_data(tokens)
        elif "=" in tokens and "[" not in tokens:
            return False
        else:
            type = self.word(first)
            if not self.scopes.is_type(type):
                return False
            self.declare(type, tokens[1:])
        return True

    def push_or_pop(self, tokens: tuple[str, ...], origin: Origin) -> None:
        """These use a slot of the frame: moving sp would shift the other slots, and hide the values from the wipe."""
        if self.pushed and tokens[0] == "push":
            raise Mistake("the last `push` has had no `pop`, and there is room for only one")
        self.pushed = tokens[0] == "push"
        slot = (Ref.to("pushed_vectors", self.program.predeclared["pushed_vectors"]),)
        registers = self.scopes.substitute(tokens[1:])
        self.emit((*slot, "=", *registers) if self.pushed else (*registers, "=", *slot), origin)

    def word(self, name: str) -> str:
        """The word that a macro was given for this name, or else the name."""
        value = self.scopes.visible.get(name)
        return value.tokens[0] if isinstance(value, Text) and len(value.tokens) == 1 else name

    def with_constants(self, text: str) -> str:
        def spelt(found: re.Match[str]) -> str:
            value = self.scopes.visible.get(found[0])
            return str(value) if isinstance(value, int | Text) else found[0]

        return re.sub(r"\w+", spelt, text)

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
            if piece[1:2] == ("like",):
                ref, original = self.scopes.new_variable(name, type), self.scopes.evaluate(piece[2:])
                if not isinstance(original, Ref) or original.variable.type != ref.type:
                    raise Mistake(f"`like` takes a variable of type {ref.type}")
                ref.variable.original = original.variable
                self.scopes.bind(name, ref)
                continue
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
                self.scopes.bind(name, self.scopes.array(name, type, shape))

    def const(self, node: Node, origin: Origin) -> None:
        names, expression = names_before(node.line.tokens[1:], "=", "const NAME = EXPRESSION")
        for name, value in unpack(names, self.scopes.evaluate(expression)).items():
            if name not in self.defined or len(self.scopes.hidden) > 1:  # -D overrides a constant at file level
                self.scopes.bind(name, value)

    def data(self, node: Node, origin: Origin) -> None:
        (self.tables.table if node.kind == "table" else self.tables.extern)(node.line.tokens)

    def check_target(self, node: Node, origin: Origin) -> None:
        if node.line.tokens[1].lower() != self.target.name:
            raise Mistake(f"this file is for {node.line.tokens[1]}, but is being translated for {self.target.name}")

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
        file = self.sources.find(found[1], node.line.file)
        real = os.path.realpath(file.path)
        if real in self.including:
            raise Mistake(f"include cycle: {file.path} includes itself")
        if real not in self.files:
            self.files[real] = read(file, self.sources.load(file), self.sources, origin)
        self.including.append(real)
        if len(self.scopes.hidden) > 1:
            self.announce_places(self.files[real])
        self.run(self.files[real], origin)
        self.including.pop()

    def macro(self, node: Node, origin: Origin) -> None:
        tokens, usage = node.line.tokens, "expected `macro NAME(PARAMETER, PARAMETER = DEFAULT)`"
        if tokens[2:3] != ("(",):
            raise Mistake(usage)
        close = closing(tokens, 2)
        pieces, rest = split(tokens[3:close], ","), tokens[close + 1 :]
        if rest and rest[0] != "uses":
            raise Mistake(usage)
        listed = rest[2:-1] if rest[1:2] + rest[-1:] == ("(", ")") else rest[1:]
        uses = tuple(name_list(listed, "macro NAME(PARAMETERS) uses NAME, NAME")) if rest else ()
        level = len(self.scopes.hidden) if uses or node.line.file in self.closed_files else 0
        if any(not p or not is_word(p[0]) or (len(p) > 1 and (p[1] != "=" or len(p) == 2)) for p in pieces):
            raise Mistake(usage)
        if len({piece[0] for piece in pieces}) != len(pieces):
            raise Mistake("two parameters have the same name")
        known = self.scopes.visible.get(tokens[1])
        if not (isinstance(known, Macro) and known.body is node.arms[0][1]):  # a file may be included twice
            parameters = [(p[0], p[2:]) for p in pieces]
            self.scopes.bind(tokens[1], Macro(tokens[1], parameters, node.arms[0][1], level, uses))

    def close_macros(self, node: Node, origin: Origin) -> None:
        self.closed_files.add(node.line.file)

    def definition(self, node: Node, origin: Origin) -> None:
        tokens, usage = node.line.tokens, "define NAME(PARAMETER, PARAMETER) = EXPRESSION"
        name, close = tokens[1], closing(tokens, 2)
        parameters, body = name_list(tokens[3:close], usage) if close > 3 else [], tokens[close + 2 :]
        if tokens[close + 1 : close + 2] != ("=",):
            raise Mistake(f"expected `{usage}`")
        if len(set(parameters)) != len(parameters):
            raise Mistake("two parameters have the same name")
        if name in FUNCTIONS | KEYWORDS:
            raise Mistake(f"`{name}` already has a meaning in expressions")
        compile_expression(body)
        known = self.scopes.visible.get(name)
        again = isinstance(known, Definition) and (known.parameters, known.body) == (parameters, body)
        if not (again and self.scopes.is_local(name)):  # a file may be included twice
            self.scopes.bind(name, Definition(name, parameters, body, self.scopes, len(self.scopes.hidden)))

    def call_macro(self, macro: Macro, tokens: tuple[str, ...], origin: Origin) -> None:
        if closing(tokens, 1) != len(tokens) - 1:
            raise Mistake("a macro call stands alone on its line")
        self.check_chain(origin)
        given = split(tokens[2:-1], ",")
        arguments = given + [default for _, default in macro.parameters[len(given) :]]
        if len(arguments) != len(macro.parameters) or not all(arguments):
            expected = ", ".join(name for name, _ in macro.parameters)
            raise Mistake(f"`{macro.name}({expected})` cannot take {sum(map(bool, given))} argument(s)")
        values = [self.scopes.argument(argument) for argument in given]
        if macro.level:
            self.scopes.open_as_at(macro.level, macro.uses)
        values += [self.scopes.argument(default) for default in arguments[len(given) :]]
        self.run_in_scope(macro.body, origin, {name: v for (name, _), v in zip(macro.parameters, values, strict=True)})
        if macro.level:
            self.scopes.close()

    def loop(self, node: Node, origin: Origin) -> None:
        names, expression = names_before(node.line.tokens[1:], "in", "for NAME in LIST")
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
        steps, self.steps = self.steps, ()
        self.run_in_scope(body, origin.caller, names)
        self.steps = steps
        self.routine, self.output, self.in_clauses = outer, outer.statements, False

    def function(self, node: Node, origin: Origin) -> None:
        if self.routine.kind != "classic":
            raise Mistake(f"a function cannot stand inside a {self.routine.kind}")
        contract = parse_prototype(self.with_constants(node.line.text).removeprefix("function "), node.comment)
        entry, names = entry_of(contract, self.scopes)
        self.run_routine(Routine("function", entry=entry), node.arms[0][1], origin, names)
        apply_marks(entry, contract)
        for line, body in node.arms[1:]:
            guard = guard_of(entry, Origin(line, origin.caller), self.scopes)
            entry.guards.append(guard)
            other = Entry(entry.name, entry.arguments, contract=contract, reached_by=guard)
            self.run_routine(Routine("function", entry=other), body, guard.origin, names)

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
            self.run_with_own_steps(body, origin.caller)
            streams.append(self.output)
        self.output, self.streams = output, outer
        self.scopes.spend(4 * sum(map(len, streams)))
        output += interleave.merge(streams, ratio or None)

    def schedule(self, node: Node, origin: Origin) -> None:
        if self.region or self.streams:
            raise Mistake("`schedule` cannot stand inside `schedule` or `interleave`")
        self.region = Region(self.with_constants(node.line.text).removeprefix("schedule").strip(), origin)
        self.run_with_own_steps(node.arms[0][1], origin.caller)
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

"""Entries and exits of classic code, in both dialects."""

from qhasm.ir.program import CORE, Argument, Entry, Program, Ref, Statement, Symbol, Variable
from qhasm.mistakes import Mistake
from qhasm.notation.words import is_word
from qhasm.targets.base import Target

_BINDINGS = ("input", "caller", "output")
_NO_SP = "is not supported: while sp holds data, neither a signal handler nor an unwinder can work"
REFUSED = {word: f"`{word}` {_NO_SP}" for word in ("storesp", "loadsp")}
# What the original did without a word. A form names one of these with `surprise=`.
SURPRISES = {
    "wraps": "this adds the constant less 2^32, so that only the low 32 bits of the sum are right",
    "half": "this stores only the low 32 bits, and leaves the variable's upper half as it was",
}


def is_binding(tokens: tuple[str, ...]) -> bool:
    return len(tokens) == 2 and tokens[0] in _BINDINGS and isinstance(tokens[1], Ref)


class Dialect:
    """The old dialect's bindings hold for the whole file, wherever they stand."""

    def __init__(self, statements: list[Statement], program: Program, target: Target) -> None:
        self.program = program
        self.target = target
        self.old = any(statement.tokens == ("leave",) for statement in statements)
        self.inputs: list[Argument] = []
        self.callers: list[tuple[Variable, str]] = []
        self.output: Ref | None = None
        for statement in statements:
            if is_binding(statement.tokens) and isinstance(ref := statement.tokens[1], Ref):
                try:
                    self.bind(statement.tokens[0], ref)
                except Mistake as mistake:
                    raise Mistake(mistake.cause, statement.origin) from None

    def bind(self, keyword: str, ref: Ref) -> None:
        target, variable = self.target, ref.variable
        registers = len(target.convention.argument_registers)
        if variable.pool != CORE and (keyword != "input" or 8 * variable.size != target.isa.word_bits):
            raise Mistake(f"`{keyword}` cannot take a {ref.type}")
        if keyword == "output":
            self.output = self.output or ref
        elif variable in [argument.variable for argument in self.inputs] + [each for each, _ in self.callers]:
            raise Mistake(f"`{ref}` is already bound")
        elif keyword == "caller":
            if len(self.callers) == len(target.convention.old_callers):
                raise Mistake("there is no further preserved register for `caller` to bind")
            self.callers.append((variable, target.convention.old_callers[len(self.callers)]))
        else:
            position = sum(argument.variable.pool == variable.pool for argument in self.inputs)
            if position >= (64 if variable.size else registers):
                raise Mistake(f"there is no further argument of type {ref.type}")
            self.inputs.append(Argument(variable, position + registers * bool(variable.size), secret=True))

    def entry(self, tokens: tuple[str, ...]) -> Entry:
        keyword, name = tokens[0], tokens[1:]
        anchor = None
        if "stackaligned4096" in name[1:]:
            at = name.index("stackaligned4096", 1)
            name, anchor = name[:at], self.anchor(name[at + 1 :])
        if not _is_name(name):
            raise Mistake(f"expected `{keyword} NAME`")
        predeclared = self.program.predeclared
        bound = {argument.variable for argument in self.inputs} | {variable for variable, _ in self.callers}
        numbered = [Argument(predeclared[f"input_{n}"], n, secret=True) for n in range(8)]
        taken = {argument.position for argument in self.inputs}
        arguments = self.inputs + [a for a in numbered if a.position not in taken and a.variable not in bound]
        held = list(self.callers)
        if not self.old and not held:
            convention = self.target.convention
            names = (*convention.classic_entries[keyword], convention.idle_caller)
            held = [(predeclared[f"caller_{n}"], n) for n in names if predeclared[f"caller_{n}"] not in bound]
        return Entry("".join(name), arguments, held, anchor=anchor)

    def anchor(self, name: tuple[str, ...]) -> Symbol:
        if not self.target.convention.anchors_frames:
            raise Mistake(f"`stackaligned4096` is not supported on {self.target.name}")
        if not _is_name(name):
            raise Mistake("expected `enter NAME stackaligned4096 SYMBOL`")
        symbol = self.program.symbols.get(text := "".join(name))
        if symbol is None:
            symbol = Symbol(text)
            symbol.text = text
        return symbol


def _is_name(tokens: tuple[str, ...]) -> bool:
    """`name`, or `NAMESPACE(name)`"""
    wrapped = len(tokens) == 4 and tokens[1::2] == ("(", ")")
    return (len(tokens) == 1 or wrapped) and all(map(is_word, tokens[::2])) and not tokens[0][0].isdigit()

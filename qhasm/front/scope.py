"""Names at translation time, and their replacement in a statement.

One dictionary holds what is visible, and leaving a scope puts back what the scope hid. So an open macro sees its
caller's names. A closed one starts with a scope that undoes all those between its definition and its call.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from qhasm import limits
from qhasm.ir.program import Label, Ref, Symbol, Variable
from qhasm.mistakes import Mistake
from qhasm.notation.expression import NotAnExpression, Value, compile_expression, element, number
from qhasm.notation.words import Spaced, is_word, suggestion, tokenize
from qhasm.targets.base import Target

_STACK_TYPE = re.compile(r"stack([1-9][0-9]{0,8})")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

# Labels and subroutines have names of their own: a classic file may use one word for a label and a variable.
LABEL = "label "
SUBROUTINE = "subroutine "


@dataclass(frozen=True, slots=True)
class Text:
    """A macro's argument that is no expression."""

    tokens: tuple[str, ...]
    echo: str = field(default="", compare=False)

    def __str__(self) -> str:
        return " ".join(self.tokens)


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    """A function of `define`. It is also the environment of its body, which sees no name of a caller."""

    name: str
    parameters: list[str]
    body: tuple[str, ...]
    scopes: "Scopes"
    level: int  # the number of scopes that were open at its definition

    def __str__(self) -> str:
        return self.name

    def __call__(self, arguments: list[Value]) -> Value:
        if len(arguments) != len(self.parameters):
            raise Mistake(f"`{self.name}({', '.join(self.parameters)})` cannot take {len(arguments)} argument(s)")
        self.spend(len(self.body))
        self.scopes.calls += 1
        try:
            if self.scopes.calls > limits.DEPTH:
                raise RecursionError
            return compile_expression(self.body)(self, dict(zip(self.parameters, arguments, strict=True)))
        except RecursionError:
            raise Mistake(f"calls of `{self.name}` nest too deep; the most is {limits.DEPTH}") from None
        except NotAnExpression as mistake:  # or a macro's argument with this call would pass as text
            raise Mistake(f"in `{self.name}`: {mistake.cause}") from None
        finally:
            self.scopes.calls -= 1

    def look_up(self, name: str) -> Value:
        hider = next((scope for scope in self.scopes.hidden[self.level :] if name in scope), self.scopes.visible)
        if (value := hider.get(name)) is None:
            raise UnknownName(name, self.scopes)
        return value

    def half(self, value: Value, which: str) -> Ref:
        return self.scopes.half(value, which)

    def spend(self, steps: int) -> None:
        self.scopes.spend(steps)


@dataclass(slots=True)
class Scopes:
    target: Target
    visible: dict[str, Value] = field(default_factory=dict)
    hidden: list[dict[str, Value | None]] = field(default_factory=lambda: [{}])
    unit_numbers: "count[int]" = field(default_factory=count)
    label_uses: Counter[str] = field(default_factory=Counter)
    steps: int = 0
    calls: int = 0  # of definitions, under way

    def open(self) -> None:
        self.hidden.append({})

    def open_as_at(self, level: int, shared: tuple[str, ...]) -> None:
        """Opens a scope that shows only what the first `level` scopes show, and the shared names."""
        earlier: dict[str, Value | None] = {}
        for scope in reversed(self.hidden[level:]):
            earlier |= scope
        self.spend(len(earlier) // 8)
        for name in shared:
            for key in (name, LABEL + name, SUBROUTINE + name):
                earlier.pop(key, None)
        self.hidden.append({name: self.visible.get(name) for name in earlier})
        self._show(earlier)

    def close(self) -> None:
        self._show(self.hidden.pop())

    def _show(self, values: dict[str, Value | None]) -> None:
        for name, value in values.items():
            if value is None:
                self.visible.pop(name, None)
            else:
                self.visible[name] = value

    def is_local(self, name: str) -> bool:
        return name in self.hidden[-1]

    def bind(self, name: str, value: Value) -> None:
        if name in self.hidden[-1]:
            raise Mistake(f"`{name}` is already declared")
        if name[0].isdigit() and number(name) is not None:
            raise Mistake(f"the number {name} cannot be a name")
        self.hidden[-1][name] = self.visible.get(name)
        self.visible[name] = value

    def output_label(self, name: str) -> str:
        return unique(name, self.label_uses)

    def new_label(self, name: str) -> Label:
        label = Label(name)
        label.text = self.output_label(name)
        return label

    def is_type(self, word: str) -> bool:
        return word in self.target.isa.types or (word.startswith("stack") and bool(_STACK_TYPE.fullmatch(word)))

    def new_variable(self, name: str, type: str) -> Ref:
        if stack := _STACK_TYPE.fullmatch(type):
            if int(stack[1]) % 32:
                raise Mistake(f"`{type}` is no multiple of 32 bits")
            return Ref.to(name, Variable(name, type, type, (next(self.unit_numbers),), int(stack[1]) // 8))
        type, pool, width = self.target.isa.types[type]
        return Ref.to(name, Variable(name, type, pool, tuple(next(self.unit_numbers) for _ in range(width))))

    def array(self, name: str, type: str, shape: list[int], copies: int = 1) -> Value:
        if not shape:
            return self.new_variable(name, type)
        if not 0 <= shape[0] * copies <= limits.LIST_ELEMENTS:
            raise Mistake(f"an array has from 0 to {limits.LIST_ELEMENTS:,} elements")
        self.spend(20 * shape[0])
        return tuple(self.array(f"{name}[{i}]", type, shape[1:], copies * shape[0]) for i in range(shape[0]))

    def look_up(self, name: str) -> Value:
        value = self.visible.get(name)
        if value is None and (value := self.visible.get(LABEL + name)) is None:
            raise UnknownName(name, self)
        return value

    def half(self, value: Value, which: str) -> Ref:
        if not isinstance(value, Ref) or value.type not in self.target.isa.halves or which not in ("lo", "hi"):
            raise Mistake(f"`.{which}` is not a half of {'a list' if isinstance(value, tuple) else f'`{value}`'}")
        if which == "hi" and len(value.units) == 1:
            if upper := self.target.isa.upper_halves.get(value.type):
                return Ref.to(f"{value}.hi", value.variable, upper)
            raise Mistake(f"only the low half of `{value}` is a register")
        unit = value.units[which == "hi"]
        return Ref.to(f"{value}.{which}", value.variable, self.target.isa.halves[value.type], (unit,))

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > limits.EXPRESSION_STEPS:
            raise Mistake(f"expansion takes more than {limits.EXPRESSION_STEPS:,} steps")

    def evaluate(self, tokens: tuple[str, ...]) -> Value:
        self.spend(len(tokens))
        return compile_expression(tokens)(self, {})

    def interpolate(self, text: str) -> str:
        """The text with each `{expression}` replaced by its value."""
        return re.sub(r"\{([^{}]*)\}", lambda part: shown(self.evaluate(tuple(tokenize(part[1])))), text)

    def argument(self, tokens: tuple[str, ...]) -> Value:
        try:
            return self.evaluate(tokens)
        except NotAnExpression:
            return Text(*self.fill_in(tokens))

    def substitute(self, tokens: tuple[str, ...]) -> tuple[str, ...]:
        return self.fill_in(tokens)[0]

    def fill_in(self, tokens: tuple[str, ...]) -> tuple[tuple[str, ...], str]:
        """The tokens with variables as Refs, and with constants, elements, calls and {expressions} worked out; and
        the same as text."""
        result: list[str] = []
        echo: list[str] = []
        braces_are_literal = tokens[:2] == ("while", "(")  # the classic spelling of rep movsb
        visible, at, end = self.visible, 0, len(tokens)
        while at < end:
            word = tokens[at]
            at += 1
            if type(word) is Spaced:
                echo.append(" ")
            value = visible.get(word)
            if isinstance(value, Definition) and tokens[at : at + 1] == ("(",):
                close = closing(tokens, at)
                value, word, at = self.evaluate(tokens[at - 1 : close + 1]), "", close + 1
            elif value is None:
                if word != "{" or braces_are_literal:
                    result.append(word)
                    echo.append(word)
                    continue
                close = closing(tokens, at - 1)
                value, word, at = self.evaluate(tokens[at:close]), "", close + 1
            while isinstance(value, tuple) and at < end and tokens[at] == "[":
                close = closing(tokens, at)
                value, word, at = element(value, self.evaluate(tokens[at + 1 : close])), "", close + 1
            if isinstance(value, Ref):
                if at + 1 < end and tokens[at] == "." and tokens[at + 1] in ("lo", "hi"):
                    value, word, at = self.half(value, tokens[at + 1]), "", at + 2
                result.append(
                    Ref.to(word, value.variable, value.type, value.units) if word and word != value else value
                )
                echo.append(value.name)
            elif word and not isinstance(value, int | Text | Label | Symbol):
                result.append(word)  # a macro or a list that is called like a keyword
                echo.append(word)
            else:
                result += self._spell(value)
                echo.append(shown(value))
        self.spend(len(result))
        if "-" in tokens and ">" in tokens:
            result = _join_renamings(result)
        if len(result) > limits.LINE_CHARACTERS:
            raise Mistake(f"the statement grows past {limits.LINE_CHARACTERS:,} tokens")
        return tuple(result), "".join(echo).strip()

    def _spell(self, value: Value) -> list[str]:
        if isinstance(value, int):
            return ["-", str(-value)] if value < 0 else [str(value)]
        if isinstance(value, Text):
            return list(value.tokens)
        if isinstance(value, str):
            return [value]
        if isinstance(value, tuple) and all(isinstance(item, Ref) for item in value):
            return list(value)
        if isinstance(value, tuple) and all(isinstance(item, int) for item in value):
            return [token for item in value for token in (",", *self._spell(item))][1:]
        raise Mistake("only a number, a variable or a flat list of either can stand in a statement")


def shown(value: Value) -> str:
    """A value as an echo or the title of a step has it."""
    if isinstance(value, int):
        return str(value) if abs(value) < 4096 else hex(value)
    if isinstance(value, Text):
        return value.echo or str(value)
    if isinstance(value, tuple):
        if any(isinstance(item, tuple) for item in value):
            raise Mistake("a list of lists cannot be shown")
        return ("," if value and isinstance(value[0], int) else " ").join(map(shown, value))
    return value.name if isinstance(value, Ref) else str(value)


def _join_renamings(tokens: list[str]) -> list[str]:
    """`old->new` is one operand, read under the first name and written under the second."""
    joined: list[str] = []
    for token in tokens:
        if isinstance(token, Ref) and len(joined) > 2 and joined[-2:] == ["-", ">"] and isinstance(joined[-3], Ref):
            if joined[-3].type != token.type:
                raise Mistake(f"`{joined[-3]}` and `{token}` are of different types")
            renamed = Ref.to(token, token.variable, token.type, token.units)
            renamed.before = joined[-3]
            joined[-3:] = [renamed]
        else:
            joined.append(token)
    return joined


class UnknownName(NotAnExpression):
    def __init__(self, name: str, scopes: Scopes) -> None:
        super().__init__(f"`{name}` is not declared")
        self.name = name
        self.scopes = scopes

    def with_suggestion(self) -> Mistake:
        return Mistake(self.cause + suggestion(self.name, list(self.scopes.visible)), self.origin)


def unique(name: str, uses: Counter[str]) -> str:
    """The name itself the first time, and then name_2, name_3 and so on."""
    result = name
    while uses[result]:
        uses[name] += 1
        result = f"{name}_{uses[name]}"
    uses[result] += 1
    return result


def closing(tokens: tuple[str, ...], start: int) -> int:
    """The position of the bracket that closes the one at `start`."""
    depth = 0
    for at in range(start, len(tokens)):
        token = tokens[at]
        if token in _CLOSERS:
            depth += 1
        elif token in ")]}":
            depth -= 1
            if depth == 0:
                if token == _CLOSERS[tokens[start]]:
                    return at
                break
    raise Mistake(f"a `{tokens[start]}` is not closed")


def split(tokens: tuple[str, ...], separator: str) -> list[tuple[str, ...]]:
    """The pieces between the separators that stand outside all brackets."""
    pieces, start, at = [], 0, 0
    while at < len(tokens):
        if tokens[at] in _CLOSERS:
            at = closing(tokens, at)
        elif tokens[at] == separator:
            pieces.append(tokens[start:at])
            start = at + 1
        at += 1
    return [*pieces, tokens[start:]] if start < len(tokens) else pieces


def name_list(tokens: tuple[str, ...], usage: str) -> list[str]:
    pieces = split(tokens, ",")
    if not pieces or any(len(piece) != 1 or not is_word(piece[0]) for piece in pieces):
        raise Mistake(f"expected `{usage}`")
    return [piece[0] for piece in pieces]


def names_before(tokens: tuple[str, ...], separator: str, usage: str) -> tuple[list[str], tuple[str, ...]]:
    """The names before the separator, and the tokens after it."""
    at = tokens.index(separator) if separator in tokens else 0
    return name_list(tokens[:at], usage), tokens[at + 1 :]

"""Translation-time expressions: a subset of Python's, compiled once to closures."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Protocol

from qhasm import limits
from qhasm.mistakes import Mistake
from qhasm.notation.words import is_word

Value = Any  # an int, a tuple of values, or whatever the environment holds: variables, macros, labels, text


class Environment(Protocol):
    def look_up(self, name: str) -> Value: ...
    def half(self, value: Value, which: str) -> Value: ...
    def spend(self, steps: int) -> None: ...


Locals = dict[str, Value]
Compiled = Callable[[Environment, Locals], Value]


class NotAnExpression(Mistake):
    """Bad syntax, an unknown name or a wrong type. A macro's argument that fails in this way is passed as text."""


_NUMBER = re.compile(r"0[xX][0-9a-fA-F]+|0[bB][01]+|(0[0-7]+)|0|[1-9][0-9]*")


@lru_cache(maxsize=4096)
def number(word: str) -> int | None:
    """The value of a word as the assembler reads it, so a leading 0 means octal."""
    found = _NUMBER.fullmatch(word) if len(word) <= limits.INTEGER_BITS // 4 + 2 else None
    return int(word, 8 if found[1] else 0) if found else None


def integer(value: Value) -> int:
    if not isinstance(value, int):
        raise NotAnExpression(f"an integer is needed here, not {_describe(value)}")
    return int(value)


def sequence(value: Value) -> tuple[Value, ...]:
    if not isinstance(value, tuple):
        raise NotAnExpression(f"a list is needed here, not {_describe(value)}")
    return value


def truth(value: Value) -> bool:
    return bool(value if isinstance(value, tuple) else integer(value))


def unpack(names: Sequence[str], value: Value) -> Locals:
    if len(names) == 1:
        return {names[0]: value}
    if len(sequence(value)) != len(names):
        raise Mistake(f"{len(names)} names cannot take a list of {len(value)}")
    return dict(zip(names, value, strict=True))


def _describe(value: Value) -> str:
    return "a list" if isinstance(value, tuple) else f"`{value}`"


def _check_length(length: int, environment: Environment) -> None:
    if length > limits.LIST_ELEMENTS:
        raise Mistake(f"a list may have at most {limits.LIST_ELEMENTS:,} elements")
    environment.spend(max(length, 0))


def _equal(a: Value, b: Value, environment: Environment, depth: int = 0) -> bool:
    if isinstance(a, tuple) and isinstance(b, tuple):
        if depth > limits.DEPTH:
            raise Mistake(f"lists nest more than {limits.DEPTH} deep")
        environment.spend(len(a))
        return len(a) == len(b) and all(_equal(x, y, environment, depth + 1) for x, y in zip(a, b, strict=True))
    # Two names of one variable are equal, and two variables of one name are not.
    if hasattr(a, "units") or hasattr(b, "units"):
        return all(getattr(a, part, None) == getattr(b, part, None) for part in ("units", "type"))
    return bool(a == b)


_ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "//": operator.floordiv,
    "%": operator.mod, "**": operator.pow, "<<": operator.lshift, ">>": operator.rshift,
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_COMPARISON = 4
_UNARY = 11
_PRECEDENCE = {
    "or": 1, "and": 2, **dict.fromkeys(["==", "!=", "<", "<=", ">", ">=", "in", "not in"], _COMPARISON),
    "|": 5, "^": 6, "&": 7, "<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "//": 10, "%": 10, "**": 12,
}  # fmt: skip


def _apply(op: str, a: Value, b: Value, environment: Environment) -> Value:
    if op in ("==", "!="):
        return int(_equal(a, b, environment) == (op == "=="))
    if op in ("in", "not in"):
        environment.spend(len(sequence(b)))
        return int(any(_equal(a, element, environment) for element in b) == (op == "in"))
    if op == "+" and isinstance(a, tuple):
        _check_length(len(a) + len(sequence(b)), environment)
        return a + b
    if op == "*" and (isinstance(a, tuple) or isinstance(b, tuple)):
        items, times = (a, integer(b)) if isinstance(a, tuple) else (b, integer(a))
        _check_length(len(items) * times, environment)
        return items * times if items and times > 0 else ()
    a, b = integer(a), integer(b)
    if op in ("/", "//", "%") and b == 0:
        raise Mistake("division by zero")
    if op in ("<<", ">>", "**") and b < 0:
        raise Mistake(f"`{op}` cannot take the negative number {b}")
    least_bits = b if op == "<<" else b * max(a.bit_length() - 1, 1) if op == "**" else 0
    if least_bits > limits.INTEGER_BITS or (result := int(_ON_INTEGERS[op](a, b))).bit_length() > limits.INTEGER_BITS:
        raise Mistake(f"an integer may have at most {limits.INTEGER_BITS} bits")
    return result


def _call(name: str, arguments: list[Value], environment: Environment) -> Value:
    if name == "range" and 1 <= len(arguments) <= 3:
        if arguments[2:] == [0]:
            raise Mistake("the step of `range` cannot be 0")
        numbers = range(*map(integer, arguments))[: limits.LIST_ELEMENTS + 1]
        _check_length(len(numbers), environment)
        return tuple(numbers)
    if name in ("min", "max") and len(arguments) > 1:
        arguments = [tuple(arguments)]
    lists = [sequence(argument) for argument in arguments]
    if name == "len" and len(lists) == 1:
        return len(lists[0])
    environment.spend(sum(map(len, lists)))
    if name == "zip":
        return tuple(zip(*lists, strict=False))
    if len(lists) == 1:
        if name in ("min", "max") and lists[0]:
            return (min if name == "min" else max)(map(integer, lists[0]))
        if name == "reversed":
            return lists[0][::-1]
        if name == "enumerate":
            return tuple(enumerate(lists[0]))
    raise Mistake(f"`{name}` cannot take these arguments")


FUNCTIONS = {"range", "len", "min", "max", "reversed", "enumerate", "zip"}
KEYWORDS = {"if", "else", "for", "in", "and", "or", "not"}


def element(items: Value, index: Value) -> Value:
    if not -len(sequence(items)) <= integer(index) < len(items):
        raise Mistake(f"index {index} is outside a list of {len(items)}")
    return items[index]


class _Parser:
    def __init__(self, tokens: tuple[str, ...]) -> None:
        self.tokens = (*tokens, "", "")
        self.at = 0
        self.depth = 0

    def take(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise self.unexpected()

    def unexpected(self) -> NotAnExpression:
        token = self.tokens[self.at]
        return NotAnExpression(f"unexpected `{token}` in an expression" if token else "the expression is unfinished")

    def name(self) -> str:
        word = self.tokens[self.at]
        if not is_word(word):  # no word is reserved: `in` is a common name
            raise self.unexpected()
        self.at += 1
        return word

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > 2 * limits.DEPTH + 2:  # a bracket passes through here twice
            raise Mistake(f"the expression nests more than {limits.DEPTH} deep")

    def expression(self) -> Compiled:
        self.deeper()
        value = self.binary(1)
        if self.take("if"):
            chosen, test = value, self.binary(1)
            self.expect("else")
            other = self.expression()
            value = lambda e, v: chosen(e, v) if truth(test(e, v)) else other(e, v)  # noqa: E731
        self.depth -= 1
        return value

    def operator(self) -> tuple[str, int]:
        first, second = self.tokens[self.at : self.at + 2]
        if (first, second) == ("not", "in"):
            return "not in", 2
        return (first + second, 2) if second and not is_word(first) and first + second in _PRECEDENCE else (first, 1)

    def binary(self, least: int) -> Compiled:
        self.deeper()
        first = self.unary()
        rest: list[tuple[str, Compiled]] = []
        while True:
            op, length = self.operator()
            if _PRECEDENCE.get(op, 0) < least:
                break
            self.at += length
            rest.append((op, self.binary(_UNARY if op == "**" else _PRECEDENCE[op] + 1)))
        self.depth -= 1

        def evaluate(environment: Environment, names: Locals) -> Value:
            value = first(environment, names)
            compared = None  # the right side of the comparison before, for `a < b < c`
            for op, operand in rest:
                if op in ("and", "or"):
                    value = operand(environment, names) if truth(value) == (op == "and") else value
                elif compared is None:
                    right = operand(environment, names)
                    value = _apply(op, value, right, environment)
                    compared = right if _PRECEDENCE[op] == _COMPARISON else None
                elif value:
                    left, compared = compared, operand(environment, names)
                    value = _apply(op, left, compared, environment)
            return value

        return evaluate if rest else first

    def unary(self) -> Compiled:
        if self.take("not"):
            negated = self.binary(_COMPARISON)
            return lambda e, v: int(not truth(negated(e, v)))
        if self.tokens[self.at] in ("-", "~"):
            function = operator.neg if self.tokens[self.at] == "-" else operator.invert
            self.at += 1
            operand = self.binary(_UNARY)
            return lambda e, v: function(integer(operand(e, v)))
        value, outer_depth = self.atom(), self.depth
        while self.tokens[self.at] in ("[", "."):
            self.deeper()
            value = self.subscript(value) if self.take("[") else self.half(value)
        self.depth = outer_depth
        return value

    def half(self, whole: Compiled) -> Compiled:
        self.expect(".")
        which = self.name()
        return lambda e, v: e.half(whole(e, v), which)

    def subscript(self, items: Compiled) -> Compiled:
        parts: list[Compiled | None] = []
        while not parts or (len(parts) < 3 and self.take(":")):
            parts.append(None if self.tokens[self.at] in (":", "]") else self.expression())
        if len(parts) == 1:
            if (index := parts[0]) is None:
                raise self.unexpected()
            self.expect("]")
            return lambda e, v: element(items(e, v), index(e, v))
        self.expect("]")

        def cut(environment: Environment, names: Locals) -> Value:
            bounds = [part and integer(part(environment, names)) for part in parts]
            if bounds[2:] == [0]:
                raise Mistake("the step of a slice cannot be 0")
            result = sequence(items(environment, names))[slice(*bounds)]
            environment.spend(len(result))
            return result

        return cut

    def items(self, closer: str, parsed: list[Compiled]) -> list[Compiled]:
        while not self.take(closer):
            if parsed:
                self.expect(",")
                if self.take(closer):
                    break
            parsed.append(self.expression())
        return parsed

    def atom(self) -> Compiled:
        for opener, closer in ("()", "{}"):
            if self.take(opener):
                inner = self.expression()
                self.expect(closer)
                return inner
        if self.take("["):
            start = self.at
            parsed = [] if self.tokens[self.at] == "]" else [self.expression()]
            if parsed and self.tokens[self.at] == "for":
                return self.comprehension(parsed[0], start)
            items = self.items("]", parsed)
            return lambda e, v: tuple([item(e, v) for item in items])
        word = self.name()
        if (value := number(word)) is not None:
            return lambda e, v: value
        if word in FUNCTIONS and self.take("("):
            arguments = self.items(")", [])
            return lambda e, v: _call(word, [argument(e, v) for argument in arguments], e)
        named: Compiled = lambda e, v: v[word] if word in v else e.look_up(word)  # noqa: E731
        return self.call(named) if self.take("(") else named

    def call(self, named: Compiled) -> Compiled:
        arguments = self.items(")", [])

        def evaluate(environment: Environment, names: Locals) -> Value:
            function = named(environment, names)
            if not callable(function):
                raise NotAnExpression(f"{_describe(function)} returns no value, as it is not made by `define`")
            return function([argument(environment, names) for argument in arguments])

        return evaluate

    def comprehension(self, item: Compiled, start: int) -> Compiled:
        loops: list[tuple[list[str], Compiled, Compiled | None]] = []
        while self.take("for"):
            names = [self.name()]
            while self.take(","):
                names.append(self.name())
            self.expect("in")
            loops.append((names, self.binary(1), self.binary(1) if self.take("if") else None))
        self.expect("]")
        cost = self.at - start

        def evaluate(environment: Environment, outer: Locals) -> Value:
            turns = [outer]
            for names, source, test in loops:
                inner = []
                for turn in turns:
                    values = sequence(source(environment, turn))
                    environment.spend(cost * (1 + len(values)))
                    inner += [turn | unpack(names, value) for value in values]
                    _check_length(len(inner), environment)
                turns = [turn for turn in inner if test is None or truth(test(environment, turn))]
            return tuple([item(environment, turn) for turn in turns])

        return evaluate


@lru_cache(maxsize=8192)
def compile_expression(tokens: tuple[str, ...]) -> Compiled:
    parser = _Parser(tokens)
    compiled = parser.expression()
    parser.expect("")
    return compiled

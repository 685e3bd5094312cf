"""The C expressions of a contract, on integers that do not overflow."""

import operator
import re
from collections.abc import Callable, Mapping

# From the loosest to the tightest.
_BINARY: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": operator.lshift, ">>": operator.rshift},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.floordiv, "%": operator.mod},
]
_UNARY: dict[str, Callable[[int], int]] = {"!": operator.not_, "~": operator.invert, "-": operator.neg}


def names_in(expression: str) -> set[str]:
    return set(re.findall(r"\b[A-Za-z_]\w*", expression))


def evaluate(expression: str, values: Mapping[str, int]) -> int:
    """Raises ValueError for anything but numbers, the given names and C's operators."""
    tokens = ["", *reversed(re.findall(r"\w+|&&|\|\||<<|>>|[<>=!]=|\S", expression))]

    def expect(token: str) -> None:
        if tokens.pop() != token:
            raise ValueError(f"cannot read `{expression}`")

    def operand() -> int:
        token = tokens.pop()
        if token in _UNARY:
            return _UNARY[token](operand())
        if token == "(":
            value = choice()
            expect(")")
            return value
        if token in values:
            return values[token]
        if re.fullmatch(r"(0x[0-9a-f]+|0|[1-9]\d*)[ul]*", token.lower()):
            return int(token.rstrip("uUlL"), 0)
        raise ValueError(f"cannot read `{expression}`")

    def binary(level: int) -> int:
        if level == len(_BINARY):
            return operand()
        value = binary(level + 1)
        while tokens[-1] in _BINARY[level]:
            value = _BINARY[level][tokens.pop()](value, binary(level + 1))
        return value

    def choice() -> int:
        value = binary(0)
        if tokens[-1] != "?":
            return value
        tokens.pop()
        if_so = choice()
        expect(":")
        if_not = choice()
        return if_so if value else if_not

    result = choice()
    expect("")
    return int(result)

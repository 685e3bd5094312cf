"""The expressions of `let` and `claim`: arithmetic on named numbers, and calls of the specifications."""

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from . import NotProved
from .congruences import pin, residue, uncancelled
from .integers import Integer, Number, from_terms
from .solver import escape

LEAST_PRIME = 2**129  # below that, evaluation at a random point shows too little
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod, ast.Pow: operator.pow,
}  # fmt: skip
_DIFFERENCES: dict[type, tuple[int | None, int | None]] = {
    ast.Eq: (0, 0), ast.Lt: (None, -1), ast.LtE: (None, 0), ast.Gt: (1, None), ast.GtE: (0, None),
}  # fmt: skip


@cache
def parse(text: str) -> ast.expr:
    """`A == B mod P` is read as `(A == B, P)`."""
    try:
        return ast.parse(
            re.sub(r"^(.*) mod (.*)$", r"(\1), (\2)", re.sub(r"\bold\.", "old_", text.strip())), mode="eval"
        ).body
    except SyntaxError:
        raise NotProved(f"`{text}` is no expression") from None


@cache
def names_in(text: str) -> tuple[str, ...]:
    return tuple(node.id for node in ast.walk(parse(text)) if isinstance(node, ast.Name))


def value_of(node: ast.expr, names: Mapping[str, Any]) -> Any:
    try:
        match node:
            case ast.Constant(int(number)):
                return number
            case ast.Name(name) if name in names:
                return names[name]
            case ast.Name(name):
                raise NotProved(f"`{name}` has no value here")
            case ast.Tuple(items) | ast.List(items):
                return tuple(value_of(each, names) for each in items)
            case ast.UnaryOp(ast.USub(), operand):
                return -value_of(operand, names)
            case ast.BinOp(left, how, right) if type(how) in _OPERATORS:
                a, b = value_of(left, names), value_of(right, names)
                if not isinstance(how, ast.Pow) or 0 <= b <= 600:
                    return _OPERATORS[type(how)](a, b)
            case ast.Subscript(items, ast.Slice(first, last, None)):
                ends = (each and value_of(each, names) for each in (first, last))
                return value_of(items, names)[slice(*ends)]
            case ast.Subscript(items, index):
                return value_of(items, names)[value_of(index, names)]
            case ast.Call(function, arguments, []):
                return value_of(function, names)(*(value_of(each, names) for each in arguments))
    except (TypeError, ValueError, IndexError, ZeroDivisionError) as error:
        raise NotProved(f"`{ast.unparse(node)}` cannot be worked out: {error}") from None
    raise NotProved(f"`{ast.unparse(node)}` is not understood")


def _differences(a: Any, b: Any) -> list[Integer]:
    if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
        return [each for pair in zip(a, b, strict=True) for each in _differences(*pair)]
    if not isinstance(a, int | Number) or not isinstance(b, int | Number):
        raise NotProved("the two sides are not as many numbers")
    return [a - b]


@cache
def _is_large_prime(number: int) -> bool:
    return number > LEAST_PRIME and all(
        pow(base, (number - 1) // 2, number) in (1, number - 1) for base in range(2, 40)
    )


def _require_multiple(x: Integer, modulus: int, shown: Mapping[str, Integer], zeros: Sequence[Integer]) -> None:
    if isinstance(x, Number):
        small = {each: (factor + modulus // 2) % modulus - modulus // 2 for each, factor in x.terms.items()}
        x = from_terms(x.constant % modulus, {each: factor for each, factor in small.items() if factor})
    require_difference(x % modulus, 0, 0, 0, shown, zeros)


def require_congruent(a: Any, b: Any, prime: Any, zeros: Sequence[Integer] = ()) -> None:
    if not isinstance(prime, int) or prime < 2:
        raise NotProved("`mod` takes a constant, 2 or more")
    for number, difference in enumerate(_differences(a, b), 1):
        if not _is_large_prime(prime):
            _require_multiple(difference, prime, {}, zeros)
        elif residue(difference, prime):
            places = dict.fromkeys(str(each.place) for each in uncancelled(difference, prime))
            lost = "".join(f"\n  it depends on a carry or an overflow at {each}" for each in list(places)[:5])
            raise NotProved(f"the sides are not congruent{f' in item {number}' * isinstance(a, tuple)}{lost}")


def require_difference(
    a: Any, b: Any, least: int | None, most: int | None, shown: Mapping[str, Integer], zeros: Sequence[Integer] = ()
) -> None:
    for difference in _differences(a, b):
        if values := escape(difference, least, most, list(shown.values()), zeros=zeros):
            where = ", ".join(f"{name} = {value:#x}" for name, value in zip(shown, values[1:], strict=True))
            raise NotProved(f"the sides differ by {values[0]:#x}" + f" for {where}" * bool(where))


def keep(text: str, names: Mapping[str, Any]) -> None:
    """Lets a congruence that held before a cut hold after it."""
    match parse(text):
        case ast.Tuple([ast.Compare(ast.Name(name), [ast.Eq()], [right]), prime]) if isinstance(names[name], Number):
            if not pin(names[name], value_of(right, names), value_of(prime, names)):
                raise NotProved(
                    f"`{name}` must be cut in this block, and kept congruent to numbers that it does not enter"
                )
        case _:
            raise NotProved("expected `keep NAME == EXPRESSION mod P`")


def require(text: str, names: Mapping[str, Any], zeros: Sequence[Integer] = ()) -> None:
    shown = {name: names[name] for name in names_in(text) if isinstance(names.get(name), Number)}
    match parse(text):
        case ast.Compare(left, [ast.Eq()], [ast.BinOp(right, ast.Mod(), divisor)]):
            a, b, modulus = (value_of(each, names) for each in (left, right, divisor))
            require_difference(a, 0, 0, modulus - 1, shown, zeros)
            _require_multiple(a - b, modulus, shown, zeros)
        case ast.Tuple([ast.Compare(left, [ast.Eq()], [right]), prime]):
            require_congruent(value_of(left, names), value_of(right, names), value_of(prime, names), zeros)
        case ast.Compare(left, [how], [right]) if type(how) in _DIFFERENCES:
            require_difference(value_of(left, names), value_of(right, names), *_DIFFERENCES[type(how)], shown, zeros)
        case _:
            raise NotProved("a claim is one comparison, or `A == B mod P`")

"""Ternary logic: an expression of `&`, `|`, `^` and `~` in up to three operands becomes a truth table."""

import ast
import operator
import re
from collections.abc import Callable, Iterator

from qhasm.ir.program import Ref
from qhasm.mistakes import Mistake
from qhasm.notation.words import Tokens

_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor
}  # fmt: skip
_COLUMNS = (0xF0, 0xCC, 0xAA)  # of the truth table: the result's old value, a register, and the last operand
_LONGEST = 100  # tokens; any function of three bits takes far fewer


def spellings(tokens: Tokens) -> Iterator[Tokens]:
    """`[LANES] r = EXPRESSION`, or with `&=`, `|=` or `^=`, as the statement with `truth_table`."""
    start = 0 if isinstance(tokens[0], Ref) else 1
    if "=" not in tokens[start + 1 : start + 3] or len(tokens) > _LONGEST:
        return
    equals = tokens.index("=")
    result, expression = tokens[start], tokens[equals + 1 :]
    if not isinstance(result, Ref) or result.variable.pool != "vector":
        return
    old = result.before or result
    if equals > start + 1:
        expression = (old, tokens[start + 1], "(", *expression, ")")
    text, operands = _with_names(expression)
    if not re.search("[&|^~]", text) or not operands:
        return
    others = [each for each in operands if each != _identity((old,))]
    others.sort(key=lambda each: _in_memory(operands[each]))
    in_place = len(others) < len(operands)
    columns = dict(zip(reversed(others), reversed(_COLUMNS[1:]), strict=False))
    try:
        tree = ast.parse(text, mode="eval").body
        table = _evaluate(tree, [columns.get(each, _COLUMNS[0]) for each in operands])
    except SyntaxError:
        return
    if len(others) > 2:
        raise Mistake("one instruction can combine three operands, if the result replaces one of them")
    if len(others) == 2 and _in_memory(operands[others[0]]):
        raise Mistake("only one operand can be in memory")
    last = operands[others[-1]] if others else (old,)
    middle = operands[others[0]] if len(others) == 2 else (old,) if in_place else last
    replaced = (result, ",") * in_place
    number = str(table & (255 if in_place else 15))
    yield (*tokens[:start], result, "=", "truth_table", "(", number, ",", *replaced, *middle, ",", *last, ")")


def _identity(operand: Tokens) -> tuple[object, ...]:
    """Two names may mean one variable, and one name in two macros two."""
    return tuple(token.units if isinstance(token, Ref) else token for token in operand)


def _in_memory(operand: Tokens) -> bool:
    return not isinstance(operand[0], Ref) or operand[0].variable.size > 0


def _with_names(expression: Tokens) -> tuple[str, dict[tuple[object, ...], Tokens]]:
    """The expression as Python, with `_0`, `_1` and so on for the operands, or no operands if it is of another kind."""
    words: list[str] = []
    operands: dict[tuple[object, ...], Tokens] = {}
    at = 0
    while at < len(expression):
        token, end = expression[at], at + 1
        if re.fullmatch(r"mem\d+", token) and expression[end : end + 1] == ("[",) and "]" in expression[end:]:
            end = expression.index("]", end) + 1
        if isinstance(token, Ref) or end > at + 1:
            operands.setdefault(_identity(expression[at:end]), expression[at:end])
            words.append(f"_{list(operands).index(_identity(expression[at:end]))}")
        elif token in ("&", "|", "^", "~", "(", ")"):
            words.append(token)
        else:
            return "", {}
        at = end
    return " ".join(words), operands


def _evaluate(node: ast.expr, columns: list[int]) -> int:
    if isinstance(node, ast.Name):
        return columns[int(node.id[1:])]
    if isinstance(node, ast.UnaryOp):
        return ~_evaluate(node.operand, columns)
    if isinstance(node, ast.BinOp):
        return _OPERATORS[type(node.op)](_evaluate(node.left, columns), _evaluate(node.right, columns))
    raise SyntaxError

"""A prototype's parameters as variables, and the tests that `when` makes on them."""

import re

from qhasm.front.scope import Scopes
from qhasm.ir.contract import INTEGER_BITS, Contract, is_signed
from qhasm.ir.program import Argument, Entry, Guard, Ref
from qhasm.mistakes import Mistake, Origin
from qhasm.notation.expression import Value, integer
from qhasm.notation.words import tokenize

_WHEN = re.compile(r"when (\w+) ?([=!<>]=|[<>])(.+)")
_COMPARISONS = {"==": "=", "!=": "!=", "<": "{}<", ">": "{}>", ">=": "!{}<", "<=": "!{}>"}


def entry_of(contract: Contract, scopes: Scopes) -> tuple[Entry, dict[str, Value]]:
    """The entry, and the names that its body sees."""
    word = scopes.target.isa.word_bits
    if INTEGER_BITS.get(contract.result, 0) > word:
        raise Mistake(f"a result must fit in one register, and `{contract.result}` does not")
    names: dict[str, Value] = {}
    arguments, position = [], 0
    for parameter in contract.parameters:
        if parameter.name in names:
            raise Mistake(f"two parameters are called `{parameter.name}`")
        double = not parameter.pointer and INTEGER_BITS[parameter.type] > word
        value = names[parameter.name] = scopes.array(parameter.name, f"int{word}", [2] * double)
        position += position % 2 * double  # a pair starts at an even register or stack word
        refs: tuple[Ref, ...] = value if double else (value,)
        for ref in refs:
            arguments.append(
                Argument(ref.variable, position, "" if parameter.pointer else parameter.type, parameter.pointer)
            )
            position += 1
    return Entry(contract.name, arguments, contract=contract), names


def apply_marks(entry: Entry, contract: Contract) -> None:
    """Once the clauses have been read."""
    secret = {parameter.name: parameter.secret for parameter in contract.parameters}
    for out, source in contract.inplace:
        if secret[out] and not secret[source]:
            raise Mistake(f"`{source}` is public, but may be the same memory as `{out}`, which is secret")
    for argument in entry.arguments:
        argument.secret = secret[argument.variable.name.partition("[")[0]]


def guard_of(entry: Entry, origin: Origin, scopes: Scopes) -> Guard:
    found = _WHEN.fullmatch(origin.line.text)
    argument = next((each for each in entry.arguments if found and each.variable.name == found[1]), None)
    if not found or not argument or argument.pointer:
        raise Mistake("expected `when PARAMETER > NUMBER`, with an integer parameter of one register", origin)
    if argument.secret:
        raise Mistake(f"this branch depends on a secret: `{found[1]}` is marked secret", origin)
    try:
        bound = integer(scopes.evaluate(tuple(tokenize(found[3]))))
    except Mistake as mistake:
        mistake.origin = origin
        raise
    signed, bits = is_signed(argument.c_type), INTEGER_BITS[argument.c_type] or scopes.target.isa.word_bits
    if not 0 <= bound + (signed << bits - 1) < 1 << bits:
        raise Mistake(f"{bound} is outside the range of `{found[1]}`, whose type is {argument.c_type}", origin)
    condition = _COMPARISONS[found[2]].format("signed" if signed else "unsigned")
    return Guard(argument, condition, bound, scopes.new_label(f"{entry.name}_when"), origin)

"""No word is reserved, so a variable may be called like a keyword. This finds where a word can then be either."""

from collections import Counter
from typing import NamedTuple

from qhasm.ir.conditions import BITS
from qhasm.ir.form import Form, Operands
from qhasm.ir.program import Ref
from qhasm.notation.words import Tokens


class Ambiguity(NamedTuple):
    cause: str
    taken: str  # the reading that classic code gets


def two_readings(tokens: Tokens, condition: Tokens, fits: list[tuple[Form, Operands]]) -> Ambiguity | None:
    """The first of the forms that fit is the one to be taken."""
    for word in condition:
        if isinstance(word, Ref):
            return _both(word, f"the condition `{''.join(condition)}`", as_variable=False)
    variables = [token for token in tokens if isinstance(token, Ref)]
    first = _keywords(variables, *fits[0])
    for word in first:
        if word in BITS and word in fits[0][0].uses:
            return _both(word, "the flag", as_variable=False)
    for form, operands in fits[1:]:
        other = _keywords(variables, form, operands)
        for word in (first - other) + (other - first):
            spelling = " ".join((fits[0][0] if word in first - other else form).spelling.split())
            return _both(word, "the flag" if word in BITS else f"a keyword of `{spelling}`", word in other - first)
    return None


def _keywords(variables: list[Ref], form: Form, operands: Operands) -> Counter[Ref]:
    """The names of variables that the form reads as its own words."""
    alike = [word for word in variables if word in form.pattern and word not in form.slots]
    bound = (operands[slot] for slot in form.occurrences if alike)
    return Counter(alike) - Counter(each for each in bound if isinstance(each, Ref))


def _both(word: Ref, keyword: str, as_variable: bool) -> Ambiguity:
    cause = f"`{word}` can be read here as the variable or as {keyword}; rename the variable"
    return Ambiguity(cause, "the variable" if as_variable else keyword)

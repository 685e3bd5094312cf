"""The lines of a `prove` block."""

from qhasm.front.scope import Scopes
from qhasm.ir.program import CORE, Assertion, Limb, Ref
from qhasm.mistakes import Mistake, Origin
from qhasm.notation.expression import Value, integer, sequence
from qhasm.notation.words import tokenize

_NAMING = ("read", "bound", "cut", "same", "assume", "cases", "base")
_LIMB = "a limb is [VARIABLE, FIRST BIT, BITS, WEIGHT, LEAST, MOST], with [POINTER] for the memory behind one"


def assertion_of(origin: Origin, scopes: Scopes) -> Assertion:
    verb, _, rest = origin.line.text.partition(" ")
    if (verb in ("claim", "keep", "let", "given") and rest) or (verb == "join" and not rest):
        return Assertion(verb, scopes.interpolate(rest), [], origin)
    name, equals, expression = rest.partition("=")
    if verb not in _NAMING or not equals:
        raise Mistake(
            f"expected `claim`, `keep`, `let`, `given`, `join`, or one of {', '.join(_NAMING)} and then `NAME = LIMBS`"
        )
    if not (name := scopes.interpolate(name.strip())).isidentifier():
        raise Mistake(f"`{name}` cannot name a number")
    limbs = [_limb(each) for each in sequence(scopes.evaluate(tuple(tokenize(expression))))]
    if not limbs:
        raise Mistake("the list of limbs is empty")
    return Assertion(verb, name, limbs, origin)


def _limb(value: Value) -> Limb:
    if not isinstance(value, tuple) or len(value) != 6:
        raise Mistake(_LIMB)
    is_pointer = isinstance(value[0], tuple) and len(value[0]) == 1
    ref = value[0][0] if is_pointer else value[0]
    if not isinstance(ref, Ref) or (is_pointer and ref.variable.pool != CORE):
        raise Mistake(_LIMB)
    first_bit, bits, weight, least, most = map(integer, value[1:])
    if not 0 < bits <= 64 or min(first_bit, weight) < 0 or first_bit % 64 + bits > 64 + 56 * is_pointer:
        raise Mistake(f"a limb of `{ref.name}` must lie within 64 aligned bits, and have no negative weight")
    size = 8 * ref.variable.size or int("".join(filter(str.isdigit, ref.type)))
    if not is_pointer and first_bit + bits > size:
        raise Mistake(f"`{ref.name}` has only {size} bits")
    sign = (least < 0) << bits - 1
    if not -sign <= least <= most < (1 << bits) - sign:
        raise Mistake(f"{bits} bits of `{ref.name}` cannot run from {least:#x} to {most:#x}")
    return Limb(ref, is_pointer, first_bit, bits, weight, least, most)

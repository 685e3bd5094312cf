"""The two kinds of question that go to z3: linear integer arithmetic, and whether two words are equal."""

from collections.abc import Sequence
from typing import Any

import z3

from . import NotProved
from .integers import Integer, Unknown, interval, unknowns_below
from .words import Atom, Word, atom_of, variables_of

SECONDS = 60  # no question of ours takes one
FEW_VALUES = 64
MOST_UNKNOWNS = 1500


def _counterexample(*conditions: Any, effort: float = 1, simplex: bool = False) -> Any:
    solver = z3.SimpleSolver() if simplex else z3.Solver()
    if simplex:
        solver.set("arith.solver", 2)  # the older one, which does better on our whole numbers
    solver.set("timeout", int(1000 * effort * SECONDS))
    solver.add(*conditions)
    if (outcome := solver.check()) == z3.unknown:
        raise NotProved("z3 ran out of time")
    return solver.model() if outcome == z3.sat else None


def escape(
    x: Integer,
    least: int | None,
    most: int | None,
    shown: Sequence[Integer] = (),
    effort: float = 1,
    zeros: Sequence[Integer] = (),
) -> list[int] | None:
    """None if x stays between the bounds. Otherwise values of x and of those shown, with products taken as free.

    `zeros` are known to be 0.
    """
    low, high = interval(x)
    if (least is None or least <= low) and (most is None or high <= most):
        return None
    unknowns = unknowns_below([x, *shown, *zeros])
    if len(unknowns) > MOST_UNKNOWNS:
        raise NotProved("the history of a number is too long for z3; put a `bound` or a `cut` above it")
    # Integers with large factors are hard for z3. Most claims still hold if only the carries and the like are whole.
    for most_values in (FEW_VALUES, None):
        names = {
            each: (z3.Real if most_values and each.most - each.least > most_values else z3.Int)(f"u{number}")
            for number, each in enumerate(unknowns)
        }
        facts, values = _encoded(names, [x, *shown, *zeros])
        facts += [values.pop() == 0 for _ in zeros]
        outside = [values[0] <= least - 1] if least is not None else []
        outside += [values[0] >= most + 1] if most is not None else []
        if (model := _counterexample(*facts, z3.Or(outside), effort=effort, simplex=not most_values)) is None:
            return None
    return [model.eval(each, True).as_long() for each in values]


def _encoded(names: dict[Unknown, Any], numbers: list[Integer]) -> tuple[list[Any], list[Any]]:
    facts: list[Any] = []

    def term(x: Integer) -> Any:
        if isinstance(x, int):
            return z3.IntVal(x)
        total = z3.Sum(x.constant, *(factor * names[each] for each, factor in x.terms.items()))
        facts.extend((x.least <= total, total <= x.most))
        return total

    for each, name in names.items():
        facts += [each.least <= name, name <= each.most]
        if each.kind == "floor":
            rest = term(each.operands[0]) - each.divisor * name
            facts += [rest >= 0, rest <= each.divisor - 1]
        elif each.kind == "choice":
            flag, if_set, if_clear = map(term, each.operands)
            facts.append(z3.If(flag == 1, name == if_set, name == if_clear))
    return facts, [term(each) for each in numbers]


def are_equal(a: int | Word, b: int | Word) -> bool:
    """For words that are made of inputs, sums and choices, of at most 128 bits."""
    size = 130
    atoms: dict[Atom, Any] = {}

    def of_atom(atom: Atom) -> Any:
        if atom not in atoms:
            operands = [of_word(each) for each in atom.operands]
            if atom.kind == "sum":
                atoms[atom] = sum(each * factor for each, factor in zip(operands, atom.factors, strict=True))
            elif atom.kind == "choice":
                atoms[atom] = z3.If(operands[0] == 1, *operands[1:])
            elif atom.kind == "signed":
                atoms[atom] = z3.SignExt(size - atom.width, z3.Extract(atom.width - 1, 0, operands[0]))
            else:
                atoms[atom] = z3.BitVec(f"a{atom.number}", size)
        return atoms[atom]

    def of_word(x: int | Word) -> Any:
        total = z3.BitVecVal(x if isinstance(x, int) else x.constant, size)
        for monomial, mask in () if isinstance(x, int) else x.terms.items():
            bits = z3.BitVecVal(mask, size)
            for atom, shift in map(atom_of, variables_of(monomial)):
                bits &= of_atom(atom) << shift if shift >= 0 else of_atom(atom) >> -shift
            total ^= bits
        return total

    return _counterexample(of_word(a) != of_word(b)) is None

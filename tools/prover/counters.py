"""Makes equal words of a block counter meet, however their carries are spelt.

Words are sorted by their values where the counter wraps, and z3 confirms that two with the same values are equal.
"""

from .solver import are_equal
from .words import Atom, Word, as_signed, atom_of, ones, shifted, variables_of, world

_POINTS = [high << 32 | -below % 2**32 for high in (ones(32), 0x6C8E9CF5) for below in range(72)]
_POINTS += [0x9E3779B97F4A7C15 * n % 2**64 for n in range(8)] + [0x7FFFFFFF7FFFFFFF, 0x8000000080000000]
_values: dict[Atom, list[int]] = world.table()
_first: dict[tuple[int, ...], int | Word] = world.table()
_settled: dict[Word, int | Word] = world.table()


def new_counter() -> int | Word:
    atom = Atom("input", 64, world.chance.getrandbits(64))
    atom.of_counter, world.settle_counter = True, settle
    _values[atom] = _POINTS
    counter = atom.bits(64)
    return settle(counter) if isinstance(counter, Word) else counter


def _of_atom(atom: Atom) -> list[int]:
    if atom not in _values:
        rows = zip(*map(_of_word, atom.operands), strict=True)
        if atom.kind == "sum":
            _values[atom] = [sum(map(int.__mul__, row, atom.factors)) for row in rows]
        elif atom.kind == "choice":
            _values[atom] = [row[1] if row[0] else row[2] for row in rows]
        else:
            _values[atom] = [as_signed(row[0], atom.width) for row in rows]
    return _values[atom]


def _of_word(x: int | Word) -> list[int]:
    values = [x if isinstance(x, int) else x.constant] * len(_POINTS)
    for monomial, mask in () if isinstance(x, int) else x.terms.items():
        bits = [mask] * len(_POINTS)
        for atom, shift in map(atom_of, variables_of(monomial)):
            bits = [each & shifted(value, shift) for each, value in zip(bits, _of_atom(atom), strict=True)]
        values = list(map(int.__xor__, values, bits))
    return values


def settle(x: Word) -> int | Word:
    if x not in _settled:
        values = tuple(_of_word(x))
        first = _first.setdefault(values, values[0] if len(set(values)) == 1 else x)
        _settled[x] = first if first is x or are_equal(first, x) else x
    return _settled[x]

"""Reads words as integers. A word is only congruent to its form, modulo 2^width, until it is widened or cut."""

from collections.abc import Iterator

from . import NotProved
from .integers import (
    Integer,
    Number,
    Unknown,
    choice,
    combine,
    floor,
    from_terms,
    interval,
    key_of,
    spread,
    tighten,
    within,
)
from .words import (
    Atom,
    Monomial,
    Opaque,
    Value,
    Word,
    atom_of,
    field,
    monomial_of,
    ones,
    shifted,
    toggle,
    variables_of,
    word,
    world,
)

_atoms: dict[Atom, Integer] = world.table()
_words: dict[tuple[Word, int], Integer] = world.table()
_fields: dict[tuple[Atom, int, int], Integer] = world.table()


def unsigned(x: Value) -> Integer:
    return _read(x, 0)


def learn_unsigned(x: Word, number: Integer) -> None:
    """Once the solver has shown that x does not wrap."""
    _words[x, 0] = number


def signed(x: Value, width: int) -> Integer:
    half = 1 << width - 1
    return (congruent(x, width) + half) % (2 * half) - half


def congruent(x: Value, width: int) -> Integer:
    return _read(x, width)


def _read(x: Value, width: int) -> Integer:
    if isinstance(x, int):
        return x - (x >> width - 1 << width) if width else x
    if isinstance(x, Opaque):
        raise NotProved("a value comes from before a `join`, or from an instruction that has no symbolic meaning")
    if (x, width) not in _words:
        _read_atoms_of(x)
        _words[x, width] = _from_terms(x.constant, x.terms, width)
    return _words[x, width]


def _read_atoms_of(x: Word) -> None:
    """Oldest first, since a long computation is too deep for recursion."""
    found: set[Atom] = set()
    waiting: list[int | Word] = [x]
    while waiting:
        if isinstance(each := waiting.pop(), Word):
            for variable in (variable for monomial in each.terms for variable in variables_of(monomial)):
                if (atom := atom_of(variable)[0]) not in _atoms and atom not in found:
                    found.add(atom)
                    waiting += atom.operands
    place = world.place
    for atom in sorted(found, key=lambda atom: atom.number):
        world.place = atom.place
        _atoms[atom] = _from_atom(atom)
    world.place = place


def _from_atom(atom: Atom) -> Integer:
    width, operands = atom.width, atom.operands
    if atom.kind == "input":
        equal = tuple(signed(each, width) if atom.least < 0 else unsigned(each) for each in operands)
        return Unknown("free", atom.least, atom.most, equal, place=None).number()
    if atom.kind == "signed":
        return signed(operands[0], width)
    if atom.kind == "clamped":
        x, half = signed(operands[0], width + 2), 1 << width - 1
        return x if -half <= interval(x)[0] and interval(x)[1] < half else Unknown("free", -half, half - 1).number()
    if atom.kind == "choice":
        return choice(unsigned(operands[0]), *(congruent(each, width) for each in operands[1:]))
    numbers = [congruent(each, width) for each in operands]
    x = numbers[0] * numbers[1] if atom.kind == "product" else combine(*zip(numbers, atom.factors, strict=True))
    if isinstance(x, Number) and atom.kind == "sum" and len(x.terms) < sum(map(_size, numbers)):
        x = tighten(x)
    if isinstance(x, Number) and spread(x) >> width:
        reduced = tighten(from_terms(x.constant, {u: c for u, c in x.terms.items() if c & ones(width)}))
        return x if spread(reduced) >> width else reduced
    return x


def _size(x: Integer) -> int:
    return 0 if isinstance(x, int) else len(x.terms)


def _runs(mask: int) -> Iterator[tuple[int, int]]:
    while mask:
        first = (mask & -mask).bit_length() - 1
        length = (~(mask >> first) & (mask >> first) + 1).bit_length() - 1
        yield first, length
        mask ^= ones(length) << first


def _above(atom: Atom, first: int) -> Integer:
    return _field(atom, first, 0)


def _field(atom: Atom, first: int, length: int) -> Integer:
    """With no length, all bits from the first on."""
    if (atom, first, length) not in _fields:
        place, world.place = world.place, atom.place
        if length and spread(x := _above(atom, first)) == 1:
            x = choice(x - interval(x)[0], interval(x)[1] & ones(length), interval(x)[0] & ones(length))
        elif length:
            x = within(_above(atom, first) - (1 << length) * _above(atom, first + length), 0, ones(length))
            x = tighten(x, 1) if first == 0 else x
        else:
            x = floor(_atoms[atom], 1 << first)
        _fields[atom, first, length], world.place = x, place
    return _fields[atom, first, length]


def _congruent_field(atom: Atom, first: int, length: int) -> Integer | None:
    """A number with these low bits, if there is one whose interval is no wider than theirs."""
    x = _above(atom, first)
    if spread(x) >> length - 1 and first == 0 and atom.kind == "sum" and length < atom.width:
        low_parts = (congruent(field(each, 0, length), length) for each in atom.operands)
        x = min(x, combine(*zip(low_parts, atom.factors, strict=True)), key=spread)
    return None if spread(x) >> length else x


def _possible_bits(variable: int) -> int:
    atom, shift = atom_of(variable)
    x = _atoms[atom]
    if isinstance(x, int):
        return shifted(x, shift)
    any_low = x.constant
    for factor in x.terms.values():
        any_low |= factor
    return shifted((ones(x.most.bit_length()) if x.least >= 0 else -1) & -(any_low & -any_low), shift)


def _trimmed(terms: dict[Monomial, int]) -> dict[Monomial, int]:
    terms = dict(terms)
    for monomial in terms:
        for variable in variables_of(monomial):
            terms[monomial] &= _possible_bits(variable)
    return {monomial: mask for monomial, mask in terms.items() if mask}


def _without_zeros(x: int | Word) -> int | Word:
    if isinstance(x, int):
        return x
    _read_atoms_of(x)
    return word(x.constant, _trimmed(x.terms))


def read_as_integers() -> None:
    """For a proof about limbs, before it runs."""
    world.compares_sums, world.without_zeros = False, _without_zeros


def _are_apart(terms: dict[Monomial, int]) -> bool:
    seen = 0
    for monomial, mask in terms.items():
        if isinstance(monomial, tuple) or seen & mask:
            return False
        seen |= mask
    return True


def _from_terms(constant: int, terms: dict[Monomial, int], width: int) -> Integer:
    if not _are_apart(terms):
        terms = _trimmed(terms)
    may_be_masked = not _are_apart(terms) or any(mask & mask + (mask & -mask) for mask in terms.values())
    if may_be_masked and (split := _split_on_a_flag(constant, terms, width)) is not None:
        return split
    support = 0
    for mask in terms.values():
        support |= mask
    if not _are_apart(terms):
        place = max((atom_of(v)[0] for each in terms for v in variables_of(each)), key=lambda atom: atom.number).place
        return Unknown("free", 0, support | constant, place=place).number()
    parts: list[tuple[Integer, int]] = [(_read(constant & ~support, width if not terms else 0), 1)]
    for variable, mask in terms.items():
        assert isinstance(variable, int)
        atom, shift = atom_of(variable)
        for sign, bits in ((1, mask & ~constant), (-1, mask & constant)):
            for first, length in _runs(bits):
                x = _congruent_field(atom, first - shift, length) if first + length == width else None
                is_lazy = x is not None
                x = _field(atom, first - shift, length) if x is None else x
                parts += [(x, sign << first), ((-1 if is_lazy else ones(length)) * (sign < 0), 1 << first)]
    return combine(*parts)


def _as_flag(variable: int, mask: int) -> tuple[Integer, int, int] | None:
    """If these bits have just two patterns, as a mask has: the number, 0 or 1, that decides, and each pattern."""
    atom, shift = atom_of(variable)
    first = (mask & -mask).bit_length() - 1
    x = _above(atom, first - shift)
    if isinstance(x, int):
        return 0, x << first, x << first
    if x.most - x.least == 1:
        return x - x.least, x.least << first, x.most << first
    return None


def _split_on_a_flag(constant: int, terms: dict[Monomial, int], width: int) -> Integer | None:
    flags = {(v, mask): _as_flag(v, mask) for monomial, mask in terms.items() for v in variables_of(monomial)}
    latest_first = sorted(
        flags, key=lambda each: (isinstance(each, tuple) and each[1].bit_count(), each[0]), reverse=True
    )
    flag = next((found[0] for each in latest_first if (found := flags[each])), None)
    if flag is None:
        return None
    sides = []
    for value in (1, 0):
        new_constant = constant
        new_terms: dict[Monomial, int] = {}
        for monomial, mask in terms.items():
            left, bits = set(), mask
            for variable in variables_of(monomial):
                found = flags[variable, mask]
                if found and key_of(found[0]) in (key_of(flag), key_of(1 - flag)):
                    bits &= found[2] if value == (key_of(found[0]) == key_of(flag)) else found[1]
                else:
                    left.add(variable)
            if left:
                toggle(new_terms, monomial_of(left), bits)
            else:
                new_constant ^= bits
        sides.append(_from_terms(new_constant, new_terms, width))
    return choice(flag, *sides)

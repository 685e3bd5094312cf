"""Symbolic words in one normal form, so that two spellings of a value are the same object.

A word is a constant XOR a sum, modulo 2, of masked monomials. A monomial is an AND of variables, and a variable is an
atom at some shift. Shifts, rotations, masks, byte swaps and the cutting and joining of lanes all stay in this form.
An atom is an integer that the form does not look into: an input, a sum, a product.

Every value also has a sample: what it is for one fixed input. Each rewrite is checked against that as it is made.
"""

import random
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeAlias, TypeVar, cast

SPAN = 1 << 12  # a variable is SPAN * (its atom's number) + SPAN / 2 + shift
MOST_MONOMIALS = 16  # of an AND; beyond that, an operand becomes an atom
PRINT_LANES = 128

Monomial: TypeAlias = int | tuple[int, ...]


class Opaque:
    """A value of which nothing is known but its sample. So is all that is computed from it."""

    __slots__ = ("sample",)

    def __init__(self, sample: int) -> None:
        self.sample = sample


UNDEFINED = Opaque(0)


class Word:
    __slots__ = ("constant", "mentions", "of_counter", "sample", "support", "terms")

    def __init__(self, constant: int, terms: dict[Monomial, int]) -> None:
        self.constant, self.terms = constant, terms
        self.support, self.sample, self.of_counter, self.mentions = constant, constant, True, 0
        for monomial, mask in terms.items():
            self.support |= mask
            for variable in variables_of(monomial):
                atom, shift = atom_of(variable)
                mask &= shifted(atom.sample, shift)
                self.of_counter &= atom.of_counter
                self.mentions |= atom.mentions
            self.sample ^= mask


Value: TypeAlias = int | Word | Opaque


class Atom:
    """`kind` says how it comes from its operands:

    input     any integer from `least` to `most`; if it has an operand, equal to that word, read as signed if least < 0
    sum       the operands times `factors`, modulo 2^width
    product   of the two operands, modulo 2^width
    signed    the operand, as a signed number of `width` bits
    clamped   the operand, signed in width + 2 bits, and then held to the signed numbers of `width` bits
    choice    the second operand if the first is 1, and otherwise the third
    """

    __slots__ = (
        "factors",
        "kind",
        "least",
        "mentions",
        "most",
        "number",
        "of_counter",
        "operands",
        "place",
        "sample",
        "width",
    )

    def __init__(
        self, kind: str, width: int, sample: int, *operands: int | Word, factors: tuple[int, ...] = ()
    ) -> None:
        self.kind, self.width, self.sample, self.operands, self.factors = kind, width, sample, operands, factors
        self.least, self.most = 0, ones(width)
        self.of_counter = kind != "input" and all(isinstance(each, int) or each.of_counter for each in operands)
        self.mentions = 0  # a bit for each set of a cut's unknowns that it depends on
        for each in operands:
            self.mentions |= mentions_of(each)
        self.number, self.place = len(world.atoms), world.place
        world.atoms.append(self)

    def bits(self, count: int) -> int | Word:
        return word(0, {self.number * SPAN + SPAN // 2: ones(count)} if count else {})


class World:
    """All that has been built. `forget` frees it, and no older value may be used after that."""

    def __init__(self) -> None:
        self.tables: list[dict[Any, Any]] = []
        self.atoms: list[Atom] = []
        self.place: object = None  # the instruction that is running, or None for a specification
        self.compares_sums = True  # proofs by integers do without, and save the memory
        self.settle_counter: Callable[[Word], int | Word] | None = None
        self.without_zeros: Callable[[int | Word], int | Word] | None = None  # of bits that intervals show to be 0
        self.chance = random.Random(0)

    def table(self) -> dict[Any, Any]:
        self.tables.append({})
        return self.tables[-1]

    def forget(self) -> None:
        self.atoms.clear()
        self.compares_sums, self.settle_counter, self.without_zeros, self.place = True, None, None, None
        for table in self.tables:
            table.clear()


world = World()
_words: dict[tuple[int, frozenset[tuple[Monomial, int]]], Word] = world.table()


def ones(count: int) -> int:
    return (1 << count) - 1


def shifted(number: int, left: int) -> int:
    return number << left if left >= 0 else number >> -left


def as_signed(number: int, width: int) -> int:
    return (number + (1 << width - 1) & ones(width)) - (1 << width - 1)


def sample_of(value: Value) -> int:
    return value if isinstance(value, int) else value.sample


def mentions_of(value: Value) -> int:
    return value.mentions if type(value) is Word else 0


def variables_of(monomial: Monomial) -> tuple[int, ...]:
    return (monomial,) if isinstance(monomial, int) else monomial


def monomial_of(variables: set[int]) -> Monomial:
    return variables.pop() if len(variables) == 1 else tuple(sorted(variables))


def atom_of(variable: int) -> tuple[Atom, int]:
    return world.atoms[variable // SPAN], variable % SPAN - SPAN // 2


def word(constant: int, terms: dict[Monomial, int]) -> int | Word:
    if not terms:
        return constant
    key = constant, frozenset(terms.items())
    return _words.get(key) or _words.setdefault(key, Word(constant, terms))


def toggle(terms: dict[Monomial, int], monomial: Monomial, mask: int) -> None:
    if mask := terms.pop(monomial, 0) ^ mask:
        terms[monomial] = mask


def unknown(width: int, sample: int | None = None) -> int | Word:
    return Atom("input", width, world.chance.getrandbits(width) if sample is None else sample).bits(width)


def bounded(width: int, least: int, most: int, sample: int, *equal_to: int | Word, mentions: int = 0) -> int | Word:
    atom = Atom("input", width, as_signed(sample, width) if least < 0 else sample, *equal_to)
    atom.least, atom.most = least, most
    atom.mentions |= mentions
    return atom.bits(width if least < 0 else most.bit_length())


Operation = TypeVar("Operation", bound=Callable[..., Value])


def operation(on_integers: Callable[..., int]) -> Callable[[Operation], Operation]:
    """The meaning on integers defines an operation. The function below it is reached only if an operand is a Word."""

    def define(on_words: Operation) -> Operation:
        known = world.table()

        @wraps(on_words)
        def apply(*operands: Any) -> Value:
            for each in operands:
                if type(each) is not int:
                    break
            else:
                return on_integers(*operands)
            result: Value | None = known.get(operands)
            if result is not None:
                return result
            sample = on_integers(*[each if type(each) is int else each.sample for each in operands])
            if Opaque in map(type, operands):
                return Opaque(sample)
            result = on_words(*operands)
            if type(result) is Word and result.of_counter and world.settle_counter:
                result = world.settle_counter(result)
            assert sample_of(result) == sample, f"the rule for {on_words.__name__} is wrong"
            known[operands] = result
            return result

        return cast(Operation, apply)

    return define


def _parts(value: Value) -> tuple[int, dict[Monomial, int]]:
    assert not isinstance(value, Opaque)
    return (value, {}) if isinstance(value, int) else (value.constant, value.terms)


def _known(value: Value) -> int | Word:
    assert not isinstance(value, Opaque)
    return value


def support_of(value: int | Word) -> int:
    return value if isinstance(value, int) else value.support


# ---- Bits


def _sum_behind(x: Value, mask: int) -> Atom | None:
    """If x is these bits of a sum, in their own places."""
    if isinstance(x, Word) and not x.constant and list(x.terms.values()) == [mask]:
        (monomial,) = x.terms
        atom, shift = atom_of(variables_of(monomial)[0])
        return atom if isinstance(monomial, int) and not shift and atom.kind == "sum" else None
    return None


@operation(lambda x, left, mask: shifted(x, left) & mask)
def move(x: Value, left: int, mask: int) -> Value:
    """x shifted left, or right for a negative count, and then masked."""
    long_sum = _sum_behind(x, ones(64)) if world.compares_sums and (left, mask) == (0, ones(32)) else None
    if long_sum and not long_sum.of_counter and all(support_of(each) >> 32 == 0 for each in long_sum.operands):
        low = tuple(_known(field(each, 0, 32)) for each in long_sum.operands)
        return add(low[0], low[1], 32) if long_sum.factors == (1, 1) else _sum(32, low, long_sum.factors)
    constant, terms = _parts(x)
    moved: dict[Monomial, int] = {}
    for monomial, bits in terms.items():
        if bits := shifted(bits, left) & mask:
            moved[monomial + left if isinstance(monomial, int) else tuple(each + left for each in monomial)] = bits
    return word(shifted(constant, left) & mask, moved)


@operation(int.__xor__)
def xor(a: Value, b: Value) -> Value:
    (left, terms), (right, more) = _parts(a), _parts(b)
    terms = dict(terms)
    for monomial, mask in more.items():
        toggle(terms, monomial, mask)
    return word(left ^ right, terms)


@operation(int.__and__)
def and_(a: Value, b: Value) -> Value:
    a, b = sorted((_known(a), _known(b)), key=lambda each: len(_parts(each)[1]))
    if len(_parts(a)[1]) * len(_parts(b)[1]) > MOST_MONOMIALS and support_of(a) & support_of(b):
        width = support_of(b).bit_length()
        b = Atom("sum", width, sample_of(b), b, factors=(1,)).bits(width)
    (left, few), (right, many) = _parts(a), _parts(b)
    terms: dict[Monomial, int] = {}
    for monomial, mask in many.items():
        toggle(terms, monomial, mask & left)
    for monomial, mask in few.items():
        toggle(terms, monomial, mask & right)
        for other, other_mask in many.items():
            if mask & other_mask:
                toggle(terms, monomial_of({*variables_of(monomial), *variables_of(other)}), mask & other_mask)
    return word(left & right, terms)


@operation(int.__or__)
def or_(a: Value, b: Value) -> Value:
    if world.without_zeros and support_of(_known(a)) & support_of(_known(b)):
        a, b = world.without_zeros(_known(a)), world.without_zeros(_known(b))
    either = xor(a, b)
    return xor(either, and_(a, b)) if support_of(_known(a)) & support_of(_known(b)) else either


@operation(lambda x, left, width: (x << left | x >> width - left) & ones(width))
def rotate_left(x: Value, left: int, width: int) -> Value:
    return xor(move(x, left, ones(width)), move(x, left - width, ones(width)))


def rotate_right(x: Value, right: int, width: int) -> Value:
    return rotate_left(x, -right % width, width)


def field(x: Value, first: int, count: int) -> Value:
    return move(x, -first, (1 << count) - 1)


def shift_left(x: Value, count: int, width: int) -> Value:
    return move(x, count, (1 << width) - 1) if count < width else 0


def shift_right(x: Value, count: int, width: int) -> Value:
    return move(x, -count, (1 << width) - 1) if count < width else 0


def invert(x: Value, width: int) -> Value:
    return xor(x, (1 << width) - 1)


def insert(into: Value, x: Value, first: int, count: int, width: int) -> Value:
    mask = ones(count) << first
    return xor(move(into, 0, ones(width) ^ mask), move(x, first, mask)) if count < width else x


def select(mask: Value, if_set: Value, if_clear: Value, width: int) -> Value:
    """Bit by bit."""
    if isinstance(mask, int) and mask in (0, ones(width)):
        return if_set if mask else if_clear
    return xor(and_(xor(if_set, if_clear), mask), if_clear)


@operation(lambda bit, if_set, if_clear, width: if_set if bit else if_clear)
def _choose(bit: Value, if_set: Value, if_clear: Value, width: int) -> Value:
    sample = sample_of(if_set if sample_of(bit) else if_clear)
    return Atom("choice", width, sample, *map(_known, (bit, if_set, if_clear))).bits(width)


def choose(bit: Value, if_set: Value, if_clear: Value, width: int) -> Value:
    if isinstance(bit, int) or if_set == if_clear:
        return if_set if bit else if_clear
    return _choose(bit, if_set, if_clear, width)


def on_samples(meaning: Callable[..., int], *operands: Value) -> Value:
    """For an operation that has no symbolic form."""
    result = meaning(*map(sample_of, operands))
    return result if all(isinstance(each, int) for each in operands) else Opaque(result)


# ---- Sums
#
# Two sums are the same if they have the same constant and the same multiple of each word, modulo 2^width. A sum's print
# is that combination of 128 random numbers for each word, so different sums have equal prints with a chance of 2^-128.
# Words that may fill only a part of the bits are kept in mind, and two that never share a bit count as their XOR: so
# the halves of a rotation, or of SHA-2's Ch, may be added one at a time.

_Print: TypeAlias = tuple[int, int, tuple[Word, ...]]  # the constant, the lanes, and the last few partial words
_prints: dict[tuple[Word, int], _Print] = world.table()
_printed: dict[tuple[int, int, int], int | Word] = world.table()


@cache
def _lane_mask(width: int) -> int:
    return sum(ones(width) << 2 * width * lane for lane in range(PRINT_LANES))


def _print_of(x: int | Word, width: int) -> _Print:
    if isinstance(x, int):
        return x, 0, ()
    if (x, width) not in _prints:
        varying = 0
        for mask in x.terms.values():
            varying |= mask
        if fixed := x.constant & ~varying:
            _prints[x, width] = fixed, *_print_of(_known(xor(x, fixed)), width)[1:]
        else:
            is_partial = varying != ones(width) or (len(x.terms) <= 2 and tuple in map(type, x.terms))
            _prints[x, width] = (
                0,
                world.chance.getrandbits(2 * width * PRINT_LANES) & _lane_mask(width),
                (x,) * is_partial,
            )
        _printed[(width, *_prints[x, width][:2])] = x
    return _prints[x, width]


def _sum(width: int, operands: tuple[int | Word, ...], factors: tuple[int, ...]) -> int | Word:
    sample = sum(sample_of(each) * factor for each, factor in zip(operands, factors, strict=True)) & ones(width)
    if not world.compares_sums or width not in (32, 64):
        return Atom("sum", width, sample, *operands, factors=factors).bits(width)
    constant = lanes = 0
    partial: list[Word] = []

    def take(x: int | Word, factor: int) -> tuple[Word, ...]:
        nonlocal constant, lanes
        its_constant, its_lanes, its_partial = _print_of(x, width)
        constant = constant + factor * its_constant & ones(width)
        lanes = lanes + (factor & ones(width)) * its_lanes & _lane_mask(width)
        return its_partial if factor == 1 else ()

    for new in [each for operand, factor in zip(operands, factors, strict=True) for each in take(operand, factor)]:
        old = next((each for each in partial if not each.sample & new.sample and and_(each, new) == 0), None)
        if old is None:
            partial.append(new)
        else:
            partial.remove(old)
            take(old, -1)
            take(new, -1)
            partial += take(_known(xor(old, new)), 1)
    if not lanes:
        return constant
    if (width, constant, lanes) not in _printed:
        made = _printed[width, constant, lanes] = Atom("sum", width, sample, *operands, factors=factors).bits(width)
        assert isinstance(made, Word)
        _prints[made, width] = constant, lanes, tuple(partial[-8:])
    return _printed[width, constant, lanes]


def _count_in_high_half(x: Value, step: int) -> Value:
    """The hash chains keep a count there, beside other data."""
    high, mask = move(x, 0, 0xFFFF0000), 0xFFFF0000
    earlier = _sum_behind(high, mask)
    if earlier and earlier.width == 32 and not any(support_of(each) & 0xFFFF for each in earlier.operands):
        high = earlier.bits(32)
    return xor(field(x, 0, 16), move(_sum(32, (_known(high), step), (1, 1)), 0, mask))


@operation(lambda a, b, width: a + b & (1 << width) - 1)
def add(a: Value, b: Value, width: int) -> Value:
    a, b = (_known(b), a) if isinstance(a, int) else (_known(a), _known(b))
    if world.compares_sums and width == 32 and isinstance(b, int) and b in range(1 << 16, 1 << 20, 1 << 16):
        return _count_in_high_half(a, b)
    return _sum(width, (a, b), (1, 1)) if support_of(a) & support_of(b) else xor(a, b)


@operation(lambda a, b, width: a - b & (1 << width) - 1)
def subtract(a: Value, b: Value, width: int) -> Value:
    return _sum(width, (_known(a), _known(b)), (1, -1)) if b != 0 else a


def carry_of(a: Value, b: Value, carry: Value, width: int) -> Value:
    return field(add(add(a, b, width + 1), carry, width + 1), width, 1)


def is_below(a: Value, b: Value, width: int) -> Value:
    return xor(carry_of(a, invert(b, width), 1, width), 1)


def is_zero(x: Value, width: int) -> Value:
    if isinstance(x, Word) and x.support.bit_count() == 1:
        return xor(field(x, x.support.bit_length() - 1, 1), 1)
    return is_below(x, 1, width)


# ---- Products, and signed numbers


@operation(lambda a, b, width: a * b & (1 << width) - 1)
def multiply(a: Value, b: Value, width: int) -> Value:
    a, b = _known(a), _known(b)
    for factor, other in ((a, b), (b, a)):
        if isinstance(factor, int):
            if factor.bit_count() == 1:
                return shift_left(other, factor.bit_length() - 1, width)
            return _sum(width, (other,), (as_signed(factor, width),)) if factor else 0
    if id(a) > id(b):
        return multiply(b, a, width)
    return Atom("product", width, sample_of(a) * sample_of(b) & ones(width), a, b).bits(width)


_signed: dict[tuple[Value, int], int | Word] = world.table()


@operation(lambda x, width, first, count: as_signed(x, width) >> first & (1 << count) - 1)
def signed_field(x: Value, width: int, first: int, count: int) -> Value:
    """Bits of x, whose sign bit goes on for ever."""
    if isinstance(sign := field(x, width - 1, 1), int):
        return field(xor(x, sign * ones(first + count) << width), first, count)
    if 0 < first < width and len(_parts(x)[1]) > 1:
        return signed_field(field(x, first, width - first), width - first, 0, count)
    if (x, width) not in _signed:
        _signed[x, width] = Atom("signed", width, as_signed(sample_of(x), width), _known(x)).bits(256)
    return field(_signed[x, width], first, count)


def shift_right_signed(x: Value, count: int, width: int) -> Value:
    return signed_field(x, width, min(count, width), width)


def extend(x: Value, width: int, wider: int, is_signed: bool) -> Value:
    return signed_field(x, width, 0, wider) if is_signed else x


def _clamp(x: int, width: int) -> int:
    return min(max(as_signed(x, width + 2), -1 << width - 1), ones(width - 1))


@operation(lambda x, width: _clamp(x, width) & ones(width))
def saturate(x: Value, width: int) -> Value:
    """From a signed number of width + 2 bits."""
    return Atom("clamped", width, _clamp(sample_of(x), width), _known(x)).bits(width)

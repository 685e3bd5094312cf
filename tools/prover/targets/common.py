"""Meanings that several targets share."""

from collections.abc import Sequence

from ..vectors import ZERO, Vector, lanes, pick, size_of
from ..words import (
    Opaque,
    Value,
    add,
    and_,
    as_signed,
    extend,
    field,
    insert,
    on_samples,
    ones,
    rotate_right,
    sample_of,
    shift_left,
    shift_right,
    shift_right_signed,
    xor,
)

SHIFTS = {"lsl": shift_left, "lsr": shift_right, "asr": shift_right_signed, "ror": rotate_right}


def shift(kind: str, x: Value, count: Value, width: int) -> Value:
    if isinstance(count, int):
        return SHIFTS[kind](x, count, width)
    return Opaque(sample_of(SHIFTS[kind](sample_of(x), count.sample, width)))


def shift_either_way(x: Value, count: Value, width: int, is_signed: bool) -> Value:
    """By the signed low byte of the count, as NEON does."""
    if not isinstance(count, int):
        return Opaque(sample_of(shift_either_way(sample_of(x), count.sample, width, is_signed)))
    left = as_signed(count, 8)
    return shift_left(x, left, width) if left >= 0 else SHIFTS["asr" if is_signed else "lsr"](x, -left, width)


def shift_right_as(x: Value, count: int, width: int, is_signed: bool, rounds: bool) -> Value:
    if not rounds:
        return SHIFTS["asr" if is_signed else "lsr"](x, count, width)
    wide = 2 * width
    return field(add(extend(x, width, wide, is_signed), 1 << count - 1, wide), count, width)


def shift_right_and_insert(into: Value, x: Value, count: int, width: int) -> Value:
    return insert(into, shift_right(x, count, width), 0, width - count, width)


def leading_zeros(x: Value, width: int) -> Value:
    return on_samples(lambda number: width - number.bit_length(), x)


def reverse_bits(x: Value, width: int) -> Value:
    return on_samples(lambda number: int(f"{number:0{width}b}"[::-1], 2), x)


def reverse_elements(vector: Vector, unit: int, group: int) -> Vector:
    return pick(unit, (i ^ group // unit - 1 for i in range(size_of(vector) // unit)), vector)


def look_up(unit: int, indices: Vector, within: Sequence[tuple[int, int, int]], *tables: Vector) -> Vector:
    """`within` has, for each element: the bits of its index that count, the bound on those, and what is added then."""
    chosen = [and_(index, mask) for index, (mask, _, _) in zip(lanes(indices, unit), within, strict=True)]
    numbers = map(sample_of, chosen)
    places = (
        number + base if number < bound else ZERO for number, (_, bound, base) in zip(numbers, within, strict=True)
    )
    width, result = pick(unit, places, *tables)
    is_known = all(isinstance(index, int) for index in chosen)
    return width, result if is_known else [Opaque(sample_of(lane)) for lane in result]


def repeat(element: Value, width: int, size: int) -> Vector:
    return width, [and_(element, ones(width)) if isinstance(element, int) else element] * (size // width)


# ---- SHA-256, as the instructions have it


def _mix(x: Value, first: int, second: int, last: Value) -> Value:
    return xor(xor(rotate_right(x, first, 32), rotate_right(x, second, 32)), last)


def total(*terms: Value) -> Value:
    return terms[0] if len(terms) == 1 else add(total(*terms[:-1]), terms[-1], 32)


def sha256_sigma0(x: Value) -> Value:
    return _mix(x, 7, 18, shift_right(x, 3, 32))


def sha256_sigma1(x: Value) -> Value:
    return _mix(x, 17, 19, shift_right(x, 10, 32))


def sha256_rounds(state: Sequence[Value], words: Sequence[Value]) -> list[Value]:
    a, b, c, d, e, f, g, h = state
    for word in words:
        first = total(h, _mix(e, 6, 11, rotate_right(e, 25, 32)), xor(and_(e, xor(f, g)), g), word)
        second = total(_mix(a, 2, 13, rotate_right(a, 22, 32)), xor(and_(a, xor(b, c)), and_(b, c)))
        a, b, c, d, e, f, g, h = total(first, second), a, b, c, total(d, first), e, f, g
    return [a, b, c, d, e, f, g, h]

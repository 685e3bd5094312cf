"""Vectors, as lanes of whatever width they were last written in, and the moving of their bytes."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import TypeAlias

from .words import Value, field, move, xor

Vector: TypeAlias = tuple[int, Sequence[Value]]  # the width of a lane, and the lanes from the lowest up
ZERO = -1  # in place of an index


def join(parts: Sequence[Value], width: int) -> Value:
    total = parts[0]
    for number in range(1, len(parts)):
        total = xor(total, move(parts[number], number * width, -1))
    return total


def lanes(vector: Vector, width: int) -> Sequence[Value]:
    own, values = vector
    if own == width:
        return values
    if own > width:
        return [field(value, first, width) for value in values for first in range(0, own, width)]
    count = width // own
    return [join(values[first : first + count], own) for first in range(0, len(values), count)]


def size_of(vector: Vector) -> int:
    return vector[0] * len(vector[1])


def zeros(size: int) -> Vector:
    return 64, [0] * (size // 64)


def part(vector: Vector, first: int, size: int) -> Vector:
    width = min(vector[0], size)
    return width, lanes(vector, width)[first // width : (first + size) // width]


def concatenate(vectors: Iterable[Vector]) -> Vector:
    vectors = [each for each in vectors if each[1]]
    width = min(each[0] for each in vectors)
    return width, [lane for each in vectors for lane in lanes(each, width)]


def replace(vector: Vector, first: int, new: Vector) -> Vector:
    width = min(vector[0], new[0])
    values = list(lanes(vector, width))
    values[first // width : (first + size_of(new)) // width] = lanes(new, width)
    return width, values


def lanewise(meaning: Callable[..., Value], width: int, *vectors: Vector) -> Vector:
    return width, list(map(meaning, *[lanes(each, width) for each in vectors]))


def bitwise(meaning: Callable[..., Value], *vectors: Vector) -> Vector:
    """The meaning gets the width last. Constants follow the lanes of the data."""
    widths = [width for width, values in vectors if any(type(each) is not int for each in values)]
    width = min(widths or [vectors[0][0]])
    return width, [meaning(*each, width) for each in zip(*[lanes(vector, width) for vector in vectors], strict=True)]


_Piece: TypeAlias = tuple[int, int, int]  # a lane, a shift and a mask


@cache
def _plan(indices: tuple[int, ...], unit: int, widest: int) -> tuple[int, list[int | list[_Piece]]]:
    """Whole lanes move if they can, in a width of 32 bits or more. Otherwise a lane is put together from pieces."""
    sources = [ZERO if index == ZERO else index * unit + bit for index in indices for bit in range(0, unit, 8)]
    for width in (widest, min(widest, 32)):
        plan: list[int | list[_Piece]] = []
        for first in range(0, len(sources), width // 8):
            masks: dict[tuple[int, int], int] = {}
            for place, source in enumerate(sources[first : first + width // 8]):
                if source != ZERO:
                    piece = source // width, 8 * place - source % width
                    masks[piece] = masks.get(piece, 0) | 255 << 8 * place
            pieces = [(*piece, mask) for piece, mask in masks.items()]
            plan.append(pieces[0][0] if [each[1:] for each in pieces] == [(0, (1 << width) - 1)] else pieces)
        if all(isinstance(each, int) or not each for each in plan):
            break
    return width, plan


def pick(unit: int, indices: Iterable[int], *vectors: Vector) -> Vector:
    """Element i of the result, of `unit` bits, is element indices[i] of the vectors in a row, or 0 for ZERO."""
    indices = tuple(indices)
    width, plan = _plan(indices, unit, min(unit * len(indices), *(each[0] for each in vectors)))
    source = [lane for each in vectors for lane in lanes(each, width)]
    return width, [
        source[step] if isinstance(step, int) else reduce(xor, [move(source[at], *rest) for at, *rest in step] or [0])
        for step in plan
    ]

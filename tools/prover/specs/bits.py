"""Words of a fixed width, with the operators that the standards use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .. import vectors, words


@dataclass(frozen=True, slots=True)
class Bits:
    value: words.Value
    width: int = 32

    def _with(self, value: words.Value) -> Bits:
        return Bits(value, self.width)

    def __add__(self, other: Bits) -> Bits:
        return self._with(words.add(self.value, other.value, self.width))

    def __sub__(self, other: Bits) -> Bits:
        return self._with(words.subtract(self.value, other.value, self.width))

    def __xor__(self, other: Bits) -> Bits:
        return self._with(words.xor(self.value, other.value))

    def __and__(self, other: Bits) -> Bits:
        return self._with(words.and_(self.value, other.value))

    def __invert__(self) -> Bits:
        return self._with(words.invert(self.value, self.width))

    def __rshift__(self, count: int) -> Bits:
        return self._with(words.shift_right(self.value, count, self.width))

    def rotl(self, count: int) -> Bits:
        return self._with(words.rotate_left(self.value, count, self.width))

    def rotr(self, count: int) -> Bits:
        return self.rotl(self.width - count)

    def times(self, other: Bits) -> Bits:
        """The whole product, of twice the width."""
        return Bits(words.multiply(self.value, other.value, 2 * self.width), 2 * self.width)

    def carry_with(self, other: Bits) -> Bits:
        return self._with(words.carry_of(self.value, other.value, 0, self.width))

    def byte_swapped(self) -> Bits:
        return regroup(regroup([self], 8)[::-1], self.width)[0]


def regroup(items: Sequence[Bits], width: int) -> list[Bits]:
    """The same little-endian bytes, in words of another width."""
    values = vectors.lanes((items[0].width, [each.value for each in items]), width) if items else ()
    return [Bits(each, width) for each in values]


def constants(data: bytes, width: int = 32) -> list[Bits]:
    return regroup([Bits(each, 8) for each in data], width)

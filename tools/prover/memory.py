"""The memory of a call: the file's own image, the stack and the buffers, and nothing between them."""

from itertools import compress, count
from operator import ne
from typing import TypeAlias

from . import NotProved
from .vectors import Vector, lanes
from .words import UNDEFINED, Value, field, move, unknown, xor

REGION = 1 << 20  # each region lies within one multiple of this
Cell: TypeAlias = tuple[Value, int, int]  # a value, its offset in the region and its bytes, which all point to the cell


class Region:
    def __init__(self, start: int, size: int, *, writable: bool = True) -> None:
        self.start, self.writable = start, writable
        self.cells: list[Cell | None] = [None] * size  # None holds what was there before the call

    def copy(self) -> "Region":
        twin = Region(self.start, 0, writable=self.writable)
        twin.cells = self.cells[:]
        return twin

    def keep_common(self, other: "Region") -> None:
        for at in compress(count(), map(ne, self.cells, other.cells)):
            self.cells[at] = UNDEFINED, at, 1

    def put(self, offset: int, vector: Vector) -> None:
        size = vector[0] // 8
        for value in vector[1]:
            self.cells[offset : offset + size] = [(value, offset, size)] * size
            offset += size

    def get(self, offset: int, size: int) -> Vector:
        first = self.cells[offset]
        unit = min(size, 8 if first and first[2] == 8 and first[1] % 8 == offset % 8 and size % 8 == 0 else 4)
        return 8 * unit, [self.lane(at, unit) for at in range(offset, offset + size, unit)]

    def lane(self, offset: int, size: int) -> Value:
        cell = self.cells[offset]
        if cell and cell[1] == offset and cell[2] == size and self.cells[offset : offset + size].count(cell) == size:
            return cell[0]
        value: Value = 0
        at = offset
        while at < offset + size:
            cell, end = self.cells[at], at + 1
            while end < offset + size and self.cells[end] is cell:
                end += 1
            if cell is None:
                cell = unknown(8 * (end - at)), at, end - at
                self.cells[at:end] = [cell] * (end - at)
            piece = field(cell[0], 8 * (at - cell[1]), 8 * (end - at))
            value = xor(value, move(piece, 8 * (at - offset), -1))
            at = end
        return value


class Memory:
    def __init__(self, image_start: int, image: bytes) -> None:
        self.image_start, self.image = image_start, image
        self.regions: dict[int, Region] = {}

    def copy(self) -> "Memory":
        twin = Memory(self.image_start, self.image)
        twin.regions = {key: each.copy() if each.writable else each for key, each in self.regions.items()}
        return twin

    def add(self, region: Region) -> Region:
        self.regions[region.start // REGION] = region
        return region

    def find(self, address: int, size: int) -> tuple[Region, int]:
        region = self.regions.get(address // REGION)
        if region is None or not 0 <= address - region.start <= len(region.cells) - size:
            raise NotProved("an access lies outside the buffers and the stack")
        return region, address - region.start

    def load(self, address: int, size: int) -> Vector:
        if 0 <= (offset := address - self.image_start) <= len(self.image) - size:
            unit = min(size, 8)
            chunks = (self.image[at : at + unit] for at in range(offset, offset + size, unit))
            return 8 * unit, [int.from_bytes(chunk, "little") for chunk in chunks]
        region, offset = self.find(address, size)
        return region.get(offset, size)

    def store(self, address: int, vector: Vector) -> None:
        region, offset = self.find(address, vector[0] * len(vector[1]) // 8)
        if not region.writable:
            raise NotProved("it writes to an input")
        region.put(offset, vector)

    def number_at(self, address: int, size: int) -> Value:
        return lanes(self.load(address, size), 8 * size)[0]

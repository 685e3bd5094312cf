"""The classes of register that can run out, and how many of each the nodes of a region take and free."""

from collections import Counter
from typing import NamedTuple

from qhasm.ir.program import Instruction
from qhasm.schedule.problem import Node, pack, unpack
from qhasm.schedule.values import Values
from qhasm.targets.base import Target

_WHOLE = 64  # above the number of any register
Lives = list[tuple[set[int], set[int]]]  # the values live before and after a region, for each call of its routine


class RegisterClass(NamedTuple):
    """A pool, or the first part of it if some instructions insist on that."""

    pool: str
    below: int
    size: int


def register_classes(target: Target, values: Values) -> list[RegisterClass]:
    classes = []
    for name, pool in target.pools.items():
        masks = {mask for mask, value in zip(values.allowed, values.values, strict=True) if value.variable.pool == name}
        parts = [
            mask.bit_length() for mask in masks if mask > 3 and not mask & mask + 1 and not mask >> max(pool.order)
        ]
        for below in [_WHOLE, *sorted(parts, reverse=True)]:
            classes.append(RegisterClass(name, below, sum(register < below for register in pool.order)))
    return classes


def count_registers(
    nodes: list[Node], groups: list[list[Instruction]], live: Lives, values: Values, classes: list[RegisterClass]
) -> int:
    """Notes what each node takes and frees, and returns the pressure at the start."""
    narrowest: dict[int, int] = {}  # by bundle: the number of registers that it must stay below
    for (bundle, _), allowed in zip(values.seats, values.allowed, strict=True):
        narrowest[bundle] = min(narrowest.get(bundle, _WHOLE), allowed.bit_length() if allowed > 0 else _WHOLE)

    def weight(value: int) -> int:
        own, below = values.values[value].variable.pool, narrowest[values.seats[value][0]]
        return pack(each.pool == own and below <= each.below for each in classes)

    live_out = {values.values[value].unit for _, after in live for value in after}
    held: dict[int, tuple[int, int | None, set[int]]] = {}  # by unit: weight, the node that wrote it, its readers
    for before, _ in live:
        held |= {values.values[value].unit: (weight(value), None, set()) for value in sorted(before)}
    frees: list[Counter[int]] = [Counter() for _ in nodes]

    def release(unit: int) -> None:
        amount, writer, readers = held.pop(unit)
        mask = sum(1 << reader for reader in readers)
        for reader in readers:
            frees[reader][mask] += amount
        if not readers and writer is not None:
            nodes[writer].wastes += amount

    for index, group in enumerate(groups):
        for instruction in group:
            for unit in (unit for port in instruction.reads for unit in port.units if unit in held):
                held[unit][2].add(index)
            for port in instruction.writes:
                for unit, value in zip(port.units, port.values, strict=True):
                    if unit in held:
                        release(unit)
                    held[unit] = weight(value), index, set()
                    nodes[index].takes += weight(value)
    for unit in [unit for unit in held if unit not in live_out]:
        release(unit)
    for node, freed in zip(nodes, frees, strict=True):
        node.frees = [(mask, amount) for mask, amount in freed.items() if amount]
    at_start = [unpack(sum(map(weight, before)), len(classes)) for before, _ in live]
    return pack(max(counts) for counts in zip(*at_start, strict=True))

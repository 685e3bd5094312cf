"""A region as the search sees it: nodes, their dependences, the registers that they hold, and what an order costs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from qhasm.schedule.costs import Cost, Guide, Order

# Pressure is a count of live registers for each class, all packed in one integer. A count starts so high that its
# top bit is set when the class overflows.
FIELD_BITS = 24
_TOP = 1 << FIELD_BITS - 1

Merit = tuple[int, float]  # the registers that an order lacks, and its cycles; less is better


def pack(counts: Iterable[int]) -> int:
    return sum(count << FIELD_BITS * position for position, count in enumerate(counts))


def unpack(pressure: int, classes: int) -> list[int]:
    return [pressure >> FIELD_BITS * position & 2 * _TOP - 1 for position in range(classes)]


@dataclass(slots=True)
class Node:
    """Instructions that move as one. Their written order is always a legal one."""

    after: list[int]  # the nodes that must come earlier
    takes: int = 0  # pressure added by its results
    wastes: int = 0  # the part of that which nothing reads
    frees: list[tuple[int, int]] = field(default_factory=list)  # (mask of nodes, pressure that ends with their last)


@dataclass
class Problem:
    nodes: list[Node]
    costs: list[Cost]  # on each core that the region names; the first guides the search
    live_in: int  # pressure
    limits: list[int]  # for each class

    @cached_property
    def masks(self) -> list[int]:
        """For each node, the nodes that it comes after."""
        return [sum(1 << earlier for earlier in node.after) for node in self.nodes]

    @cached_property
    def guide(self) -> Guide:
        return Guide(self.costs[0])

    @cached_property
    def _overflow(self) -> int:
        return pack(_TOP for _ in self.limits)

    @cached_property
    def _holdings(self) -> list[tuple[int, list[tuple[int, int]], int, int]]:
        """For each node: its bit, what it frees if it is the last of several readers, and what it always changes."""
        holdings = []
        for index, node in enumerate(self.nodes):
            shared = [(readers, amount) for readers, amount in node.frees if readers != 1 << index]
            alone = sum(amount for readers, amount in node.frees if readers == 1 << index)
            holdings.append((1 << index, shared, node.takes - alone, node.wastes))
        return holdings

    @property
    def everything(self) -> int:
        return (1 << len(self.nodes)) - 1

    @property
    def start_pressure(self) -> int:
        return self.live_in + pack(_TOP - 1 - limit for limit in self.limits)

    def is_legal(self, order: Sequence[int]) -> bool:
        if sorted(order) != list(range(len(self.nodes))):
            return False
        position = {index: at for at, index in enumerate(order)}
        return all(position[earlier] < position[index] for index in order for earlier in self.nodes[index].after)

    def hold(self, order: Iterable[int], pending: int, pressure: int) -> tuple[int, int, int]:
        """Follows some nodes. Returns the registers that were lacking, summed over them, `pending` and `pressure`."""
        holdings, overflow = self._holdings, self._overflow
        lacking = 0
        for index in order:
            bit, shared, change, wastes = holdings[index]
            if shared:
                pending ^= bit
                for readers, amount in shared:
                    if not readers & pending:
                        pressure -= amount
            if change:
                pressure += change
            if over := pressure & overflow:
                # Keeps the fields that overflowed; the remainder adds them up.
                lacking += (pressure & over - (over >> FIELD_BITS - 1)) % (2 * _TOP - 1) + over.bit_count()
            if wastes:
                pressure -= wastes
        return lacking, pending, pressure

    def lacking(self, order: Order) -> int:
        return self.hold(order, self.everything, self.start_pressure)[0]

    @property
    def bound(self) -> float:
        return sum(cost.bound for cost in self.costs)

    def cycles(self, order: Order) -> float:
        return sum(cost.cycles(order) for cost in self.costs)

    def merit(self, order: Order) -> Merit:
        """An order that fits the registers beats any that does not."""
        return self.lacking(order), self.cycles(order)

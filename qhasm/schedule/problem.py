"""A region as the search sees it: nodes, their dependences, the registers that they hold, and what an order costs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from qhasm.cores.cortex_a8 import Core
from qhasm.cores.cortex_a8.pipeline import Pipeline, Step, floors

Order = list[int]

# Pressure is a count of live registers for each class, all packed in one integer. A count starts so high that its
# top bit is set when the class overflows.
FIELD_BITS = 24
_TOP = 1 << FIELD_BITS - 1
_STEADY_STEPS = 120  # a short loop runs this long before its queues settle


def pack(counts: Iterable[int]) -> int:
    return sum(count << FIELD_BITS * position for position, count in enumerate(counts))


def unpack(pressure: int, classes: int) -> list[int]:
    return [pressure >> FIELD_BITS * position & 2 * _TOP - 1 for position in range(classes)]


@dataclass(slots=True)
class Node:
    """Instructions that move as one. Their written order is always a legal one."""

    steps: tuple[Step, ...]
    after: list[int]  # the nodes that must come earlier
    takes: int = 0  # pressure added by its results
    wastes: int = 0  # the part of that which nothing reads
    frees: list[tuple[int, int]] = field(default_factory=list)  # (mask of nodes, pressure that ends with their last)


@dataclass
class Problem:
    core: Core
    registers: int  # how many the steps are numbered over
    nodes: list[Node]
    lead_in: list[Step]  # the straight-line code around the region
    lead_out: list[Step]
    loop: bool  # the end of `lead_out` jumps to the start of `lead_in`
    live_in: int  # pressure
    limits: list[int]  # for each class

    @cached_property
    def masks(self) -> list[int]:
        """For each node, the nodes that it comes after."""
        return [sum(1 << earlier for earlier in node.after) for node in self.nodes]

    @cached_property
    def overflow(self) -> int:
        return pack(_TOP for _ in self.limits)

    @property
    def everything(self) -> int:
        return (1 << len(self.nodes)) - 1

    @property
    def start_pressure(self) -> int:
        return self.live_in + pack(_TOP - 1 - limit for limit in self.limits)

    def steps(self, order: Iterable[int]) -> list[Step]:
        nodes = self.nodes
        return [step for index in order for step in nodes[index].steps]

    def is_legal(self, order: Sequence[int]) -> bool:
        if sorted(order) != list(range(len(self.nodes))):
            return False
        position = {index: at for at, index in enumerate(order)}
        return all(position[earlier] < position[index] for index in order for earlier in self.nodes[index].after)

    def hold(self, order: Iterable[int], pending: int, pressure: int) -> tuple[int, int, int]:
        """Follows some nodes. Returns the registers that were lacking, summed over them, `pending` and `pressure`."""
        nodes, overflow = self.nodes, self.overflow
        lacking = 0
        for index in order:
            node = nodes[index]
            pending ^= 1 << index
            for readers, amount in node.frees:
                if not readers & pending:
                    pressure -= amount
            pressure += node.takes
            if over := pressure & overflow:
                # Keeps the fields that overflowed; the remainder adds them up.
                lacking += (pressure & over - (over >> FIELD_BITS - 1)) % (2 * _TOP - 1) + over.bit_count()
            pressure -= node.wastes
        return lacking, pending, pressure

    def lacking(self, order: Order) -> int:
        return self.hold(order, self.everything, self.start_pressure)[0]

    @cached_property
    def floors(self) -> dict[str, float]:
        """The cycles that each resource needs, whatever the order. A loop's count includes the code around it."""
        steps = self.steps(range(len(self.nodes))) + (self.lead_in + self.lead_out if self.loop else [])
        return floors([step.timing for step in steps])

    @property
    def bound(self) -> float:
        return max(self.floors.values())

    def entry(self, order: Order) -> Pipeline:
        """The pipeline as the region starts: in a loop, after some turns in this order."""
        pipeline = Pipeline(self.core, self.registers)
        if self.loop:
            turn = self.lead_in + self.steps(order) + self.lead_out
            pipeline.run(turn * self._turns(turn))
        pipeline.run(self.lead_in)
        return pipeline

    def cycles(self, order: Order) -> float:
        """The cycles of a loop's turn in the steady state, or else those that the region adds to the code around it."""
        pipeline = self.entry(order)
        if self.loop:
            turn = self.steps(order) + self.lead_out + self.lead_in
            start, turns = pipeline.elapsed, 2 * self._turns(turn)
            pipeline.run(turn * turns)
            return (pipeline.elapsed - start) / turns
        without = pipeline.fork()
        without.run(self.lead_out)
        pipeline.run(self.steps(order) + self.lead_out)
        return pipeline.elapsed - without.elapsed

    def merit(self, order: Order) -> tuple[int, float]:
        """Less is better: an order that fits the registers beats any that does not."""
        return self.lacking(order), self.cycles(order)

    @cached_property
    def _arm_weight(self) -> float:
        needs = self.floors
        arm, neon = max(needs["issue slots"], needs["memory"]), max(needs["pipe A"], needs["pipe P"])
        return 0.9 if arm > 1.15 * neon else 0.5 if arm > 0.85 * neon else 0.1 if arm > 0.65 * neon else 0.01

    @cached_property
    def main_pipe(self) -> str:
        return "A" if self.floors["pipe A"] >= self.floors["pipe P"] else "P"

    def lateness(self, pipeline: Pipeline) -> float:
        """When the two pipelines have room again, weighted by how much each of them matters here."""
        arm = pipeline.arm_cycle + (1 if pipeline.arm_partner is None else 0.5)
        partner = pipeline.neon_partner
        neon = pipeline.neon_cycle + (1 if not partner else 0.9 if partner == self.main_pipe else 0.1)
        return self._arm_weight * arm + (1 - self._arm_weight) * max(neon, arm - 0.5)

    def work(self, index: int) -> float:
        """What a node adds to `lateness` if it waits for nothing."""
        total = 0.0
        for step in self.nodes[index].steps:
            timing = step.timing
            total += self._arm_weight * (0.5 if timing.pipe else timing.cycles - 0.5)
            total += (1 - self._arm_weight) * timing.cycles * (timing.pipe == self.main_pipe)
        return total

    @staticmethod
    def _turns(turn: list[Step]) -> int:
        return 1 + _STEADY_STEPS // len(turn)

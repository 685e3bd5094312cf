"""What an order costs on one core: exactly, by the core's pipeline, and quickly, by its estimator."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from qhasm.cores.base import Core, Item, State, Step

Order = list[int]
_TURNS = 3  # of a loop that an estimator holds: a trial may run into the next, and must leave the last one's times


@dataclass
class Cost:
    core: Core
    registers: int  # how many the steps are numbered over
    nodes: list[list[Step]]
    lead_in: list[Step]  # the straight-line code around the region
    lead_out: list[Step]
    loop: bool  # the end of `lead_out` jumps to the start of `lead_in`

    def steps(self, order: Iterable[int]) -> list[Step]:
        nodes = self.nodes
        return [step for index in order for step in nodes[index]]

    @cached_property
    def floors(self) -> dict[str, float]:
        """The cycles that each resource needs, whatever the order. A loop's count includes the code around it."""
        return self.core.floors(self.steps(range(len(self.nodes))) + (self.lead_in + self.lead_out) * self.loop)

    @property
    def bound(self) -> float:
        return max(self.floors.values())

    @cached_property
    def settling_turns(self) -> int:
        return 1 + self.core.settling // (len(self.lead_in) + sum(map(len, self.nodes)) + len(self.lead_out))

    def cycles(self, order: Order) -> float:
        """The cycles of a loop's turn in the steady state, or else those that the region adds to the code around it."""
        steps, pipeline = self.steps(order), self.core.pipeline(self.registers)
        if not self.loop:
            pipeline.run(self.lead_in + steps + self.lead_out)
            return pipeline.elapsed - self._without
        turn, turns = steps + self.lead_out + self.lead_in, self.settling_turns
        pipeline.run(self.lead_in + turn * turns)
        settled = pipeline.elapsed
        pipeline.run(turn * 2 * turns)
        return (pipeline.elapsed - settled) / (2 * turns)

    @cached_property
    def _without(self) -> int:
        pipeline = self.core.pipeline(self.registers)
        pipeline.run(self.lead_in + self.lead_out)
        return pipeline.elapsed


class Guide:
    """The core's estimator, by node.

    Numbers past the region's own stand for the steps after it, one each, and then for the nodes of the next turn.
    """

    def __init__(self, cost: Cost) -> None:
        self.cost, count = cost, len(cost.nodes)
        turn = cost.lead_in + cost.steps(range(count)) + cost.lead_out
        estimator = self.estimator = cost.core.estimator(turn * (_TURNS if cost.loop else 1), cost.loop, cost.floors)
        self.run, self.length = estimator.run, len(turn)
        self.spans = [range(*ends) for ends in pairwise(accumulate(map(len, cost.nodes), initial=len(cost.lead_in)))]
        self.after = range(self.spans[-1].stop, len(turn) + len(cost.lead_in) * cost.loop)
        spans = self.spans + [range(at, at + 1) for at in self.after]
        spans += [range(span.start + len(turn), span.stop + len(turn)) for span in self.spans if cost.loop]
        self.items = [estimator.items[span.start : span.stop] for span in spans]
        self.work = [sum(estimator.profiles[at].work for at in span) for span in spans]

    def beyond(self, order: Sequence[int]) -> Order:
        """What follows the region when it is in this order."""
        count, next_turn = len(self.spans), len(self.spans) + len(self.after)
        return [*range(count, next_turn), *(next_turn + index for index in order if self.cost.loop)]

    def entry(self, order: Order) -> tuple[State, list[int]]:
        """The state and the times as the region starts: in a loop, after some turns in this order."""
        (state, times), items, first = self.estimator.start(), self.estimator.items, self.spans[0].start
        ahead: list[Item] = []
        if self.cost.loop:
            steps = [at for index in order for at in self.spans[index]]
            turn = [*range(first), *steps, *range(self.after.start, self.length)]
            for number in range(-self.cost.settling_turns, 0):
                ahead += [items[number % _TURNS * self.length + at] for at in turn]
        return self.run(state, ahead + items[:first], times), times

"""Simulated annealing of an order.

A sweep walks through the region with the exact state of the pipeline, and tries moves just ahead of itself. A move is
judged a little way past the last node that it touches, so its price does not grow with the region.
"""

from collections.abc import Callable
from math import log
from random import Random

from qhasm.cores.cortex_a8.pipeline import Pipeline, Step
from qhasm.schedule.problem import Order, Problem

_STRIDE = 4  # nodes by which a sweep advances
_TRIES = 12  # moves at each stop
_WASTE = 0.6  # cycles that the nodes just ahead must lose to deserve as many
_IDLE_TRIES = 2
_HORIZONS = (28, 44, 80)  # nodes ahead at which a move may be judged
_SETTLING = 16  # nodes past a move within which its latencies show
_DISTANCES = (1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 10, 13, 17, 23, 45)
_HOT, _COLD = 0.18, 0.03  # cycles
_LACK = 0.5  # cycles that one missing register costs at one node


def anneal(
    problem: Problem, order: Order, sweeps: int, content: float, report: Callable[[int, float], None] | None = None
) -> Order:
    """Returns the best order seen, and stops early at one of `content` cycles. `report` hears of each sweep."""
    random = Random(sweeps + sum(position * index for position, index in enumerate(order)))
    best, best_merit = order, problem.merit(order)
    order = order[:]
    for sweep in range(sweeps):
        if best_merit <= (0, content):
            break
        cooled = (sweep + 1) / sweeps
        _Sweep(problem, order, random, _HOT * (_COLD / _HOT) ** cooled).run()
        merit = problem.merit(order)
        if merit <= best_merit:
            best, best_merit = order[:], merit
        if report:
            report(sweep + 1, best_merit[1])
    return best


class _Sweep:
    def __init__(self, problem: Problem, order: Order, random: Random, temperature: float) -> None:
        self.problem, self.order, self.random, self.temperature = problem, order, random, temperature
        self.pipeline = problem.entry(order)
        self.pending, self.pressure = problem.everything, problem.start_pressure

    def run(self) -> None:
        problem, order = self.problem, self.order
        for start in range(0, len(order) - 1, _STRIDE):
            self._improve(start)
            passed = order[start : start + _STRIDE]
            self.pipeline.run(problem.steps(passed))
            _, self.pending, self.pressure = problem.hold(passed, self.pending, self.pressure)

    def _improve(self, start: int) -> None:
        problem, order, draw = self.problem, self.order, self.random.random
        near = _HORIZONS[0]
        known = {near: self._lateness(self._steps(start, start + near))}  # the present order's, at each horizon
        waste = known[near] - problem.lateness(self.pipeline) - sum(map(problem.work, order[start : start + near]))
        for _ in range(_TRIES if waste > _WASTE else _IDLE_TRIES):
            first = int(draw() * _STRIDE)
            end = first + 1 + _DISTANCES[int(draw() * len(_DISTANCES))]
            old = order[start : start + end]
            if len(old) < first + 2:
                continue
            move = self._pull if draw() < 0.5 else self._push
            new = old[:first] + move(old[first:])
            if new == old:
                continue
            allowance = -self.temperature * log(1 - draw())
            lacking = problem.hold(new, self.pending, self.pressure)[0]
            allowance -= _LACK * (lacking - problem.hold(old, self.pending, self.pressure)[0])
            if allowance < 0:
                continue
            horizon = next(horizon for horizon in _HORIZONS if horizon >= end + _SETTLING)
            tail = self._steps(start + len(old), start + horizon)
            if horizon not in known:
                known[horizon] = self._lateness(problem.steps(old) + tail)
            lateness = self._lateness(problem.steps(new) + tail)
            if lateness - known[horizon] <= allowance:
                order[start : start + end] = new
                known = {horizon: lateness}

    def _pull(self, span: Order) -> Order:
        """The last node comes first, behind those that it depends on."""
        masks = self.problem.masks
        needed, moved, others = 1 << span[-1], [], []
        for index in reversed(span):
            if needed >> index & 1:
                needed |= masks[index]
                moved.append(index)
            else:
                others.append(index)
        return (others + moved)[::-1]

    def _push(self, span: Order) -> Order:
        """The first node goes last, ahead of those that depend on it."""
        masks = self.problem.masks
        delayed, moved, others = 1 << span[0], [span[0]], []
        for index in span[1:]:
            if masks[index] & delayed:
                delayed |= 1 << index
                moved.append(index)
            else:
                others.append(index)
        return others + moved

    def _steps(self, start: int, end: int) -> list[Step]:
        """Past the end of the region come the code after it and, in a loop, the next turn."""
        problem, order = self.problem, self.order
        steps = problem.steps(order[start:end])
        if (beyond := end - len(order)) > 0:
            steps += problem.lead_out
            if problem.loop:
                steps += problem.lead_in + problem.steps(order[:beyond])
        return steps

    def _lateness(self, steps: list[Step]) -> float:
        pipeline: Pipeline = self.pipeline.fork()
        pipeline.run(steps)
        return self.problem.lateness(pipeline)

"""Simulated annealing of an order.

A sweep walks through the region with the state of the core, and tries moves just ahead of itself. A move is judged a
little way past the last node that it touches, so its price does not grow with the region. Its trial ends as soon as
it has lost more cycles than the present order wastes up to there.
"""

from collections.abc import Callable
from math import log
from random import Random

from qhasm.cores.base import Item, State
from qhasm.schedule.costs import Order
from qhasm.schedule.problem import Problem

_STRIDE = 4  # nodes by which a sweep advances, and between the points at which two orders are compared
_TRIES = 12  # moves at each stop
_WASTE = 0.6  # cycles that the nodes just ahead must lose to deserve as many
_IDLE_TRIES = 2
_AHEAD = 7  # strides in which waste counts
DISTANCES = (1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 10, 13, 17, 23, 45)
_FURTHEST = 96  # nodes past the region that a trial can reach
_HOT, _COLD = 0.18, 0.03  # cycles
_RIPPLE = 0.3  # cycles by which waste can fall again, as a half-filled cycle fills
LACK = 0.5  # cycles that one missing register costs at one node

Report = Callable[[int, float], None]


def anneal(problem: Problem, order: Order, seed: int, sweeps: int, content: float, report: Report | None) -> Order:
    """Returns the best order seen, and stops early at one of `content` cycles. `report` hears of each sweep."""
    random = Random(seed)
    best, best_merit = order, problem.merit(order)
    for sweep in range(sweeps):
        if best_merit <= (0, content):
            break
        cooled = (sweep + 1) / sweeps
        order = _Sweep(problem, order, random, _HOT * (_COLD / _HOT) ** cooled).run()
        merit = problem.merit(order)
        if merit <= best_merit:
            best, best_merit = order, merit
        if report:
            report(sweep + 1, best_merit[1])
    return best


class _Sweep:
    """`marks` holds the present order's state at the sweep's position and after each further stride, as far as it is
    known, with the lateness that it would have if nothing had waited. `times` goes with it, and `spare` serves trials.
    """

    def __init__(self, problem: Problem, order: Order, random: Random, temperature: float) -> None:
        self.problem, self.guide, self.random, self.temperature = problem, problem.guide, random, temperature
        self.count = len(order)
        self.order = order + self.guide.beyond(order[:_FURTHEST])[:_FURTHEST]
        self.start = 0
        state, self.times = self.guide.entry(order)
        self.spare = self.times[:]
        self.marks: list[State] = [state]
        self.strides: list[list[Item]] = []
        self.work = [0.0]  # up to each mark
        self.pending, self.pressure = problem.everything, problem.start_pressure
        self.lacking = problem.lacking(order)

    def run(self) -> Order:
        while self.start < self.count - 1:
            self._reach(_AHEAD)
            waste = self._waste(_AHEAD) - self._waste(0)
            for _ in range(_TRIES if waste > _WASTE or self.lacking else _IDLE_TRIES):
                self._try()
            self._reach(1)
            self.marks[:2] = [self.guide.run(self.marks[0], self.strides.pop(0), self.spare)]
            del self.work[0]
            passed = self.order[self.start : min(self.start + _STRIDE, self.count)]
            _, self.pending, self.pressure = self.problem.hold(passed, self.pending, self.pressure)
            self.start += _STRIDE
        return self.order[: self.count]

    def _reach(self, strides: int) -> None:
        """Follows the present order this far."""
        marks, guide = self.marks, self.guide
        while len(marks) <= strides:
            if len(self.strides) < len(marks):
                self.strides.append([])
                self.work.append(0)
                self._gather(len(self.strides) - 1)
            marks.append(guide.run(marks[-1], self.strides[len(marks) - 1], self.times))

    def _gather(self, stride: int) -> None:
        items, works, first = self.guide.items, self.guide.work, self.start + _STRIDE * stride
        gathered, work = [], self.work[stride]
        for index in self.order[first : first + _STRIDE]:
            gathered += items[index]
            work += works[index]
        self.strides[stride], self.work[stride + 1] = gathered, work

    def _waste(self, mark: int) -> float:
        lateness: float = self.marks[mark][0]
        return lateness - self.work[mark]

    def _try(self) -> None:
        problem, start, draw = self.problem, self.start, self.random.random
        first = int(draw() * _STRIDE)
        end = min(first + 1 + DISTANCES[int(draw() * len(DISTANCES))], self.count - start)
        if end < first + 2:
            return
        old = self.order[start : start + end]
        span = old[first:]
        moved = pull(span, problem.masks) if draw() < 0.5 else push(span, problem.masks)
        if moved == span:
            return
        new = old[:first] + moved
        lacking = problem.hold(new, self.pending, self.pressure)[0]
        if self.lacking:
            lacking -= problem.hold(old, self.pending, self.pressure)[0]
        allowance = -self.temperature * log(1 - draw()) - LACK * lacking
        if allowance >= 0 and self._adopt(new, allowance):
            self.lacking += lacking

    def _adopt(self, new: Order, allowance: float) -> bool:
        """Takes the nodes ahead in this new order, unless that ends later by more than the allowance."""
        guide, start, spare, work = self.guide, self.start, self.spare, self.work
        run, items, settling = guide.run, guide.items, guide.estimator.reach // _STRIDE
        changed = -(-len(new) // _STRIDE)
        horizon = changed + settling
        if len(self.marks) <= horizon:
            self._reach(horizon)
        limit = self.marks[horizon][0] - work[horizon] + allowance
        span = []
        for index in new + self.order[start + len(new) : start + _STRIDE * changed]:
            span += items[index]
        state = run(self.marks[0], span, spare)
        marks = [state] * changed  # those inside the span are never looked at, if it is short
        for stride in range(changed, horizon):
            if state[0] - work[stride] > limit + _RIPPLE:
                return False
            state = run(state, self.strides[stride], spare)
            marks.append(state)
        if state[0] - work[horizon] > limit:
            return False
        self.order[start : start + len(new)] = new
        for stride in range(changed):
            self._gather(stride)
        self.marks[1:] = marks if changed <= settling else []
        self.times, self.spare = spare, self.times
        return True


def pull(span: Order, masks: list[int]) -> Order:
    """The last node comes first, behind those that it depends on."""
    needed, moved, others = 1 << span[-1], [], []
    for index in reversed(span):
        if needed >> index & 1:
            needed |= masks[index]
            moved.append(index)
        else:
            others.append(index)
    return (others + moved)[::-1]


def push(span: Order, masks: list[int]) -> Order:
    """The first node goes last, ahead of those that depend on it."""
    delayed, moved, others = 1 << span[0], [span[0]], []
    for index in span[1:]:
        if masks[index] & delayed:
            delayed |= 1 << index
            moved.append(index)
        else:
            others.append(index)
    return others + moved

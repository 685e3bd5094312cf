"""The end of a very long search: annealing that judges each move by the cycle model itself, over the whole region.

That is slow, but it sees what a sweep cannot: instruction pairs far behind a move, and whether the allocator succeeds.
"""

from collections.abc import Callable
from math import inf, log
from random import Random

from qhasm.schedule.anneal import DISTANCES, LACK, pull, push
from qhasm.schedule.costs import Order
from qhasm.schedule.problem import Problem

_HOT, _COLD = 0.4, 0.1  # cycles
_PATIENCE = 100  # tries before the allocator is asked again, for each time that it has failed


def polish(
    problem: Problem, order: Order, seed: int, tries: int, content: float, fits: Callable[[Order], bool]
) -> Order:
    """Returns the fastest order seen that `fits`, or else the one given. Stops early at `content` cycles."""
    random = Random(seed)
    best, best_cycles, ask_at, failures = order, inf, 0, 0
    lacking, cycles = problem.merit(order)
    for attempt in range(tries if len(order) > 1 else 0):
        if not lacking and cycles < best_cycles and attempt >= ask_at:
            if fits(order):
                best, best_cycles = order, cycles
            else:
                failures += 1
                ask_at = attempt + _PATIENCE * failures
        if best_cycles <= content:
            break
        first = random.randrange(len(order) - 1)
        span = order[first : first + 1 + random.choice(DISTANCES)]
        moved = random.choice((pull, push))(span, problem.masks)
        if moved == span:
            continue
        new = order[:first] + moved + order[first + len(span) :]
        allowance = -_HOT * (_COLD / _HOT) ** (attempt / tries) * log(1 - random.random())
        new_lacking = problem.lacking(new)
        allowance -= LACK * (new_lacking - lacking)
        if allowance >= -1 and (new_cycles := problem.cycles(new)) <= cycles + allowance:
            order, lacking, cycles = new, new_lacking, new_cycles
    return best

"""List scheduling: builds an order from the front, always taking the ready node that wastes the least time."""

from bisect import insort
from collections.abc import Iterator

from qhasm.schedule_problem import Node, Order, Problem

_PROBES = 12  # ready nodes of each kind that are tried at one place
_NEGLIGIBLE = 0.11  # cycles
_PATIENCE = 6  # places for which a node that lacked registers is not tried again


def first_orders(problem: Problem, thorough: bool) -> Iterator[Order]:
    """Orders to start annealing from. No one priority suits every region, so there are several."""
    written = list(range(len(problem.nodes)))
    heights = _heights(problem)
    yield written
    for base in (written, _lazy(problem)):
        progress = _progress(problem, base)
        for urgency in (0, 0.1, 0.25, 0.5, 0.75, 1) if thorough else (0, 0.5, 1):
            priority = [(1 - urgency) * p + urgency * (1 - h) for p, h in zip(progress, heights, strict=True)]
            for reach in (0.03, 0.1, 1) if thorough else (1,):
                yield _greedy(problem, base, priority, reach)


def _kind(node: Node) -> str:
    return node.steps[-1].timing.pipe if node.steps else ""


def _latency(producer: Node, consumer: Node) -> int:
    if not producer.steps or not consumer.steps:
        return 0
    made, used = producer.steps[-1].timing, consumer.steps[0].timing
    results = dict(made.results + made.neon_results)
    accumulators = tuple((r, soon if made.chain == used.chain else usual) for r, usual, soon in used.accumulators)
    reads = used.reads + used.neon_reads + accumulators
    return max((results[register] - stage + 1 for register, stage in reads if register in results), default=0)


def _heights(problem: Problem) -> list[float]:
    """The longest path of latencies from each node to the end, as a share of the longest on its side of the core."""
    nodes = problem.nodes
    heights = [0] * len(nodes)
    for index in reversed(range(len(nodes))):
        for earlier in nodes[index].after:
            heights[earlier] = max(heights[earlier], heights[index] + _latency(nodes[earlier], nodes[index]))
    sides = [bool(_kind(node)) for node in nodes]
    longest = [max([1] + [h for h, side in zip(heights, sides, strict=True) if side == neon]) for neon in (False, True)]
    return [height / longest[side] for height, side in zip(heights, sides, strict=True)]


def _progress(problem: Problem, order: Order) -> list[float]:
    """How far each node stands through the ARM or the NEON nodes, so that the two are spread evenly."""
    progress = [0.0] * len(order)
    for neon in (False, True):
        side = [index for index in order if bool(_kind(problem.nodes[index])) == neon]
        for rank, index in enumerate(side):
            progress[index] = rank / len(side)
    return progress


def _lazy(problem: Problem) -> Order:
    """The written order, with each node that only takes registers put off until another needs it."""
    order: Order = []
    pending, pressure = problem.everything, problem.start_pressure
    for index, node in enumerate(problem.nodes):
        needed, stack = {index}, [index]
        while stack:
            fresh = [e for e in problem.nodes[stack.pop()].after if pending >> e & 1 and e not in needed]
            needed.update(fresh)
            stack += fresh
        _, left, after = problem.hold(sorted(needed), pending, pressure)
        if after <= pressure or len(needed) > 1 or not node.takes:
            order += sorted(needed)
            pending, pressure = left, after
    return order + [index for index in range(len(problem.nodes)) if pending >> index & 1]


def _greedy(problem: Problem, base: Order, priority: list[float], reach: float) -> Order:
    """A node may go first only if the rest, in the order of `base`, then lacks no more registers than before."""
    nodes = problem.nodes
    followers: list[list[int]] = [[] for _ in nodes]
    for index, node in enumerate(nodes):
        for earlier in node.after:
            followers[earlier].append(index)
    waiting = [len(node.after) for node in nodes]
    ready = sorted((priority[index], index) for index in base if not waiting[index])
    work = [problem.work(index) for index in range(len(nodes))]
    barred_until = [0] * len(nodes)
    rest = base[:]
    order: Order = []
    pipeline, pending, pressure = problem.entry(base), problem.everything, problem.start_pressure

    def fits(index: int) -> bool:
        passed = rest[: rest.index(index)]
        lacking = problem.hold([index, *passed], pending, pressure)[0] if passed else 0
        if lacking and lacking > problem.hold([*passed, index], pending, pressure)[0]:
            barred_until[index] = len(order) + _PATIENCE + len(passed) // 16
            return False
        return True

    def choose() -> int:
        now = problem.lateness(pipeline)
        probes = {"": _PROBES, "A": _PROBES, "P": _PROBES}
        losers = []
        for rank, index in ready:
            kind = _kind(nodes[index])
            barred = barred_until[index] > len(order) or not probes[kind] or rank > ready[0][0] + reach
            if barred and index != rest[0]:
                continue
            probes[kind] = max(probes[kind] - 1, 0)
            trial = pipeline.fork()
            trial.run(nodes[index].steps)
            loss = problem.lateness(trial) - now - work[index]
            if loss > _NEGLIGIBLE:
                losers.append((round(loss, 2), rank, index))
            elif fits(index):
                return index
        return next(index for _, _, index in sorted(losers) if fits(index))

    while rest:
        chosen = choose()
        order.append(chosen)
        rest.remove(chosen)
        ready.remove((priority[chosen], chosen))
        pipeline.run(nodes[chosen].steps)
        _, pending, pressure = problem.hold([chosen], pending, pressure)
        for follower in followers[chosen]:
            waiting[follower] -= 1
            if not waiting[follower]:
                insort(ready, (priority[follower], follower))
    return order

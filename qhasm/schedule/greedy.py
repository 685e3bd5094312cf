"""List scheduling: builds an order from the front, always taking the ready node that wastes the least time."""

from bisect import insort
from collections.abc import Iterator

from qhasm.schedule.problem import Node, Order, Problem

_PROBES = 12  # ready nodes of each kind that are tried at one place
_NEGLIGIBLE = 0.11  # cycles
_LEAD = 2  # nodes
_KINDS = ("", "A", "P")  # ARM, and the two pipes of NEON


def first_orders(problem: Problem, thorough: bool) -> Iterator[Order]:
    """Orders to start annealing from. No one priority suits every region, so there are several."""
    written = list(range(len(problem.nodes)))
    heights = _heights(problem)
    yield written
    lazy = _lazy(problem)
    for base in [written] if lazy == written or not (thorough or problem.lacking(written)) else [written, lazy]:
        progress = _progress(problem, base)
        for urgency in (0, 0.1, 0.3, 0.6, 1) if thorough else (0, 0.1, 0.6):
            priority = [(1 - urgency) * p + urgency * (1 - h) for p, h in zip(progress, heights, strict=True)]
            for head_start in (0, 8, 24) if thorough else (8,):
                yield _greedy(problem, base, priority, head_start)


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


def _greedy(problem: Problem, base: Order, priority: list[float], head_start: int) -> Order:
    """A node may go first only if the rest, in the order of `base`, then lacks no more registers than before."""
    nodes = problem.nodes
    early = head_start / len(nodes)
    priority = [rank - early * (_kind(node) == "P") for rank, node in zip(priority, nodes, strict=True)]
    followers: list[list[int]] = [[] for _ in nodes]
    for index, node in enumerate(nodes):
        for earlier in node.after:
            followers[earlier].append(index)
    waiting = [len(node.after) for node in nodes]
    ready = sorted((priority[index], index) for index in base if not waiting[index])
    work = [problem.work(index) for index in range(len(nodes))]
    shares = {kind: sum(_kind(node) == kind for node in nodes) / len(nodes) for kind in _KINDS}
    leads = dict.fromkeys(_KINDS, 0.0)
    rest = base[:]
    order: Order = []
    pipeline, pending, pressure = problem.entry(base), problem.everything, problem.start_pressure

    def fits(index: int) -> bool:
        passed = rest[: rest.index(index)]
        lacking = problem.hold([index, *passed], pending, pressure)[0] if passed else 0
        return not lacking or lacking <= problem.hold([*passed, index], pending, pressure)[0]

    def choose(probes: dict[str, int]) -> int | None:
        now = problem.lateness(pipeline)
        losers = []
        for rank, index in ready:
            kind = _kind(nodes[index])
            if not probes.get(kind) or (kind == "P" and head_start and rank > ready[0][0] + early):
                continue
            probes[kind] -= 1
            trial = pipeline.fork()
            trial.run(nodes[index].steps)
            loss = problem.lateness(trial) - now - work[index]
            if loss > _NEGLIGIBLE:
                losers.append((round(loss, 2), rank, index))
            elif fits(index):
                return index
        return next((index for _, _, index in sorted(losers) if fits(index)), None)

    while rest:
        # No kind of node may be used up early: the others would be left without anything to pair with.
        chosen = choose({kind: _PROBES for kind in _KINDS if leads[kind] <= _LEAD + head_start * (kind == "P")})
        chosen = choose(dict.fromkeys(_KINDS, _PROBES)) if chosen is None else chosen
        chosen = rest[0] if chosen is None else chosen
        for kind in _KINDS:
            leads[kind] += (kind == _kind(nodes[chosen])) - shares[kind]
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

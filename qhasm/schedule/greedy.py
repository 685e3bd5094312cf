"""List scheduling: builds an order from the front, always taking the ready node that wastes the least time."""

from bisect import insort
from collections import Counter
from collections.abc import Iterator

from qhasm.cores.base import Profile
from qhasm.schedule.costs import Guide, Order
from qhasm.schedule.problem import Problem

_PROBES = 12  # ready nodes of each kind that are tried at one place
_NEGLIGIBLE = 0.11  # cycles
_LEAD = 2  # nodes


def first_orders(problem: Problem, thorough: bool) -> Iterator[Order]:
    """Orders to start annealing from. No one priority suits every region, so there are several."""
    written = list(range(len(problem.nodes)))
    profiles = _profiles(problem.guide)
    heights = _heights(problem, profiles)
    yield written
    lazy = _lazy(problem)
    for base in [written] if lazy == written or not (thorough or problem.lacking(written)) else [written, lazy]:
        progress = _progress(profiles, base)
        for urgency in (0, 0.1, 0.3, 0.6, 1) if thorough else (0, 0.1, 0.6):
            priority = [(1 - urgency) * p + urgency * (1 - h) for p, h in zip(progress, heights, strict=True)]
            for head_start in (0, 8, 24) if thorough else (8,):
                yield _greedy(problem, profiles, base, priority, head_start)


def _profiles(guide: Guide) -> list[Profile]:
    """Each node's, with waits for nodes. One that emits nothing counts with the first that does."""
    steps = guide.estimator.profiles
    owners = {at: index for index, span in enumerate(guide.spans) for at in span}
    profiles = []
    for index, span in enumerate(guide.spans):
        waits = {owners[source]: delay for at in span for source, delay in steps[at].waits.items() if source in owners}
        profiles.append(steps[span[-1] if span else min(owners)]._replace(work=guide.work[index], waits=waits))
    return profiles


def _heights(problem: Problem, profiles: list[Profile]) -> list[float]:
    """The longest path of latencies from each node to the end, as a share of the longest on its side of the core."""
    heights = [0] * len(profiles)
    longest: dict[str, int] = {}
    for index, profile in reversed(list(enumerate(profiles))):
        longest[profile.side] = max(longest.get(profile.side, 1), heights[index])
        for earlier in problem.nodes[index].after:
            heights[earlier] = max(heights[earlier], heights[index] + profile.waits.get(earlier, 0))
    return [height / longest[profile.side] for height, profile in zip(heights, profiles, strict=True)]


def _progress(profiles: list[Profile], order: Order) -> list[float]:
    """How far each node stands through those of its side, so that the sides are spread evenly."""
    progress = [0.0] * len(order)
    for side in {profile.side for profile in profiles}:
        members = [index for index in order if profiles[index].side == side]
        for rank, index in enumerate(members):
            progress[index] = rank / len(members)
    return progress


def _lazy(problem: Problem) -> Order:
    """The written order, with each node that only takes registers put off until another needs it."""
    order: Order = []
    unplaced = set(range(len(problem.nodes)))
    pending, pressure = problem.everything, problem.start_pressure
    for index, node in enumerate(problem.nodes):
        needed, stack = {index}, [index]
        while stack:
            fresh = [e for e in problem.nodes[stack.pop()].after if e in unplaced and e not in needed]
            needed.update(fresh)
            stack += fresh
        _, left, after = problem.hold(sorted(needed), pending, pressure)
        if after <= pressure or len(needed) > 1 or not node.takes:
            order += sorted(needed)
            unplaced -= needed
            pending, pressure = left, after
    return order + sorted(unplaced)


def _greedy(problem: Problem, profiles: list[Profile], base: Order, priority: list[float], head_start: int) -> Order:
    """A node may go first only if the rest, in the order of `base`, then lacks no more registers than before."""
    nodes, guide = problem.nodes, problem.guide
    early = head_start / len(nodes)
    priority = [rank - early * profile.feeds for rank, profile in zip(priority, profiles, strict=True)]
    followers: list[list[int]] = [[] for _ in nodes]
    for index, node in enumerate(nodes):
        for earlier in node.after:
            followers[earlier].append(index)
    waiting = [len(node.after) for node in nodes]
    ready = sorted((priority[index], index) for index in base if not waiting[index])
    shares = {kind: count / len(nodes) for kind, count in Counter(profile.kind for profile in profiles).items()}
    allowed_leads = {profile.kind: _LEAD + head_start * profile.feeds for profile in profiles}
    leads = dict.fromkeys(shares, 0.0)
    rest = base[:]
    order: Order = []
    (state, times), pending, pressure = guide.entry(base), problem.everything, problem.start_pressure

    def fits(index: int) -> bool:
        passed = rest[: rest.index(index)]
        lacking = problem.hold([index, *passed], pending, pressure)[0] if passed else 0
        return not lacking or lacking <= problem.hold([*passed, index], pending, pressure)[0]

    def choose(probes: dict[str, int]) -> int | None:
        losers = []
        for rank, index in ready:
            _, kind, feeds, work, _ = profiles[index]
            if not probes.get(kind) or (feeds and head_start and rank > ready[0][0] + early):
                continue
            probes[kind] -= 1
            loss = guide.run(state, guide.items[index], times)[0] - state[0] - work
            if loss > _NEGLIGIBLE:
                losers.append((round(loss, 2), rank, index))
            elif fits(index):
                return index
        return next((index for _, _, index in sorted(losers) if fits(index)), None)

    while rest:
        # No kind of node may be used up early: the others would be left without anything to pair with.
        chosen = choose({kind: _PROBES for kind, lead in leads.items() if lead <= allowed_leads[kind]})
        chosen = choose(dict.fromkeys(leads, _PROBES)) if chosen is None else chosen
        chosen = rest[0] if chosen is None else chosen
        for kind in leads:
            leads[kind] += (kind == profiles[chosen].kind) - shares[kind]
        order.append(chosen)
        rest.remove(chosen)
        ready.remove((priority[chosen], chosen))
        state = guide.run(state, guide.items[chosen], times)
        _, pending, pressure = problem.hold([chosen], pending, pressure)
        for follower in followers[chosen]:
            waiting[follower] -= 1
            if not waiting[follower]:
                insort(ready, (priority[follower], follower))
    return order

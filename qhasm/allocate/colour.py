"""Graph colouring for register allocation: a greedy pass that repairs itself when it is stuck.

A bundle is one or more values in adjacent registers, and its position is the first of those. When no position is free
for a bundle, it takes one anyway. Each bundle in its way moves by a chain of swaps between two positions (Kempe's
chains) or, failing that, is evicted and placed again. It is seeded, so the result is repeatable.
"""

from collections import deque
from dataclasses import dataclass, field
from random import Random

BIAS = 32  # a mask of distances between two bundles holds distance d in bit BIAS + d
_CHAINS_TRIED = 4
_NOISE = 0.01
_PINNED = 1 << 40  # the weight of a bundle that cannot move


@dataclass(slots=True, eq=False, repr=False)
class Bundle:
    members: list[tuple[int, int]] = field(default_factory=list)  # each value, and its offset from the position
    units: list[tuple[int, int]] = field(default_factory=list)  # the same, by name
    width: int = 1
    domain: int = 0  # a mask of the positions that it may take
    preferred: int = -1
    # The forbidden values of this position minus that of the other.
    conflicts: dict["Bundle", int] = field(default_factory=dict, repr=False)
    ordered: bool = False  # it is in a list of rising registers
    position: int = -1


class Search:
    def __init__(self, bundles: list[Bundle], order: tuple[int, ...], paired: bool, allowed: int, budget: int) -> None:
        """Bundles stay within the `allowed` registers if their domains let them."""
        self.bundles = bundles
        self.order = order
        self.paired = paired
        self.budget = budget
        self.random = Random(0)
        self.domains: dict[Bundle, int] = {}
        self.weights: dict[Bundle, int] = {}
        self.homes: dict[int, int] = {}  # the register that each name had last
        self.stuck: Bundle | None = None
        for bundle in bundles:
            bundle.position = -1
            inside = allowed
            for offset in range(1, bundle.width):
                inside &= allowed >> offset
            self.domains[bundle] = bundle.domain & inside or bundle.domain
            self.weights[bundle] = bundle.width if self.domains[bundle].bit_count() > 1 else _PINNED

    def run(self) -> bool:
        def urgency(bundle: Bundle) -> int:
            choices = bundle.domain.bit_count()
            return 0 if choices == 1 else 1 if bundle.ordered or choices * bundle.width <= len(self.order) // 2 else 2

        waiting = deque(sorted(self.bundles, key=urgency))
        while waiting:
            bundle = waiting.popleft()
            if not self.place(bundle):
                evicted = self.force(bundle) if self.budget > 0 else None
                if evicted is None:
                    self.stuck = max(bundle, *self.bundles, key=lambda each: self.weights[each] % _PINNED)
                    return False
                waiting.extendleft(evicted)
        return True

    def place(self, bundle: Bundle) -> bool:
        taken = 0
        for other, distances in bundle.conflicts.items():
            if other.position >= 0:
                taken |= distances << other.position
        taken >>= BIAS
        free = self.domains[bundle] & ~taken
        if not free:
            return False
        # An author who fills the register file has usually counted by names, so a name stays where it was if it can.
        wishes = [bundle.preferred, *(self.homes.get(unit, -1) - offset for unit, offset in bundle.units)]
        if granted := [wish for wish in wishes if wish >= 0 and free >> wish & 1]:
            bundle.position = granted[0]
        elif bundle.ordered:
            bundle.position = (free & -free).bit_length() - 1
        else:
            if bundle.width == 1 and self.paired:  # fill half-used pairs first
                free = free & ((taken & 0x55555555) << 1 | (taken & 0xAAAAAAAA) >> 1) or free
            bundle.position = next(position for position in self.order if free >> position & 1)
        for unit, offset in bundle.units:
            self.homes[unit] = bundle.position + offset
        return True

    def costs(self, bundle: Bundle) -> list[tuple[float, int]]:
        """Each position that no pinned bundle holds, after the weight of the bundles in the way."""
        self.budget -= len(bundle.conflicts) + 32
        weights = [0] * 32
        domain = self.domains[bundle]
        for other, distances in bundle.conflicts.items():
            if other.position >= 0:
                blocked = distances << other.position >> BIAS & domain
                weight = self.weights[other]
                while blocked:
                    position = blocked.bit_length() - 1
                    weights[position] += weight
                    blocked ^= 1 << position
        random = self.random.random
        return [(weights[p] + random(), p) for p in self.order if domain >> p & 1 and weights[p] < _PINNED]

    def blockers(self, bundle: Bundle, position: int) -> list[Bundle]:
        self.budget -= len(bundle.conflicts)
        return [
            other
            for other, distances in bundle.conflicts.items()
            if other.position >= 0 and distances >> BIAS + position - other.position & 1
        ]

    def force(self, bundle: Bundle) -> list[Bundle] | None:
        """Puts the bundle where it disturbs least, and returns the bundles that found no other place."""
        costs = self.costs(bundle)
        if not costs:
            return None
        bundle.position = (self.random.choice(costs) if self.random.random() < _NOISE else min(costs))[1]
        self.weights[bundle] += 1  # what is hard to place grows dear to evict, so the search does not go in circles
        evicted = []
        while blockers := self.blockers(bundle, bundle.position):
            blocker = self.random.choice(blockers)
            step = self.random.choice((1, 2)) if self.paired else 1  # an even shift can take pairs along
            shifts = [p - blocker.position for p in self.order if self.domains[blocker] >> p & 1]
            shifts = [shift for shift in shifts if shift and shift % step == 0]
            self.random.shuffle(shifts)
            if not any(self.swap_chain(blocker, shift, bundle) for shift in shifts[:_CHAINS_TRIED]):
                blocker.position = -1
                evicted.append(blocker)
        return evicted

    def swap_chain(self, first: Bundle, shift: int, fixed: Bundle) -> bool:
        """Moves a bundle by `shift`, those that it then hits the other way, and so on, unless one cannot move."""
        moved = {first: first.position + shift}
        chain = [first]
        for bundle in chain:
            position = moved[bundle]
            self.budget -= len(bundle.conflicts)
            for other, distances in bundle.conflicts.items():
                if other.position >= 0 and distances >> BIAS + position - moved.get(other, other.position) & 1:
                    target = other.position + bundle.position - position
                    if other in moved or other is fixed or target < 0 or not self.domains[other] >> target & 1:
                        return False
                    moved[other] = target
                    chain.append(other)
        for bundle, position in moved.items():
            bundle.position = position
        return True

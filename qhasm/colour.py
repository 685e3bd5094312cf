"""Graph colouring for register allocation: a greedy pass that repairs itself when it is stuck.

A bundle is one or more values in adjacent registers, and its position is the first of those. When no position is free
for a bundle, the search tries to make room by swapping chains of bundles between two positions (Kempe's chains), and
failing that evicts the bundles that are in the way and places them again. It is seeded, so the result is repeatable.
"""

from collections import deque
from dataclasses import dataclass, field
from random import Random

BIAS = 32  # a mask of distances between two bundles holds distance d in bit BIAS + d
_CHAINS_TRIED = 48


@dataclass(slots=True, eq=False)
class Bundle:
    members: list[tuple[int, int]] = field(default_factory=list)  # each value, and its offset from the position
    width: int = 1
    domain: int = 0  # a mask of the positions that it may take
    preferred: int = -1
    conflicts: dict["Bundle", int] = field(default_factory=dict)  # the forbidden values of this position minus that
    ordered: bool = False  # it is in a list of rising registers
    position: int = -1


class Search:
    def __init__(self, bundles: list[Bundle], order: tuple[int, ...], allowed: int, budget: int) -> None:
        """Bundles stay within the `allowed` registers if their domains let them."""
        self.bundles = bundles
        self.order = order
        self.budget = budget
        self.random = Random(0)
        self.domains: dict[Bundle, int] = {}
        self.evictions: dict[Bundle, int] = {}
        self.stuck: Bundle | None = None
        for bundle in bundles:
            bundle.position = -1
            inside = allowed
            for offset in range(1, bundle.width):
                inside &= allowed >> offset
            self.domains[bundle] = bundle.domain & inside or bundle.domain

    def run(self) -> bool:
        def urgency(bundle: Bundle) -> int:
            choices = bundle.domain.bit_count()
            return 0 if choices == 1 else 1 if bundle.ordered or choices * bundle.width <= len(self.order) // 2 else 2

        waiting = deque(sorted(self.bundles, key=urgency))
        while waiting:
            bundle = waiting.popleft()
            if not self.place(bundle):
                self.stuck = self.stuck or bundle
                if not self.make_room(bundle):
                    evicted = self.evict_for(bundle) if self.budget > 0 else None
                    if evicted is None:
                        self.stuck = max(self.evictions, key=self.evictions.__getitem__, default=bundle)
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
        if bundle.preferred >= 0 and free >> bundle.preferred & 1:
            bundle.position = bundle.preferred
        elif bundle.ordered:
            bundle.position = (free & -free).bit_length() - 1
        else:
            if bundle.width == 1 and len(self.order) == 32:  # d registers: fill half-used q registers first
                free = free & ((taken & 0x55555555) << 1 | (taken & 0xAAAAAAAA) >> 1) or free
            bundle.position = next(position for position in self.order if free >> position & 1)
        return True

    def blockers(self, bundle: Bundle, position: int) -> list[Bundle]:
        self.budget -= len(bundle.conflicts)
        return [
            other
            for other, distances in bundle.conflicts.items()
            if other.position >= 0 and distances >> BIAS + position - other.position & 1
        ]

    def options(self, bundle: Bundle) -> list[tuple[int, list[Bundle]]]:
        """The positions that no pinned bundle holds, each with the bundles in the way."""
        positions = [position for position in self.order if self.domains[bundle] >> position & 1]
        self.random.shuffle(positions)
        options = [(position, self.blockers(bundle, position)) for position in positions]
        return [option for option in options if all(self.domains[other].bit_count() > 1 for other in option[1])]

    def make_room(self, bundle: Bundle) -> bool:
        tries = _CHAINS_TRIED
        for position, _ in sorted(self.options(bundle), key=lambda option: len(option[1])):
            bundle.position = position
            while tries > 0 and (blockers := self.blockers(bundle, position)):
                blocker = blockers[0]
                targets = [p for p in self.order if self.domains[blocker] >> p & 1 and p != blocker.position]
                self.random.shuffle(targets)
                for target in targets:
                    tries -= 1
                    if self.swap_chain(blocker, target - blocker.position, bundle):
                        break
                else:
                    break
            if not self.blockers(bundle, position):
                return True
        bundle.position = -1
        return False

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

    def evict_for(self, bundle: Bundle) -> list[Bundle] | None:
        options = self.options(bundle)
        if not options:
            return None
        # A bundle grows dearer each time that it is evicted, so that the search does not go round in circles.
        bundle.position, evicted = min(options, key=lambda o: sum(1 + self.evictions.get(other, 0) for other in o[1]))
        for other in evicted:
            other.position = -1
            self.evictions[other] = self.evictions.get(other, 0) + 1
        return evicted

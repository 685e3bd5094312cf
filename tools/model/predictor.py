"""The Cortex-A8's branch prediction: a target buffer, two-bit counters under a global history, and a return stack."""

from collections import deque
from collections.abc import Mapping

from qhasm.cores.cortex_a8 import Timing
from qhasm.cores.cortex_a8.syntax import LR, SP

from .program import RETURN_ADDRESS
from .trace import Instruction

WEAKLY_TAKEN, STRONGLY_TAKEN = 2, 3


def is_return(instruction: Instruction[Timing]) -> bool:
    timing = instruction.timing
    if timing.syntax.address is not None:
        return timing.syntax.address.base == SP
    return not timing.call and timing.syntax.operands[-1].registers == (LR,)


class Predictor:
    def __init__(self, settings: Mapping[str, int]) -> None:
        self.capacity = settings["branch_targets"]
        self.targets: dict[int, int] = {}  # the least recently taken first
        self.counters = [WEAKLY_TAKEN] * settings["branch_counters"]
        self.histories = 1 << settings["branch_history"]
        self.history = 0
        self.returns: deque[int] = deque(maxlen=settings["return_stack"])

    def enter(self) -> None:
        """Every call from outside arrives by the same path."""
        self.history = 0
        self.returns.append(RETURN_ADDRESS)

    def mispredicts(self, branch: Instruction[Timing], destination: int) -> bool:
        """Predicts where the branch leads, then learns that it led to `destination`."""
        following = branch.address + branch.size
        taken = destination != following
        guess = self.targets.get(branch.address, following)
        if is_return(branch) and self.returns:
            top = self.returns.pop() if taken else self.returns[-1]
            guess = top if branch.address in self.targets else following
        if branch.timing.conditional and not self._direction(branch.address, taken):
            guess = following
        if taken:
            self.targets.pop(branch.address, None)
            self.targets[branch.address] = destination
            if len(self.targets) > self.capacity:
                del self.targets[next(iter(self.targets))]
            if branch.timing.call:
                self.returns.append(following)
        return guess != destination

    def _direction(self, address: int, taken: bool) -> bool:
        size = len(self.counters)
        index = (self.history * (size // self.histories) ^ address >> 1) % size
        counter = self.counters[index]
        self.counters[index] = min(counter + 1, STRONGLY_TAKEN) if taken else max(counter - 1, 0)
        self.history = (2 * self.history + taken) % self.histories
        return counter >= WEAKLY_TAKEN

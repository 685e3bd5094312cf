"""The fixed-point loop that every forward analysis shares."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import TypeVar

from qhasm.ir.graph import Block, Graph

State = TypeVar("State")


def forward(
    graph: Graph,
    start: State,
    transfer: Callable[[Block, State], State],
    join: Callable[[Block, State | None, State], State | None],
) -> dict[Block, State]:
    """The state at the start of each block.

    `transfer` must not change the state that it is given. `join` adds what arrives at a block to what is known there,
    and gives None if that is nothing new.
    """
    position = {block: at for at, block in enumerate(graph.blocks)}
    states = dict.fromkeys(graph.entries, start)
    waiting = [position[block] for block in states]  # a heap, so an inner loop settles before the code after it runs
    queued = set(waiting)
    while waiting:
        queued.remove(at := heappop(waiting))
        block = graph.blocks[at]
        leaving = transfer(block, states[block])
        for successor in block.successors:
            if (joined := join(successor, states.get(successor), leaving)) is not None:
                states[successor] = joined
                if position[successor] not in queued:
                    queued.add(position[successor])
                    heappush(waiting, position[successor])
    return states

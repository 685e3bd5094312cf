"""Puts each `schedule` region in a good order. See docs/scheduling.md.

`region` states a region as a `problem`, from its `options`, `dependences`, register `pressure` and `costs` on each
core; `greedy`, `anneal` and `polish` search it; `orders` keeps results. All this happens on a `draft` of the program.
"""

from qhasm.schedule.scheduler import reorder

__all__ = ["reorder"]

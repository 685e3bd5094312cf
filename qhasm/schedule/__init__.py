"""The stage between match and flow: each `schedule` region is put in a good order. See docs/scheduling.md.

`values`, `steps` and `region` state a region as a `problem`; `greedy` and `anneal` search it; `orders` keeps results.
"""

from qhasm.schedule.scheduler import reorder

__all__ = ["reorder"]

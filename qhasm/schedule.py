"""The stage between match and flow: each `schedule` region is put in a good order."""

from qhasm.mistakes import Mistake
from qhasm.program import Program
from qhasm.targets.base import Target


def reorder(program: Program, target: Target) -> None:
    """A region is a run of a routine's instructions with the same `statement.region`; it is straight-line code."""
    for routine in program.routines:
        for instruction in routine.instructions:
            region = instruction.statement.region
            if region and (target.name, region.options) != ("arm", "cortex-a8"):
                raise Mistake(f"there is no timing table for `{region.options}` on {target.name}", region.origin)

"""For each limb of a `prove` block, finds a statement that touches its value, and so will show where it is kept.

The search follows the text, not every path. A wrong answer can only make the proof fail.
"""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from qhasm.ir.program import Instruction, Limb, Port, Program, Proof, Routine
from qhasm.mistakes import Mistake


def find_witnesses(program: Program) -> None:
    for routine in program.routines:
        places = {each.statement: at for at, each in enumerate(routine.instructions)} if routine.proofs else {}
        for proof in routine.proofs:
            proof.position = places[proof.after] + 1 if proof.after else int(routine.entry is not None)
            for assertion in proof.assertions:
                for limb in assertion.limbs:
                    if not _find(program, routine, proof, limb):
                        raise Mistake(f"`{limb.ref.name}` has no value here", assertion.origin)


def unit_of(limb: Limb) -> int:
    units = limb.ref.units
    return units[limb.first_bit // 64 if len(units) > 1 and not limb.is_pointer else 0]


def _find(program: Program, routine: Routine, proof: Proof, limb: Limb) -> bool:
    unit, position = unit_of(limb), proof.position

    def seen(each: Instruction, ports: Iterable[Port], writes: bool) -> bool:
        for port in ports:
            if unit in port.units and port.variable is limb.ref.variable:
                limb.witness = each.statement, port.slot, writes
                return True
        return False

    if proof.region:
        earlier = reversed(routine.instructions[:position])
        for each in takewhile(lambda each: each.statement.region is proof.region, earlier):
            if seen(each, each.writes, True):
                return True
            position -= 1
    for each in _onwards(routine, position, set()):
        if seen(each, each.reads + each.addressed, False):
            return True
        if any(unit in port.units for port in each.writes):
            break
    backwards = _backwards(program, routine, position, set())
    return any(seen(each, each.writes, True) or seen(each, each.reads + each.addressed, False) for each in backwards)


def _onwards(routine: Routine, position: int, visited: set[Instruction]) -> Iterator[Instruction]:
    """Into subroutines and along plain jumps, to the end of the routine."""
    instructions = routine.instructions
    while position < len(instructions) and (each := instructions[position]) not in visited:
        visited.add(each)
        yield each
        position += 1
        if callee := each.statement.callee:
            yield from _onwards(callee, 0, visited)
        elif each.kind in ("exit", "return"):
            return
        elif each.kind == "form" and each.label and not each.may_fall_through:
            labels = (
                at for at, other in enumerate(instructions) if other.kind == "label" and other.label is each.label
            )
            position = next(labels, len(instructions))


def _backwards(program: Program, routine: Routine, position: int, visited: set[Routine]) -> Iterator[Instruction]:
    """Into subroutines, and from the start of one out to its callers."""
    yield from _back_through(routine.instructions[:position], visited)
    for caller in program.routines:
        for at, each in enumerate(caller.instructions):
            if each.statement.callee is routine and caller not in visited:
                yield from _backwards(program, caller, at, visited | {routine, caller})


def _back_through(instructions: list[Instruction], visited: set[Routine]) -> Iterator[Instruction]:
    for each in reversed(instructions):
        yield each
        if (callee := each.statement.callee) and callee not in visited:
            visited.add(callee)
            yield from _back_through(callee.instructions, visited)

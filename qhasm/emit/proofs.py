"""`prove` blocks as comments, with registers and offsets in place of variables. docs/proofs.md has their form."""

from collections import defaultdict
from functools import cached_property
from itertools import count

from qhasm.ir.program import Instruction, Limb, Program, Proof, Routine, Statement
from qhasm.select.witnesses import unit_of
from qhasm.targets.isa import InstructionSet

_LIMBS_A_LINE = 5


class ProofComments:
    def __init__(self, program: Program, isa: InstructionSet) -> None:
        self.program, self.isa = program, isa

    @cached_property
    def instructions(self) -> dict[Statement, Instruction]:
        return {each.statement: each for routine in self.program.routines for each in routine.instructions}

    def of(self, routine: Routine) -> dict[int, list[str]]:
        """By the position of the instruction that they stand above. In a region, a limb is taken when it is made."""
        comments: dict[int, list[str]] = defaultdict(list)
        places = {each.statement: at for at, each in enumerate(routine.instructions)} if routine.proofs else {}
        numbers = count(1)
        for proof in routine.proofs:
            depths = routine.instructions[max(proof.position - 1, 0)].depths
            if not depths and not routine.instructions[min(proof.position, len(places) - 1)].depths:
                continue
            inside = [at for statement, at in places.items() if proof.region and statement.region is proof.region]
            start, end = (inside[0], inside[-1] + 1) if inside else (proof.position, proof.position)
            head = f"prove {next(numbers)}:"
            for assertion in sorted(proof.assertions, key=lambda each: not each.limbs):
                taken: dict[int, list[str]] = defaultdict(list)
                for limb in assertion.limbs:
                    at = places[limb.witness[0]] + 1 if limb.witness and _made_in_region(limb, proof) else start
                    taken[at].append(self.spell(limb, max(routine.instructions[0].depths)))
                words, place = f"{head} {assertion.verb} {assertion.text}".strip(), assertion.origin.line.lasting_place
                for at, limbs in taken.items():
                    step = len(limbs) if assertion.verb == "cases" else _LIMBS_A_LINE
                    for first in range(0, len(limbs), step):
                        comments[at].append(f"{words} = {', '.join(limbs[first : first + step])}  ({place})")
                if not taken:
                    comments[end].append(f"{words}  ({place})")
            comments[end].append(f"{head} end")
        return comments

    def spell(self, limb: Limb, depth: int) -> str:
        assert limb.witness
        statement, slot, writes = limb.witness
        instruction = self.instructions[statement]
        ports = instruction.writes if writes else instruction.reads + instruction.addressed
        variable, first = limb.ref.variable, limb.first_bit
        which = variable.units.index(unit_of(limb))
        port, unit = next(
            (port, port.variable.units[which])
            for port in ports
            if port.slot == slot
            and variable in (port.variable, port.variable.original)
            and port.variable.units[which] in port.units
        )
        if not port.places:
            place = "nowhere"
        elif variable.size:
            place, first = f"sp+{port.places[0] + self.isa.call_bytes * depth + first // 64 * 8}", first % 64
        else:
            place = "*" * limb.is_pointer + self.isa.plain_name(variable.pool, port.places[port.units.index(unit)])
            if not limb.is_pointer:
                first = first % 64 if len(variable.units) > 1 else first + 64 * limb.ref.is_upper_half
        return f"{place}[{first}:{first + limb.bits}]<<{limb.weight} in {limb.least:#x}..{limb.most:#x}"


def _made_in_region(limb: Limb, proof: Proof) -> bool:
    return bool(proof.region and limb.witness and limb.witness[2] and limb.witness[0].region is proof.region)

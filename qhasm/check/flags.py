"""Checks that each flag that is read still holds what the author announced."""

from qhasm.ir.conditions import BITS
from qhasm.ir.dataflow import forward
from qhasm.ir.graph import Block, Graph
from qhasm.ir.program import Instruction, Program
from qhasm.mistakes import Mistake

# For each hardware flag, the instructions that may have written it last. Of those that are alike only one is kept, so
# that the sets stay small.
_Kind = tuple[bool, tuple[str, ...]]  # whether it computes the flag, and what it announces
_Writers = dict[str, dict[_Kind, Instruction]]


def check_flags(graph: Graph, program: Program) -> None:
    start: _Writers = {}
    warned: set[Instruction] = set()
    for block, writers in sorted(forward(graph, start, _transfer, _join).items(), key=lambda item: item[0].depth):
        for instruction in block.instructions:
            for flag in instruction.uses:
                for bit in BITS[flag]:
                    for (computes, announced), writer in writers[bit].items():
                        if computes and flag in announced:
                            continue
                        cause = _cause(flag, computes, writer)
                        if not (computes and announced and block.routine.kind == "classic"):
                            raise Mistake(cause, instruction.origin)
                        if instruction not in warned:
                            warned.add(instruction)
                            program.warn(cause, instruction.origin)
            writers = _step(instruction, writers)


def _cause(flag: str, computes: bool, writer: Instruction) -> str:
    if writer.kind == "enter":
        return f"the flag `{flag}` is read here, but on some path nothing has set it"
    line = writer.origin.line
    deed = "announces other flags" if computes and writer.announced else "has killed it"
    return f"the flag `{flag}` is read here, but the last instruction to write it {deed}\nat {line.place}: {line.quote}"


def _step(instruction: Instruction, writers: _Writers) -> _Writers:
    written = "nzcv" if instruction.kind == "enter" else instruction.sets + instruction.kills
    if written:
        writers = dict(writers)
        for bit in written:
            kind = bit in instruction.sets, instruction.announced
            writers[bit] = (writers[bit] if instruction.condition else {}) | {kind: instruction}
    return writers


def _transfer(block: Block, writers: _Writers) -> _Writers:
    for instruction in block.instructions:
        writers = _step(instruction, writers)
    return writers


def _join(block: Block, known: _Writers | None, arriving: _Writers) -> _Writers | None:
    if known is None:
        return arriving
    if all(arriving[bit].keys() <= known[bit].keys() for bit in known):
        return None
    return {bit: arriving[bit] | known[bit] for bit in known}

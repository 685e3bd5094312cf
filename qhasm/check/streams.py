"""Checks that the streams of an `interleave` do not disturb each other."""

from qhasm.ir.conditions import BITS
from qhasm.ir.program import Instruction
from qhasm.mistakes import Mistake, Origin


def check_streams(instructions: list[Instruction]) -> None:
    blocks: dict[Origin, list[tuple[int, Instruction]]] = {}
    for instruction in instructions:
        for block, stream in instruction.statement.streams:
            blocks.setdefault(block, []).append((stream, instruction))
    for members in blocks.values():
        _check_variables(members)
        _check_flags(members)
    _check_flags_read_later(instructions, blocks)


def _check_flags_read_later(
    instructions: list[Instruction], blocks: dict[Origin, list[tuple[int, Instruction]]]
) -> None:
    """After the block, a flag that two streams announce would depend on how they were merged."""
    writers: dict[str, Instruction] = {}
    for instruction in instructions:
        for flag in instruction.uses:
            writer = writers.get(BITS[flag][0])
            for block, stream in writer.statement.streams if writer else ():
                if (block, stream) not in instruction.statement.streams:
                    for other_stream, other in blocks[block]:
                        if other_stream != stream and flag in other.announced:
                            line = other.origin.line
                            cause = f"two streams of an `interleave` announce the flag `{flag}`"
                            raise Mistake(f"{cause}\none at {line.place}: {line.quote}", instruction.origin)
        writers |= dict.fromkeys(instruction.sets + instruction.kills, instruction)


def _check_variables(members: list[tuple[int, Instruction]]) -> None:
    writers: dict[int, tuple[int, Instruction]] = {}
    for stream, instruction in members:
        for port in instruction.writes:
            for unit in port.units:
                writers.setdefault(unit, (stream, instruction))
    for stream, instruction in members:
        for port in instruction.reads + instruction.writes:
            for unit in port.units:
                if not port.variable.size and unit in writers and writers[unit][0] != stream:
                    raise _clash(f"writes `{port.variable.name}`", writers[unit][1], instruction)


def _check_flags(members: list[tuple[int, Instruction]]) -> None:
    writers: dict[str, tuple[int, Instruction]] = {}
    for stream, instruction in members:
        for flag in instruction.uses:
            for bit in BITS[flag]:
                if bit in writers and writers[bit][0] != stream:
                    raise _clash(f"overwrites the flag `{flag}`", writers[bit][1], instruction)
        for bit in instruction.sets + instruction.kills:
            writers[bit] = stream, instruction


def _clash(deed: str, writer: Instruction, victim: Instruction) -> Mistake:
    line = writer.origin.line
    return Mistake(f"another stream of this `interleave` {deed}\nat {line.place}: {line.quote}", victim.origin)

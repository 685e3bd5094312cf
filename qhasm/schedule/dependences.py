"""What binds the order of a region."""

from collections.abc import Hashable

from qhasm.ir.program import Instruction, Variable
from qhasm.schedule.pointers import Access, Pointers, marked
from qhasm.schedule.values import Values, ports


def find_groups(instructions: list[Instruction]) -> list[list[Instruction]]:
    """A `new` moves with the first instruction that touches its variable; anything else moves alone."""
    groups: list[list[Instruction]] = []
    waiting: dict[Variable, list[Instruction]] = {}
    for instruction in instructions:
        if instruction.kind == "note" and instruction.writes and not instruction.writes[0].variable.size:
            waiting.setdefault(instruction.writes[0].variable, []).append(instruction)
        else:
            groups.append(
                [new for port in ports(instruction) for new in waiting.pop(port.variable, [])] + [instruction]
            )
    return groups + list(waiting.values())


def find_dependences(groups: list[list[Instruction]], values: Values, pointers: Pointers) -> list[list[int]]:
    writer: dict[Hashable, int] = {}
    readers: dict[Hashable, list[int]] = {}
    loads: list[tuple[int, Access]] = []
    stores: list[tuple[int, Access]] = []
    dependences = []
    for index, group in enumerate(groups):
        after: set[int | None] = set()
        for instruction in group:
            read, written = _resources(instruction, values)
            for key in read:
                after.add(writer.get(key))
                readers.setdefault(key, []).append(index)
            for key in written:
                after |= {writer.get(key), *readers.pop(key, [])}
                writer[key] = index
            for access in filter(None, pointers.step(instruction) + marked(instruction)):
                rivals = stores + loads if access.stores else stores
                after.update(earlier for earlier, other in rivals if access.may_overlap(other))
                (stores if access.stores else loads).append((index, access))
        dependences.append(sorted(earlier for earlier in after if earlier is not None and earlier != index))
    return dependences


def _resources(instruction: Instruction, values: Values) -> tuple[list[Hashable], list[Hashable]]:
    """The registers and flags that it reads, and those that it writes."""
    read: list[Hashable]
    written: list[Hashable]
    read, written = (
        [key for port in side if not port.variable.size for key in (*port.units, *map(values.seat, port.values))]
        for side in (instruction.reads, instruction.writes)
    )
    if instruction.kind in ("public", "secret"):  # a mark changes what later readers see
        written += read
    return read + ["flags"] * bool(instruction.uses), written + ["flags"] * bool(instruction.sets + instruction.kills)

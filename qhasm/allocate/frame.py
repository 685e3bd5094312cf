"""The stack frame: slots for stack variables, and the registers that entry must save."""

from itertools import count

from qhasm.allocate.constraints import Interference
from qhasm.allocate.values import Value
from qhasm.ir.graph import Graph
from qhasm.ir.program import CORE, Entry, Instruction
from qhasm.mistakes import Mistake
from qhasm.targets.base import Target
from qhasm.targets.convention import Frame, round_up


def lay_out(graph: Graph, values: list[Value], interference: Interference, target: Target) -> Frame:
    frame, instructions = Frame(graph.instructions), graph.instructions
    offsets = _place_slots(frame, values, interference, target)
    for instruction in instructions:
        for port in instruction.ports:
            if port.variable.size:
                port.places = [offsets[port.values[0]]]
                if len(instruction.depths) > 1 and not target.isa.link_register and instruction.form:
                    cause = "a subroutine that uses stack variables must always be called at the same depth"
                    raise Mistake(cause, instruction.origin)
    entries = [(each, each.entry) for each in instructions if each.entry]
    _find_saved_registers(frame, instructions, entries, target)
    frame.anchor = next((target.format.spell(entry.anchor) for _, entry in entries if entry.anchor), "")
    for instruction in instructions:
        if form := instruction.form:
            frame.features.update(form.needs)
    frame.features = target.isa.with_implied(frame.features)
    _check_features(graph, frame, target)
    stated = [target.isa.with_implied(entry.contract.needs) for _, entry in entries if entry.contract]
    if len(stated) == len(entries):  # the wipe may use what all callers have, even where the code itself does not
        frame.features |= set.intersection(*stated)
    return frame


def _place_slots(frame: Frame, values: list[Value], interference: Interference, target: Target) -> dict[int, int]:
    by_size: dict[int, list[int]] = {}
    earlier: dict[int, set[int]] = {}
    for number, value in enumerate(values):
        if value.variable.size:
            by_size.setdefault(value.variable.size, []).append(number)
            for other in interference.neighbours[number]:
                earlier.setdefault(max(number, other), set()).add(min(number, other))
    offsets: dict[int, int] = {}
    for size in sorted(by_size, key=lambda size: target.isa.nearest_slots.get(size, size)):
        alignment = target.isa.stack_alignment(size)
        frame.alignment = max(frame.alignment, alignment)
        stride, start = round_up(size, alignment), round_up(frame.size, alignment)
        for number in sorted(by_size[size], key=lambda number: values[number].variable.address_taken):
            if values[number].variable.address_taken:
                offsets[number] = round_up(frame.size, alignment)
            else:
                taken = {offsets.get(other) for other in earlier.get(number, ())}
                offsets[number] = next(offset for offset in count(start, stride) if offset not in taken)
            frame.size = max(frame.size, offsets[number] + size)
            if frame.size > target.isa.frame_limit:
                cause = f"`{values[number].name}` makes the frame larger than {target.isa.frame_limit} bytes"
                raise Mistake(cause, values[number].born.origin)
        frame.slots[size] = range(start, frame.size)
    return offsets


def _find_saved_registers(
    frame: Frame, instructions: list[Instruction], entries: list[tuple[Instruction, Entry]], target: Target
) -> None:
    held = entries[0][1].held
    for instruction, entry in entries:
        if entry.held != held:
            raise Mistake("functions that share code must be entered in the same way", instruction.origin)
    for name, pool in target.pools.items():
        authors = {
            first + n
            for p, first, width in (target.isa.register(r) for _, r in held)
            if p == name
            for n in range(width)
        }
        written = {
            place
            for instruction in instructions
            for port in instruction.writes
            if port.variable.pool == name and not (instruction.kind == "enter" and port.allowed != -1)
            for place in port.places
        }
        frame.saved[name] = sorted(written & pool.preserved - authors)
        if name == CORE:
            frame.parked = sorted(written & pool.preserved & authors)


def _check_features(graph: Graph, frame: Frame, target: Target) -> None:
    """A subroutine at file level may need no more than any function that calls it."""
    for start in graph.entries:
        entry = start.instructions[0].entry
        if (
            not entry
            or not entry.contract
            or frame.features <= (stated := target.isa.with_implied(entry.contract.needs))
        ):
            continue
        user = next(each for each in graph.instructions if each.form and not stated.issuperset(each.form.needs))
        missing = " ".join(need for need in (user.form.needs if user.form else ()) if need not in stated)
        raise Mistake(f"this instruction needs {missing}, which the `needs` of {entry.name} does not list", user.origin)

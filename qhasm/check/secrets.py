"""Follows secrets through registers, flags and the frame, for `--constant-time` and for the wipe at each exit.

pointers.py says what each address may point into. That decides whether a load gives a secret, and which stack
variables a store makes secret.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from qhasm.check.pointers import ANYWHERE, NULL, Place, Places, Reach, follow_pointers
from qhasm.check.terms import reading_of
from qhasm.ir.conditions import BITS
from qhasm.ir.dataflow import forward
from qhasm.ir.form import Form
from qhasm.ir.graph import Block, Graph
from qhasm.ir.program import Argument, Entry, Instruction, Program, Table, Variable
from qhasm.mistakes import Mistake
from qhasm.targets.isa import InstructionSet

_LONGEST_STORY = 12
_STRAY = "stray"  # in a state: a secret has been stored who knows where, so perhaps in public memory


class Cause(NamedTuple):
    """One step of the way by which a secret arrived."""

    instruction: Instruction
    what: str
    before: "Cause | None"


_State = dict[int | str, Cause | None]  # by unit or hardware flag. None is public, and a missing register unwritten


@dataclass(slots=True)
class Secrets:
    """What each instruction, in each copy of its subroutine, may write secrets to."""

    written: dict[Block, list[tuple[set[int], list[Variable]]]] = field(default_factory=dict)  # units; by a pointer
    refusal: Mistake | None = None


def follow_secrets(graph: Graph, program: Program, isa: InstructionSet) -> Secrets:
    follower = _Follower(graph, program, isa)
    start: _State = {}
    states = forward(graph, start, follower.transfer, follower.join)
    follower.reporting = True
    for block in graph.blocks:
        follower.transfer(block, states[block])
    return follower.secrets


def _stale(instruction: Instruction) -> Cause:
    return Cause(instruction, "it starts with whatever its register held", None)


def _first(causes: Iterable[Cause | None]) -> Cause | None:
    return next(filter(None, causes), None)


def _marked_argument(mark: Instruction, places: Places) -> Argument:
    first, *others = sorted(places, key=_name)
    if others:
        names = " or ".join(f"`{_name(place)}`" for place in (first, *others))
        raise Mistake(f"this variable may point into {names}, and a mark is for one argument's memory", mark.origin)
    if not isinstance(first, Argument):
        raise Mistake("this variable is not known to point into an argument's memory", mark.origin)
    return first


def _in_place_with(entry: Entry) -> dict[Argument, list[Argument]]:
    """For each argument, itself and those that may be the same memory."""
    pairs = [set(pair) for pair in entry.contract.inplace] if entry.contract else []
    return {
        one: [other for other in entry.arguments if other is one or {_name(one), _name(other)} in pairs]
        for one in entry.arguments
    }


def _outputs(entry: Entry) -> list[Argument]:
    """The pointers that the contract lets the function write through."""
    parameters = entry.contract.parameters if entry.contract else []
    writable = [each for each in parameters if each.pointer and "const" not in each.declaration.split()]
    names = [each.name for each in writable if each.access != "reads"]
    return [argument for argument in entry.arguments if _name(argument) in names]


class _Follower:
    def __init__(self, graph: Graph, program: Program, isa: InstructionSet) -> None:
        instructions = graph.instructions
        self.word_bits = isa.word_bits
        self.reaches = follow_pointers(graph, program, isa.word_bits)
        self.buffers = list(dict.fromkeys(port.variable for each in instructions for port in each.addressed))
        self.buffer_units = {
            port.units[0]
            for each in instructions
            for port in each.writes + each.addressed
            if port.variable.address_taken
        }
        self.readers = {  # of each register's unit, the first
            unit: each
            for each in reversed(instructions)
            for port in each.reads
            if not port.variable.size
            for unit in port.units
        }
        self.marked = {
            _marked_argument(each, reach.load)
            for block in graph.blocks
            for each, reach in self.reaches[block].items()
            if each.kind == "public memory"
        }
        entries = [each.entry for each in instructions if each.kind == "enter" and each.entry]
        self.twins = {one: same for entry in entries for one, same in _in_place_with(entry).items()}
        self.outputs = [argument for entry in entries for argument in _outputs(entry)]
        self.secrets = Secrets()
        self.reporting = False

    def is_public(self, memory: Argument) -> bool:
        return not memory.secret or memory in self.marked

    def join(self, block: Block, known: _State | None, arriving: _State) -> _State | None:
        joined, changed = dict(known or {}), known is None
        unwritten: _State = {u: _stale(self.readers[u]) for u in block.live_in - arriving.keys() if u in self.readers}
        for key, cause in (arriving | unwritten).items():
            lasts = key in block.live_in or isinstance(key, str) or key in self.buffer_units
            if lasts and not joined.setdefault(key, None) and cause:
                joined[key], changed = cause, True
        return joined if changed else None

    def transfer(self, block: Block, arriving: _State) -> _State:
        state, reaches = dict(arriving), self.reaches[block]
        written = self.secrets.written[block] = []
        unwritten = {at for at, _ in block.undefined}
        for at, instruction in enumerate(block.instructions):
            for port in instruction.reads if at in unwritten else ():
                if not port.variable.size:
                    state |= {unit: _stale(instruction) for unit in port.units if (at, unit) in block.undefined}
            stored = []
            if instruction.form:
                stored = self.execute(instruction, instruction.form, reaches.get(instruction), state)
            else:
                self.note(instruction, state)
            if self.reporting:
                written.append(({unit for port in instruction.writes for unit in port.units if state[unit]}, stored))
        return state

    def note(self, instruction: Instruction, state: _State) -> None:
        for port in instruction.writes:
            stale = instruction.kind == "note" and not port.variable.size
            for unit in port.units:
                state[unit] = _stale(instruction) if stale else state.get(unit) if port.variable.address_taken else None
        for argument in instruction.entry.arguments if instruction.kind == "enter" and instruction.entry else ():
            if argument.secret and argument.pointer is False:
                state[argument.variable.units[0]] = Cause(instruction, f"`{_name(argument)}` is marked secret", None)
        for unit in (unit for port in instruction.reads for unit in port.units):
            if instruction.kind in ("public", "secret"):
                state[unit] = Cause(instruction, "it is marked secret", None) if instruction.kind == "secret" else None
            elif instruction.kind == "return" and self.reporting:
                self.refuse(instruction, "the place to which this returns depends on", state.get(unit))

    def execute(self, instruction: Instruction, form: Form, reach: Reach | None, state: _State) -> list[Variable]:
        """Updates the state, and returns the stack variables that receive a secret through a pointer."""
        causes: dict[str, Cause | None] = {}
        for port in instruction.reads:
            for unit in port.units:
                causes[port.slot] = causes.get(port.slot) or state.get(unit)
        flags = _first(state.get(bit) for flag in instruction.uses for bit in BITS[flag])
        if self.reporting:
            self.check(instruction, form, causes, flags)
        result = _first(cause for slot, cause in causes.items() if slot not in form.store or slot in form.load)
        if reach and reach.load:
            result = _first(self.load(instruction, place, state) for place in sorted(reach.load, key=_name)) or result
        result = result or flags
        stored = self.store(instruction, reach.store, result, state) if reach and reach.store and result else []
        steps = reading_of(form, self.word_bits).steps if reach else {}
        for port in instruction.writes:
            cause = result
            if port.in_place and port.slot in steps:
                cause = _first(causes.get(slot) for term in steps[port.slot] for slot in term.sources) or flags
            elif port.variable.address_taken:
                cause = cause or state.get(port.units[0])
            cause = cause and Cause(instruction, f"it reaches `{port.variable.name}`", cause)
            for unit in port.units:
                state[unit] = cause
        for bit in instruction.sets + instruction.kills:
            cause = result or (state.get(bit) if instruction.condition else None)
            state[bit] = cause and Cause(instruction, "it reaches the flags", cause)
        return stored

    def load(self, instruction: Instruction, place: Place, state: _State) -> Cause | None:
        if isinstance(place, Variable):
            return state.get(place.units[0])
        if isinstance(place, Argument):
            what = f"it is loaded through the argument `{_name(place)}`"
            return state.get(_STRAY) if self.is_public(place) else Cause(instruction, what, None)
        where = "an address that may point anywhere" if place is ANYWHERE else "memory not known to be public"
        return None if isinstance(place, Table) else Cause(instruction, f"it is loaded from {where}", None)

    def store(self, instruction: Instruction, places: Places, secret: Cause, state: _State) -> list[Variable]:
        ordered = sorted(places, key=_name)
        buffers = [place for place in ordered if isinstance(place, Variable)]
        arguments = [place for place in ordered if isinstance(place, Argument)]
        verb = "receives"
        if ANYWHERE in places or NULL in places:
            buffers, arguments, verb = self.buffers, self.outputs, "this address may point anywhere, and receives"
            what = "it is stored at an address that may point anywhere"
            state[_STRAY] = state.get(_STRAY) or Cause(instruction, what, secret)
        for buffer in buffers:
            unit = buffer.units[0]
            state[unit] = state.get(unit) or Cause(instruction, f"it is stored in `{buffer.name}`", secret)
        for memory in (twin for argument in arguments for twin in self.twins[argument]) if self.reporting else ():
            if self.is_public(memory):
                self.refuse(instruction, f"the memory behind `{_name(memory)}` is public, but {verb}", secret)
        return buffers

    def check(self, instruction: Instruction, form: Form, causes: dict[str, Cause | None], flags: Cause | None) -> None:
        if instruction.label:
            self.refuse(instruction, "this branch depends on", flags or _first(causes.values()))
        for slot in form.load + form.store + form.gates:
            self.refuse(instruction, "this address depends on", causes.get(slot))
        in_frame = any(port.variable.size for port in instruction.reads + instruction.writes)
        if instruction.condition and (form.load or form.store or in_frame):
            self.refuse(instruction, "whether this instruction touches memory depends on", flags)
        if "vartime" in form.traits:
            self.refuse(instruction, "the time of this instruction depends on", _first(causes.values()) or flags)

    def refuse(self, instruction: Instruction, what: str, cause: Cause | None) -> None:
        if not cause or self.secrets.refusal:
            return
        steps: list[str] = []
        while cause:
            line = cause.instruction.origin.line
            if not (
                cause.what.startswith("it reaches") and cause.before and cause.before.instruction is cause.instruction
            ):
                steps.append(f"{line.place}: {cause.what}: {line.quote}")
            cause = cause.before
        steps.reverse()
        if len(steps) > _LONGEST_STORY:
            half = _LONGEST_STORY // 2
            steps[half:-half] = [f"... {len(steps) - _LONGEST_STORY} more steps ..."]
        self.secrets.refusal = Mistake("\n".join([f"{what} a secret", *steps]), instruction.origin)


def _name(place: Place) -> str:
    """Also an order that is the same in every run, so that messages are too."""
    if isinstance(place, Argument):
        return place.variable.name
    return str(place.symbol) if isinstance(place, Table) else place.name

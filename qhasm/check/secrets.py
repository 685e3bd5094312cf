"""Follows secrets through registers, flags and the frame, for `--constant-time` and for the wipe at each exit.

Beside secrecy the analysis tracks what each value may point into: an argument's memory, a stack variable or a table.
That decides whether a load gives a secret, and which stack variable a store makes secret.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from qhasm.ir.conditions import BITS
from qhasm.ir.dataflow import forward
from qhasm.ir.form import Form
from qhasm.ir.graph import Block, Graph
from qhasm.ir.program import CORE, Argument, Instruction, Port, Program, Symbol, Variable
from qhasm.mistakes import Mistake
from qhasm.targets.isa import InstructionSet

_TABLE = "table"
_ELSEWHERE = "elsewhere"  # memory of another file
_ANYWHERE = "anywhere"  # an integer from outside, which may be an address for all we know
_BLURRED = "blurred"  # made from a pointer, but perhaps none itself: a difference, say
_LONGEST_STORY = 12

Memory = Argument | Variable | str


class Cause(NamedTuple):
    """One step of the way by which a secret arrived."""

    instruction: Instruction
    what: str
    before: "Cause | None"


class Fact(NamedTuple):
    cause: Cause | None  # None for a public value
    memories: frozenset[Memory]


_NOTHING: frozenset[Memory] = frozenset()
_NO_POINTER: frozenset[Memory] = frozenset([_ANYWHERE, _BLURRED])
_PUBLIC = Fact(None, _NOTHING)
_State = dict[int | str, Fact]  # by unit or hardware flag; a missing register is unwritten, and the rest is public


@dataclass(slots=True)
class Secrets:
    """What each instruction, in each copy of its subroutine, may write secrets to."""

    written: dict[Block, list[tuple[set[int], list[Variable]]]] = field(default_factory=dict)  # units; by a pointer
    refusal: Mistake | None = None


def follow_secrets(graph: Graph, program: Program, isa: InstructionSet) -> Secrets:
    follower = _Follower(graph, program, isa)
    start: _State = {}
    while True:  # a mark on memory holds everywhere, so go round again when a new one is found
        known = len(follower.public_memory)
        states = forward(graph, start, follower.transfer, follower.join)
        if len(follower.public_memory) == known:
            break
    follower.reporting = True
    for block in graph.blocks:
        follower.transfer(block, states[block])
    return follower.secrets


def _stale(instruction: Instruction) -> Fact:
    return Fact(Cause(instruction, "it starts with whatever its register held", None), _NOTHING)


def _merge(facts: Iterable[Fact]) -> Fact:
    cause, memories = None, _NOTHING
    for fact in facts:
        cause = cause or fact.cause
        if fact.memories:
            memories |= fact.memories
    return Fact(cause, memories)


def _pointers(facts: list[Fact], classic_integers: bool = False) -> list[frozenset[Memory]]:
    """What the operands point into, leaving out integers from outside if one of them is surely a pointer."""

    def is_sure(memory: Memory) -> bool:
        if isinstance(memory, Argument):
            return memory.pointer is not None or not classic_integers
        return memory not in (_ANYWHERE, _BLURRED)

    pointers = [fact.memories for fact in facts if fact.memories]
    return [each for each in pointers if any(map(is_sure, each))] or pointers


def _offset(facts: list[Fact]) -> Fact:
    """A sum. A classic argument may be a pointer or an integer; added to a pointer of our own, it is an integer."""
    pointers, cause = _pointers(facts, classic_integers=True), _merge(facts).cause
    if len(pointers) == 1 and _BLURRED not in pointers[0]:
        return Fact(cause, pointers[0])
    pointers = _pointers(facts)
    return Fact(cause, _NOTHING.union(*pointers, [_BLURRED] * (len(pointers) > 1)))


class _Follower:
    def __init__(self, graph: Graph, program: Program, isa: InstructionSet) -> None:
        self.isa = isa
        self.buffers = list(dict.fromkeys(port.variable for each in graph.instructions for port in each.addressed))
        self.buffer_units = {
            port.units[0]
            for each in graph.instructions
            for port in each.writes + each.addressed
            if port.variable.address_taken
        }
        self.readers = {  # of each register's unit, the first
            unit: each
            for each in reversed(graph.instructions)
            for port in each.reads
            if not port.variable.size
            for unit in port.units
        }
        self.tables = {id(table.symbol) for table in program.tables}
        self.public_memory: set[Argument] = set()
        self.secrets = Secrets()
        self.reporting = False

    def join(self, block: Block, known: _State | None, arriving: _State) -> _State | None:
        joined, changed = dict(known or {}), known is None
        unwritten: _State = {u: _stale(self.readers[u]) for u in block.live_in - arriving.keys() if u in self.readers}
        for key, fact in (arriving | unwritten).items():
            if key in block.live_in or isinstance(key, str) or key in self.buffer_units:
                old = joined.setdefault(key, _PUBLIC)
                if (fact.cause and not old.cause) or not fact.memories <= old.memories:
                    joined[key], changed = _merge((old, fact)), True
        return joined if changed else None

    def transfer(self, block: Block, arriving: _State) -> _State:
        state = dict(arriving)
        written = self.secrets.written[block] = []
        unwritten = {at for at, _ in block.undefined}
        for at, instruction in enumerate(block.instructions):
            for port in instruction.reads if at in unwritten else ():
                if not port.variable.size:
                    state |= {unit: _stale(instruction) for unit in port.units if (at, unit) in block.undefined}
            stored = self.execute(instruction, instruction.form, state) if instruction.form else []
            if not instruction.form:
                self.note(instruction, state)
            if self.reporting:
                units = {unit for port in instruction.writes for unit in port.units if state[unit].cause}
                written.append((units, stored))
        return state

    def note(self, instruction: Instruction, state: _State) -> None:
        for port in instruction.writes:
            stale = instruction.kind == "note" and not port.variable.size
            fact = _stale(instruction)
            for unit in port.units:
                state[unit] = fact if stale else state.get(unit, _PUBLIC) if port.variable.address_taken else _PUBLIC
        if instruction.kind == "enter" and instruction.entry:
            for argument in instruction.entry.arguments:
                marked = argument.secret and argument.pointer is False
                cause = Cause(instruction, f"`{argument.variable.name}` is marked secret", None) if marked else None
                memory: Memory = _ANYWHERE if argument.pointer is False else argument
                state[argument.variable.units[0]] = Fact(cause, frozenset([memory]))
        for unit in (unit for port in instruction.reads for unit in port.units):
            memories = state.get(unit, _PUBLIC).memories
            if instruction.kind in ("public", "secret"):
                cause = Cause(instruction, "it is marked secret", None) if instruction.kind == "secret" else None
                state[unit] = Fact(cause, memories)
            elif instruction.kind == "return" and self.reporting:
                self.refuse(instruction, "the place to which this returns depends on", state.get(unit, _PUBLIC))
            elif instruction.kind == "public memory":
                arguments = {memory for memory in memories if isinstance(memory, Argument)}
                self.public_memory |= arguments
                if self.reporting and not arguments:
                    raise Mistake("this variable does not point into an argument's memory", instruction.origin)

    def execute(self, instruction: Instruction, form: Form, state: _State) -> list[Variable]:
        """Updates the state, and returns the stack variables that receive a secret through a pointer."""
        if self.execute_arithmetic(instruction, form, state):
            return []
        facts: dict[str, Fact] = {}
        for port in instruction.reads:
            facts[port.slot] = _merge([facts.get(port.slot, _PUBLIC), *(state.get(u, _PUBLIC) for u in port.units)])
        for port in instruction.addressed:
            facts[port.slot] = Fact(None, frozenset([port.variable]))
        for slot, operand in instruction.operands.items():
            if isinstance(operand, Symbol):
                facts[slot] = Fact(None, frozenset([_TABLE if id(operand) in self.tables else _ELSEWHERE]))
        flags = _merge(state.get(bit, _PUBLIC) for flag in instruction.uses for bit in BITS[flag])
        address_slots = form.load + form.store
        data = [fact for slot, fact in facts.items() if slot not in address_slots]
        if self.reporting:
            self.check(instruction, form, facts, flags)
        if form.load:
            data.append(self.load(instruction, _offset([facts[slot] for slot in form.load]), state))
        result = _merge([self.combine(instruction, form, data), flags])
        stored = self.store(instruction, _offset([facts[s] for s in form.store]), result, state) if form.store else []
        for port in instruction.writes:
            fact = result
            if port.slot in address_slots and port.in_place:  # a pointer that steps on
                steps = [facts[port.slot], *(facts[slot] for slot in self.step_slots(form, port, facts))]
                fact = _merge([_offset(steps), flags])
            elif port.variable.address_taken:
                fact = _merge([fact, state.get(port.units[0], _PUBLIC)])
            if fact.cause:
                fact = Fact(Cause(instruction, f"it reaches `{port.variable.name}`", fact.cause), fact.memories)
            for unit in port.units:
                state[unit] = fact
        for bit in instruction.sets + instruction.kills:
            cause = result.cause or (state.get(bit, _PUBLIC).cause if instruction.condition else None)
            state[bit] = Fact(Cause(instruction, "it reaches the flags", cause), _NOTHING) if cause else _PUBLIC
        return stored

    @staticmethod
    def execute_arithmetic(instruction: Instruction, form: Form, state: _State) -> bool:
        """A short cut for most of a kernel: vector arithmetic on registers, with no pointer among its operands."""
        if form.load or form.store or instruction.sets or instruction.kills or instruction.uses or form.traits:
            return False
        cause = None
        for port in instruction.reads:
            for unit in port.units:
                fact = state.get(unit, _PUBLIC)
                if not _is_vector(port) or not fact.memories <= _NO_POINTER:
                    return False
                cause = cause or fact.cause
        if not instruction.writes or not all(map(_is_vector, instruction.writes)):
            return False
        for port in instruction.writes:
            fact = Fact(Cause(instruction, f"it reaches `{port.variable.name}`", cause), _NOTHING) if cause else _PUBLIC
            for unit in port.units:
                state[unit] = fact
        return True

    @staticmethod
    def step_slots(form: Form, pointer: Port, facts: dict[str, Fact]) -> list[str]:
        """The i of `; p += i`."""
        pattern = form.pattern
        return [
            pattern[at + 3]
            for at in range(len(pattern) - 3)
            if pattern[at : at + 3] == (pointer.slot, "+", "=") and pattern[at + 3] in facts
        ]

    def combine(self, instruction: Instruction, form: Form, data: list[Fact]) -> Fact:
        if not any(fact.memories for fact in data):
            return _merge(data)
        flow = self.isa.pointer_flow(form)
        if flow == "sum" and not instruction.condition:
            return _offset(data)
        merged = _merge(data)
        if flow in ("sum", "copy") or (flow == "difference" and len(data) == 1):
            return merged
        return Fact(merged.cause, _NOTHING.union(*_pointers(data), [_BLURRED]))

    def load(self, instruction: Instruction, address: Fact, state: _State) -> Fact:
        facts = []
        for memory in sorted(address.memories - {_BLURRED} or {_ELSEWHERE}, key=_rank):
            if isinstance(memory, Variable):
                facts.append(state.get(memory.units[0], _PUBLIC))
            elif isinstance(memory, Argument):
                if memory.secret and memory not in self.public_memory:
                    what = f"it is loaded through the argument `{memory.variable.name}`"
                    facts.append(Fact(Cause(instruction, what, None), _NOTHING))
                facts.append(Fact(None, frozenset([_ANYWHERE])))
            elif memory != _TABLE:
                facts.append(
                    Fact(Cause(instruction, "it is loaded from memory not known to be public", None), _NOTHING)
                )
        return _merge([*facts, Fact(address.cause, _NOTHING)])

    def store(self, instruction: Instruction, address: Fact, data: Fact, state: _State) -> list[Variable]:
        memories = sorted(address.memories - {_BLURRED}, key=_rank)
        buffers = [memory for memory in memories if isinstance(memory, Variable)]
        if not memories or _ANYWHERE in memories:
            buffers = self.buffers
        for buffer in buffers:
            cause = data.cause and Cause(instruction, f"it is stored in `{buffer.name}`", data.cause)
            state[buffer.units[0]] = _merge([state.get(buffer.units[0], _PUBLIC), Fact(cause, data.memories)])
        for memory in memories if self.reporting else ():
            if isinstance(memory, Argument) and (not memory.secret or memory in self.public_memory):
                self.refuse(instruction, f"the memory behind `{memory.variable.name}` is public, but receives", data)
        return buffers if data.cause else []

    def check(self, instruction: Instruction, form: Form, facts: dict[str, Fact], flags: Fact) -> None:
        if instruction.label:
            self.refuse(instruction, "this branch depends on", _merge([flags, *facts.values()]))
        for slot in form.load + form.store + form.gates:
            self.refuse(instruction, "this address depends on", facts[slot])
        if instruction.condition and (form.load or form.store or any(p.variable.size for p in instruction.reads)):
            self.refuse(instruction, "whether this instruction touches memory depends on", flags)
        if "vartime" in form.traits:
            self.refuse(instruction, "the time of this instruction depends on", _merge([*facts.values(), flags]))

    def refuse(self, instruction: Instruction, what: str, fact: Fact) -> None:
        if not fact.cause or self.secrets.refusal:
            return
        steps: list[str] = []
        cause: Cause | None = fact.cause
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


def _is_vector(port: Port) -> bool:
    return port.variable.pool != CORE and not port.variable.size


def _rank(memory: Memory) -> str:
    """An order that is the same in every run, so that messages are too."""
    return memory if isinstance(memory, str) else memory.name if isinstance(memory, Variable) else memory.variable.name

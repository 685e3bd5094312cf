"""Where each address may point, for `--constant-time`, the wipe and `schedule`. It is anywhere, unless it is known.

Known are a pointer argument and the address of a stack variable or a symbol; their copies, also by way of the frame;
and any of them rounded down, or plus or minus a number. That such a step stays inside its object is taken on trust.
Nothing else that is computed from an address is a number, but for the distance between two places in one object.
"""

from enum import Enum
from functools import cache, reduce
from typing import NamedTuple

from qhasm.check.terms import MEMORY, ZERO, Mask, Term, reading_of
from qhasm.ir.dataflow import forward
from qhasm.ir.form import Form
from qhasm.ir.graph import Block, Graph
from qhasm.ir.program import Argument, Instruction, Program, Symbol, Table, Variable


class Unnamed(Enum):
    NULL = "the constant 0"
    NUMBER = "made from no address"
    LOADED = "a whole word from outside, which may be an address or the distance between two"
    ELSEWHERE = "an address in another file"
    ANYWHERE = "made from an address in a way that is not followed"


NULL, NUMBER, LOADED, ELSEWHERE, ANYWHERE = Unnamed
Place = Argument | Variable | Table | Unnamed
Places = frozenset[Place]  # what a value may be, over all paths; empty if nothing has written it

_NOTHING: Places = frozenset()
_NULL: Places = frozenset([NULL])
_NUMBER: Places = frozenset([NUMBER])
_ANYWHERE: Places = frozenset([ANYWHERE])
_OUTSIDE = -1  # in a state, beside the units: what has been stored outside the frame
_COARSEST_ROUNDING = 4096
_State = dict[int, Places]


class Reach(NamedTuple):
    """What an instruction's addresses point into. Neither set has NUMBER or LOADED; NULL and ANYWHERE stand alone."""

    load: Places = _NOTHING  # also the pointer of `public mem[p]`
    store: Places = _NOTHING


Reaches = dict[Block, dict[Instruction, Reach]]  # for each copy of a subroutine apart


def follow_pointers(graph: Graph, program: Program, word_bits: int) -> Reaches:
    """The graph's live units must have been found."""
    follower = _Follower(graph, program, word_bits)
    start: _State = {_OUTSIDE: frozenset([LOADED])}
    forward(graph, start, follower.transfer, follower.join)
    return follower.reaches


def _is_unsure(place: Place) -> bool:
    """A classic argument may be a pointer or an integer."""
    return isinstance(place, Argument) and place.pointer is None


@cache
def _blurred(places: Places, narrowed: bool) -> Places:
    """What an operation that is not followed makes of its operands."""
    if any(place not in (NULL, NUMBER, LOADED) and not _is_unsure(place) for place in places):
        return _ANYWHERE
    return frozenset([LOADED]) if LOADED in places and not narrowed else _NUMBER


def _pair(left: Place, negative: bool, right: Place) -> list[Place]:
    left, right = (NUMBER if place is NULL else place for place in (left, right))
    if ANYWHERE in (left, right):
        return [ANYWHERE]
    if right is NUMBER:
        return [left]
    if LOADED in (left, right):
        return [LOADED if {left, right} <= {LOADED, NUMBER} else ANYWHERE]
    if negative and left is right and left is not ELSEWHERE:
        return [NUMBER]
    if _is_unsure(right):  # beside a sure pointer it is an integer
        return [left, right] if _is_unsure(left) else [right] if left is NUMBER else [left]
    return [right] if not negative and (left is NUMBER or _is_unsure(left)) else [ANYWHERE]


@cache
def _added(left: Places, negative: bool, right: Places) -> Places:
    return frozenset(place for a in left or _NUMBER for b in right or _NUMBER for place in _pair(a, negative, b))


def _total(terms: list[Term], sources: dict[str, Places]) -> Places:
    total = None
    for term in terms:
        places = _NOTHING.union(*[sources.get(source, _NUMBER) for source in term.sources])
        places = places if term.whole else _blurred(places, term.narrowed)
        total = places if total is None and not term.negative else _added(total or _NUMBER, term.negative, places)
    return _NOTHING if total is None else total


def _as_address(places: Places) -> Places:
    """A pointer that may be null is taken to be tested before its use."""
    return (places - _NULL or _NULL) if places and places.isdisjoint((NUMBER, LOADED, ANYWHERE)) else _ANYWHERE


class _Follower:
    def __init__(self, graph: Graph, program: Program, word_bits: int) -> None:
        self.word_bits = word_bits
        ports = (port for each in graph.instructions for port in each.ports)
        self.buffers = {port.units[0] for port in ports if port.variable.address_taken}
        self.tables = {id(table.symbol): table for table in program.tables}
        self.reaches: Reaches = {}

    def join(self, block: Block, known: _State | None, arriving: _State) -> _State | None:
        joined, changed = dict(known or {}), known is None
        for key, places in arriving.items():
            lasts = key in block.live_in or key in self.buffers or key == _OUTSIDE
            if lasts and not places <= (old := joined.get(key, _NOTHING)):
                joined[key], changed = old | places, True
        return joined if changed else None

    def transfer(self, block: Block, arriving: _State) -> _State:
        state = dict(arriving)
        reaches = self.reaches[block] = {}
        for instruction in block.instructions:
            if instruction.form:
                if reach := self.execute(instruction, instruction.form, state):
                    reaches[instruction] = reach
            elif instruction.kind == "public memory":
                reaches[instruction] = Reach(_as_address(state.get(instruction.reads[0].units[0], _NOTHING)))
            else:
                self.note(instruction, state)
        return state

    def note(self, instruction: Instruction, state: _State) -> None:
        for port in instruction.writes:
            if not port.variable.address_taken:
                state |= dict.fromkeys(port.units, _NOTHING if instruction.kind == "note" else _NUMBER)
        for argument in instruction.entry.arguments if instruction.kind == "enter" and instruction.entry else ():
            state[argument.variable.units[0]] = _NUMBER if argument.pointer is False else frozenset([argument])

    def execute(self, instruction: Instruction, form: Form, state: _State) -> Reach | None:
        reading = reading_of(form, self.word_bits)
        sources = self.sources(instruction, state)
        load = _as_address(_total(reading.load, sources)) if reading.load else _NOTHING
        store = _as_address(_total(reading.store, sources)) if reading.store else _NOTHING
        if load:
            sources[MEMORY] = _NOTHING.union(*(self.contents(place, state) for place in load))
        if reading.mask and self.rounds_down(instruction, reading.mask):
            result = sources[reading.mask.source]
        else:
            result = reduce(frozenset.union, [_total(terms, sources) for terms in reading.results])
        for place in store:
            keys = [*self.buffers, _OUTSIDE] if place is ANYWHERE else [self.key(place)]
            state |= {key: state.get(key, _NOTHING) | result for key in keys}
        may_skip = bool(instruction.condition) and "or" not in form.pattern
        for port in instruction.writes:
            stepped = port.in_place and port.slot in reading.steps
            places = _total(reading.steps[port.slot], sources) if stepped else result
            for unit in port.units:
                keeps_some = may_skip or (port.in_place and port.variable.size)
                state[unit] = places | state.get(unit, _NOTHING) if keeps_some else places
        return Reach(load, store) if load or store else None

    def sources(self, instruction: Instruction, state: _State) -> dict[str, Places]:
        sources = {ZERO: _NULL}
        for port in instruction.reads:
            key = MEMORY if port.variable.size else port.slot
            for unit in port.units:
                places = state.get(unit, _NOTHING)
                sources[key] = sources[key] | places if key in sources else places
        for port in instruction.addressed:
            sources[port.slot] = frozenset([port.variable])
        for slot, operand in instruction.operands.items():
            if isinstance(operand, Symbol):
                sources[slot] = frozenset([self.tables.get(id(operand), ELSEWHERE)])
            elif operand == 0:
                sources[slot] = _NULL
        return sources

    def rounds_down(self, instruction: Instruction, mask: Mask) -> bool:
        constant = int(instruction.operands[mask.constant])
        cleared = (constant if mask.inverted else ~constant) % (1 << self.word_bits)
        return cleared < _COARSEST_ROUNDING and not cleared & cleared + 1

    def contents(self, place: Place, state: _State) -> Places:
        if isinstance(place, Table):
            return _NUMBER
        return _ANYWHERE if place is ANYWHERE else state.get(self.key(place), _NOTHING)

    @staticmethod
    def key(place: Place) -> int:
        return place.units[0] if isinstance(place, Variable) else _OUTSIDE

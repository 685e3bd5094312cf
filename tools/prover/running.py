"""Runs a function from its entry to its return, with concrete lengths and pointers and symbolic data."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from . import NotProved
from .listing import IMAGE_START, Instruction, Listing, Statement
from .machine import Machine
from .memory import REGION, Memory, Region
from .statements import CaseLeftOut, Named, Proof, require_bounds
from .words import Value, as_signed, ones, unknown, world

RETURN_ADDRESS = 0x1000
STACK_TOP = 2 * REGION - 256
MOST_STEPS = 3_000_000
MOST_CASES = 600
_leftovers: dict[tuple[str, int], Value] = world.table()


def _leftover(kind: str, number: int, width: int) -> Value:
    """What the caller left in a register. A result that depends on it cannot be proved."""
    if (kind, number) not in _leftovers:
        _leftovers[kind, number] = unknown(width)
    return _leftovers[kind, number]


def machine_for(listing: Listing, stack: int, regions: Sequence[Region], arguments: Sequence[Value]) -> Machine:
    machine = listing.machine(Memory(IMAGE_START, listing.image))
    bits, size = machine.word_bits, machine.word_bits // 8
    machine.core = [_leftover("core", n, bits) for n in range(max(machine.core_names.values()) + 2)]
    machine.vectors = [
        (64, [_leftover(f"lane {i}", n, 64) for i in range(machine.vector_bits // 64)]) for n in range(32)
    ]
    for each in regions:
        machine.memory.add(each)
    frame = machine.memory.add(Region(STACK_TOP - stack, stack + size * len(arguments[len(machine.arguments) :])))
    for register, value in zip(machine.arguments, arguments, strict=False):
        machine.core[register] = value
    frame.put(stack, (bits, arguments[len(machine.arguments) :]))
    machine.core[machine.stack_pointer] = STACK_TOP - size * (machine.link is None)
    if machine.link is None:
        frame.put(stack - size, (bits, [RETURN_ADDRESS]))
    else:
        machine.core[machine.link] = RETURN_ADDRESS
    return machine


class Run:
    def __init__(self, listing: Listing, machine: Machine, proof: Proof | None, reached: set[int]) -> None:
        """With no proof, the `prove` blocks are passed by."""
        self.listing, self.machine, self.proof, self.reached = listing, machine, proof, reached
        self.waiting: list[Statement] = []  # of those above the next instruction
        self.steps, self.is_case = 0, False
        self.join: Statement | None = None  # where a case has ended

    def to_return(self, entry: int) -> None:
        self.machine.next = entry
        self.waiting = [each for each in self.listing.instructions[entry].statements if not each.is_above_label]
        try:
            if self._onwards():
                raise NotProved("a `join` has no `cases` above it")
        except CaseLeftOut:
            raise NotProved("a `given` outside `cases` does not hold") from None

    def _onwards(self) -> Statement | None:
        """To the return, or to the end of the block that has a `join`."""
        machine, instructions = self.machine, self.listing.instructions
        joined = None
        while True:
            while self.waiting and self.proof:
                statement = self.waiting.pop(0)
                if statement.verb == "join":
                    joined = statement.block
                elif statement.verb == "cases":
                    join = self._cases(statement)
                    if self.is_case:
                        return join
                else:
                    self._obey(statement)
                    if statement.verb == "end" and statement.block == joined:
                        return statement
            if machine.next == RETURN_ADDRESS:
                return None
            instruction = self._step(instructions)
            following = instructions.get(machine.next)
            if following and following.statements:
                has_jumped = instruction.is_jump and machine.next != instruction.address + instruction.size
                self.waiting = [each for each in following.statements if not (has_jumped and each.is_above_label)]

    def _step(self, instructions: Mapping[int, Instruction]) -> Instruction:
        machine = self.machine
        self.steps += 1
        if machine.next not in instructions or self.steps > MOST_STEPS:
            raise NotProved(f"the function does not return, after {world.place}")
        world.place = instruction = instructions[machine.next]
        self.reached.add(instruction.address)
        machine.address, machine.next = instruction.address, instruction.address + instruction.size
        try:
            meaning, operands = instruction.decoded = instruction.decoded or machine.decode(instruction.text)
            meaning(machine, *operands)
        except NotProved as reason:
            raise NotProved(f"{reason}\n  at {instruction}") from None
        except (KeyError, ValueError, TypeError):
            raise NotProved(f"the instruction `{instruction.text}` is unknown\n  at {instruction}") from None
        return instruction

    def _obey(self, statement: Statement) -> None:
        assert self.proof
        try:
            self.proof.run(statement, self.machine)
        except NotProved as reason:
            where = f"{statement.source}: {statement.verb} {statement.text}" if statement.source else "a `prove` block"
            raise NotProved(f"{reason}\n  in {where}\n  after {world.place}") from None

    def _cases(self, statement: Statement) -> Statement:
        """Runs on to the `join` once for each value of a limb, and keeps what all those runs have in common.

        If the limbs are known, the other values are only tried on the side.
        """
        where = f"\n  in {statement.source}: cases {statement.text}"
        least, most = statement.limbs[0].least, statement.limbs[0].most
        if most - least >= MOST_CASES or any((each.least, each.most) != (least, most) for each in statement.limbs):
            raise NotProved(f"`cases` takes limbs with the same bounds, and at most {MOST_CASES} values{where}")
        found = [self.machine.peek(limb.place, limb.first, limb.bits) for limb in statement.limbs]
        try:
            for limb, value in zip(statement.limbs, found, strict=True):
                require_bounds(limb, value)
        except NotProved as reason:
            raise NotProved(f"{reason}{where}") from None
        # Lanes go through their values side by side, each out of step with the others. That is reported as assumed.
        count = most - least + 1
        ends = [self._case(statement, [least + (n + lane) % count for lane in range(len(found))]) for n in range(count)]
        known = [as_signed(it, statement.limbs[0].bits) if least < 0 else it for it in found if isinstance(it, int)]
        ends = [self._case(statement, known)] if len(known) == len(found) else ends
        if any(each.join is None or each.join is not ends[0].join for each in ends):
            raise NotProved(f"the cases do not all reach one `join`{where}")
        run, *others = ends
        assert run.proof and run.join
        for other in others:
            assert other.proof
            if (other.machine.branches, other.machine.addresses) != (run.machine.branches, run.machine.addresses):
                raise NotProved(f"a branch or an address depends on the data{where}")
            run.machine.keep_common(other.machine)
            run.proof.keep_common(other.proof)
        vars(self.machine).update(vars(run.machine))
        self.proof, self.waiting, self.steps = run.proof, run.waiting, self.steps + run.steps
        return run.join

    def _case(self, statement: Statement, values: list[int]) -> "Run":
        assert self.proof
        run = Run(self.listing, self.machine.copy(), proof := self.proof.copy(), self.reached)
        run.waiting, run.is_case = self.waiting[:], True
        proof.names[statement.text] = Named(tuple(values) if values[1:] else values[0], 0)
        for limb, value in zip(statement.limbs, values, strict=True):
            run.machine.poke(limb.place, limb.first, limb.bits, value & ones(limb.bits))
        with suppress(CaseLeftOut):
            run.join = run._onwards()
        return run

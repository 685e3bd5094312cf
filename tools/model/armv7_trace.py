"""Records the ARM and Thumb-2 instructions that a call executes and the addresses that they access.

Addresses are worked out from the registers, because Unicorn's memory hooks corrupt the state of a Thumb IT block.
"""

from capstone import CS_ARCH_ARM, CS_MODE_ARM, CS_MODE_THUMB, Cs
from unicorn import UC_HOOK_CODE, Uc
from unicorn import arm_const as arm

from qhasm.cores.cortex_a8 import Core, Timing
from qhasm.cores.cortex_a8.syntax import PC, Address

from .errors import ModelError
from .program import Program
from .trace import Instruction, disassembled, endless, hooked, not_an_instruction

THUMB_BIT = 0x20
WORD = 0xFFFFFFFF
LONGEST_IT_BLOCK = 2 + 4 * 4
REGISTERS = [arm.UC_ARM_REG_R0 + n for n in range(13)] + [arm.UC_ARM_REG_SP, arm.UC_ARM_REG_LR]
Trace = list[tuple[Instruction[Timing], int | None]]  # each with the first address that it accessed


def holds(condition: str, status: int) -> bool:
    n, z, c, v = (bool(status >> bit & 1) for bit in (31, 30, 29, 28))
    true = {"eq": z, "hs": c, "mi": n, "vs": v, "hi": c and not z, "ge": n == v, "gt": n == v and not z}
    opposites = {"ne": "eq", "lo": "hs", "pl": "mi", "vc": "vs", "ls": "hi", "lt": "ge", "le": "gt"}
    return true[condition] if condition in true else not true[opposites[condition]]


def shifted(value: int, kind: str, count: int, status: int) -> int:
    if kind == "lsl":
        return value << count
    above = {"lsr": 0, "asr": -(value >> 31), "ror": value, "rrx": status >> 29 & 1}[kind]
    return (above << 32 | value) >> count


class Tracer:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.core = Core()
        self.decoded: dict[int, Instruction[Timing]] = {}
        self.decoders = {False: Cs(CS_ARCH_ARM, CS_MODE_ARM), True: Cs(CS_ARCH_ARM, CS_MODE_THUMB)}

    def trace(self, function: str, arguments: tuple[str | int, ...], with_addresses: bool) -> tuple[Trace, int]:
        """Calls the function, and returns its trace and r0."""
        decoded, limit = self.decoded, self.program.limit
        trace: Trace = []
        following = None  # the address that must come next, unless the last instruction was a branch

        def on_instruction(_cpu: Uc, address: int, _size: int, _data: None) -> None:
            nonlocal following
            # Unicorn does not report the instructions of an IT block whose condition fails; they still take a slot.
            while following is not None and following != address:
                trace.append((decoded[following], None))
                following += decoded[following].size
            instruction = decoded.get(address) or self._decode(address)
            timing = instruction.timing
            trace.append((instruction, self._access(instruction) if timing.size and with_addresses else None))
            following = None if timing.branch else address + instruction.size
            if timing.branch and len(trace) > limit:
                raise endless(self.program, function)

        with hooked(self.program, {UC_HOOK_CODE: on_instruction}):
            return trace, self.program.call(function, *arguments)

    def _decode(self, address: int) -> Instruction[Timing]:
        thumb = bool(self.program.cpu.reg_read(arm.UC_ARM_REG_CPSR) & THUMB_BIT)
        code = self.program.read(address, 4)
        count = 1
        if thumb and code[1] == 0xBF and code[0] & 15:  # only together with its IT does a block show its conditions
            count = 6 - (code[0] & -code[0]).bit_length()
            code = self.program.read(address, LONGEST_IT_BLOCK)
        found = list(self.decoders[thumb].disasm_lite(code, address, count))
        if len(found) < count:
            raise not_an_instruction(self.program, address)
        for each in found:
            self.decoded[each[0]] = disassembled(self.program, each, self.core.timing, thumb)
        return self.decoded[address]

    def _access(self, instruction: Instruction[Timing]) -> int | None:
        syntax, read = instruction.timing.syntax, self.program.cpu.reg_read
        if syntax.condition and not holds(syntax.condition, read(arm.UC_ARM_REG_CPSR)):
            return None
        place = syntax.address
        assert place is not None
        address: int = self._base(instruction, place) + place.offset
        if place.index is not None:
            status = read(arm.UC_ARM_REG_CPSR) if place.shift[0] == "rrx" else 0
            address += place.sign * shifted(read(REGISTERS[place.index]), *place.shift, status)
        if place.hint and address % place.hint:
            raise ModelError(
                f"{self.program.image.place(instruction.address)}: '{instruction.text}' would fault: "
                f"{address:#x} is not aligned to {place.hint} bytes"
            )
        return address & WORD

    def _base(self, instruction: Instruction[Timing], place: Address) -> int:
        if place.base != PC:
            return int(self.program.cpu.reg_read(REGISTERS[place.base]))
        if not instruction.thumb:
            return instruction.address + 8
        return instruction.address + 4 if place.index is not None else (instruction.address + 4) & ~3

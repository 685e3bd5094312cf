"""Just enough of Linux for a static C library to start, allocate and print. Nothing reaches the host's files."""

import errno
import random
import struct
import sys

from unicorn import Uc
from unicorn import arm_const as arm

from .errors import ModelError
from .image import Image

PAGE = 4096
STACK_TOP, STACK_SIZE = 0x7F000000, 8 << 20
MAPPINGS, MAPPINGS_END = 0x40000000, 0x70000000

AT_PHDR, AT_PHENT, AT_PHNUM, AT_PAGESZ, AT_ENTRY, AT_HWCAP, AT_RANDOM = 3, 4, 5, 6, 9, 16, 25
MAP_ANONYMOUS = 0x20


def round_up(size: int) -> int:
    return -(-size // PAGE) * PAGE


class Linux:
    def __init__(self, cpu: Uc, image: Image, hwcap: int) -> None:
        self.cpu, self.machine = cpu, image.machine
        self.random = random.Random(0)
        self.next_mapping = MAPPINGS
        start = min(segment.address for segment in image.segments) // PAGE * PAGE
        self.heap_end = self.mapped_end = round_up(max(segment.address + segment.size for segment in image.segments))
        cpu.mem_map(start, self.mapped_end - start)
        for segment in image.segments:
            cpu.mem_write(segment.address, segment.data)
        cpu.mem_map(STACK_TOP - STACK_SIZE, STACK_SIZE)
        self._lay_out_stack(image, hwcap)

    def _lay_out_stack(self, image: Image, hwcap: int) -> None:
        entropy, name, stack = STACK_TOP - 16, STACK_TOP - 32, STACK_TOP - PAGE
        self.cpu.mem_write(entropy, self.random.randbytes(16))
        self.cpu.mem_write(name, b"program\0")
        auxiliary = {
            AT_PHDR: image.headers,
            AT_PHENT: image.header_size,
            AT_PHNUM: image.header_count,
            AT_PAGESZ: PAGE,
            AT_ENTRY: image.entry,
            AT_HWCAP: hwcap,
            AT_RANDOM: entropy,
        }
        words = [1, name, 0, 0, *(word for pair in auxiliary.items() for word in pair), 0, 0]
        self.cpu.mem_write(stack, struct.pack(f"<{len(words)}{self.machine.word}", *words))
        self.cpu.reg_write(self.machine.sp, stack)

    def allocate(self, size: int) -> int | None:
        address, size = self.next_mapping, round_up(max(size, 1))
        if address + size > MAPPINGS_END:
            return None
        self.cpu.mem_map(address, size)
        self.next_mapping += size + PAGE
        return address

    def system_call(self) -> None:
        machine = self.machine
        name = machine.system_calls.get(self.cpu.reg_read(machine.call_number), "")
        result = self._answer(name, *map(self.cpu.reg_read, machine.arguments[:4]))
        self.cpu.reg_write(machine.arguments[0], result % 256 ** struct.calcsize(machine.word))

    def _answer(self, name: str, a: int, b: int, c: int, d: int) -> int:
        match name:
            case "exit":
                raise ModelError(f"the program exited with status {a & 255}")
            case "tgkill":
                raise ModelError(f"the program raised signal {c}")
            case "write":
                return self._print(a, [(b, c)])
            case "writev":
                piece = struct.Struct(f"<2{self.machine.word}")
                return self._print(a, list(piece.iter_unpack(self.cpu.mem_read(b, piece.size * c))))
            case "brk":
                return self._move_break(a)
            case "mmap":
                return (self.allocate(b) if d & MAP_ANONYMOUS else None) or -errno.ENOMEM
            case "getrandom":
                self.cpu.mem_write(a, self.random.randbytes(min(b, PAGE)))
                return min(b, PAGE)
            case "set_tls":
                self.cpu.reg_write(arm.UC_ARM_REG_C13_C0_3, a)
                return 0
        return {"harmless": 0, "identity": 1}.get(name, -errno.ENOSYS)

    def _print(self, descriptor: int, pieces: list[tuple[int, int]]) -> int:
        """Both output streams go to standard error, so that the cycles stay the last line of standard output."""
        if descriptor not in (1, 2):
            return -errno.EBADF
        data = b"".join(self.cpu.mem_read(address, size) for address, size in pieces if size)
        sys.stderr.write(data.decode(errors="replace"))
        return len(data)

    def _move_break(self, wanted: int) -> int:
        if self.mapped_end < wanted <= MAPPINGS:
            self.cpu.mem_map(self.mapped_end, round_up(wanted) - self.mapped_end)
            self.mapped_end = round_up(wanted)
        if 0 < wanted <= self.mapped_end:
            self.heap_end = wanted
        return self.heap_end

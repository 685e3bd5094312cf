"""A static ARM program under Unicorn, stopped at `main`, whose functions can be called."""

import struct
from pathlib import Path

from unicorn import UC_HOOK_INTR, UC_HOOK_MEM_UNMAPPED, Uc, UcError

from .errors import ModelError
from .image import STT_OBJECT, Image
from .linux import PAGE, STACK_TOP, Linux
from .machines import core_named

RETURN_ADDRESS = STACK_TOP + PAGE  # of every call from outside
DEFAULT_LIMIT = 20_000_000
UNTIMED_FACTOR = 50  # code that is not traced runs this much faster, and may run this much longer
SUPERVISOR_CALL = 2


class Program:
    """`limit` is the number of instructions after which a timed call is taken to hang."""

    def __init__(self, path: str | Path, limit: int = DEFAULT_LIMIT, core: str = "a8") -> None:
        self.core = core_named(core)
        self.machine = self.core.machine
        self.image = Image(Path(path), self.machine)
        self.limit = limit
        architecture, mode, cpu = self.machine.emulator
        self.cpu = Uc(architecture, mode)
        self.cpu.ctl_set_cpu_model(cpu)
        for register, value in self.machine.switches.items():
            self.cpu.reg_write(register, value)
        try:
            self._linux = Linux(self.cpu, self.image, self.core.hwcap)
            self.cpu.mem_map(RETURN_ADDRESS, PAGE)
        except UcError as error:
            raise ModelError(f"the segments of {path} do not fit in memory") from error
        self._bad_address: int | None = None
        self.cpu.hook_add(UC_HOOK_INTR, self._on_exception)
        self.cpu.hook_add(UC_HOOK_MEM_UNMAPPED, self._on_unmapped)
        if "main" in self.image.symbols:
            self._run("the start-up code", self.image.entry, self.address("main") & ~1)
        self._stack: int = (self.cpu.reg_read(self.machine.sp) - 256) & -64

    def address(self, name: str) -> int:
        return self.image.symbol(name).value

    def allocate(self, data: bytes | int) -> int:
        """Returns the address of fresh page-aligned memory that holds `data`, or that many zeros."""
        data = bytes(data)
        address = self._linux.allocate(len(data))
        if address is None:
            raise ModelError(f"the program's memory has no room for {len(data)} more bytes")
        self.write(address, data)
        return address

    def read(self, where: str | int, size: int) -> bytes:
        try:
            return bytes(self.cpu.mem_read(self._locate(where), size))
        except UcError as error:
            raise ModelError(f"the program has no {size} bytes at {self._locate(where):#x}") from error

    def write(self, where: str | int, data: bytes) -> None:
        try:
            self.cpu.mem_write(self._locate(where), data)
        except UcError as error:
            raise ModelError(f"the program has no {len(data)} bytes at {self._locate(where):#x}") from error

    def call(self, function: str, *arguments: str | int) -> int:
        """Runs a function untimed and returns its result register. An argument is a word or the name of a symbol."""
        symbol = self.image.symbol(function)
        if symbol.kind == STT_OBJECT:
            raise ModelError(f"'{function}' is data, not a function")
        registers, word = self.machine.arguments, self.machine.word
        words = [self._locate(argument) % 256 ** struct.calcsize(word) for argument in arguments]
        for register, value in zip(registers, words, strict=False):
            self.cpu.reg_write(register, value)
        stacked = words[len(registers) :]
        self.write(self._stack, struct.pack(f"<{len(stacked)}{word}", *stacked))
        self.cpu.reg_write(self.machine.sp, self._stack)
        self.cpu.reg_write(self.machine.lr, RETURN_ADDRESS)
        self._run(function, symbol.value, RETURN_ADDRESS)
        return int(self.cpu.reg_read(registers[0]))

    def _locate(self, where: str | int) -> int:
        return self.address(where) if isinstance(where, str) else where

    def _run(self, what: str, start: int, end: int) -> None:
        self._bad_address = None
        try:
            self.cpu.emu_start(start, end, count=self.limit * UNTIMED_FACTOR)
        except UcError as error:
            cause = str(error).partition(" (")[0].lower()
            cause += "" if self._bad_address is None else f" of {self._bad_address:#x}"
            raise ModelError(f"{what} crashed at {self._place()}: {cause}") from error
        if self.cpu.reg_read(self.machine.pc) != end:
            raise ModelError(f"{what} has not finished after {self.limit * UNTIMED_FACTOR} instructions")

    def _place(self) -> str:
        return self.image.place(self.cpu.reg_read(self.machine.pc))

    def _on_exception(self, _cpu: Uc, number: int, _data: None) -> None:
        if number != SUPERVISOR_CALL:
            raise ModelError(f"the program trapped at {self._place()}")
        self._linux.system_call()

    def _on_unmapped(self, _cpu: Uc, _access: int, address: int, _size: int, _value: int, _data: None) -> bool:
        self._bad_address = address
        return False

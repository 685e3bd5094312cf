"""Runs an ARM or arm64 kernel, fresh from its source, and notes how large its 64-bit sums become."""

import re
import sys

import pytest
from support import TARGETS, succeed

unicorn = pytest.importorskip("unicorn")

CODE, DATA, STACK_TOP, END = 0x10000, 0x100000, 0x1F0000, 0x1FF000
SUMS = {
    "arm": r"(?:vmlal\.u32|vsra\.u64|vadd\.i64)\s+([qd]\d+)",
    "arm64": r"(?:umlal2?|usra|add|uaddw2?)\s+(v\d+)\.2d",
}


class Watched:
    def __init__(self, target, source, folder):
        tool = TARGETS[target].tool
        succeed(sys.executable, "-B", "-m", "qhasm", "--target", target, source, "-o", folder / "kernel.s")
        succeed(tool("as"), "kernel.s", "-o", "kernel.o", cwd=folder)
        succeed(tool("ld"), f"-Ttext={CODE:#x}", "-e0", "-N", "kernel.o", "-o", "kernel", cwd=folder)
        succeed(tool("objcopy"), "-Obinary", "-j.text*", "-j.rodata*", "kernel", "image", cwd=folder)
        listing = succeed(tool("objdump"), "-d", "--no-show-raw-insn", folder / "kernel")
        self.target, self.image = target, (folder / "image").read_bytes()
        self.entries = {name: int(at, 16) for at, name in re.findall(r"^(\w+) <(\w+)>:", listing, re.M)}
        self.sums = {int(at, 16): name for at, name in re.findall(rf"^ *(\w+):\s+{SUMS[target]}", listing, re.M)}

    def _machine(self):
        """The emulator, the numbers of its registers by name, and the letter of those that carry arguments."""
        if self.target == "arm":
            machine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM)
            machine.reg_write(unicorn.arm_const.UC_ARM_REG_FPEXC, 1 << 30)
            return machine, lambda name: getattr(unicorn.arm_const, f"UC_ARM_REG_{name.upper()}"), "r"
        machine = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
        return machine, lambda name: getattr(unicorn.arm64_const, f"UC_ARM64_REG_{name.upper()}"), "x"

    def call(self, function, *arguments):
        """Each argument is an integer, or bytes to point at. Returns the largest sum, and what the bytes became."""
        machine, register, letter = self._machine()
        machine.mem_map(CODE, END + 0x1000 - CODE)
        machine.mem_write(CODE, self.image)
        places = [DATA + 0x20000 * i if isinstance(each, bytes) else each for i, each in enumerate(arguments)]
        for i, (place, argument) in enumerate(zip(places, arguments, strict=True)):
            machine.reg_write(register(f"{letter}{i}"), place)
            if isinstance(argument, bytes):
                machine.mem_write(place, argument)
        machine.reg_write(register("sp"), STACK_TOP)
        machine.reg_write(register("lr"), END)
        seen = [0]

        def after_sum(machine, address, size, name):
            seen.extend(divmod(machine.reg_read(register(name)), 2**64))

        for address, name in self.sums.items():
            machine.hook_add(unicorn.UC_HOOK_CODE, after_sum, name, address + 4, address + 4)
        machine.emu_start(self.entries[function], END)
        pairs = zip(places, arguments, strict=True)
        return max(seen), [bytes(machine.mem_read(at, len(each))) for at, each in pairs if isinstance(each, bytes)]

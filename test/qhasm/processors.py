"""Assembles code and runs it from a chosen state: both ARMs under Unicorn, amd64 on this processor."""

import ctypes
import mmap
import platform
import random
import shutil
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
import unicorn
from elftools.elf.elffile import ELFFile
from unicorn import arm64_const, arm_const

# One region holds the memory that a test may touch and, above it, the code. The symbol `window` lies in the memory.
MEMORY, CODE, REGION = 0x3000, 0x10000, 0x400000
WINDOW = 0x800

PREFIX = {"arm": "arm-linux-gnueabihf-", "arm64": "aarch64-linux-gnu-", "amd64": "x86_64-linux-gnu-"}
TRIPLE = {"arm": "armv7a-linux-gnueabihf", "arm64": "aarch64-linux-gnu", "amd64": "x86_64-linux-gnu"}
CORE = {
    "arm": [f"r{n}" for n in range(13)] + ["sp", "r14"],
    "arm64": [f"x{n}" for n in range(31)] + ["sp"],
    "amd64": ["rax", "rcx", "rdx", "rbx", "sp", "rbp", "rsi", "rdi"] + [f"r{n}" for n in range(8, 16)],
}
VECTOR = {
    "arm": [f"d{n}" for n in range(32)],
    "arm64": [f"v{n}" for n in range(32)],
    "amd64": [f"ymm{n}" for n in range(16)],
}
BITS = {"arm": (32, 64), "arm64": (64, 128), "amd64": (64, 256)}
ARGUMENTS = {"arm": CORE["arm"][:4], "arm64": CORE["arm64"][:8], "amd64": ["rdi", "rsi", "rdx", "rcx", "r8", "r9"]}
PRESERVED = {
    "arm": CORE["arm"][4:12] + VECTOR["arm"][8:16],
    "arm64": CORE["arm64"][18:30] + VECTOR["arm64"][8:16],  # of a vector, the low 64 bits
    "amd64": ["rbx", "rbp", "r12", "r13", "r14", "r15"],
}
LINK = {"arm": "r14", "arm64": "x30"}
RESULT = {"arm": "r0", "arm64": "x0", "amd64": "rax"}


@dataclass
class State:
    registers: dict
    flags: dict
    memory: bytearray

    def copy(self):
        return State(dict(self.registers), dict(self.flags), bytearray(self.memory))


def random_state(target, chance):
    registers = {name: chance.getrandbits(BITS[target][0]) for name in CORE[target]}
    registers |= {name: chance.getrandbits(BITS[target][1]) for name in VECTOR[target]}
    return State(registers, {flag: chance.getrandbits(1) for flag in "nzcv"}, bytearray(chance.randbytes(MEMORY)))


def run_tool(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"there is no {command[0]}")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr[:4000]


def link(target, text, assembler="as"):
    """The bytes from CODE upward, and the offset of each symbol. A warning of the assembler is a failure."""
    with tempfile.TemporaryDirectory() as folder:
        source, unit, program = (f"{folder}/{name}" for name in ("code.s", "code.o", "code"))
        Path(source).write_text(text)
        command = [PREFIX[target] + "as"] if assembler == "as" else ["clang", f"--target={TRIPLE[target]}", "-c"]
        run_tool(*command, source, "-o", unit)
        script = Path(folder, "script")
        script.write_text(f"SECTIONS {{ window = {WINDOW}; . = {CODE}; .text : {{ *(.text*) *(.rodata*) }} }}")
        run_tool(PREFIX[target] + "ld", "-z", "noexecstack", "-T", script, unit, "-o", program)
        with open(program, "rb") as stream:
            elf = ELFFile(stream)
            symbols = {symbol.name: symbol["st_value"] for symbol in elf.get_section_by_name(".symtab").iter_symbols()}
            return elf.get_section_by_name(".text").data(), symbols


class Arm:
    base = 0x10000000
    features = frozenset(["neon"])
    pc = arm_const.UC_ARM_REG_PC

    def emulator(self):
        core = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM)
        core.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_A8)
        core.reg_write(arm_const.UC_ARM_REG_FPEXC, 1 << 30)
        self.names = CORE["arm"] + VECTOR["arm"]
        self.ids = [getattr(arm_const, f"UC_ARM_REG_{name.upper()}") for name in [*self.names, "apsr_nzcv"]]
        return core

    def __init__(self):
        self.core = self.emulator()
        self.core.mem_map(self.base, MEMORY)
        self.core.mem_map(self.base + CODE - 0x1000, REGION, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self.finish = self.base + CODE - 4

    def load(self, code):
        self.core.mem_write(self.base + CODE, code)
        self.core.ctl_remove_cache(self.base + CODE, self.base + CODE + len(code))

    def run(self, start, state):
        """Runs until the code jumps to the word below CODE."""
        flags = sum(state.flags[flag] << 31 - k for k, flag in enumerate("nzcv"))
        self.core.reg_write_batch(list(zip(self.ids, [*map(state.registers.get, self.names), flags], strict=True)))
        self.core.mem_write(self.base, bytes(state.memory))
        self.core.emu_start(self.base + start, self.finish, count=1_000_000)
        assert self.core.reg_read(self.pc) == self.finish, "the code does not end"
        *values, flags = self.core.reg_read_batch(self.ids)
        flags = {flag: flags >> 31 - k & 1 for k, flag in enumerate("nzcv")}
        return State(dict(zip(self.names, values, strict=True)), flags, self.core.mem_read(self.base, MEMORY))


class Arm64(Arm):
    features = frozenset(["neon", "aes", "pmull", "sha2", "dit"])
    pc = arm64_const.UC_ARM64_REG_PC

    def emulator(self):
        core = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
        core.reg_write(arm64_const.UC_ARM64_REG_CPACR_EL1, 3 << 20)
        self.names = CORE["arm64"] + VECTOR["arm64"]
        self.ids = [getattr(arm64_const, f"UC_ARM64_REG_{name.upper()}") for name in [*self.names, "nzcv"]]
        return core


class Amd64:
    """The stub and its block of registers lie between the memory and the code."""

    BLOCK, STUB = 0x8000, 0x9000
    FLAG_BITS = (("n", 7), ("z", 6), ("c", 0), ("v", 11))

    def __init__(self):
        if platform.machine() != "x86_64":
            pytest.skip("this CPU is no amd64")
        listed = set(Path("/proc/cpuinfo").read_text().split())
        renamed = {"sse4_1": "sse41", "abm": "lzcnt", "pclmulqdq": "pclmul", "sha_ni": "sha"}
        self.features = {renamed.get(word, word) for word in listed}
        if not {"avx2", "bmi2"} <= self.features:
            pytest.skip("this CPU lacks AVX2 or BMI2")
        self.region = mmap.mmap(-1, REGION, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
        self.base = ctypes.addressof(ctypes.c_char.from_buffer(self.region))
        self.region.seek(self.STUB)
        self.region.write(link("amd64", self.stub())[0])
        self.enter = ctypes.CFUNCTYPE(None)(self.base + self.STUB)

    def stub(self):
        core = [(f"%{name.replace('sp', 'rsp')}", f"block+{8 * k}(%rip)") for k, name in enumerate(CORE["amd64"])]
        vectors = [(f"%ymm{k}", f"block+{160 + 32 * k}(%rip)") for k in range(16)]
        flags, start, own_stack = (f"block+{at}(%rip)" for at in (128, 136, 144))
        return "\n".join([
            f"block = . - {self.STUB - self.BLOCK}",
            *(f"push %{name}" for name in PRESERVED["amd64"]),
            f"mov %rsp, {own_stack}; pushq {flags}; popfq",
            *(f"vmovdqu {place}, {name}" for name, place in vectors),
            *(f"mov {place}, {name}" for name, place in core),
            f"lea 8(%rsp), %rsp; call *{start}; lea -8(%rsp), %rsp",
            *(f"mov {name}, {place}" for name, place in core),
            *(f"vmovdqu {name}, {place}" for name, place in vectors),
            f"mov {own_stack}, %rsp; pushfq; popq {flags}",
            *(f"pop %{name}" for name in reversed(PRESERVED["amd64"])),
            "vzeroupper; ret\n",
        ])  # fmt: skip

    def load(self, code):
        self.region[CODE : CODE + len(code)] = code

    def run(self, start, state):
        """Runs until the code returns. The return address stands at sp, and is not counted as a write."""
        flags = sum(state.flags[flag] << bit for flag, bit in self.FLAG_BITS)
        block = struct.pack("<18Q16x", *map(state.registers.get, CORE["amd64"]), flags, self.base + start)
        block += b"".join(state.registers[name].to_bytes(32, "little") for name in VECTOR["amd64"])
        self.region[self.BLOCK : self.BLOCK + len(block)] = block
        self.region[:MEMORY] = state.memory
        self.enter()
        block, memory = self.region[self.BLOCK : self.BLOCK + len(block)], bytearray(self.region[:MEMORY])
        *values, flags = struct.unpack_from("<17Q", block)
        values += [int.from_bytes(block[160 + 32 * k :][:32], "little") for k in range(16)]
        top = state.registers["sp"] - self.base
        memory[top : top + 8] = state.memory[top : top + 8]
        registers = dict(zip(CORE["amd64"] + VECTOR["amd64"], values, strict=True))
        return State(registers, {flag: flags >> bit & 1 for flag, bit in self.FLAG_BITS}, memory)


@cache
def processor(target):
    return {"arm": Arm, "arm64": Arm64, "amd64": Amd64}[target]()


class Library:
    """The functions of a .s file. An argument that is a bytearray is passed as a pointer and updated."""

    def __init__(self, target, text):
        self.target, self.processor = target, processor(target)
        self.code, self.symbols = link(target, text)
        self.chance = random.Random(0)

    def call(self, name, *arguments):
        """Also checks the calling convention. `before` and `after` keep the states."""
        target, base, word = self.target, self.processor.base, BITS[self.target][0] // 8
        state = random_state(target, self.chance)
        top = (
            MEMORY
            - 256
            + {"arm": 8, "arm64": 16, "amd64": 16}[target] * self.chance.randrange(8)
            + 8 * (target == "amd64")
        )
        state.registers["sp"] = base + top
        if target in LINK:
            state.registers[LINK[target]] = self.processor.finish
        buffers, free = [], 64
        for position, argument in enumerate(arguments):
            if isinstance(argument, bytearray):
                buffers.append((argument, slice(free, free + len(argument))))
                state.memory[buffers[-1][1]] = argument
                argument, free = base + free, (free + len(argument) + 63) & -32
            argument %= 1 << 8 * word
            if position < len(ARGUMENTS[target]):
                state.registers[ARGUMENTS[target][position]] = argument
            else:
                at = top + word * (position - len(ARGUMENTS[target]) + (target == "amd64"))
                state.memory[at : at + word] = argument.to_bytes(word, "little")
        self.processor.load(self.code)
        self.before, self.after = state, self.processor.run(self.symbols[name], state)
        for register in [*PRESERVED[target], "sp"]:
            assert not (self.after.registers[register] ^ state.registers[register]) % 2**64, (
                f"{register} is not preserved"
            )
        assert self.after.memory[top:] == state.memory[top:], "the caller's stack has changed"
        for buffer, place in buffers:
            buffer[:] = self.after.memory[place]
        return self.after.registers[RESULT[target]]

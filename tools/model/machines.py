"""The modelled cores, and what the emulator must know of their two instruction sets."""

from dataclasses import dataclass

import unicorn
from unicorn import arm64_const as arm64
from unicorn import arm_const as arm

from .errors import ModelError


@dataclass(frozen=True)
class Machine:
    target: str  # the folder of its kernels
    description: str
    elf_machine: str
    word: str  # for `struct`
    assembler: str
    emulator: tuple[int, int, int]  # Unicorn's architecture, mode and CPU
    switches: dict[int, int]  # the system registers that turn NEON on
    arguments: tuple[int, ...]
    sp: int
    lr: int
    pc: int
    call_number: int
    system_calls: dict[int, str]


def _calls(**numbers: int | tuple[int, ...]) -> dict[int, str]:
    return {n: name for name, given in numbers.items() for n in (given if isinstance(given, tuple) else (given,))}


# harmless: munmap, mprotect, mlock, munlock, rt_sigaction, rt_sigprocmask, madvise, futex, set_robust_list
# identity: getpid, gettid, set_tid_address
ARMV7 = Machine(
    target="arm",
    description="32-bit little-endian ARM",
    elf_machine="EM_ARM",
    word="I",
    assembler="arm-linux-gnueabihf-as",
    emulator=(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM, arm.UC_CPU_ARM_CORTEX_A8),
    switches={arm.UC_ARM_REG_C1_C0_2: 0xF << 20, arm.UC_ARM_REG_FPEXC: 1 << 30},
    arguments=tuple(arm.UC_ARM_REG_R0 + n for n in range(4)),
    sp=arm.UC_ARM_REG_SP,
    lr=arm.UC_ARM_REG_LR,
    pc=arm.UC_ARM_REG_PC,
    call_number=arm.UC_ARM_REG_R7,
    system_calls=_calls(
        exit=(1, 248),
        write=4,
        brk=45,
        writev=146,
        mmap=192,
        tgkill=268,
        getrandom=384,
        set_tls=0xF0005,
        harmless=(91, 125, 150, 151, 174, 175, 220, 240, 338, 422),
        identity=(20, 224, 256),
    ),
)
AARCH64 = Machine(
    target="arm64",
    description="64-bit little-endian ARM",
    elf_machine="EM_AARCH64",
    word="Q",
    assembler="aarch64-linux-gnu-as",
    emulator=(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM, arm64.UC_CPU_ARM64_A72),
    switches={arm64.UC_ARM64_REG_CPACR_EL1: 3 << 20},
    arguments=tuple(arm64.UC_ARM64_REG_X0 + n for n in range(8)),
    sp=arm64.UC_ARM64_REG_SP,
    lr=arm64.UC_ARM64_REG_LR,
    pc=arm64.UC_ARM64_REG_PC,
    call_number=arm64.UC_ARM64_REG_X8,
    system_calls=_calls(
        exit=(93, 94),
        write=64,
        brk=214,
        writev=66,
        mmap=222,
        tgkill=131,
        getrandom=278,
        harmless=(215, 226, 228, 229, 134, 135, 233, 98, 99),
        identity=(172, 178, 96),
    ),
)


@dataclass(frozen=True)
class ModelledCore:
    title: str
    table: str
    machine: Machine
    hwcap: int


def _bits(*numbers: int) -> int:
    return sum(1 << number for number in numbers)


# half, thumb, fastmult, vfp, edsp, neon, vfpv3, tls, vfpd32
A8_FEATURES = _bits(1, 2, 4, 6, 7, 12, 13, 15, 19)
BASE_FEATURES = _bits(0, 1, 7)  # fp, asimd, crc32: the Raspberry Pi 3 and 4 have no more
CRYPTO_FEATURES = _bits(3, 4, 5, 6)  # aes, pmull, sha1, sha2
CORES = {
    "a8": ModelledCore("Cortex-A8", "cortex-a8", ARMV7, A8_FEATURES),
    "a53": ModelledCore("Cortex-A53", "cortex-a53", AARCH64, BASE_FEATURES),
    "a72": ModelledCore("Cortex-A72", "cortex-a72", AARCH64, BASE_FEATURES),
    "n1": ModelledCore("Neoverse N1", "neoverse-n1", AARCH64, BASE_FEATURES | CRYPTO_FEATURES),
}


def core_named(name: str) -> ModelledCore:
    """Takes the short name or the one that `schedule` uses, in any case."""
    for short, core in CORES.items():
        if name.lower() in (short, core.table):
            return core
    raise ModelError(f"no core is called '{name}'; the modelled cores are {', '.join(CORES)}")

"""ARMv7-A with NEON."""

from qhasm.targets.arm.aapcs import Aapcs
from qhasm.targets.arm.isa import Arm
from qhasm.targets.base import Target
from qhasm.targets.formats.arm_elf import ArmElf


def _dwarf_name(register: str) -> str:
    return str(256 + int(register[1:])) if register[0] == "d" else register


TARGET = Target(Arm(), Aapcs(), ArmElf(13, _dwarf_name, unwind_section=".debug_frame"))

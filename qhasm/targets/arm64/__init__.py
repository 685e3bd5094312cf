"""ARMv8-A in its 64-bit state."""

from qhasm.targets.arm64.aapcs64 import Aapcs64
from qhasm.targets.arm64.isa import Arm64
from qhasm.targets.base import Target
from qhasm.targets.formats.elf import Elf, Protection

_BTI_AND_PAC = Protection("The code suits branch target identification, and signs return addresses.", 0xC0000000, 3)
TARGET = Target(Arm64(), Aapcs64(), Elf(31, protection=_BTI_AND_PAC))

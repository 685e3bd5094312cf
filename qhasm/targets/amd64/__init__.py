"""amd64. A file that uses AVX-512 or MMX is translated for a variant with more registers and more forms."""

from collections.abc import Iterator

from qhasm.ir.program import Program, Ref
from qhasm.mistakes import Mistake
from qhasm.targets.amd64.avx512 import Avx512
from qhasm.targets.amd64.isa import Amd64Base
from qhasm.targets.amd64.mmx import Mmx
from qhasm.targets.amd64.sysv import SystemV
from qhasm.targets.base import Target
from qhasm.targets.formats.elf import Elf, Protection
from qhasm.targets.isa import InstructionSet

AVX512, MMX = Avx512(), Mmx()


class Amd64(Amd64Base):
    @property
    def fullest(self) -> InstructionSet:
        return AVX512

    def for_program(self, program: Program) -> InstructionSet:
        demands = set(_demands(program))
        is_wide = any(word.startswith(("avx512", "reg512", "mask64")) for word in demands)
        if is_wide and "int3232" in demands:
            raise Mistake(f"{program.path} uses both MMX (`int3232`) and AVX-512, and one file can have only one")
        return AVX512 if is_wide else MMX if "int3232" in demands else self


def _demands(program: Program) -> Iterator[str]:
    """The features that it needs, and the types of its variables."""
    for routine in program.routines:
        if routine.entry and routine.entry.contract:
            yield from routine.entry.contract.needs
        yield from {token.type for each in routine.statements for token in each.tokens if isinstance(token, Ref)}


_CET = Protection("The code suits indirect branch tracking and shadow stacks.", 0xC0000002, 3)
TARGET = Target(Amd64(), SystemV(), Elf(7, protection=_CET))

"""ELF for 32-bit ARM, which has build attributes, and a second kind of unwind data for use at run time."""

from dataclasses import dataclass

from qhasm.targets import unwind
from qhasm.targets.formats.elf import Elf

_UNCLAIMED = ("CPU_arch_profile", "THUMB_ISA_use", "FP_arch", "Advanced_SIMD_arch", "CPU_unaligned_access")
_CLOSING = [
    "/* The caller checks the CPU, so these claim nothing that would spread to the whole program. */",
    ".object_arch armv4t",
    ".eabi_attribute Tag_CPU_arch, 2",  # the same, for clang
    ".eabi_attribute Tag_ABI_align_preserved, 1",
    *(f".eabi_attribute Tag_{name}, 0" for name in _UNCLAIMED),
    "/* An unwinder knows the standard routines by number. Their names would only pull it into the link. */",
    *(f".set __aeabi_unwind_cpp_pr{number}, 0" for number in (0, 1)),
]


@dataclass(frozen=True)
class ArmElf(Elf):
    def close_file(self) -> list[str]:
        return [*_CLOSING, *super().close_file()]

    def open_frame(self) -> list[str]:
        return [".fnstart", *super().open_frame()]

    def close_frame(self) -> list[str]:
        return [*super().close_frame(), ".fnend"]

    def text(self, code: unwind.Code, is_exit: bool = False) -> list[str]:
        return [*super().text(code, is_exit), *([] if is_exit else _index_entry(code))]


def _index_entry(code: unwind.Code) -> list[str]:
    """For .ARM.exidx, which describes a frame only as it is once entry has built it."""
    if any(isinstance(each, unwind.Lost) and each.register == "r14" for each in code):
        return [".cantunwind"]
    saved = [each for each in code if isinstance(each, unwind.Saved)]
    core, vectors = ([each.register for each in saved if each.register[0] == letter] for letter in "rd")
    lines = [f".save {{{', '.join(core)}}}"] * bool(core) + [f".vsave {{{', '.join(vectors)}}}"] * bool(vectors)
    rules = [each for each in code if isinstance(each, unwind.Depth | unwind.Realigned)]
    if not rules:
        return lines
    if isinstance(rules[-1], unwind.Realigned):
        return [*lines, ".save {sp}", f".pad #{rules[-1].offset}"]
    variables = rules[-1].bytes - 4 * len(core) - 8 * len(vectors)
    return lines + [f".pad #{variables}"] * bool(variables)

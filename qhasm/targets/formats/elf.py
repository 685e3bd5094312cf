"""ELF, with DWARF unwind data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, assert_never

from qhasm.targets import unwind
from qhasm.targets.formats.base import ObjectFormat


class Protection(NamedTuple):
    """A GNU property. The linker keeps a protection of the control flow only if every object has it."""

    comment: str
    type: int
    bits: int


@dataclass(frozen=True)
class Elf(ObjectFormat):
    stack_register: int  # as DWARF numbers it
    dwarf_name: Callable[[str], str] = str  # for registers whose names an assembler does not take in `.cfi`
    unwind_section: str = ""  # if not the assembler's own choice
    protection: Protection | None = None
    title = "ELF"

    def local(self, name: str) -> str:
        return f".L{name}"

    def shared(self, name: str) -> str:
        return name

    def open_file(self) -> list[str]:
        return [f".cfi_sections {self.unwind_section}"] * bool(self.unwind_section) + [".text"]

    def close_file(self) -> list[str]:
        note = []
        if protection := self.protection:
            note = [f"/* {protection.comment} */", '.section .note.gnu.property, "a", %note', ".p2align 3"]
            note += [".long 4, 16, 5", '.asciz "GNU"', f".long {protection.type:#x}, 4, {protection.bits}, 0"]
        return [*note, '.section .note.GNU-stack, "", %progbits']

    def open_tables(self, after_code: bool) -> list[str]:
        return [".text" if after_code else ".section .rodata"]

    def own_section(self, name: str, is_code: bool) -> list[str]:
        return [f'.section .text.{name}, "ax", %progbits' if is_code else f'.section .rodata.{name}, "a", %progbits']

    def import_data(self, name: str) -> list[str]:
        # A shared library can reach a symbol relative to the program counter only if nothing can interpose it.
        return [f".hidden {name}"]

    def export_data(self, name: str) -> list[str]:
        return [f".globl {name}", f".hidden {name}", f"{name}:"]

    def open_function(self, name: str, exported: bool = True) -> list[str]:
        return [*[f".globl {name}"] * exported, f".type {name}, %function", f"{name}:"]

    def close_function(self, name: str) -> list[str]:
        return [f".size {name}, . - {name}"]

    def open_frame(self) -> list[str]:
        return [".cfi_startproc"]

    def close_frame(self) -> list[str]:
        return [".cfi_endproc"]

    def text(self, code: unwind.Code, is_exit: bool = False) -> list[str]:
        lines = [each if isinstance(each, str) else self._directive(each) for each in code]
        return [".cfi_remember_state", *lines, ".cfi_restore_state"] if is_exit and lines != code else lines

    def _directive(self, event: unwind.Event) -> str:
        match event:
            case unwind.Depth(depth):
                return f".cfi_def_cfa_offset {depth}"
            case unwind.Deeper(amount):
                return f".cfi_adjust_cfa_offset {amount}"
            case unwind.KnownBy(register, depth):
                return f".cfi_def_cfa_register {register}" if depth is None else f".cfi_def_cfa {register}, {depth}"
            case unwind.Realigned(offset, depth):  # breg, deref, plus_uconst
                rule = [0x70 + self.stack_register, *_leb128(offset), 0x06, 0x23, *_leb128(depth)]
                return ".cfi_escape " + ", ".join(f"{byte:#04x}" for byte in [0x0F, len(rule), *rule])
            case unwind.Saved(register, depth):
                return f".cfi_offset {self.dwarf_name(register)}, {-depth}"
            case unwind.Restored(register):
                return f".cfi_restore {self.dwarf_name(register)}"
            case unwind.Lost(register):
                return f".cfi_undefined {register}"
            case unwind.SignatureFlipped():
                return ".cfi_negate_ra_state"
        assert_never(event)


def _leb128(value: int) -> list[int]:
    """Reads the same as a signed and as an unsigned number."""
    return [value] if value < 64 else [value & 0x7F | 0x80, *_leb128(value >> 7)]

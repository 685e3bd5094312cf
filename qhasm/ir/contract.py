"""What a function promises its caller, as data: the `.s` header and the kernel tests are both made from it."""

from dataclasses import dataclass, field
from typing import Literal

Access = Literal["reads", "writes", "updates"]

# Bits of each integer type; 0 is the width of a register.
INTEGER_BITS = {
    **{f"{sign}int{bits}_t": bits for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "unsigned char": 8, "int": 32, "unsigned": 32, "unsigned int": 32, "long long": 64, "unsigned long long": 64,
    "long": 0, "unsigned long": 0, "size_t": 0, "ptrdiff_t": 0, "intptr_t": 0, "uintptr_t": 0,
}  # fmt: skip


def is_signed(c_type: str) -> bool:
    return not c_type.startswith(("u", "size_t"))


@dataclass
class Parameter:
    name: str
    type: str  # of the integer, or of what the pointer points to: "uint8_t"
    declaration: str  # as C writes it: "const uint8_t key[32]"
    pointer: bool
    secret: bool  # for a pointer this speaks of the memory; the address is always public
    access: Access | None = None
    count: str | None = None  # elements, as a C expression in the integer parameters
    made_by: str | None = None  # opaque memory: the function, without its target suffix, that fills it


@dataclass
class Contract:
    name: str
    result: str  # "void" or an integer type
    parameters: list[Parameter]
    about: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    requires: list[str] = field(default_factory=list)  # C expressions that hold on entry
    inplace: list[tuple[str, str]] = field(default_factory=list)  # (output, input) pointers that may be equal

    @property
    def prototype(self) -> str:
        return f"{self.result} {self.name}({', '.join(p.declaration for p in self.parameters) or 'void'});"

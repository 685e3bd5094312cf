"""What the model needs from an ELF file: segments and symbols."""

import struct
from bisect import bisect_right
from dataclasses import dataclass
from difflib import get_close_matches
from io import BytesIO
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from .errors import ModelError
from .machines import Machine

PIE_BASE = 0x400000
STT_NOTYPE, STT_OBJECT, STT_FUNC = 0, 1, 2
SHN_LORESERVE = 0xFF00


@dataclass(frozen=True)
class Segment:
    address: int
    size: int
    data: bytes


@dataclass(frozen=True)
class Symbol:
    name: str
    value: int  # odd for a Thumb function
    size: int
    kind: int
    is_global: bool
    section: int


def read_symbols(elf: ELFFile, base: int = 0) -> list[Symbol]:
    """The defined symbols, unpacked directly: pyelftools would take longer over a C library's than the model runs."""
    table, strings = elf.get_section_by_name(".symtab"), elf.get_section_by_name(".strtab")
    if table is None or strings is None:
        return []
    names = strings.data()
    symbols = []
    if elf.elfclass == 32:
        entries = list(struct.iter_unpack("<IIIBxH", table.data()))
    else:
        entries = [(at, v, size, info, s) for at, info, s, v, size in struct.iter_unpack("<IBxHQQ", table.data())]
    for offset, value, size, info, section in entries:
        name = names[offset : names.index(b"\0", offset)].decode(errors="replace")
        if name and not name.startswith("$") and 0 < section < SHN_LORESERVE:
            symbols.append(Symbol(name, base + value, size, info & 15, info >> 4 != 0, section))
    return symbols


class Image:
    def __init__(self, path: Path, machine: Machine) -> None:
        self.path, self.machine = path, machine
        try:
            self._read(ELFFile(BytesIO(path.read_bytes())))
        except OSError as error:
            raise ModelError(f"cannot read {path}: {error.strerror}") from error
        except (ELFError, struct.error, ValueError, OverflowError) as error:
            raise ModelError(f"{path} is not a sound ELF file") from error

    def _read(self, elf: ELFFile) -> None:
        bits = 8 * struct.calcsize(self.machine.word)
        if elf["e_machine"] != self.machine.elf_machine or not elf.little_endian or elf.elfclass != bits:
            raise ModelError(f"{self.path} is not a {self.machine.description} program, which that core runs")
        if elf["e_type"] not in ("ET_EXEC", "ET_DYN"):
            raise ModelError(f"{self.path} is not a linked program; link it with -static")
        if any(elf.iter_segments("PT_INTERP")) or not elf["e_entry"]:
            raise ModelError(f"{self.path} is linked dynamically; link it with -static")
        base = PIE_BASE if elf["e_type"] == "ET_DYN" else 0
        loads = list(elf.iter_segments("PT_LOAD"))
        self.segments = [Segment(base + load["p_vaddr"], load["p_memsz"], load.data()) for load in loads]
        symbols = read_symbols(elf, base)
        if not symbols or not loads:
            raise ModelError(f"{self.path} has no symbols; do not strip it")
        self.entry: int = base + elf["e_entry"]
        self.headers: int = base + loads[0]["p_vaddr"] - loads[0]["p_offset"] + elf["e_phoff"]
        self.header_size: int = elf["e_phentsize"]
        self.header_count: int = elf["e_phnum"]
        self.symbols = {symbol.name: symbol for symbol in sorted(symbols, key=lambda symbol: symbol.is_global)}
        # Of several names for one address, the last in this order is shown.
        functions = [s for s in symbols if s.kind == STT_FUNC or (s.kind == STT_NOTYPE and s.is_global)]
        self._functions = sorted(functions, key=lambda s: (s.value & ~1, s.kind, not s.name.startswith("_")))
        self._starts = [symbol.value & ~1 for symbol in self._functions]

    def symbol(self, name: str) -> Symbol:
        if name not in self.symbols:
            near = get_close_matches(name, self.symbols, 1)
            raise ModelError(f"{self.path} has no symbol '{name}'" + (f"; did you mean '{near[0]}'?" if near else ""))
        return self.symbols[name]

    def bytes_at(self, address: int, size: int) -> bytes:
        return b"".join(s.data[start : start + size] for s in self.segments if (start := address - s.address) >= 0)

    def function_at(self, address: int) -> Symbol | None:
        index = bisect_right(self._starts, address)
        return self._functions[index - 1] if index else None

    def place(self, address: int) -> str:
        function = self.function_at(address)
        if function is None or not any(0 <= address - segment.address < segment.size for segment in self.segments):
            return f"{address:#x}"
        return f"{function.name}+{address - (function.value & ~1):#x}"

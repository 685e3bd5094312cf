"""A `.s` file as the assembler and the linker leave it: its bytes, objdump's reading of them, and its `prove` lines."""

import re
import subprocess
import tempfile
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

from kernelfile import Line, functions_in, instructions_in

from . import NotProved
from .machine import Meaning
from .targets import MACHINES

IMAGE_START = 1 << 28
_TARGETS = {"ARMv7": "arm", "ARMv8": "arm64", "amd64": "amd64"}
_PROVE = re.compile(r"\s*/\* prove (\d+): (\w+) ?(.*?)(?:  \((\S+)\))? \*/")
_LIMB = re.compile(r"(\S+)\[(\d+):(\d+)\]<<(\d+) in (\S+)\.\.([^,\s]+)")


class Limb(NamedTuple):
    place: str
    first: int
    bits: int
    weight: int
    least: int
    most: int


@dataclass(frozen=True, eq=False)
class Statement:
    block: tuple[int, int]  # the line of its routine's label, and its number there
    verb: str
    text: str  # the name of the number, if there are limbs
    limbs: tuple[Limb, ...]
    source: str
    is_above_label: bool  # if so, a jump to the instruction below passes it by


@dataclass(slots=True, eq=False)
class Instruction:
    address: int
    size: int
    text: str
    line: Line | None  # None for padding
    is_jump: bool
    statements: list[Statement] = field(default_factory=list)
    decoded: tuple[Meaning, tuple[Any, ...]] | None = None

    def __str__(self) -> str:
        return f"line {self.line.number}: {self.line.echo or self.text}" if self.line else self.text


def _output_of(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        raise NotProved(f"{command[0]} is missing; `make setup` installs it") from None
    if done.returncode:
        raise NotProved(done.stderr.strip())
    return done.stdout


class Listing:
    def __init__(self, file: Path) -> None:
        text = file.read_text(encoding="utf-8", errors="replace")
        found = re.search(r"^ \* Target: ([\w-]+?)(?:-A)?,", text, re.M)
        if not found or found[1] not in _TARGETS:
            raise NotProved("its header names no target: it does not come from qhasm")
        self.machine = MACHINES[_TARGETS[found[1]]]
        self.functions = {each.name: each for each in functions_in(file)}
        self.instructions: dict[int, Instruction] = {}
        lines = instructions_in(text)
        self._read_dump(self._link(file), {line.number: line for line in lines})
        self._read_statements(text, lines)

    def _link(self, file: Path) -> str:
        prefix = self.machine.tool_prefix
        with tempfile.TemporaryDirectory() as folder:
            code, program = Path(folder, "code.o"), Path(folder, "program")
            _output_of(f"{prefix}as", "-g", file.resolve(), "-o", code)
            _output_of(f"{prefix}ld", "-N", "-e0", f"-Ttext={IMAGE_START:x}", code, "-o", program)
            with program.open("rb") as stream:
                elf: Any = ELFFile(stream)
                self.image = b""
                for each in sorted(elf.iter_sections("SHT_PROGBITS"), key=lambda each: int(each["sh_addr"])):
                    if each["sh_addr"]:
                        self.image = self.image.ljust(each["sh_addr"] - IMAGE_START, b"\0") + each.data()
                self.symbols = {
                    each.name: each["st_value"] for each in elf.get_section_by_name(".symtab").iter_symbols()
                }
            return _output_of(f"{prefix}objdump", "-dlwz", *self.machine.objdump_options, program)

    def _read_dump(self, dump: str, lines: dict[int, Line]) -> None:
        line = None
        for row in dump.splitlines():
            if found := re.match(r"/.*:(\d+)", row):
                line = lines.pop(int(found[1]), None)
            elif found := re.match(r" *([0-9a-f]+):\t([0-9a-f ]+)\t(.*)", row):
                text = " ".join(re.split(r"\t@|//|  #|\t;", found[3])[0].split())
                address, size = int(found[1], 16), len(found[2].replace(" ", "")) // 2
                is_jump = bool(re.match(r"(j\w+|b\.?(eq|ne|c[sc]|mi|pl|v[sc]|h[is]|l[ost]|g[et]|le)?|[ct]bn?z) ", text))
                self.instructions[address], line = Instruction(address, size, text, line, is_jump), None

    def _read_statements(self, text: str, lines: list[Line]) -> None:
        at_line = {each.line.number: each for each in self.instructions.values() if each.line}
        numbers = [line.number for line in lines]
        labels: dict[int, list[int]] = defaultdict(list)  # by the index of the instruction below
        rows = list(enumerate(text.split("\n"), 1))
        for number, row in rows:
            if re.match(r"[\w.]+:", row):
                labels[bisect(numbers, number)].append(number)
        routine = 0
        for number, row in rows:
            routine = number if ".cfi_startproc" in row else routine
            if found := _PROVE.match(row):
                below = bisect(numbers, number)
                is_above_label = min(labels[below], default=0) > number
                name, _, rest = found[3].partition("= ")
                limbs = tuple(
                    Limb(place, int(first), int(end) - int(first), int(weight), int(least, 16), int(most, 16))
                    for place, first, end, weight, least, most in _LIMB.findall(rest)
                )
                statement = Statement(
                    (routine, int(found[1])),
                    found[2],
                    name.strip() if limbs else found[3],
                    limbs,
                    found[4],
                    is_above_label,
                )
                at_line[numbers[below]].statements.append(statement)

    def compared_constants(self) -> set[int]:
        found = (re.match(r"(?:cmp|subs?) .*,[ #]*(0x\w+|\d+)$", each.text) for each in self.instructions.values())
        return {int(each[1], 0) for each in found if each}

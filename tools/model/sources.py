"""Finds the `.q` statement behind an address, from the comments in the generated `.s` files."""

import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from elftools.elf.elffile import ELFFile

from kernelfile import instructions_in

from .errors import ModelError
from .image import read_symbols
from .program import Program

ECHO = re.compile(r"(.*?)\s*\((\S+:(?:\w*\+)?\d+)\)")
LABEL = re.compile(r"^(\w+):", re.MULTILINE)
MARK = "cycles_line_"


def find_sources(program: Program, files: Iterable[Path], functions: set[str]) -> dict[int, str]:
    """Maps addresses to `place  statement`, for those files that hold one of the functions as it was linked."""
    sources: dict[int, str] = {}
    for path in files:
        try:
            text = path.read_text(errors="replace")
        except OSError as error:
            raise ModelError(f"cannot read {path}: {error.strerror}") from error
        if functions.intersection(LABEL.findall(text)):
            sources = _locate(program, text, functions) | sources
    return sources


def _locate(program: Program, text: str, functions: set[str]) -> dict[int, str]:
    """Assembles the file again with a label on each instruction, and lays it over the program."""
    comments = {line.number: match for line in instructions_in(text) if (match := ECHO.fullmatch(line.echo))}
    lines = enumerate(text.split("\n"), 1)
    marked = "".join(f"{MARK}{n}:{line}\n" if n in comments else f"{line}\n" for n, line in lines)
    assembler = shutil.which(program.machine.assembler) or shutil.which("as")
    if not comments or assembler is None:
        return {}
    with TemporaryDirectory() as folder:
        output = Path(folder, "marked.o")
        if subprocess.run([assembler, "-o", output], input=marked, text=True, capture_output=True).returncode:
            return {}
        with output.open("rb") as stream:
            elf = ELFFile(stream)
            symbols = read_symbols(elf)
            anchors = {s.section: s for s in symbols if s.name in functions and s.name in program.image.symbols}
            code = {section: elf.get_section(section).data() for section in anchors}
    sources = {}
    marks = [symbol for symbol in symbols if symbol.name.startswith(MARK) and symbol.section in anchors]
    for mark in marks:
        anchor = anchors[mark.section]
        address = program.address(anchor.name) - anchor.value + mark.value
        if program.image.bytes_at(address, 4) == code[mark.section][mark.value : mark.value + 4]:
            statement, place = comments[int(mark.name.removeprefix(MARK))].groups()
            sources[address] = f"{place}  {statement}"
    # The linker changes a few instructions. If many differ, the program was built from another version of the file.
    return sources if len(sources) >= 0.75 * len(marks) else {}

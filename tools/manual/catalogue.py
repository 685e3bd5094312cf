"""What the catalogue says of each kernel. All of it comes from the .s file: from its contract, its object or a call."""

import itertools
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench import bare, figures, kernel_table, native
from bench.files import BenchError, Format

ARCHS = ("arm", "arm64", "amd64")


@dataclass
class Entry:
    file: str
    function: str
    features: str
    arguments: str
    stack: int
    code: int  # the bytes of the whole file, as the constants are
    constants: int
    modelled: dict[str, int] = field(default_factory=dict)  # cycles, by core


@dataclass
class Catalogue:
    entries: list[Entry]


FORMAT = Format("qkern-catalogue", 1, "a catalogue of kernels", Catalogue)


def path() -> Path:
    return figures.FOLDER / "catalogue.json"


def committed() -> Catalogue:
    catalogue: Catalogue = FORMAT.load(path())
    return catalogue


def _sizes(file: Path, compiler: str) -> tuple[int, int]:
    """Of code and of constants."""
    from elftools.elf.elffile import ELFFile

    with tempfile.NamedTemporaryFile(suffix=".o") as made:
        if subprocess.run([*shlex.split(compiler), "-c", file, "-o", made.name]).returncode:
            raise BenchError(f"{compiler} failed")
        with open(made.name, "rb") as stream:
            elf = ELFFile(stream)
            sections = list(elf.iter_sections())
            code = {number: int(it["sh_size"]) for number, it in enumerate(sections) if it.name.startswith(".text")}
            constants = sum(int(it["sh_size"]) for it in sections if it.name.startswith(".rodata"))
            among_code = sum(_data_among_code(elf, number, size) for number, size in code.items())
    return sum(code.values()) - among_code, constants + among_code


def _data_among_code(elf: Any, section: int, size: int) -> int:
    """ARMv7 keeps constants there, and the symbols $a and $d tell the two apart."""
    own = [it for it in elf.get_section_by_name(".symtab").iter_symbols() if it["st_shndx"] == section]
    marks = sorted((int(symbol["st_value"]), symbol.name) for symbol in own if symbol.name.startswith("$"))
    spans = itertools.pairwise([*marks, (size, "")])
    return sum(end - start for (start, kind), (end, _) in spans if kind.startswith("$d"))


def survey(build: Path) -> Catalogue:
    """Every kernel, with its cycles on each modelled core that can run it."""
    compilers = dict(line.split(" ", 1) for line in native.make(build, "bench-compilers", "V=0").splitlines())
    entries = []
    for arch in ARCHS:
        files = kernel_table.shipped(arch)
        kernels = [it for it in kernel_table.kernels_in(files).values() if it]
        sizes, cycles = {file: _sizes(file, compilers[arch]) for file in files}, bare.model(build, arch, kernels)
        for it in kernels:
            file, features, stack = it.function.file, " ".join(it.function.features), it.function.stack or 0
            about = (f"{arch}/{file.name}", it.name, features, it.arguments(), stack)
            entries.append(Entry(*about, *sizes[file], cycles.get(it.name, {})))
    return Catalogue(entries)


def measure(program: Path, seconds: float) -> dict[str, int]:
    """Cycles of the functions that this CPU can run."""
    return {
        it.name: round(it.low) for it in native.run(program, [f"--seconds={seconds}", "--kernels"]).kernels if it.low
    }

"""docs/kernels.md. All that it says of a kernel comes from the .s file: from its header, its object or a call."""

import itertools
import os
import platform
import re
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .native import PROJECT, say
from .results import BenchError
from .tables import Table

PAGE = PROJECT / "docs/kernels.md"
TIMER = [PROJECT / "tools/bench" / name for name in ("catalogue_timer/main.c", "counter.c", "hardware.c")]
LIKED = {"len": 1536, "stride": 1536, "adlen": 0, "rounds": 20, "steps": 15}
FALLBACKS = (8, 4, 16, 1, 2, 12, 32, 64, 128, 256, 512, 1024, 2048)
ROOM = 65536 + 320  # for each buffer; the excess keeps them at different places in a page
PASSES = 5

INTRODUCTION = """# The kernels

Every function in `arm/` and `amd64/`. Each file [stands alone](dropping-in.md), and opens with the prototypes and
contracts of its functions. `make bench-manual` writes this page.

Sizes and stack are in bytes. Cycles are those of one direct call from C with warm caches, the arguments shown and
separate, aligned buffers. [speed.md](speed.md) has the library's public calls, beside their peers.
"""


@dataclass(frozen=True)
class Function:
    file: Path
    name: str
    prototype: str
    features: str
    stack: int
    requires: str

    @property
    def parameters(self) -> list[str]:
        return self.prototype[self.prototype.index("(") + 1 : -2].split(", ")

    def integers(self) -> dict[str, int]:
        """The first values that the contract allows. What it asks of memory holds for zeros."""
        names = [text.split()[-1] for text in self.parameters if not re.search(r"[*[]", text)]
        clauses = [clause.replace("||", " or ") for clause in self.requires.split("&&") if "[" not in clause]
        for values in itertools.product(*([LIKED.get(name, FALLBACKS[0]), *FALLBACKS] for name in names)):
            chosen = dict(zip(names, values, strict=True))
            if all(eval(clause, {}, chosen) for clause in clauses):
                return chosen
        raise BenchError(f"found no arguments for {self.name} with {self.requires}")

    def caller(self) -> str:
        """Bytes that the function only reads are random. All other memory starts as zeros."""
        integers = self.integers()
        arguments = [
            str(integers.get(text.split()[-1], f"(void *)({'inputs' if 'const uint8_t' in text else 'rest'} + {at})"))
            for text, at in zip(self.parameters, itertools.count(0, ROOM))
        ]
        call = f"{self.name}({', '.join(arguments)});"
        body = f"{call} return 0;" if self.prototype.startswith("void") else f"return {call}"
        return f"{self.prototype}\nint call_{self.name}(void) {{ {body} }}\n"


def functions_in(file: Path) -> list[Function]:
    header = file.read_text().partition("*/")[0]
    found = []
    for prototype, name, text in re.findall(r"^ \* (\w[\w ]* \*?(\w+)\(.*\);)\n((?: \*  .*\n)*)", header, re.M):
        fields = dict(re.findall(r"^ \* +([A-Z][\w ]*): +(.*)", text, re.M))
        requires = " && ".join(re.findall(r"Requires: +(.*)", text)) or "True"
        found.append(Function(file, name, prototype, fields["CPU features"], int(fields["Stack"].split()[0]), requires))
    return found


def _compile(target: str, *words: str | Path) -> None:
    compiler = os.environ.get("ARM_CC", "arm-linux-gnueabihf-gcc") if target == "arm" else os.environ.get("CC", "cc")
    if subprocess.run([*shlex.split(compiler), *words]).returncode:
        raise BenchError(f"{compiler} failed")


def _timer(target: str, functions: Sequence[Function], objects: Sequence[Path], folder: Path) -> Path:
    size = ROOM * max(len(function.parameters) for function in functions)
    (folder / "calls.c").write_text(
        f"#include <stddef.h>\n#include <stdint.h>\n_Alignas(64) uint8_t inputs[{size}], rest[{size}];\n"
        f"const size_t input_bytes = {size};\n{''.join(function.caller() for function in functions)}"
        f"int (*const calls[])(void) = {{{', '.join(f'call_{function.name}' for function in functions)}}};\n"
    )
    _compile(target, "-O2", "-static", *TIMER, folder / "calls.c", *objects, "-o", folder / target)
    return folder / target


def _sizes(path: Path) -> tuple[int, int]:
    """Of code and of constants."""
    from elftools.elf.elffile import ELFFile

    with path.open("rb") as stream:
        sizes = [(section.name, int(section["sh_size"])) for section in ELFFile(stream).iter_sections()]
    code, constants = (sum(size for name, size in sizes if name.startswith(kind)) for kind in (".text", ".rodata"))
    return code, constants


def _modelled(timer: Path, functions: Sequence[Function]) -> list[str]:
    from a8model import ModelError, Program, record

    cycles = []
    for number, function in enumerate(functions):
        try:
            program = Program(timer)
            if program.call("prepare", number):
                raise ModelError("it refuses every input")
            cycles.append(str(record(program, f"call_{function.name}").time().cycles))
        except ModelError as error:
            raise BenchError(f"modelling {function.name}: {error}") from None
    return cycles


def _measured(timer: Path, functions: Sequence[Function]) -> list[str]:
    """In several passes, so that a busy spell cannot spoil all the figures of one function."""
    figures: list[list[int]] = [[] for _ in functions]
    for _, (number, function) in itertools.product(range(PASSES), enumerate(functions)):
        done = subprocess.run([timer, str(number)], stdout=subprocess.PIPE, cwd=timer.parent)
        if done.returncode == 0:
            figures[number].append(int(done.stdout))
        elif done.returncode != -signal.SIGILL:
            raise BenchError(f"timing {function.name} ended with status {done.returncode}")
    return [str(min(some, default="not run")) for some in figures]


def _table(target: str, folder: Path) -> str:
    say(f"timing the kernels of {target}/")
    objects = {file: folder / f"{file.stem}.o" for file in sorted(PROJECT.glob(f"{target}/*.s"))}
    for file, path in objects.items():
        _compile(target, "-c", file, "-o", path)
    functions = [function for file in objects for function in functions_in(file)]
    timer = _timer(target, functions, list(objects.values()), folder)
    figures = _modelled(timer, functions) if target == "arm" else _measured(timer, functions)
    rows = []
    for function, cycles in zip(functions, figures, strict=True):
        of_file = ["", "", ""]
        if first_of_file := objects.pop(function.file, None):
            of_file = [f"[{function.file.name}](../{target}/{function.file.name})", *map(str, _sizes(first_of_file))]
        given = ", ".join(f"{name} {value}" for name, value in function.integers().items())
        rows.append([of_file[0], f"`{function.name}`", function.features, given, cycles, str(function.stack)])
        rows[-1] += of_file[1:]
    heading = ["file", "function", "CPU features", "arguments", "cycles", "stack", "file's code", "constants"]
    return Table(heading, rows, text_columns=4).markdown()


def _cpu() -> str:
    facts = dict(re.findall(r"^(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M))
    return f"{facts.get('model name')} (family {facts.get('cpu family')}, model {facts.get('model')})"


def page() -> str:
    if platform.machine() != "x86_64":
        raise BenchError("the catalogue needs an amd64 machine")
    with tempfile.TemporaryDirectory() as folder:
        arm, amd64 = (_table(target, Path(folder)) for target in ("arm", "amd64"))
    return (
        f"{INTRODUCTION}\n## ARM\n\nCycles are [modelled](cycle-model.md), for the Cortex-A8.\n\n{arm}\n\n## amd64\n\n"
        f"Cycles are measured on {_cpu()}: the second percentile of calls made back to back, in the\n"
        f"best of {PASSES} runs. Without a cycle counter they are scaled by a chain of additions.\n\n{amd64}\n"
    )

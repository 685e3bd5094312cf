"""What the catalogue says of each kernel. All of it comes from the .s file: from its contract, its object or a call."""

import itertools
import shlex
import signal
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from bench import figures, model_cache, native
from bench.cores import cores_of
from bench.files import PROJECT, BenchError, Format
from bench.model_jobs import KernelCall
from bench.progress import advance, step
from kernelfile import Function, functions_in

ARCHS = ("arm", "arm64", "amd64")
TIMER = ("tools/manual/catalogue_timer/main.c", "tools/bench/program/counter.c", "tools/bench/program/hardware.c")
LIKED = {"len": 1536, "stride": 1536, "adlen": 0, "rounds": 20, "steps": 15}
FALLBACKS = (8, 4, 16, 1, 2, 12, 32, 64, 128, 256, 512, 1024, 2048)
ROOM = 65536 + 320  # for each buffer; the excess keeps them at different places in a page
PASSES = 5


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


@dataclass(frozen=True)
class Timer:
    """A program that calls each function of one file."""

    functions: list[Function]
    program: Path


FORMAT = Format("qkern-catalogue", 1, "a catalogue of kernels", Catalogue)


def path() -> Path:
    return figures.FOLDER / "catalogue.json"


def committed() -> Catalogue:
    catalogue: Catalogue = FORMAT.load(path())
    return catalogue


def integers(function: Function) -> dict[str, int]:
    """The first values that the contract allows. What it asks of memory holds for zeros."""
    names = [parameter.name for parameter in function.parameters if not parameter.is_pointer]
    for values in itertools.product(*([LIKED.get(name, FALLBACKS[0]), *FALLBACKS] for name in names)):
        if function.allows(chosen := dict(zip(names, values, strict=True))):
            return chosen
    raise BenchError(f"found no arguments for {function.name} with {' && '.join(function.requires)}")


def _caller(function: Function) -> str:
    """Bytes that the function only reads are random. All other memory starts as zeros."""
    chosen = integers(function)
    arguments = [
        str(chosen.get(it.name, f"(void *)({'inputs' if it.type == 'const uint8_t' else 'rest'} + {at})"))
        for it, at in zip(function.parameters, itertools.count(0, ROOM))
    ]
    call = f"{function.name}({', '.join(arguments)});"
    body = f"{call} return 0;" if function.result == "void" else f"return {call}"
    return f"{function.prototype}\nint call_{function.name}(void) {{ {body} }}\n"


def _calls(functions: Sequence[Function]) -> str:
    size = ROOM * max(len(function.parameters) for function in functions)
    return (
        f"#include <stddef.h>\n#include <stdint.h>\n_Alignas(64) uint8_t inputs[{size}], rest[{size}];\n"
        f"const size_t input_bytes = {size};\n{''.join(map(_caller, functions))}"
        f"int (*const calls[])(void) = {{{', '.join(f'call_{function.name}' for function in functions)}}};\n"
    )


def _timers(build: Path, arch: str) -> list[Timer]:
    """Each program has the object of its file beside it."""
    files = sorted(PROJECT.glob(f"{arch}/*.s"))
    if not files:
        return []
    step("BUILD", f"the kernels of {arch}/")
    compiler = dict(line.split(" ", 1) for line in native.make(build, "bench-compilers", "V=0").splitlines())[arch]
    folder = PROJECT / build / "cache/catalogue" / arch
    folder.mkdir(parents=True, exist_ok=True)

    def run(*words: str | Path) -> None:
        if subprocess.run([*shlex.split(compiler), "-O2", f"-I{PROJECT}/tools/bench", *words], cwd=folder).returncode:
            raise BenchError(f"{compiler} failed")

    def make_timer(file: Path) -> Timer:
        timer = Timer(functions_in(file), folder / file.stem)
        (folder / f"{file.stem}_calls.c").write_text(_calls(timer.functions))
        run("-c", file)
        common = [f"{Path(source).stem}.o" for source in TIMER]
        run("-static", "-Wl,--build-id=none", *common, f"{file.stem}_calls.c", f"{file.stem}.o", "-o", file.stem)
        return timer

    run("-c", *(PROJECT / source for source in TIMER))
    with ThreadPoolExecutor(native.jobs()) as pool:
        return list(pool.map(make_timer, files))


def _sizes(path: Path) -> tuple[int, int]:
    """Of code and of constants. ARMv7 keeps constants among the code, where the symbols $a and $d tell them apart."""
    from elftools.elf.elffile import ELFFile
    from elftools.elf.sections import SymbolTableSection

    with path.open("rb") as stream:
        elf = ELFFile(stream)
        sizes = {section.name: int(section["sh_size"]) for section in elf.iter_sections()}
        symbols = elf.get_section_by_name(".symtab")
        assert isinstance(symbols, SymbolTableSection)
        text = elf.get_section_index(".text")
        own = [symbol for symbol in symbols.iter_symbols() if symbol["st_shndx"] == text]
    marks = sorted((int(symbol["st_value"]), symbol.name) for symbol in own if symbol.name.startswith("$"))
    spans = itertools.pairwise([*marks, (sizes[".text"], "")])
    data = sum(end - start for (start, kind), (end, _) in spans if kind.startswith("$d"))
    return sizes[".text"] - data, data + sizes.get(".rodata", 0)


def survey(build: Path) -> Catalogue:
    """Every kernel, with its cycles on each modelled core that can run it."""
    entries, jobs = [], {}
    for arch in ARCHS:
        for timer in _timers(build, arch):
            sizes = _sizes(timer.program.with_suffix(".o"))
            for number, function in enumerate(timer.functions):
                given = ", ".join(f"{name} {value}" for name, value in integers(function).items())
                file, features = f"{arch}/{function.file.name}", " ".join(function.features)
                entries.append(Entry(file, function.name, features, given, function.stack or 0, *sizes))
                for core in cores_of(arch):
                    if core.features >= set(function.features):
                        jobs[KernelCall(core.name, timer.program, f"call_{function.name}", number)] = entries[-1]
    answers = model_cache.answers(list(jobs), build, "kernels")
    for job, entry in jobs.items():
        entry.modelled[job.core] = answers[job]["cycles"]
    return Catalogue(entries)


def measure(build: Path, arch: str) -> dict[str, int]:
    """Cycles of the functions that this CPU can run. In passes, so that a busy spell cannot spoil one function."""
    calls = [(timer.program, *each) for timer in _timers(build, arch) for each in enumerate(timer.functions)]
    best: dict[str, int] = {}
    for passes in range(PASSES):
        advance("TIME", "passes over the kernels", passes, PASSES)
        for program, number, function in calls:
            done = subprocess.run([program, str(number)], stdout=subprocess.PIPE, cwd=program.parent)
            if done.returncode == 0:
                best[function.name] = min(int(done.stdout), best.get(function.name, int(done.stdout)))
            elif done.returncode != -signal.SIGILL:
                raise BenchError(f"timing {function.name} ended with status {done.returncode}")
    advance("TIME", "passes over the kernels", PASSES, PASSES)
    return best

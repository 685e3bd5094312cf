"""Bare kernels under the models and on this machine."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from . import kernel_table, model_cache, modelled, native
from .cores import ARM, ARM64, cores_of
from .files import BenchError
from .kernel_table import Kernel
from .model_jobs import PublicCall
from .report.table import Table
from .results import BareKernel


def files_for(arch: str, extra: Sequence[Path]) -> list[Path]:
    return [
        *kernel_table.shipped(arch),
        *(it for it in extra if it.suffix != ".c" and kernel_table.arch_of(it) == arch),
    ]


def model(build: Path, arch_name: str, kernels: Sequence[Kernel]) -> dict[str, dict[str, int]]:
    """Cycles at the usual size, by function and then by core."""
    cores = cores_of(arch_name)
    if not cores or not kernels:
        return {}
    programs = {it.name: f"model/call_{it.name}+prepare_{it.name}" for it in kernels}
    folder = modelled.build_programs(build, cores[0].arch, programs.values())
    jobs = {
        (it.name, core.name): PublicCall(
            core.name, folder / programs[it.name], f"call_{it.name}", it.size, seal=f"prepare_{it.name}"
        )
        for it in kernels
        for core in cores
        if core.features >= set(it.function.features)
    }
    answers = model_cache.answers(list(jobs.values()), build, "kernels")
    cycles: dict[str, dict[str, int]] = {}
    for (name, core), job in jobs.items():
        cycles.setdefault(name, {})[core] = answers[job]["cycles"]
    return cycles


def _row(arch: str, it: BareKernel, where: str, cycles: float) -> list[str]:
    size = f"{it.size_name} {it.size}" if it.size_name else ""
    return [it.name, arch, size, it.standing, where, f"{cycles:.0f}" if cycles else ""]


def table(build: Path, extra: Sequence[Path], patterns: Sequence[str], words: Sequence[str]) -> tuple[Table, bool]:
    """Measured where this machine can run them, and else tested under qemu and modelled. False if one is wrong."""
    program = native.build_program(build)
    own_arch = native.describe(program).arch
    rows = []
    for arch in dict.fromkeys([own_arch, ARM.name, ARM64.name]):
        known = kernel_table.kernels_in(files_for(arch, extra))
        names = [name for name in known if any(fnmatchcase(name, pattern) for pattern in patterns)]
        if names and arch == own_arch:
            run = native.run(program, [*words, "--kernels", "--", *names])
            rows += [_row(arch, it, "estimated" if run.estimate else "measured", it.median) for it in run.kernels]
        elif names:
            cross = cores_of(arch)[0].arch
            if obstacle := modelled.obstacle(build, cross):
                raise BenchError(f"{obstacle}; `make setup` installs it")
            tested = native.run(modelled.bare_program(build, cross), ["--test", "--kernels", "--", *names]).kernels
            cycles = model(build, arch, [kernel for it in tested if it.may_be_timed and (kernel := known[it.name])])
            for it in tested:
                by_core = cycles.get(it.name, {"": 0})
                rows += [_row(arch, it, core and f"{core}, modelled", figure) for core, figure in by_core.items()]
    if not rows:
        raise BenchError(f"no kernel is called {' or '.join(map(repr, patterns))}")
    heading = ["kernel", "target", "size", "against its twin", "figure", "cycles"]
    return Table(heading, rows, text_columns=5), not any(row[3] == "WRONG" for row in rows)

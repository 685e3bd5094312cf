"""The long run, after eBASH: every length, aligned and not, and the reference code by its best compiler."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from . import native
from .files import BenchError
from .progress import say, step
from .report.table import Table
from .results import CompilerTrial, Results

COMPILERS = ("gcc", "clang")
OPTIONS = ("-O2", "-O3", "-Os", "-O3 -march=native")
TRIAL_LENGTH = 1536


def _reference_programs(build: Path) -> dict[str, Path]:
    programs = {}
    for compiler in filter(shutil.which, COMPILERS):
        for options in OPTIONS:
            folder = build / "cache/bench-ref" / (compiler + options.replace(" ", "").replace("=", "-"))
            try:
                programs[f"{compiler} {options}"] = native.build_program(
                    folder, "ARCH=generic", f"CC={compiler}", f"CFLAGS={options}", "PEERS="
                )
            except BenchError:
                say(f"{compiler} {options} does not build here, and is left out")
    return programs


def _try_compilers(results: Results, programs: dict[str, Path], names: Sequence[str], seconds: float) -> None:
    """Rounds of short runs, so that a busy spell cannot decide the winner; each compiler keeps its best figure."""
    best: dict[tuple[str, str], float] = {}
    rounds = 3
    for _ in range(rounds):
        for compiler, program in programs.items():
            trial = native.run(program, ["--quiet", f"-l{TRIAL_LENGTH}", f"-s{seconds / rounds}", *names])
            for rejection in trial.rejected:
                named = replace(rejection, implementation=f"ref ({compiler})")
                results.rejected += [] if named in results.rejected else [named]
            for series in trial.series:
                key = series.primitive, compiler
                best[key] = min(best.get(key, series.low[0]), series.low[0])
    results.compiler_trials = [CompilerTrial(*key, TRIAL_LENGTH, low) for key, low in best.items()]


def best_compilers(results: Results) -> dict[str, CompilerTrial]:
    return {trial.primitive: trial for trial in sorted(results.compiler_trials, key=lambda trial: -trial.low)}


def run(build: Path, options: Sequence[str], patterns: Sequence[str], seconds: float) -> Results:
    program = native.build_program(build)
    names = [primitive.name for primitive in native.primitives(program, ["-l0", *patterns])]
    results = native.run(program, ["--test", *options, "--", *names])
    others = [it.name for it in results.implementations if it.name != "ref"]
    results.rejected = []
    programs = _reference_programs(build)
    step("TIME", "ref by each compiler")
    _try_compilers(results, programs, names, seconds)
    best = best_compilers(results)
    for number, name in enumerate(names, 1):
        step("TIME", f"{name}: {number} of {len(names)}")
        sweep = ["--full", "--quiet", f"-s{seconds}", *options, name]
        compiler = best[name].compiler if name in best else ""
        parts = [("", native.run(program, [f"--only={','.join(others)}", *sweep]))] if others else []
        parts.append((compiler, native.run(programs.get(compiler, program), ["--only=ref", *sweep])))
        for built_by, part in parts:
            results.series += [replace(series, compiler=built_by) for series in part.series]
            results.rejected += part.rejected
            results.probes = results.probes or part.probes
    return results


def compiler_table(results: Results) -> Table:
    best = best_compilers(results)
    rows = []
    for name in filter(best.__contains__, results.primitives()):
        worst = max(trial.low for trial in results.compiler_trials if trial.primitive == name)
        rows.append([name, best[name].compiler, f"{best[name].low:.0f}", f"{worst:.0f}"])
    return Table(["ref", "best compiler", f"cycles, {TRIAL_LENGTH} B", "under the worst"], rows, text_columns=2)

"""The commands of tools/benchmark that measure and compare. tools/manual adds those that rewrite the manual."""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from . import arguments as shared
from . import assumptions, bare, figures, full, kernel_table, kit, modelled, native, results, worse
from .compare import compare
from .cores import ARM, ARM64, CORES, Core, cores_of
from .figures import Figures
from .files import PROJECT, BenchError, check_writable, write_whole
from .modelled import Request
from .progress import say
from .report import paper, summary, tables
from .results import Modelled, Results

Parser = argparse.ArgumentParser

LAST_RUN, LAST_TABLES = "bench/last.json", "bench/tables.txt"  # of `make bench`, in the build folder


def _cores_at_hand(arguments: argparse.Namespace, skipped: list[str]) -> list[Core]:
    """A model that was asked for must run. Any other is skipped if its tools are missing."""
    if arguments.native:
        return []
    if arguments.core or arguments.model:
        cores: list[Core] = arguments.core or list(CORES.values() if not arguments.primitives else cores_of("arm"))
        shared.need_models(arguments.build, cores)
        return cores
    cores = []
    for arch in (ARM,) if arguments.primitives else (ARM, ARM64):
        if obstacle := modelled.obstacle(arguments.build, arch):
            skipped.append(f"The models of {arch.name} were SKIPPED: {obstacle}; `make setup` installs it.")
        else:
            cores += cores_of(arch.name)
    return cores


def _paper_here(program: Path, arguments: argparse.Namespace, seconds: float) -> Figures:
    words = [f"--seconds={seconds}", *shared.native_words(arguments), f"--lengths={paper.LENGTH_LIST}"]
    return figures.measured(native.run(program, [*words, *paper.PRIMITIVES]))


def _one_screen(arguments: argparse.Namespace, run: Results, shown: list[Figures], more: str) -> str:
    folder = PROJECT / arguments.build
    (folder / "bench").mkdir(parents=True, exist_ok=True)
    verdict = worse.worse(figures.committed(), shown)
    results.save(run, folder / LAST_RUN)
    write_whole(folder / LAST_TABLES, "\n\n".join(filter(None, [tables.in_full(shown), more, verdict.text()])) + "\n")
    return f"\n{summary.table(shown).text()}\n{verdict.line()}\nThe full tables: {arguments.build / LAST_TABLES}"


def _time(arguments: argparse.Namespace) -> bool:
    """With --kernels, those alone. Otherwise the public calls, and then the kernels of the extra files."""
    os.environ["EXTRA"] = " ".join(map(str, arguments.extra))  # for make
    files = [it for it in arguments.extra if it.suffix != ".c"]
    own = [name for file in files if kernel_table.arch_of(file) for name in kernel_table.kernels_in([file])]
    is_right = bool(arguments.kernels) or _time_calls(arguments)
    if patterns := arguments.kernels or own:
        words = [f"--seconds={3 if arguments.seconds is None else arguments.seconds}"]
        words += shared.native_words(arguments) if arguments.kernels else []
        table, are_right = bare.table(arguments.build, arguments.extra, patterns, words)
        print(f"\nBare kernels\n{table.text()}", flush=True)
        return is_right and are_right
    return is_right


def _time_calls(arguments: argparse.Namespace) -> bool:
    if arguments.json:
        check_writable(arguments.json)
    skipped: list[str] = []
    cores = _cores_at_hand(arguments, skipped)
    if not arguments.model:
        program = native.build_program(arguments.build)
        seconds = arguments.seconds if arguments.seconds is not None else 3 if arguments.primitives else 20
        words = [f"--seconds={seconds}", *shared.native_words(arguments)]
        native.run(program, ["--test", *words, "--lengths=0", "chacha8"])  # refuses a bad option before the long part
    shown = modelled.model(arguments.build, cores, Request(arguments.primitives, arguments.lengths))
    more = ""
    if arguments.model:
        run = native.describe(modelled.bare_program(arguments.build, cores[0].arch))
    else:
        run = native.run(program, [*words, "--", *arguments.primitives])
    run.modelled = figures.as_modelled(shown) or run.modelled
    if not arguments.model:
        shown.append(figures.measured(run))
        if arguments.summary:
            more = f"{paper.TITLE}: this machine\n{paper.table(_paper_here(program, arguments, seconds / 7)).text()}"
    run.rejected = [rejection for each in shown for rejection in each.rejected]
    if arguments.json:
        results.save(run, arguments.json)
    text = _one_screen(arguments, run, shown, more) if arguments.summary else tables.in_full(shown)
    print(text, *skipped, sep="\n", flush=True)
    return not run.rejected


def _model(arguments: argparse.Namespace) -> bool:
    cores = arguments.core or cores_of("arm64")
    shared.need_models(arguments.build, cores)
    shown = modelled.model(arguments.build, cores, Request(arguments.primitives, arguments.lengths, arguments.peers))
    print(tables.in_full(shown), flush=True)
    return not any(each.rejected for each in shown)


def _hashstream(arguments: argparse.Namespace) -> bool:
    shown = []
    if not arguments.native:
        cores = arguments.core or cores_of("arm")
        shared.need_models(arguments.build, cores)
        shown += modelled.model(arguments.build, cores, Request(paper.PRIMITIVES, paper.LENGTH_LIST))
    if not arguments.model:
        shown.append(_paper_here(native.build_program(arguments.build), arguments, arguments.seconds))
    for each in shown:
        where = f"{each.core}, modelled" if each.model else "this machine"
        print(f"\n{paper.TITLE}: {where}\n{paper.table(each).text()}", flush=True)
    return not any(each.rejected for each in shown)


def _draw(run: Results, folder: Path) -> None:
    from .report.plots import plot

    print(f"Pictures: {len(plot(run, folder))} in {folder}")


def _full(arguments: argparse.Namespace) -> bool:
    folder = PROJECT / arguments.build / "bench"
    folder.mkdir(parents=True, exist_ok=True)
    if arguments.json:
        check_writable(arguments.json)
    run = full.run(arguments.build, shared.native_words(arguments), arguments.primitives, arguments.seconds)
    path = arguments.json or folder / f"{re.sub('[-:Z]', '', run.date)}-{run.commit}.json"
    results.save(run, path)
    print(full.compiler_table(run).text(), *tables.circumstances(figures.measured(run)), f"Saved: {path}", sep="\n")
    _draw(run, path.with_name(f"{path.stem}-plots"))
    return not run.rejected


def _plot(arguments: argparse.Namespace) -> bool:
    _draw(results.load(arguments.file), arguments.into or arguments.file.with_name(f"{arguments.file.stem}-plots"))
    return True


def _compare(arguments: argparse.Namespace) -> bool:
    old = results.load(arguments.old)
    if arguments.new:
        print(compare(old, results.load(arguments.new)).text())
    else:
        assumptions.that_fit(old)
        shared.need_models(arguments.build, cores_of("arm"))
        print(assumptions.report(old, arguments.build))
    return True


def _worse(arguments: argparse.Namespace) -> bool:
    path = arguments.file or PROJECT / arguments.build / LAST_RUN
    if not arguments.file and not path.exists():
        raise BenchError("there is no run to compare; `make bench` leaves one")
    old = worse.load(arguments.than) if arguments.than else figures.committed()
    verdict = worse.worse(old, worse.load(path))
    if not verdict.compared:
        raise BenchError("the two have no figure of one core in common")
    print(verdict.text())
    return not verdict.table.rows


def _kit_figures(arguments: argparse.Namespace) -> bool:
    cores = cores_of(arguments.arch)
    if arguments.source == "model":
        shared.need_models(arguments.build, cores)
        found = modelled.model(arguments.build, cores, Request(probes=True))
    else:
        found = [each for each in figures.committed() if each.model and each.arch == arguments.arch]
    known = {name: it for name, it in _kernels_for(arguments).items() if it}
    own = [it for it in known.values() if it.function.file in arguments.extra]
    cycles = {name: each for name, each in figures.of_kernels(arguments.arch).items() if known.get(name) not in own}
    if arguments.source == "model" or (own and not modelled.obstacle(arguments.build, cores[0].arch)):
        cycles |= bare.model(arguments.build, arguments.arch, [*known.values()] if arguments.source == "model" else own)
    rows = [
        Modelled(name, "kernel", it.size, figure, core=core)
        for name, it in known.items()
        for core, figure in cycles.get(name, {}).items()
    ]
    print(kit.header(found, rows, fresh=arguments.source == "model"))
    return True


def _kernels_for(arguments: argparse.Namespace) -> dict[str, kernel_table.Kernel | None]:
    return kernel_table.kernels_in(bare.files_for(arguments.arch, arguments.extra))


def _kernel_table(arguments: argparse.Namespace) -> bool:
    linked = [it for it in arguments.extra if it.suffix == ".c" or kernel_table.arch_of(it) == arguments.arch]
    if arguments.strict and (others := [it for it in arguments.extra if it not in linked]):
        raise BenchError(f"{others[0]} is for {kernel_table.arch_of(others[0])}, and this kit is for {arguments.arch}")
    print(*(f"// link: {file}" for file in linked), kernel_table.source(_kernels_for(arguments)), sep="\n")
    return True


def _add_halves(command: argparse.ArgumentParser) -> None:
    halves = command.add_mutually_exclusive_group()
    halves.add_argument("--native", action="store_true", help="this machine alone")
    halves.add_argument("--model", action="store_true", help="the models alone")
    command.add_argument("--only", metavar="LIST", help="implementations on this machine, such as avx2,openssl")


def _add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    def add(name: str, run: Callable[..., bool], about: str, *parents: Parser) -> Parser:
        command = commands.add_parser(name, parents=parents, help=about, description=about)
        command.set_defaults(run=run)
        return command

    building, modelling, timing = shared.building(), shared.modelling(), shared.timing()
    choosing = argparse.ArgumentParser(add_help=False)
    choosing.add_argument("primitives", nargs="*", metavar="PRIMITIVE", help="a name, or a pattern such as 'hs_*'")
    choosing.add_argument("-l", "--lengths", metavar="LIST", help="such as 64,1536 or 0-256 or 0-8192/64")
    saving = argparse.ArgumentParser(add_help=False)
    saving.add_argument("--json", type=Path, metavar="FILE", help="where to save the run")

    extra = argparse.ArgumentParser(add_help=False)
    extra.add_argument("--extra", type=shared.extra_file, action="append", default=[], help="as make's EXTRA")

    about = "the tables of `make bench`, or a part of them"
    command = add("time", _time, about, timing, modelling, choosing, saving, extra)
    command.add_argument("--kernels", action="append", metavar="PATTERN", help="time bare kernels instead")
    _add_halves(command)
    command.add_argument("-s", "--seconds", type=float, help="of sampling (default: 3 for named primitives, else 20)")
    command.add_argument("--unaligned", action="store_true", help="on this machine, buffers one byte past a cache line")
    command.add_argument("--summary", action="store_true", help="print one screen, and put the tables in a file")

    command = add("model", _model, "modelled cycles of qkern alone, by default on arm64", building, modelling, choosing)
    command.add_argument("--peers", action="store_true", help="the peers too")

    command = add("hashstream", _hashstream, "tables 2 to 4 of the Hashstream paper", timing, modelling)
    _add_halves(command)
    command.add_argument("-s", "--seconds", type=float, default=3, help="of sampling (default: 3)")

    command = add("full", _full, "every length, saved and drawn: `make bench-full`", timing, choosing, saving)
    command.add_argument("-s", "--seconds", type=float, default=3, help="at least, for each sweep (default: 3)")

    command = add("plot", _plot, "draw a saved run")
    command.add_argument("file", type=Path)
    command.add_argument("--into", type=Path, metavar="DIR", help="default: beside the file")

    command = add("compare", _compare, "what changed between two saved runs; or how the model fits one", building)
    command.add_argument("old", type=Path)
    command.add_argument("new", type=Path, nargs="?")

    command = add("worse", _worse, "list a run's figures that are worse than the committed ones", building)
    command.add_argument("file", type=Path, nargs="?", help="a run or a folder of figures (default: the last run)")
    command.add_argument("--than", type=Path, metavar="FILE", help="the same, in place of the committed figures")

    command = commands.add_parser("kernel-table", parents=[extra])  # these two are for bench.mk
    command.set_defaults(run=_kernel_table)
    command.add_argument("--arch", required=True)
    command.add_argument("--strict", action="store_true")

    command = commands.add_parser("kit-figures", parents=[building, extra])
    command.set_defaults(run=_kit_figures)
    command.add_argument("--source", choices=("model", "manual"), required=True)
    command.add_argument("--arch", choices=("arm", "arm64"), default="arm")


def main(words: Sequence[str] | None = None, *more_commands: Callable[..., None]) -> int:
    """0; or 1 for a wrong answer, or a figure that `worse` lists; or 2 if the command could not be carried out."""
    parser = argparse.ArgumentParser(prog="benchmark", description="qkern beside its peers. See docs/benchmark.md.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for add_commands in (_add_commands, *more_commands):
        add_commands(commands)
    arguments = parser.parse_args(words)
    os.environ.setdefault("MPLCONFIGDIR", str(PROJECT / "build/cache/matplotlib"))
    try:
        return 0 if arguments.run(arguments) else 1
    except native.AlreadyExplained:
        pass
    except (BenchError, UnicodeError) as error:
        say(f"benchmark: {error}")
    except ModuleNotFoundError as missing:
        say(f"benchmark: the Python package {missing.name} is missing; `make setup` installs it")
    except OSError as error:
        say(f"benchmark: {error.filename or 'output'}: {error.strerror}")
    return 2

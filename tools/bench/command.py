"""The command line of tools/benchmark."""

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path

from . import catalogue, full, headline, manual, modelled, native, paper, results, tables
from .compare import compare
from .native import PROJECT, say
from .results import BenchError, Results

SPEED_PAGE = PROJECT / "docs/speed.md"
PEERS = {"openssl", "libsodium", "libgcrypt"}
MODEL_TITLE = "Cortex-A8, modelled: one whole call of the public function"


def _native_options(arguments: argparse.Namespace) -> list[str]:
    given = {name: getattr(arguments, name, None) for name in ("lengths", "only", "counter", "unaligned", "no_avx512")}
    return [
        "--" + name.replace("_", "-") + ("" if value is True else f"={value}")
        for name, value in given.items()
        if value not in (None, False)
    ]


def _time(arguments: argparse.Namespace) -> bool:
    if arguments.json:
        results.check_writable(arguments.json)
    say("building")
    program = native.build_program(arguments.build)
    seconds = arguments.seconds if arguments.seconds is not None else 3 if arguments.primitives else 20
    words = [f"--seconds={seconds}", *_native_options(arguments), "--", *arguments.primitives]
    primitives = native.primitives(program, words)
    shown = []
    outcome = modelled.Outcome()
    if not arguments.native:
        if obstacle := modelled.obstacle(arguments.build):
            if arguments.model:
                raise BenchError(f"{obstacle}; `make setup` installs it")
            shown.append(f"The Cortex-A8 model was SKIPPED: {obstacle}; `make setup` installs it.")
        else:
            outcome = modelled.model(arguments.build, primitives)
            shown.append(f"{MODEL_TITLE}\n{tables.model_table(primitives, outcome.figures).text()}")
    if arguments.model:
        run = native.run(program, ["--test", "--only=ref", *words])
    else:
        run = native.run(program, words)
        shown.append(f"This machine\n{tables.native_table(run).text()}")
    run.modelled = outcome.figures or run.modelled
    run.rejected += outcome.rejected
    if arguments.json:
        results.save(run, arguments.json)
    print("\n\n".join(shown), flush=True)
    return not run.rejected


def _hashstream(arguments: argparse.Namespace) -> bool:
    program = native.build_program(arguments.build)
    title = "The Hashstream paper's tables, in cycles a byte by length"
    rejected = []
    if not arguments.native:
        if obstacle := modelled.obstacle(arguments.build):
            raise BenchError(f"{obstacle}; `make setup` installs it, and --native does without")
        outcome = modelled.model(arguments.build, native.primitives(program, paper.WORDS))
        rejected += outcome.rejected
        print(f"\n{title}: Cortex-A8, modelled\n{paper.modelled_table(outcome.figures).text()}", flush=True)
    if not arguments.model:
        run = native.run(program, [f"--seconds={arguments.seconds}", *_native_options(arguments), *paper.WORDS])
        rejected += run.rejected
        print(f"\n{title}: this machine\n{paper.native_table(run).text()}", flush=True)
    return not rejected


def _draw(run: Results, folder: Path) -> None:
    os.environ.setdefault("MPLCONFIGDIR", str(PROJECT / "build/cache/matplotlib"))
    try:
        from .plots import plot
    except ModuleNotFoundError as missing:
        raise BenchError(f"the pictures need the Python package {missing.name}; `make setup` installs it") from None
    print(f"Pictures: {len(plot(run, folder))} in {folder}")


def _full(arguments: argparse.Namespace) -> bool:
    folder = PROJECT / arguments.build / "bench"
    folder.mkdir(parents=True, exist_ok=True)
    if arguments.json:
        results.check_writable(arguments.json)
    run = full.run(arguments.build, _native_options(arguments), arguments.primitives, arguments.seconds)
    path = arguments.json or folder / f"{re.sub('[-:Z]', '', run.date)}-{run.commit}.json"
    results.save(run, path)
    print(full.compiler_table(run).text(), *tables.circumstances(run), f"Saved: {path}", sep="\n")
    _draw(run, path.with_name(f"{path.stem}-plots"))
    return not run.rejected


def _plot(arguments: argparse.Namespace) -> bool:
    _draw(results.load(arguments.file), arguments.into or arguments.file.with_name(f"{arguments.file.stem}-plots"))
    return True


def _compare(arguments: argparse.Namespace) -> bool:
    print(compare(results.load(arguments.old), results.load(arguments.new)).text())
    return True


def _manual(arguments: argparse.Namespace) -> bool:
    manual.check_marks(arguments.page.read_text())
    results.check_writable(arguments.page)
    if obstacle := modelled.obstacle(arguments.build):
        raise BenchError(f"{obstacle}; `make setup` installs it")
    program = native.build_program(arguments.build)
    primitives = native.primitives(program, [])
    outcome = modelled.model(arguments.build, primitives, probes=True)
    run = native.run(program, [f"--seconds={arguments.seconds}", *_native_options(arguments)])
    if outcome.rejected or run.rejected:
        raise BenchError(f"an implementation is wrong, so {arguments.page} is unchanged")
    openssl_modelled = any(figure.implementation == "openssl" for figure in outcome.figures)
    if "avx2" not in run.names(peers=False) or not set(run.names(peers=True)) >= PEERS or not openssl_modelled:
        raise BenchError(f"{arguments.page} needs an AVX2 machine and every peer; `make setup` installs them")
    made = {
        manual.MODEL: tables.model_table(primitives, outcome.figures),
        manual.PROBES: tables.probe_table(outcome.figures),
        manual.NATIVE: tables.native_table(run),
    }
    made[manual.MODEL].notes.append(f"Commit {run.commit}.")
    results.write_whole(arguments.page, manual.rewrite(arguments.page.read_text(), made))
    print(f"Rewrote the tables of {arguments.page}")
    if arguments.page == SPEED_PAGE:
        page, readme = SPEED_PAGE.read_text(), native.PROJECT / "README.md"
        results.write_whole(SPEED_PAGE.with_suffix(".svg"), headline.picture(page))
        results.write_whole(readme, manual.rewrite(readme.read_text(), {headline.MARK: headline.table(page)}))
    return True


def _kernels(arguments: argparse.Namespace) -> bool:
    results.check_writable(arguments.page)
    if obstacle := modelled.obstacle(Path("build")):
        raise BenchError(f"{obstacle}; `make setup` installs it")
    results.write_whole(arguments.page, catalogue.page())
    print(f"Wrote {arguments.page}")
    return True


def _kit_figures(arguments: argparse.Namespace) -> bool:
    if arguments.source == "model" and (obstacle := modelled.obstacle(arguments.build)):
        say(f"benchmark: {obstacle}, so the kit's modelled figures come from docs/speed.md")
        arguments.source = "manual"
    if arguments.source == "manual":
        source, figures = "as docs/speed.md gives it", manual.modelled_figures(SPEED_PAGE.read_text())
    else:
        # We run under the ARM build's make, whose settings must not reach the build of this machine's program.
        inherited = os.environ.copy()
        for name in ("MAKEFLAGS", "MFLAGS", "ARCH", "CC", "CFLAGS", "LDFLAGS"):
            os.environ.pop(name, None)
        primitives = native.primitives(native.build_program(arguments.build / "cache/bench-list", "PEERS="), [])
        os.environ.update(inherited)
        source, figures = "running this very code", modelled.model(arguments.build, primitives, probes=True).figures
    rows = [f'{{"{it.primitive}", "{it.implementation}", {it.length}, {it.cycles}}},' for it in figures]
    print(f'#define MODELLED_SOURCE "{source}"', " \\\n    ".join(["#define MODELLED_FIGURES", *rows]), sep="\n")
    return True


def _build_folder(text: str) -> Path:
    """As make will see it, which runs in the project's folder."""
    if re.search(r"[\s:%#$;]", text) or not text:
        raise argparse.ArgumentTypeError(f"make cannot build in '{text}'")
    return Path(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="benchmark", description="qkern beside its peers. See docs/benchmark.md.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    building = argparse.ArgumentParser(add_help=False)
    building.add_argument("--build", type=_build_folder, default=Path("build"), metavar="DIR", help="make's BUILD")
    timing = argparse.ArgumentParser(add_help=False, parents=[building])
    timing.add_argument("--no-avx512", action="store_true", help="hold the peers to AVX2")
    timing.add_argument("--counter", metavar="NAME", help="perf_event, pmccntr, tsc or clock")
    choosing = argparse.ArgumentParser(add_help=False, parents=[timing])
    choosing.add_argument("primitives", nargs="*", metavar="PRIMITIVE", help="a name, or a pattern such as 'hs_*'")
    choosing.add_argument("-l", "--lengths", metavar="LIST", help="such as 64,1536 or 0-256 or 0-8192/64")
    choosing.add_argument("--json", type=Path, metavar="FILE", help="where to save the run")

    command = commands.add_parser("time", parents=[choosing], help="the tables of `make bench`, or a part of them")
    command.set_defaults(run=_time)
    halves = command.add_mutually_exclusive_group()
    halves.add_argument("--native", action="store_true", help="this machine alone")
    halves.add_argument("--model", action="store_true", help="the Cortex-A8 model alone")
    command.add_argument("-s", "--seconds", type=float, help="of sampling (default: 3 for named primitives, else 20)")
    command.add_argument("--only", metavar="LIST", help="implementations on this machine, such as avx2,openssl")
    command.add_argument("--unaligned", action="store_true", help="on this machine, buffers one byte past a cache line")

    command = commands.add_parser("hashstream", parents=[timing], help="tables 2 to 4 of the Hashstream paper")
    command.set_defaults(run=_hashstream)
    halves = command.add_mutually_exclusive_group()
    halves.add_argument("--native", action="store_true", help="this machine alone")
    halves.add_argument("--model", action="store_true", help="the Cortex-A8 model alone")
    command.add_argument("-s", "--seconds", type=float, default=3, help="of sampling (default: 3)")
    command.add_argument("--only", metavar="LIST", help="implementations on this machine, such as avx2,openssl")

    command = commands.add_parser("full", parents=[choosing], help="every length, saved and drawn: `make bench-full`")
    command.set_defaults(run=_full)
    command.add_argument("-s", "--seconds", type=float, default=3, help="at least, for each sweep (default: 3)")

    command = commands.add_parser("plot", help="draw a saved run")
    command.set_defaults(run=_plot)
    command.add_argument("file", type=Path)
    command.add_argument("--into", type=Path, metavar="DIR", help="default: beside the file")

    command = commands.add_parser("compare", help="what changed between two saved runs")
    command.set_defaults(run=_compare)
    command.add_argument("old", type=Path)
    command.add_argument("new", type=Path)

    command = commands.add_parser("manual", parents=[timing], help="rewrite the manual's tables: `make bench-manual`")
    command.set_defaults(run=_manual)
    command.add_argument("--page", type=Path, default=SPEED_PAGE, metavar="FILE", help="default: docs/speed.md")
    command.add_argument("-s", "--seconds", type=float, default=40, help="of sampling (default: 40)")

    command = commands.add_parser("kernels", help="write the catalogue of kernels, as `make bench-manual` does")
    command.set_defaults(run=_kernels)
    command.add_argument("--page", type=Path, default=catalogue.PAGE, metavar="FILE", help="default: docs/kernels.md")

    command = commands.add_parser("kit-figures", parents=[building])  # for bench.mk
    command.set_defaults(run=_kit_figures)
    command.add_argument("--source", choices=("model", "manual"), required=True)
    return parser


def main(words: Sequence[str] | None = None) -> int:
    """0, or 1 if an implementation gave a wrong answer, or 2 if the command could not be carried out."""
    arguments = _parser().parse_args(words)
    try:
        return 0 if arguments.run(arguments) else 1
    except native.AlreadyExplained:
        pass
    except (BenchError, UnicodeError) as error:
        say(f"benchmark: {error}")
    except OSError as error:
        say(f"benchmark: {error.filename or 'output'}: {error.strerror}")
    except KeyboardInterrupt:
        return 130
    return 2

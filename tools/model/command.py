"""The command line of tools/cycles and tools/a8cycles."""

import argparse
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from qhasm.cores.cortex_a8 import Core

from . import MODELS, record, report
from .errors import ModelError
from .machines import CORES, core_named
from .program import DEFAULT_LIMIT, Program
from .sources import find_sources

PROJECT = Path(__file__).resolve().parents[2]


def assumption(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    if not value.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form NAME=NUMBER")
    return name, int(value)


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**48:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number of instructions")
    return int(text)


def parse_arguments(command: str, core: str | None) -> argparse.Namespace:
    table = Core().table
    assumptions = ", ".join(f"{name}={table.settings[name]}" for name in table.assumptions)
    parser = argparse.ArgumentParser(
        prog=command,
        description="Prints the modelled cycles of one function as its last line. The program runs up to "
        "main; then the set-up function runs; then FUNCTION, once to warm up and once timed.",
        epilog="docs/cycle-model.md describes the model and its calibration.",
    )
    add = parser.add_argument
    if core is None:
        add("--core", required=True, help=f"one of {', '.join(CORES)}")
    parser.set_defaults(core=core)
    add("program", metavar="PROGRAM", type=Path, help="a static program for that core, with symbols")
    add("function", metavar="FUNCTION", help="a function without arguments")
    add("--setup", metavar="FUNCTION", help="a function to run first, untimed")
    add("--listing", action="store_true", help="show each executed instruction: when it issued and why it waited")
    add("--between", metavar=("FIRST", "LAST"), type=int, nargs=2, help="show the listing for these cycles only")
    add("--stalls", action="store_true", help="show each instruction once, with its cycles and waits summed")
    add("--profile", action="store_true", help="sum the cycles by function")
    add(
        "--source",
        metavar="FILE.s",
        type=Path,
        action="append",
        default=[],
        help="where to find .q lines, besides qkern's kernels and the .s files beside PROGRAM",
    )
    add(
        "--assume",
        metavar="NAME=N",
        type=assumption,
        action="append",
        default=[],
        help=f"change an open assumption of the Cortex-A8 ({assumptions})",
    )
    add(
        "--limit",
        metavar="N",
        type=positive,
        default=DEFAULT_LIMIT,
        help="give up on a call after N instructions (default %(default)s)",
    )
    return parser.parse_args()


def run(options: argparse.Namespace) -> Iterator[str]:
    assume = dict(options.assume)
    core = core_named(options.core)
    MODELS[core.machine.target].check_assumptions(assume)  # before the long part
    program = Program(options.program, options.limit, options.core)
    image = program.image
    image.symbol(options.function)
    if options.setup is not None:
        program.call(options.setup)
    recording = record(program, options.function)
    wants_listing = options.listing or options.between
    measurement = recording.time(assume)
    events = list(recording.events(assume)) if wants_listing or options.stalls or options.profile else []
    if wants_listing or options.stalls:
        folders = options.program.parent, PROJECT / core.machine.target
        nearby = [path for folder in folders for path in sorted(folder.glob("*.s"))]
        functions = {report.function_name(image, instruction) for instruction in {i for i, _ in recording.trace}}
        sources = find_sources(program, options.source + [path for path in nearby if path.is_file()], functions)
        if wants_listing:
            first, last = options.between or (0, measurement.cycles)
            yield from report.listing(image, recording.pipelines, events, sources, range(first, last + 1))
        if options.stalls:
            yield from report.stalls(image, events, sources)
    if options.profile:
        yield from report.profile(image, events)
    yield from report.summary(core.title, measurement)


def main(command: str = "cycles", core: str | None = None) -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends a listing quietly
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        for line in run(parse_arguments(command, core)):
            print(line)
    except ModelError as error:
        print(f"{command}: {error}", file=sys.stderr)
        return 1
    return 0

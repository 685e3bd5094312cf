"""The command line of tools/a8cycles."""

import argparse
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from qhasm.cores.cortex_a8 import Core
from qhasm.cores.cortex_a8.pipeline import Issue

from . import report
from .errors import ModelError
from .measurement import core_assuming, record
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


def parse_arguments() -> argparse.Namespace:
    table = Core().table
    assumptions = ", ".join(f"{name}={table.settings[name]}" for name in table.assumptions)
    parser = argparse.ArgumentParser(
        prog="a8cycles",
        description="Prints the modelled Cortex-A8 cycles of one function as its last line. The program runs up to "
        "main; then the set-up function runs; then FUNCTION, once to warm up and once timed.",
        epilog="docs/cycle-model.md describes the model and its calibration.",
    )
    add = parser.add_argument
    add("program", metavar="PROGRAM", type=Path, help="a static ARM or Thumb-2 program with symbols")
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
        help="where to find .q lines, besides arm/ and the .s files beside PROGRAM",
    )
    add(
        "--assume",
        metavar="NAME=N",
        type=assumption,
        action="append",
        default=[],
        help=f"change an open assumption ({assumptions})",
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
    core_assuming(assume)  # refuses a bad assumption before the long part
    program = Program(options.program, options.limit)
    image = program.image
    image.symbol(options.function)
    if options.setup is not None:
        program.call(options.setup)
    recording = record(program, options.function)
    wants_listing = options.listing or options.between
    log: list[Issue] = []
    measurement = recording.time(assume, log if wants_listing or options.stalls or options.profile else None)
    if wants_listing or options.stalls:
        nearby = [path for folder in (options.program.parent, PROJECT / "arm") for path in sorted(folder.glob("*.s"))]
        functions = {report.function_name(image, instruction) for instruction in {i for i, _ in recording.trace}}
        sources = find_sources(program, options.source + [path for path in nearby if path.is_file()], functions)
        if wants_listing:
            first, last = options.between or (0, measurement.cycles)
            yield from report.listing(image, recording.trace, log, sources, range(first, last + 1))
        if options.stalls:
            yield from report.stalls(image, recording.trace, log, sources)
    if options.profile:
        yield from report.profile(image, recording.trace, log)
    yield from report.summary(measurement)


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends a listing quietly
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        for line in run(parse_arguments()):
            print(line)
    except ModelError as error:
        print(f"a8cycles: {error}", file=sys.stderr)
        return 1
    return 0

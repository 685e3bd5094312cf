"""The long search for `schedule` regions: python3 -m qhasm.search FILE.q, which writes FILE.order."""

import argparse
import signal
import sys

from qhasm.command import add_source_options
from qhasm.front.expand import expand
from qhasm.front.sources import Options
from qhasm.mistakes import Mistake
from qhasm.output import replace_file
from qhasm.schedule.orders import format_orders, read_orders
from qhasm.schedule.region import Stretch
from qhasm.schedule.scheduler import Scheduler
from qhasm.select.match import match
from qhasm.targets import TARGETS

_SWEEPS = 200


def _figures(stretch: Stretch) -> str:
    problem = stretch.problem()
    cycles, floor = problem.cycles(stretch.order), max(problem.floors, key=problem.floors.__getitem__)
    text = f"{len(problem.steps(stretch.order))} instructions, {round(cycles, 1):g} modelled cycles"
    text += " a turn" if problem.loop else " added"
    return f"{text}, bound {problem.bound:g} ({floor}), {cycles / problem.bound - 1:+.1%}"


def _save(scheduler: Scheduler) -> None:
    regions = [
        (key, stretch.region.origin.line.file.name, stretch.order) for key, stretch in scheduler.stretches.items()
    ]
    try:
        replace_file(str(scheduler.path), format_orders(scheduler.program.path, regions).encode())
    except OSError as error:
        raise Mistake(f"cannot write {scheduler.path}: {error.strerror}") from None


def _start(scheduler: Scheduler) -> None:
    """Gives each region its kept order if that still serves, and otherwise a quick one."""
    kept = read_orders(scheduler.path) or {}
    stretches, fresh = list(scheduler.stretches.values()), []
    for key, stretch in scheduler.stretches.items():
        if key in kept and stretch.problem().is_legal(kept[key]):
            stretch.apply(kept[key])
        else:
            scheduler.search(stretch)
            fresh.append(stretch)
    scheduler.make_room(fresh)
    if scheduler.shortage(stretches, thorough=True):
        scheduler.make_room(stretches)
        if shortage := scheduler.shortage(stretches, thorough=True):
            raise shortage[0]


def _improve(scheduler: Scheduler, stretch: Stretch, sweeps: int) -> None:
    def progress(sweep: int, cycles: float) -> None:
        print(f"\r{stretch.place}: sweep {sweep} of {sweeps}, {cycles:g} cycles\x1b[K", end="", file=sys.stderr)

    before, problem = stretch.order, stretch.problem()
    scheduler.search(stretch, sweeps, progress if sys.stderr.isatty() else None)
    scheduler.make_room([stretch], sweeps // 2)
    if problem.merit(stretch.order) >= problem.merit(before) or scheduler.shortage([stretch]):
        stretch.apply(before)
    print("\r\x1b[K" * sys.stderr.isatty(), end="", file=sys.stderr)


def search(source: str, settings: Options, sweeps: int, only: list[str]) -> None:
    """Starts from the kept orders, and saves after each region."""
    target = TARGETS["arm"]
    program = expand(source, target, settings)
    match(program, target)
    scheduler = Scheduler(program, target)
    stretches = list(scheduler.stretches.values())
    if not stretches:
        raise Mistake(f"{source} has no `schedule` region that runs")
    names = {
        stretch: {stretch.place, *stretch.place.split("/")[-1:], *stretch.place.split(":")[-1:]}
        for stretch in stretches
    }
    for name in only:
        if not any(name in known for known in names.values()):
            raise Mistake(f"no region begins at {name}; they begin at {', '.join(each.place for each in stretches)}")
    _start(scheduler)
    for warning in program.warnings:
        print(warning, file=sys.stderr)
    _save(scheduler)
    for stretch in stretches:
        if sweeps and (not only or names[stretch].intersection(only)):
            _improve(scheduler, stretch, sweeps)
            _save(scheduler)
        print(f"{stretch.place}: {_figures(stretch)}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python3 -m qhasm.search",
        description="Search for good orders of a file's `schedule` regions, and keep them in FILE.order beside it.",
    )
    add = parser.add_argument
    add("source", metavar="FILE.q")
    add("--sweeps", metavar="N", type=int, default=_SWEEPS, help="how long to anneal each region (default %(default)s)")
    add("--only", metavar="[FILE:]LINE", action="append", default=[], help="anneal only the region that begins there")
    add_source_options(parser)
    options = parser.parse_args()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends the report quietly
    if options.sweeps < 0:
        parser.error("--sweeps cannot be negative")
    try:
        settings = Options(False, options.directories, dict(options.definitions))
        search(options.source, settings, options.sweeps, options.only)
    except Mistake as mistake:
        print(mistake, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())

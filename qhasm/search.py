"""The long search for `schedule` regions: python3 -m qhasm.search FILE.q, which writes FILE.order."""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from qhasm.command import add_source_options
from qhasm.front.sources import Options
from qhasm.mistakes import Mistake
from qhasm.pipeline import select
from qhasm.schedule.anneal import Report
from qhasm.schedule.ledger import Ledger, cycles_of
from qhasm.schedule.orders import Recipe
from qhasm.schedule.region import Stretch
from qhasm.schedule.scheduler import Scheduler
from qhasm.targets import TARGETS

_SWEEPS = 200
_LARGEST = 999_999_999  # that the file can hold
_RELEASED_TARGET = "arm"  # the only one that had `schedule` before a source named its own


def _figures(stretch: Stretch) -> str:
    costs, parts = stretch.problem().costs, []
    for cost in costs:
        cycles, floor = cost.cycles(stretch.order), max(cost.floors, key=cost.floors.__getitem__)
        text = f"{round(cycles, 1):g} modelled cycles {'a turn' if cost.loop else 'added'}"
        text += f" on {cost.core.name}" * (len(costs) > 1)
        parts.append(f"{text}, bound {round(cost.bound, 1):g} ({floor}), {cycles / cost.bound - 1:+.1%}")
    separator = "\n  " if len(costs) > 1 else ", "
    return separator.join([f"{stretch.place}: {len(costs[0].steps(stretch.order))} instructions", *parts])


@contextmanager
def _progress(stretch: Stretch) -> Iterator[Report | None]:
    def show(sweep: int, cycles: float) -> None:
        print(f"\r{stretch.place}: sweep {sweep}, {cycles:g} cycles\x1b[K", end="", file=sys.stderr)

    try:
        yield show if sys.stderr.isatty() else None
    finally:
        print("\r\x1b[K" * sys.stderr.isatty(), end="", file=sys.stderr)


def _chosen(scheduler: Scheduler, only: list[str]) -> list[Stretch]:
    stretches = list(scheduler.stretches.values())
    if not stretches:
        raise Mistake(f"{scheduler.draft.path} has no `schedule` region that runs")
    names = {
        stretch: {key, stretch.place, *stretch.place.split("/")[-1:], *stretch.place.split(":")[-1:]}
        for key, stretch in scheduler.stretches.items()
    }
    for name in only:
        if not any(name in known for known in names.values()):
            raise Mistake(f"no region begins at {name}; they begin at {', '.join(each.place for each in stretches)}")
    return [stretch for stretch in stretches if not only or names[stretch].intersection(only)]


def search(ledger: Ledger, chosen: list[Stretch], recipe: Recipe, mode: str | None) -> None:
    """Saves after each region."""
    ledger.complete()
    for warning in ledger.scheduler.warnings:
        print(warning, file=sys.stderr)
    ledger.save()
    for stretch in ledger.scheduler.stretches.values():
        if stretch in chosen and (recipe.sweeps or mode == "match"):
            with _progress(stretch) as report:
                if mode == "match":
                    ledger.match(stretch, recipe, report)
                else:
                    ledger.improve(stretch, recipe, report, refine=mode == "refine")
            ledger.save()
        print(_figures(stretch), flush=True)
    for stretch in ledger.settle():
        if sys.stderr.isatty():
            print(f"{stretch.place}: the code around it has changed, so its search runs again", file=sys.stderr)
    ledger.save()


def check(ledger: Ledger, chosen: list[Stretch], reproduce: bool) -> None:
    """Writes nothing."""
    faults = 0
    for stretch in chosen:
        record, cycles = ledger.records.get(stretch), cycles_of(stretch, stretch.order)
        figures = " ".join(f"{each:g}" for each in cycles)
        verdict = ""
        if record is None:
            verdict = "NO ORDER is kept for it as it is now"
        elif record.cycles != cycles:
            verdict = f"{figures} cycles, which is NOT AS RECORDED"
        elif reproduce and record.reproducible:
            with _progress(stretch) as report:
                verdict = "" if ledger.reproduces(stretch, report) else f"NOT {record.provenance}"
        faults += bool(verdict)
        print(f"{stretch.place}: {verdict or (record and f'{figures} cycles, {record.provenance}')}", flush=True)
    if faults:
        raise Mistake(f"{ledger.scheduler.path} is wrong for {faults} of {len(chosen)} regions; search again")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python3 -m qhasm.search",
        description="Search for good orders of a file's `schedule` regions, and keep them in FILE.order beside it.",
    )
    add = parser.add_argument
    add("source", metavar="FILE.q")
    add("--target", choices=list(TARGETS), help="the machine, if the file does not name it (default arm)")
    add("--sweeps", metavar="N", type=int, default=_SWEEPS, help="how long to anneal each region (default %(default)s)")
    add("--seed", metavar="N", type=int, default=0, help="of the random moves (default %(default)s)")
    add("--only", metavar="[FILE:]LINE", action="append", default=[], help="only the region there, or with that key")
    modes = parser.add_mutually_exclusive_group()
    for mode, text in {
        "refine": "start from the kept orders, not from the source",
        "match": "change no kept order, and record this search wherever it is as fast",
        "check": "do not search: check the recorded cycles",
        "reproduce": "check the recorded cycles, and run each recorded search again",
    }.items():
        modes.add_argument(f"--{mode}", action="store_const", const=mode, dest="mode", help=text)
    add_source_options(parser)
    return parser


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends the report quietly
    for name in ("sweeps", "seed"):
        if not 0 <= getattr(options, name) <= _LARGEST:
            parser.error(f"--{name} cannot be negative, or above {_LARGEST:,}")
    try:
        settings = Options(False, options.directories, dict(options.definitions), _RELEASED_TARGET)
        ledger = Ledger(Scheduler(*select(options.source, TARGETS.get(options.target), settings)))
        chosen = _chosen(ledger.scheduler, options.only)
        if options.mode in ("check", "reproduce"):
            check(ledger, chosen, options.mode == "reproduce")
        else:
            search(ledger, chosen, Recipe(options.seed, options.sweeps), options.mode)
    except Mistake as mistake:
        print(mistake, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())

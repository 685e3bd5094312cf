"""Proves all the functions of one file."""

import gc
import runpy
import time
from dataclasses import dataclass, field
from pathlib import Path

from . import NotProved
from .calls import Calls
from .duties import SPECIFICATIONS
from .duty import duty_of
from .listing import Listing
from .words import world


@dataclass
class Verdict:
    file: Path
    proved: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)  # the places of each `assume`, and of `cases` with several limbs
    calls: int = 0
    seconds: float = 0


def prove_file(file: Path, duties: Path | None = None, only: str = "") -> Verdict:
    """With `only`, just the functions that have it in their names."""
    verdict, started = Verdict(file), time.process_time()
    try:
        _prove(verdict, Listing(file), SPECIFICATIONS | (runpy.run_path(str(duties)) if duties else {}), only)
    except NotProved as reason:
        verdict.failures.append(str(reason))
    verdict.seconds = time.process_time() - started
    return verdict


def _prove(verdict: Verdict, listing: Listing, specifications: dict[str, object], only: str) -> None:
    statements = (each for instruction in listing.instructions.values() for each in instruction.statements)
    verdict.assumed = sorted(
        {each.source for each in statements if each.verb == "assume" or (each.verb == "cases" and each.limbs[1:])}
    )
    reached: set[int] = set()
    must_reach_all = not only
    chosen = [each for each in listing.functions.values() if only in each.name]
    if not chosen:
        raise NotProved(f"it has no function with a prototype{f' and `{only}` in its name' * bool(only)}")
    for function in chosen:
        if not (duty := duty_of(function.name)):
            verdict.failures.append(f"{function.name}: it has no duty; give one with --duties")
            continue
        must_reach_all &= duty.reaches_all
        if not duty.check:
            continue
        calls = Calls(listing, function, specifications, reached)
        gc.disable()  # terms have no cycles, and looking for some takes most of the time
        try:
            duty.check(calls)
            if not calls.count:
                raise NotProved("its duty has made no call")
            verdict.proved.append(function.name)
        except NotProved as reason:
            verdict.failures.append(f"{function.name}({calls.latest}): {reason}")
        finally:
            world.forget()
            gc.enable()
        verdict.calls += calls.count
    missed = [each for each in listing.instructions.values() if each.line and each.address not in reached]
    if missed and must_reach_all and not verdict.failures:
        raise NotProved(f"no call reaches {len(missed)} instructions, from {missed[0]}")

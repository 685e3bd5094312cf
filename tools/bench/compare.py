"""Two saved runs side by side."""

import statistics
from bisect import bisect_left
from collections.abc import Sequence

from .files import BenchError
from .report.table import Table
from .results import Figure, Results

BANDS = (64, 256, 1536, 8192)  # the last length of each; longer messages form one more
LEAST_CHANGE = 0.03
SHARED = 1.1  # no-ops that much slower mean that another thread had a part of the core


def _change(pairs: Sequence[tuple[Figure, Figure]]) -> str:
    """The typical change in time, starred if at most lengths the two runs' quartiles are apart in that direction."""
    if not pairs:
        return ""
    change = statistics.median(new.median / old.median for old, new in pairs) - 1
    apart = sum(new.q1 > old.q3 if change > 0 else new.q3 < old.q1 for old, new in pairs)
    return f"{change:+.1%}" + ("*" if abs(change) >= LEAST_CHANGE and 2 * apart > len(pairs) else " ")


def _figures(results: Results) -> dict[tuple[str, str], dict[int, Figure]]:
    found = {
        (s.primitive, s.implementation + ("" if s.aligned else ", unaligned")): s.figures() for s in results.series
    }
    for it in results.modelled:
        if it.implementation not in ("probe", "kernel") and it.cycles > 0:
            exact = Figure(it.cycles, it.cycles, it.cycles, it.cycles)
            found.setdefault((it.primitive, f"{it.implementation}, modelled {it.core}"), {})[it.length] = exact
    return found


def compare(old: Results, new: Results) -> Table:
    before, after = _figures(old), _figures(new)
    rows, compared = [], set()
    for key, figures in before.items():
        bands: list[list[tuple[Figure, Figure]]] = [[] for _ in range(len(BANDS) + 1)]
        for length in figures.keys() & after.get(key, {}).keys():
            bands[bisect_left(BANDS, length)].append((figures[length], after[key][length]))
        if any(bands):
            rows.append([*key, *map(_change, bands)])
            compared.add(key)
    if not rows:
        raise BenchError("the two runs have no figure in common")
    notes = ["Change in median time; less is faster. *: at least 3%, and beyond the quartiles at most lengths."]
    for what in ("commit", "cpu", "compiler", "counter", "avx512", "busy"):
        if getattr(old, what) != getattr(new, what):
            notes.append(f"{what}: {getattr(old, what)} -> {getattr(new, what)}")
    nops = [probe.median for run in (old, new) for probe in run.probes if probe.name == "nop"]
    if len(nops) == 2 and max(nops) > SHARED * min(nops):
        notes.append(
            f"The core was shared more in the {'old' if nops[0] > nops[1] else 'new'} run: judge by the peers."
        )
    for which, keys in (("old", before), ("new", after)):
        if alone := [f"{primitive} by {code}" for primitive, code in keys if (primitive, code) not in compared]:
            more = f" and {len(alone) - 4} more" if len(alone) > 4 else ""
            notes.append(f"Only in the {which} run: {'; '.join(alone[:4])}{more}.")
    heading = [f"{first + 1}-{last} B" for first, last in zip((-1, *BANDS), BANDS, strict=False)]
    return Table(["primitive", "code", *heading, "longer"], rows, notes, text_columns=2)

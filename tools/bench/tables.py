"""The tables of a run, as plain text or as Markdown."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

from .modelled import LONGEST_BOUND, PROBE_STEPS
from .native import Primitive
from .results import Figure, Modelled, Results

LONG = 16384  # the length that stands for the paper's "long messages"
BULK = 1024  # from here on, figures are given a byte, and the bound means something
BLOCK = 64  # below this, a figure a byte says nothing
NOISY = 1.05  # median over second percentile


@dataclass
class Table:
    heading: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    text_columns: int = 1  # those on the left; the others hold numbers

    def _padded(self) -> list[list[str]]:
        used = [i for i in range(len(self.heading)) if not self.rows or any(row[i] for row in self.rows)]
        widths = {i: max(len(row[i]) for row in [self.heading, *self.rows]) for i in used}
        return [
            [row[i].ljust(widths[i]) if i < self.text_columns else row[i].rjust(widths[i]) for i in used]
            for row in [self.heading, *self.rows]
        ]

    def text(self) -> str:
        return "\n".join([*("  ".join(row).rstrip() for row in self._padded()), *self.notes])

    def markdown(self) -> str:
        heading, *rows = self._padded()
        rule = ["-" * (len(cell) - 1) + ("-" if i < self.text_columns else ":") for i, cell in enumerate(heading)]
        lines = [f"| {' | '.join(row)} |" for row in (heading, rule, *rows)]
        return "\n".join([*lines, "", *(f"- {note}" for note in self.notes)]).rstrip()


def _per_byte(cycles: float, length: int) -> str:
    return f"{cycles / length:.2f}" if cycles and length >= BLOCK else ""


def _rate(primitive: Primitive, figure: float) -> str:
    return "" if not figure else _whole(figure) if primitive.operation else f"{figure:.2f}"


def _whole(cycles: float) -> str:
    return f"{cycles:.0f}" if cycles else ""


def model_table(primitives: Sequence[Primitive], figures: Sequence[Modelled]) -> Table:
    found = {(figure.primitive, figure.implementation, figure.length): figure for figure in figures}
    rows = []
    for primitive in primitives:
        if primitive.bound > LONGEST_BOUND:
            continue  # not modelled, which is not the same as wrong
        for length in primitive.digests:
            ours = found.get((primitive.name, "neon", length))
            peer = found.get((primitive.name, "openssl", length))
            cycles, slow_vsra = (ours.cycles, ours.slow_vsra) if ours else (0, 0)
            theirs = peer.cycles if peer else 0
            is_long = length >= LONG or primitive.operation
            paper = primitive.paper_long if is_long else primitive.paper_1536 if length == 1536 else 0
            rows.append(
                [
                    primitive.name,
                    str(length),
                    _whole(cycles) or "WRONG",
                    _per_byte(cycles, length),
                    _whole(slow_vsra) if primitive.operation else _per_byte(slow_vsra, length),
                    _rate(primitive, primitive.bound if is_long or length >= BULK else 0),
                    _rate(primitive, paper),
                    _whole(theirs),
                    _per_byte(theirs, length),
                    f"{theirs / cycles:.2f}" if theirs and cycles else "",
                ]
            )
    heading = ["primitive", "bytes", "cycles", "a byte", "slow vsra", "bound", "paper", "openssl", "a byte", "speed-up"]
    notes = [
        "Slow vsra, bound and paper are cycles a byte, or cycles a call for key exchange and signatures.",
        "Slow vsra: if that instruction takes two cycles, not one.",
        'Paper: Bernstein and Schwabe, "NEON crypto", measured on a board. OpenSSL is under the same model as qkern.',
    ]
    return Table(heading, rows, notes)


def probe_table(figures: Sequence[Modelled]) -> Table:
    rows = [[f.primitive, f"{f.cycles / PROBE_STEPS:.2f}"] for f in figures if f.implementation == "probe"]
    return Table(["probe", "cycles a step"], rows)


def circumstances(results: Results) -> list[str]:
    peers = ", ".join(f"{it.name} {it.version}" for it in results.implementations if it.peer)
    lines = [
        f"{results.cpu}; {results.compiler}; commit {results.commit}; {results.date[:10]}.",
        f"Peers: {peers}." if peers else "No peers were timed.",
        f"Counter: {results.counter}."
        + (" Cycles are estimates, scaled by a chain of additions; ratios do not depend on that." * results.estimate),
    ]
    for probe in results.probes:
        if probe.name == "nop" and min(probe.low, probe.median) > 0:
            best, usual = probe.steps / probe.low, probe.steps / probe.median
            lines.append(f"No-ops a cycle: {best:.1f} at best, median {usual:.1f}. Sharing the core halves that.")
    if results.emulated:
        lines.append("This is an emulator: the figures say nothing of a real core.")
    if results.avx512 == "allowed":
        lines.append("The peers may use AVX-512, which qkern does not; --no-avx512 holds them to AVX2.")
    if results.avx512 == "withheld":
        lines.append("The peers are held to AVX2, though this CPU has AVX-512.")
    return lines


def _native_row(figures: dict[str, Figure], length: int, own: str, others: list[str], peers: list[str]) -> list[str]:
    ours, rivals = figures.get(own), [figures[peer] for peer in peers if peer in figures]
    row = [_whole(ours.low), _per_byte(ours.low, length)] if ours else ["WRONG", ""]
    row += [_whole(figures[name].low) if name in figures else "" for name in others]
    if not (ours and rivals):
        return [*row, "", ""]
    low, median = min(rival.low for rival in rivals), min(rival.median for rival in rivals)
    return [*row, f"{low / ours.low:.2f}", f"{median / ours.median:.2f}"]


def native_table(results: Results) -> Table:
    own, *others = (it.name for it in results.implementations)
    peers = [name for name in results.names(peers=True) if name != own]
    cells: dict[tuple[str, bool, int], dict[str, Figure]] = {}
    for series in results.series:
        for length, figure in series.figures().items():
            cells.setdefault((series.primitive, series.aligned, length), {})[series.implementation] = figure
    wrong = {rejection.primitive for rejection in results.rejected if rejection.implementation == own}
    rows = [
        [name if aligned else f"{name}, unaligned", str(length), *_native_row(figures, length, own, others, peers)]
        for (name, aligned, length), figures in cells.items()
        if own in figures or name in wrong
    ]
    notes = ["Cycles of one call, at the second percentile. Speed-up: the fastest peer's time over ours."]
    noise = statistics.median([f.median / f.low for cell in cells.values() for f in cell.values()] or [1])
    if noise > NOISY:
        notes.append(f"The core was shared: medians are {noise - 1:.0%} above these figures. See the last column.")
    notes += circumstances(results)
    notes += [f"WRONG, and not timed: {it.primitive} by {it.implementation}." for it in results.rejected]
    return Table(["primitive", "bytes", own, "a byte", *others, "speed-up", "by medians"], rows, notes)

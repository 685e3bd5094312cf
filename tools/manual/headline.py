"""The README's table and its picture: a few rows of each core's figures."""

import io
from collections.abc import Sequence

from bench.bounds import LATER_CODE, LATER_CODE_TITLE
from bench.cores import CORES
from bench.figures import Figures
from bench.report.table import Table
from bench.report.tables import BULK, two_places

CHOSEN = {
    "Hashstream SIV": ("hs_siv_seal", 16384),
    "ChaCha20": ("chacha20", 16384),
    "Salsa20": ("salsa20", 16384),
    "Poly1305": ("poly1305", 16384),
    "ChaCha20-Poly1305": ("chacha20poly1305", 16384),
    "X25519": ("x25519", 32),
    "Ed25519 verify": ("ed25519_verify", 59),
}
CURVES = ("X25519", "Ed25519 verify")
CURVE_LEADERS = {"aws-lc", "dalek"}


def _met_the_leaders(figures: Figures) -> bool:
    return {peer.name for peer in figures.peers} >= CURVE_LEADERS


def _speed_ups(all_figures: Sequence[Figures]) -> list[tuple[Figures, dict[str, float]]]:
    """Once a core has met the fastest curves, the measured cores that did not show none."""
    leaders_met = any(map(_met_the_leaders, all_figures))
    found = []
    for it in all_figures:
        curves_count = it.model or _met_the_leaders(it) or not leaders_met
        rows = {title: it.row(*key) for title, key in CHOSEN.items() if curves_count or title not in CURVES}
        if not it.busy:
            found.append((it, {title: it.speed_up(row) for title, row in rows.items() if row}))
    return found


def _cycles(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 1000 else two_places(figure)


def _on_the_a8(figures: Figures, title: str) -> tuple[float, float, str]:
    """Ours, and the best other code with its name, in the unit of the table."""
    _, length = key = CHOSEN[title]
    cycles, divisor = row.cycles if (row := figures.row(*key)) else {}, length if length >= BULK else 1
    others = [(cycles.get("openssl", 0) / divisor, "OpenSSL"), (LATER_CODE.get(key, 0), "NEON crypto")]
    best, whose = min((it for it in others if it[0]), default=(0, ""))
    return cycles.get(figures.own, 0) / divisor, best, whose


def _peers(figures: Figures, shown: dict[str, float]) -> str:
    def names(titles: Sequence[str]) -> list[str]:
        rows = [figures.row(*CHOSEN[title]) for title in titles if title in shown]
        raced = {name for row in rows if row for name in row.cycles}
        return [peer.name for peer in figures.peers if peer.name in raced]

    curves = names(CURVES)
    only = f"; on the curves, {'only ' * (len(curves) == 1)}{', '.join(curves)}" if curves else ""
    return ", ".join(names([title for title in CHOSEN if title not in CURVES])) + only


def table(all_figures: Sequence[Figures]) -> Table:
    (a8, _), *others = _speed_ups(all_figures)
    arm64 = [(it, shown) for it, shown in others if it.model]
    measured = [(it, shown) for it, shown in others if not it.model]
    rows = []
    for title in CHOSEN:
        together = " / ".join(two_places(shown.get(title, 0)) or "-" for _, shown in arm64)
        ours, best, whose = _on_the_a8(a8, title)
        rows.append([title, _cycles(ours), f"{_cycles(best)} {whose}".strip(), together])
        rows[-1] += [two_places(shown.get(title, 0)) for _, shown in measured]
    cores = " / ".join(CORES[it.model].short for it, _ in arm64)
    heading = ["", "Cortex-A8 cycles, modelled", "best other code, modelled", f"{cores} speed-up, modelled"]
    heading += [f"{it.core} speed-up, measured" for it, _ in measured]
    notes = [f"NEON crypto: {LATER_CODE_TITLE}."]
    notes += [f"Peers on {cores}: {_peers(*arm64[0])}."] if arm64 else []
    notes += [f"Peers on {it.core}: {_peers(it, shown)}." for it, shown in measured]
    return Table(heading, rows, notes)


def picture(all_figures: Sequence[Figures]) -> str:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from bench.report.plots import OUR_COLOUR

    panels = _speed_ups(all_figures)
    columns = 3 if len(panels) > 4 else 2
    lines = -(-len(panels) // columns)
    titles = list(CHOSEN)[::-1]
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "headline", "font.size": 9}):
        figure = Figure(figsize=(9, 2.1 * lines), layout="constrained")
        grid = list(figure.subplots(lines, columns, sharex=True, sharey=True, squeeze=False).flat)
        for axes, (it, shown) in zip(grid, panels, strict=False):
            ratios, labels = [], []
            for title in titles:
                ours, best, whose = _on_the_a8(it, title) if it.model == "a8" else (0, 0, "")
                ratios.append(best / ours if ours else shown.get(title, 0))
                labels.append(f"{two_places(ratios[-1])} {whose}".strip())
            axes.bar_label(axes.barh(titles, ratios, color=OUR_COLOUR), labels, padding=2)
            axes.axvline(1, color="black", linewidth=0.8)
            axes.set_title(f"{it.core}, {'modelled' if it.model else 'measured'}", fontsize=9, parse_math=False)
            axes.margins(x=0.4)
            axes.spines[["top", "right"]].set_visible(False)
        for axes in grid[len(panels) :]:
            axes.set_visible(False)
        figure.supxlabel("speed-up over the fastest peer", fontsize=9)
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return text.getvalue()

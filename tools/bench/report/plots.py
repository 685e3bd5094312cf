"""Cycles, and cycles a byte, against length: a picture for each primitive."""

import re
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from ..results import Results, Series

# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = {
    "ref": "#777777",
    "openssl": "#0072b2",
    "openssl4": "#0072b2",
    "libsodium": "#009e73",
    "libgcrypt": "#cc79a7",
    "botan": "#cc79a7",
    "ipsec-mb": "#56b4e9",
    "aws-lc": "#e69f00",
    **dict.fromkeys(("dalek", "hashtree", "sthash"), "#000000"),  # no picture has two of these
}
OUR_COLOUR = "#d55e00"
SHORT = 1024
FEW_LENGTHS = 40  # up to here each gets a marker


def _draw(axes: Axes, series: Series, *, first: int = 0, last: int | None = None, per_byte: bool = False) -> None:
    points = [(n, f) for n, f in series.figures().items() if first <= n and (last is None or n <= last)]
    lengths = [length for length, _ in points]
    q1, median, q3 = ([f[column] / (n if per_byte else 1) for n, f in points] for column in (1, 2, 3))
    colour = COLOURS.get(series.implementation, OUR_COLOUR)
    label = series.implementation + (f" ({series.compiler})" if series.compiler else "")
    layer = 3 if colour == OUR_COLOUR else 2
    marker = "." if len(lengths) <= FEW_LENGTHS else ""
    axes.fill_between(lengths, q1, q3, color=colour, alpha=0.2, linewidth=0)
    axes.plot(lengths, median, color=colour, linewidth=0.8, marker=marker, label=label, zorder=layer)


def _fit_to_the_fast(axes: Axes, group: list[Series], last: int | None) -> None:
    """The reference code would flatten the others, and an outlier all of them, so both may leave by the top."""
    tops = []
    for series in group:
        medians = sorted(f.median for n, f in series.figures().items() if last is None or n <= last)
        tops += [medians[len(medians) * 99 // 100]] if medians else []
    if tops:
        axes.set_ylim(0, 1.15 * max(top for top in tops if top <= 4 * min(tops)))


def _draw_row(row: list[Axes], group: list[Series], alignment: str) -> None:
    short, whole, per_byte = row
    for series in group:
        _draw(short, series, last=SHORT)
        _draw(whole, series)
        _draw(per_byte, series, first=16, per_byte=True)
    _fit_to_the_fast(short, group, SHORT)
    _fit_to_the_fast(whole, group, None)
    short.set(title=f"{alignment}, short messages", ylabel="cycles")
    whole.set(title=alignment, ylabel="cycles")
    per_byte.set(title=alignment, ylabel="cycles a byte")
    if max(max(series.lengths) for series in group) >= 16:
        per_byte.set_xscale("log", base=2)
        per_byte.set_yscale("log")
        per_byte.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        for axis in (per_byte.xaxis, per_byte.yaxis):
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            axis.set_minor_formatter(NullFormatter())
    for line in per_byte.legend(loc="upper right", fontsize="small").get_lines():
        line.set_linewidth(2)
    for axes in row:
        axes.set_xlabel("bytes")
        axes.grid(alpha=0.3)
        axes.margins(x=0.01)


def plot(results: Results, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for primitive in results.primitives():
        groups: dict[str, list[Series]] = {}
        for series in results.series:
            if series.primitive == primitive:
                groups.setdefault("aligned" if series.aligned else "unaligned", []).append(series)
        figure = Figure(figsize=(16, 0.5 + 4.5 * len(groups)), layout="constrained")
        for row, (alignment, group) in zip(figure.subplots(len(groups), 3, squeeze=False), groups.items(), strict=True):
            _draw_row(list(row), group, alignment)
        kind = "estimated" if results.estimate else "measured"
        title = f"{primitive} on {results.cpu}, commit {results.commit}: {kind} cycles, median and quartiles"
        figure.suptitle(title, parse_math=False)
        paths.append(folder / (re.sub(r"[^\w-]", "_", primitive) + ".png"))
        figure.savefig(paths[-1], dpi=100)
    return paths

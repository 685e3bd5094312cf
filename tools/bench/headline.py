"""The README's table and its picture: a few rows of docs/speed.md, taken from that page so that they cannot differ."""

import io
from dataclasses import dataclass

from . import manual
from .tables import BULK, Table

MARK = "headline"

# Each primitive, and the length that stands for it; None for an operation with only one.
_CHOSEN = [
    ("Hashstream SIV", "hs_siv_seal", 16384),
    ("ChaCha20", "chacha20", 16384),
    ("Salsa20", "salsa20", 16384),
    ("Poly1305", "poly1305", 16384),
    ("ChaCha20-Poly1305", "chacha20poly1305", 16384),
    ("X25519", "x25519", None),
    ("Ed25519 verify", "ed25519_verify", None),
]


@dataclass
class Headline:
    title: str
    cycles: float  # modelled: a byte, or a call
    unit: str
    rival: str
    rival_cycles: float
    amd64: float  # speed-up


def headlines(page: str) -> list[Headline]:
    modelled, native = manual.rows(page, manual.MODEL), manual.rows(page, manual.NATIVE)
    found = []
    for title, name, length in _CHOSEN:
        arm, amd64 = (
            next((row for row in rows if row["primitive"] == name and length in (None, int(row["bytes"]))), None)
            for rows in (modelled, native)
        )
        if arm and amd64:
            divisor = length if length and length >= BULK else 1
            rivals = {"OpenSSL": float(arm.get("openssl") or 0) / divisor, "paper": float(arm.get("paper") or 0)}
            rival = min((each for each in rivals if rivals[each]), key=rivals.__getitem__)
            unit = " a byte" if divisor > 1 else ""
            cycles = int(arm["cycles"]) / divisor
            found.append(Headline(title, cycles, unit, rival, rivals[rival], float(amd64["speed-up"])))
    return found


def table(page: str) -> Table:
    def cycles(figure: float) -> str:
        return f"{figure:,.0f}" if figure >= 1000 else f"{figure:.2f}"

    rows = [
        [
            each.title,
            cycles(each.cycles) + each.unit,
            f"{cycles(each.rival_cycles)} ({each.rival})",
            f"{each.amd64:.2f}",
        ]
        for each in headlines(page)
    ]
    return Table(["", "Cortex-A8 cycles, modelled", "OpenSSL or paper", "amd64 speed-up"], rows)


def picture(page: str) -> str:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from .plots import OUR_COLOUR

    chosen = headlines(page)[::-1]
    figure = Figure(figsize=(8, 2.3), layout="constrained")
    panels = {
        "Cortex-A8, modelled: over OpenSSL or the paper": [each.rival_cycles / each.cycles for each in chosen],
        "amd64, measured: over the fastest peer timed": [each.amd64 for each in chosen],
    }
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": MARK, "font.size": 9}):
        for axes, (title, ratios) in zip(figure.subplots(1, 2, sharex=True, sharey=True), panels.items(), strict=True):
            bars = axes.barh([each.title for each in chosen], ratios, color=OUR_COLOUR)
            axes.bar_label(bars, fmt="%.2f", padding=2)
            axes.axvline(1, color="black", linewidth=0.8)
            axes.set_title(title, fontsize=9)
            axes.set_xlabel("speed-up")
            axes.margins(x=0.12)
            axes.spines[["top", "right"]].set_visible(False)
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return text.getvalue()

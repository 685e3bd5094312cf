"""The one screen with which `make bench` ends."""

from collections.abc import Sequence

from ..cores import CORES
from ..figures import Figures
from .table import Table
from .tables import NOISY, rate, two_places

ROWS = [
    ("hs_siv_seal", 64),
    ("hs_siv_seal", 16384),
    ("hsga_siv_seal", 16384),
    ("chacha20", 64),
    ("chacha20", 16384),
    ("salsa20", 16384),
    ("poly1305", 16384),
    ("chacha20poly1305", 1536),
    ("sha256", 1536),
    ("sthash", 65536),
    ("x25519", 32),
    ("ed25519_sign", 59),
    ("ed25519_verify", 59),
    ("slhdsa_128s_verify", 3),
]


def _cell(figures: Figures, name: str, length: int) -> str:
    if not (row := figures.row(name, length)):
        return ""
    return f"{rate(row.cycles.get(figures.own, 0), length) or 'WRONG'} {two_places(figures.speed_up(row)):>4}"


def _behind(figures: Figures) -> str:
    raced = [round(speed_up, 2) for row in figures.rows if (speed_up := figures.speed_up(row))]
    return f"{sum(speed_up < 1 for speed_up in raced)} of {len(raced)}"


def table(all_figures: Sequence[Figures]) -> Table:
    heading = [f"{CORES[it.model].short} model" if it.model else "this machine" for it in all_figures]
    rows = [[f"{name} {length}", *(_cell(it, name, length) for it in all_figures)] for name, length in ROWS]
    rows.append(["rows behind a peer", *map(_behind, all_figures)])
    notes = ["Each cell: cycles a byte (a call, under 1024 bytes), and the speed-up over the fastest peer."]
    for it in all_figures:
        if not it.model:
            notes.append(f"{it.cpu}{', shared with other work' * (it.noise > NOISY)}.")
            notes.append(f"Peers here: {', '.join(peer.name for peer in it.peers) or 'none'}.")
        notes += [f"WRONG on {it.core}: {wrong.primitive} by {wrong.implementation}." for wrong in it.rejected]
    return Table(["primitive, bytes", *heading], rows, notes)

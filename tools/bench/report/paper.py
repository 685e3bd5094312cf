"""Tables 2 to 4 of Krovetz's Hashstream paper, with qkern beside the paper's own composition of OpenSSL's kernels."""

from ..figures import Figures
from .table import Table

LENGTHS = [16 << doublings for doublings in range(10)]
ROWS = [
    ("2: stream", "PC", "hs_stream"),
    ("2: stream", "GA", "hsga_stream"),
    ("2: stream", "GA, new key", "hsga_stream_rekey"),
    ("3: hash", "PC", "hs_hash"),
    ("3: hash", "GA", "hsga_hash"),
    ("4: SIV", "PC", "hs_siv_seal"),
    ("4: SIV", "GA", "hsga_siv_seal"),
]
LENGTH_LIST = ",".join(map(str, LENGTHS))
PRIMITIVES = [primitive for _, _, primitive in ROWS]
TITLE = "The Hashstream paper's tables, in cycles a byte by length"


def table(figures: Figures) -> Table:
    rows = []
    for title, variant, primitive in ROWS:
        cycles = {row.length: row.cycles for row in figures.rows if row.primitive == primitive}
        for code in cycles.get(LENGTHS[0], {}):
            rows.append([title, variant, code, *(f"{cycles[n][code] / n:.2f}" for n in LENGTHS)])
    return Table(["table", "variant", "code", *map(str, LENGTHS)], rows, text_columns=3)

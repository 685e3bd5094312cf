"""Tables 2 to 4 of Krovetz's Hashstream paper, with qkern beside the paper's own composition of OpenSSL's kernels."""

from collections.abc import Mapping, Sequence

from .results import Modelled, Results
from .tables import Table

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
WORDS = ["--lengths=" + ",".join(map(str, LENGTHS)), "--", *(primitive for _, _, primitive in ROWS)]


def _table(cycles: Mapping[tuple[str, str, int], float]) -> Table:
    rows = []
    for title, variant, primitive in ROWS:
        for code in dict.fromkeys(code for name, code, _ in cycles if name == primitive):
            rows.append([title, variant, code, *(f"{cycles[primitive, code, n] / n:.2f}" for n in LENGTHS)])
    return Table(["table", "variant", "code", *map(str, LENGTHS)], rows, text_columns=3)


def modelled_table(figures: Sequence[Modelled]) -> Table:
    return _table({(it.primitive, it.implementation, it.length): it.cycles for it in figures})


def native_table(run: Results) -> Table:
    return _table({(it.primitive, it.implementation, n): f.low for it in run.series for n, f in it.figures().items()})

"""The file beside a source that keeps the orders of long searches: `neon.order` for `neon.q`."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

from qhasm.mistakes import Mistake
from qhasm.schedule.costs import Order

_FORMATS = ("qhasm orders 1", "qhasm orders 2")  # the first has neither cycles nor origins

# Where an order comes from, and what that promises of the search whose options follow.
MADE = "made by"
MATCHED = "matched by"
ONCE_MADE = "once made by"
REFINED = "refined by"
INHERITED = "inherited"
_MEANINGS = {
    MADE: "gives this order",
    MATCHED: "gives another order, as fast or faster; this one is older",
    ONCE_MADE: "gave this order, but the code around the region has changed since",
    REFINED: "gave this order from an older one, not from the source alone",
    INHERITED: "no search is known that reaches it",
}

_REGION = re.compile(r"region ([0-9a-f]+(?:/\d+)?)")
_NUMBERS = re.compile(r"[0-9]{1,9}(?: [0-9]{1,9})*")
_CYCLES = re.compile(r"cycles((?: -?[0-9]{1,9}(?:\.[0-9]{1,9})?)+)")
_ORIGIN = re.compile(rf"({MADE}|{MATCHED}|{ONCE_MADE}|{REFINED}) --seed ([0-9]{{1,9}}) --sweeps ([0-9]{{1,9}})")


class Recipe(NamedTuple):
    """The options of a search. No sweeps stand for the quick search, as translation does it."""

    seed: int = 0
    sweeps: int = 0

    def __str__(self) -> str:
        return f"--seed {self.seed} --sweeps {self.sweeps}"


@dataclass
class Record:
    order: Order = field(default_factory=list)
    cycles: list[float] = field(default_factory=list)  # on each of the region's cores
    origin: str = INHERITED
    recipe: Recipe = field(default_factory=Recipe)

    @property
    def reproducible(self) -> bool:
        return self.origin in (MADE, MATCHED)

    @property
    def provenance(self) -> str:
        return self.origin if self.origin == INHERITED else f"{self.origin} {self.recipe}"


def order_path(source: str) -> Path:
    return Path(source.removesuffix(".q") + ".order")


def read_orders(path: Path) -> dict[str, Record] | None:
    """The records by their regions' keys, or None if there is no file."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Mistake(f"cannot read {path}: {error.strerror}") from None
    numbered = enumerate((" ".join(line.partition("#")[0].split()) for line in text.splitlines()), 1)
    lines = [(number, line) for number, line in numbered if line]
    if not lines or lines[0][1] not in _FORMATS:
        raise Mistake(f"{path} does not begin with `{_FORMATS[-1]}`; delete it and search again")
    records: dict[str, Record] = {}
    record = None
    for number, line in lines[1:]:
        if region := _REGION.fullmatch(line):
            record = records[region[1]] = Record()
        elif record is None or not _read_line(record, line):
            raise Mistake(f"{path}:{number}: this line is damaged; delete the file and search again")
    return records


def _read_line(record: Record, line: str) -> bool:
    if _NUMBERS.fullmatch(line):
        record.order += map(int, line.split())
    elif cycles := _CYCLES.fullmatch(line):
        record.cycles = [float(word) for word in cycles[1].split()]
    elif origin := _ORIGIN.fullmatch(line):
        record.origin, record.recipe = origin[1], Recipe(int(origin[2]), int(origin[3]))
    else:
        return line == INHERITED
    return True


def format_orders(source: str, regions: list[tuple[str, str, Record]]) -> str:
    """Each region comes as its key, a remark and its record."""
    origins = {record.origin for _, _, record in regions}
    lines = [
        "# For each `schedule` region: its modelled cycles, the search behind its order, and the order itself, as",
        f"# positions in the written one. The options are those of `python3 -m qhasm.search {Path(source).name}`.",
        *(f"#   {origin:14}{meaning}" for origin, meaning in _MEANINGS.items() if origin in origins),
        _FORMATS[-1],
    ]
    for key, remark, record in regions:
        lines += ["", f"region {key}  # {remark}", "cycles " + " ".join(f"{each:.10g}" for each in record.cycles)]
        lines += [record.provenance, *wrap(" ".join(map(str, record.order)), 120)]
    return "\n".join([*lines, ""])

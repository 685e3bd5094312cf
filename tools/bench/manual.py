"""The tables of docs/speed.md, each of which stands between two marks."""

import re
from collections.abc import Mapping

from .modelled import PROBE_STEPS
from .results import BenchError, Modelled
from .tables import Table

MODEL, PROBES, NATIVE = "cortex-a8", "probes", "amd64"


def _span(page: str, name: str) -> tuple[int, int]:
    found = re.search(rf"^<!-- table {name} -->\n((?:(?!<!-- table ).*\n)*?)<!-- end -->$", page, re.MULTILINE)
    if not found:
        raise BenchError(f"the page has no lines '<!-- table {name} -->' and '<!-- end -->'")
    return found.span(1)


def check_marks(page: str) -> None:
    for name in (MODEL, PROBES, NATIVE):
        _span(page, name)


def rewrite(page: str, tables: Mapping[str, Table]) -> str:
    for name, table in tables.items():
        start, end = _span(page, name)
        page = f"{page[:start]}{table.markdown()}\n{page[end:]}"
    return page


def rows(page: str, name: str) -> list[dict[str, str]]:
    lines = [line for line in page[slice(*_span(page, name))].splitlines() if line.startswith("|")]
    cells = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    return [dict(zip(cells[0], row, strict=True)) for row in cells[2:]]


def modelled_figures(page: str) -> list[Modelled]:
    """The model's figures as the page gives them, for a machine that cannot run the model."""
    figures = [
        Modelled(row["primitive"], implementation, int(row["bytes"]), int(row[column]))
        for row in rows(page, MODEL)
        for implementation, column in (("neon", "cycles"), ("openssl", "openssl"))
        if row.get(column, "").isdigit()
    ]
    for row in rows(page, PROBES):
        figures.append(Modelled(row["probe"], "probe", 0, round(float(row["cycles a step"]) * PROBE_STEPS)))
    return figures

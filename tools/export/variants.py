"""The table of variants, glue/core/variants.h, as Python sees it."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from . import PROJECT

VARIANTS_H = PROJECT / "glue/core/variants.h"
ROW = re.compile(r" \\\n +V\(f, a, (\w+), (\w+), ([\w |]+), (\d+), (\w+)\)")
DEFINITION = re.compile(r"^#define VARIANTS_(\w+)\(V, f, a\)((?:\\\n|.)*)", re.M)


class Row(NamedTuple):
    function: str
    target: str
    suffix: str
    needs: frozenset[str]
    lanes: int
    when: str

    @property
    def kernel(self) -> str:
        return f"{self.function}_{self.suffix}"


def _row(function: str, found: re.Match[str]) -> Row:
    return Row(function, found[1].lower(), found[2], frozenset(re.findall(r"\w+", found[3])), int(found[4]), found[5])


@cache
def rows() -> list[Row]:
    """For each function, best first."""
    bodies = dict(DEFINITION.findall(VARIANTS_H.read_text(encoding="utf-8")))
    for function, body in bodies.items():
        if shared := re.search(r"VARIANTS_(\w+)", body):
            bodies[function] = bodies[shared[1]]
    return [_row(function, found) for function, body in bodies.items() for found in ROW.finditer(body)]


def reachable(target: str, features: Collection[str]) -> list[Row]:
    """The rows that some call takes on a CPU with just these features."""
    found: list[Row] = []
    for row in rows():
        shadowed = any(better.function == row.function and better.when == "ALWAYS" for better in found)
        if row.target == target and row.needs <= set(features) and not shadowed:
            found.append(row)
    return found


def table_of(kept: Collection[Row]) -> str:
    """The text of variants.h with these rows alone."""
    return DEFINITION.sub(
        lambda whole: ROW.sub(lambda found: found[0] if _row(whole[1], found) in kept else "", whole[0]),
        VARIANTS_H.read_text(encoding="utf-8"),
    )

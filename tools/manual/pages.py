"""Every generated part of the manual. In a page that is also written by hand, each table stands between two marks."""

import re
from collections.abc import Mapping, Sequence

from bench.figures import Figures
from bench.files import PROJECT, BenchError
from bench.report import tables

from . import headline, kernels_page
from .catalogue import Catalogue

ROOT = PROJECT


def fill(page: str, name: str, parts: Mapping[str, str]) -> str:
    for mark, part in parts.items():
        found = re.search(rf"^<!-- table {mark} -->\n((?:(?!<!-- table ).*\n)*?)<!-- end -->$", page, re.MULTILINE)
        if not found:
            raise BenchError(f"{name} has no lines '<!-- table {mark} -->' and '<!-- end -->'")
        page = f"{page[: found.start(1)]}{part}\n{page[found.end(1) :]}"
    return page


def speed_tables(all_figures: Sequence[Figures]) -> dict[str, str]:
    if not all_figures or all_figures[0].model != "a8":
        raise BenchError("the figures of the Cortex-A8 are missing; `make bench-model` makes them")
    a8, *others = all_figures
    arm64 = [it for it in others if it.model]
    measured = [it for it in others if not it.model]
    return {
        "cortex-a8": tables.cortex_a8(a8).markdown(),
        "probes": tables.probes(a8).markdown(),
        "arm64": tables.arm64(arm64).markdown() if arm64 else "",
        "measured": "\n\n".join(
            f"### {it.title}\n\n{tables.measured(it, every_peer=False).markdown()}" for it in measured
        ),
    }


def render(all_figures: Sequence[Figures], catalogue: Catalogue) -> dict[str, str]:
    """The text of each file, by its name."""
    marked = {
        "docs/speed.md": speed_tables(all_figures),
        "docs/benchmark.md": {"bounds": tables.bounds().markdown()},
        "README.md": {"headline": headline.table(all_figures).markdown()},
    }
    return {
        **{name: fill((ROOT / name).read_text(encoding="utf-8"), name, parts) for name, parts in marked.items()},
        "docs/speed.svg": headline.picture(all_figures),
        "docs/kernels.md": kernels_page.page(catalogue, all_figures),
    }

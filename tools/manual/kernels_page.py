"""docs/kernels.md, from the catalogue and the measured cores."""

from collections.abc import Sequence

from bench.cores import cores_of
from bench.figures import Figures
from bench.report.table import Table

from .catalogue import ARCHS, Catalogue, Entry

INTRODUCTION = """# The kernels

Every function of the `.s` files. Each file [stands alone](dropping-in.md), and opens with the prototypes and
contracts of its functions. `tools/benchmark kernels` writes this page.

Sizes and stack are in bytes. Cycles are those of one direct call from C with warm caches, the arguments shown and
separate, aligned buffers. They are [modelled](cycle-model.md), or measured on a core of [speed.md](speed.md) at the
commit given there: the second percentile. A cell is empty if the core lacks a
feature, or the function is newer than the measurement.
"""


def _table(arch: str, entries: Sequence[Entry], all_figures: Sequence[Figures]) -> Table:
    modelled = cores_of(arch)
    measured = [it for it in all_figures if it.arch == arch and it.kernels]
    rows, last_file = [], ""
    for entry in entries:
        cycles = [entry.modelled.get(core.name, "") for core in modelled]
        cycles += [it.kernels.get(entry.function, "") for it in measured]
        link, *sizes = f"[{entry.file.partition('/')[2]}](../{entry.file})", str(entry.code), str(entry.constants)
        if entry.file == last_file:
            link, sizes = "", ["", ""]
        about = [link, f"`{entry.function}`", entry.features, entry.arguments]
        rows.append([*about, *map(str, cycles), str(entry.stack), *sizes])
        last_file = entry.file
    cores = [f"{core.short}, modelled" for core in modelled] + [it.core for it in measured]
    heading = ["file", "function", "CPU features", "arguments", *cores, "stack", "file's code", "constants"]
    return Table(heading, rows, text_columns=4)


def page(catalogue: Catalogue, all_figures: Sequence[Figures]) -> str:
    parts = [INTRODUCTION]
    for arch in ARCHS:
        if entries := [entry for entry in catalogue.entries if entry.file.startswith(f"{arch}/")]:
            parts.append(f"## {arch}/\n\n{_table(arch, entries, all_figures).markdown()}\n")
    return "\n".join(parts)

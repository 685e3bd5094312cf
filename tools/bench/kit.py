"""The modelled figures of the board kit, as C for program/built_in.c."""

import json
from collections.abc import Sequence

from .cores import CORES
from .figures import Figures, as_modelled
from .results import Modelled


def _initialiser(*members: str | int) -> str:
    return "{" + ", ".join(map(json.dumps, members)) + "},"


def header(modelled: Sequence[Figures], kernels: Sequence[Modelled], *, fresh: bool) -> str:
    models = []
    for it in modelled:
        code = "running this very code" if fresh else f"running the code of commit {it.commit}"
        models.append(_initialiser(it.model, f"a {it.core}{CORES[it.model].remark}, {code}"))
    flat = [*as_modelled(modelled), *kernels]
    rows = [_initialiser(it.core, it.primitive, it.implementation, it.length, it.cycles) for it in flat]
    return "\n".join(" \\\n    ".join(it) for it in (["#define MODELS", *models], ["#define MODELLED_FIGURES", *rows]))

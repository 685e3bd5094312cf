"""What a board's probes say of the Cortex-A8 model's open assumptions, and how well the model then fits that board."""

import statistics
from collections.abc import Mapping
from pathlib import Path

from . import modelled
from .cores import CORES
from .files import BenchError
from .model_jobs import WORST
from .report.table import Table
from .results import Results

CONTROL_SLACK = 0.1  # cycles a step


def _clamped(value: float, least: int, most: int) -> int:
    return min(max(round(value), least), most)


def that_fit(run: Results) -> dict[str, int]:
    """Only those whose probes the run has."""
    steps = {probe.name: probe.median / probe.steps for probe in run.probes if probe.steps > 0}
    if run.arch != "arm" or "vadd" not in steps:
        raise BenchError("this run has no probes of a Cortex-A8; to compare it, name a second run")
    if abs(steps["vadd"] - 1) > CONTROL_SLACK:
        raise BenchError(f"the control probe reads {steps['vadd']:.2f}, not 1: this is no Cortex-A8, or not its cycles")
    readings = {
        "vsra": ("vsra", 0, 1, 2),
        "umlal": ("umlal", 4, 3, 8),
        "reload": ("reload_0", 1, 0, 200),
    }
    found = {
        name: _clamped(steps[probe] - offset, least, most)
        for name, (probe, offset, least, most) in readings.items()
        if probe in steps
    }
    return found | ({"hold": int(steps["hold"] > 4)} if "hold" in steps else {})


def _errors(run: Results, build: Path, assume: Mapping[str, int]) -> dict[tuple[str, str, int], float]:
    """The model's error for each call of the run that it covers."""
    names = [name for name in run.primitives() if modelled.is_usual(name)]
    (figures,) = modelled.model(build, [CORES["a8"]], modelled.Request(names, assume=assume))
    errors = {}
    for series in (it for it in run.series if it.aligned):
        for length, figure in series.figures().items():
            if (row := figures.row(series.primitive, length)) and series.implementation in row.cycles:
                errors[series.primitive, series.implementation, length] = (
                    row.cycles[series.implementation] / figure.median - 1
                )
    return errors


def report(run: Results, build: Path) -> str:
    assume = that_fit(run)
    lines = ["The assumptions that fit: " + " ".join(f"--assume {name}={value}" for name, value in assume.items())]
    if missing := sorted(WORST.keys() - assume.keys()):
        lines.append(f"The run has no probe for {', '.join(missing)}; a newer kit has.")
    usual, fitted = (_errors(run, build, each) if run.series else {} for each in ({}, assume))
    if not usual:
        return "\n".join([*lines, "The run has no call that the model covers."])
    rows = [
        [name, code, str(n), f"{usual[name, code, n]:+.1%}", f"{it:+.1%}"] for (name, code, n), it in fitted.items()
    ]
    rows.append(
        ["median, unsigned", "", "", *(f"{statistics.median(map(abs, it.values())):.1%}" for it in (usual, fitted))]
    )
    notes = [f"The model's error on {run.cpu}. The run is of commit {run.commit}; the model ran this checkout.", *lines]
    return Table(["primitive", "code", "bytes", "as assumed", "as they fit"], rows, notes, text_columns=2).text()

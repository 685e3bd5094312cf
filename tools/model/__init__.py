"""Cycle models of ARM cores: runs a static program under Unicorn and times calls. See docs/cycle-model.md.

program = Program("build/arm/driver", core="a8")
recording = record(program, "qk_poly1305", program.address("tag"), program.address("message"), 64, ...)
recording.time().cycles, recording.time({"vsra": 2}).cycles
"""

from collections.abc import Callable, Mapping

from . import aarch64, cortex_a8
from .errors import ModelError
from .machines import AARCH64, ARMV7, CORES
from .measurement import Measurement, Recording
from .program import Program

__all__ = ["CORES", "Measurement", "ModelError", "Program", "Recording", "measure", "record"]
MODELS = {ARMV7.target: cortex_a8, AARCH64.target: aarch64}


def record(
    program: Program, function: str, *arguments: str | int, between: Callable[[], object] | None = None
) -> Recording:
    """Calls the function twice, with arguments as for `Program.call`. `between` can restore what the first changed."""
    model = MODELS[program.core.machine.target]
    recording: Recording = model.record(program, function, arguments, between or (lambda: None))
    return recording


def measure(
    program: Program, function: str, *arguments: str | int, assume: Mapping[str, int] | None = None
) -> Measurement:
    return record(program, function, *arguments).time(assume)

"""A Cortex-A8 cycle model: runs a static ARM program under Unicorn and times calls. See docs/cycle-model.md.

program = Program("build/arm/driver")
recording = record(program, "qk_poly1305", program.address("tag"), program.address("message"), 64, ...)
recording.time().cycles, recording.time({"vsra": 2}).cycles
"""

from .errors import ModelError
from .measurement import Measurement, Recording, measure, record
from .program import Program

__all__ = ["Measurement", "ModelError", "Program", "Recording", "measure", "record"]

"""The timing of the Cortex-A8, shared by `schedule`, `--explain` and tools/a8cycles. See docs/cycle-model.md."""

from qhasm.timing.core import LOAD, STORE, Core, Stages, Timing
from qhasm.timing.table import TimingError

__all__ = ["LOAD", "STORE", "Core", "Stages", "Timing", "TimingError"]

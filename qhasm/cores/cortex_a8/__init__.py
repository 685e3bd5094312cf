"""The timing of the Cortex-A8, shared by `schedule`, `--explain` and tools/a8cycles. See docs/cycle-model.md."""

from qhasm.cores.cortex_a8.facts import LOAD, STORE, Core, Stages, Timing
from qhasm.cores.table import TimingError

__all__ = ["LOAD", "STORE", "Core", "Stages", "Timing", "TimingError"]

"""The timing of the Cortex-A53, Cortex-A72 and Neoverse N1, for `schedule` and tools/cycles: docs/cycle-model.md."""

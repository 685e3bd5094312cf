"""The benchmark's Python half: it builds and runs qkern-bench, adds the Cortex-A8 model, and presents the results."""

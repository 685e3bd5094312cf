"""The benchmark's Python half: it builds and runs qkern-bench, adds the cycle models, and keeps the figures."""

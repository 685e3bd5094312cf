"""The timing of cores. `base` is what the translator asks of one, and `catalogue` says which a target has."""

"""The timing of the cores that `schedule` knows."""

"""`make supercop`."""

"""The conditions that a statement can announce or test."""

# The hardware flags behind each condition: negative, zero, carry, overflow.
BITS = {
    "=": "z", "unsigned<": "c", "unsigned>": "cz", "signed<": "nv", "signed>": "nzv",
    "carry": "c", "negative": "n", "overflow": "v",
}  # fmt: skip

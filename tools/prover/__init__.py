"""Checks assembled kernels against their specifications, for all data. docs/proofs.md has the method and the claim."""

from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


class NotProved(Exception):
    """Says why, and where. It does not mean that the kernel is wrong."""

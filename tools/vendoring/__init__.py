"""tools/vendor. It uses the standard library alone, and runs no compiler."""

from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


class Refusal(Exception):
    """Something that the user should be told in place of a result."""

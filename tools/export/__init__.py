"""Copies of the sources for other projects. This uses the standard library alone, and runs no compiler."""

import re
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


class Refusal(Exception):
    """Something that the user should be told in place of a result."""


def version() -> str:
    return str(re.findall(r'#define QK_VERSION "(.*)"', (PROJECT / "include/qkern.h").read_text(encoding="utf-8"))[0])

"""The libraries under test, and the transcripts that exercise.c prints."""

import re
import tempfile
from functools import cache

from support import ROOT, need_library, succeed

HERE = ROOT / "test/compat"
WARNINGS = ["-Wall", "-Wextra", "-Werror"]


def libraries(target):
    return [target.built("libqkern-nacl.a"), target.built("libqkern.a")]


def families(transcript):
    """The lines under each heading."""
    assert "FAIL" not in transcript, re.findall(r"^(?:=|FAIL) .*", transcript, re.M)[:60]
    parts = [part.splitlines() for part in transcript.split("= ")[1:]]
    return {lines[0]: lines[1:] for lines in parts}


@cache
def expected():
    need_library("cc", "libsodium.so")
    with tempfile.TemporaryDirectory() as folder:
        sources = [HERE / "on_libsodium.c", HERE / "exercise.c", ROOT / "ref/chacha.c"]
        succeed("cc", "-I.", *sources, "-lsodium", "-o", f"{folder}/on_libsodium")
        return families(succeed(f"{folder}/on_libsodium"))

"""Building and running C programs for either target, and reading the transcripts that exercise.c prints."""

import os
import platform
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
HERE = ROOT / "test/compat"
BUILD = ROOT / os.environ.get("QK_BUILD", "build")
NATIVE = {"x86_64": "amd64", "armv7l": "arm"}.get(platform.machine(), "generic")
WARNINGS = ["-Wall", "-Wextra", "-Werror"]


def need(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"there is no {tool}")


def succeed(*command, cwd=ROOT):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, (done.stdout + done.stderr)[-5000:]
    return done.stdout


class Target:
    def __init__(self, name):
        self.name, self.out = name, BUILD / name
        self.cc, self.emulator = ["cc"], []
        if name == "arm" and NATIVE != "arm":
            self.cc, self.emulator = ["arm-linux-gnueabihf-gcc", "-static"], ["qemu-arm", "-cpu", "cortex-a8"]
        elif name != NATIVE:
            pytest.skip(f"this CPU is not {name}")
        need(self.cc[0], *self.emulator[:1])

    def libraries(self):
        """`make check` has built these. Building here would race with the other tests."""
        paths = [self.out / "libqkern-nacl.a", self.out / "libqkern.a"]
        if not all(path.exists() for path in paths):
            pytest.skip(f"there are no libraries in {self.out}: run make check")
        return paths

    def run(self, program):
        return succeed(*self.emulator, program)


def families(transcript):
    """The lines under each heading."""
    assert "FAIL" not in transcript, re.findall(r"^(?:=|FAIL) .*", transcript, re.M)[:60]
    parts = [part.splitlines() for part in transcript.split("= ")[1:]]
    return {lines[0]: lines[1:] for lines in parts}


@cache
def expected():
    if succeed("cc", "-print-file-name=libsodium.so").strip() == "libsodium.so":
        pytest.skip("there is no libsodium")
    with tempfile.TemporaryDirectory() as folder:
        sources = [HERE / "on_libsodium.c", HERE / "exercise.c", ROOT / "ref/chacha.c"]
        succeed("cc", "-I.", *sources, "-lsodium", "-o", f"{folder}/on_libsodium")
        return families(succeed(f"{folder}/on_libsodium"))

"""Commands as a user runs them, with nothing inherited from our own make."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("QK_BUILD", "build")
INHERITED = ("PATH", "JOBS", "TMPDIR", "PYTHONPYCACHEPREFIX", "QK_WITHOUT")


def need(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"there is no {tool}")


def need_library(compiler, name):
    need(compiler)
    if not Path(succeed(compiler, f"-print-file-name={name}").strip()).is_absolute():
        pytest.skip(f"{compiler} has no {name}")


def run(*command, cwd=ROOT, **environment):
    """The finished process, with its errors among its output."""
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=inherited | {"LC_ALL": "C"} | {name: str(value) for name, value in environment.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=1800,
    )


def succeed(*command, **options):
    """The output of a command that must succeed."""
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout[-5000:]
    return done.stdout


def fail(*command, **options):
    """The output of a command that must fail."""
    done = run(*command, **options)
    assert done.returncode != 0, done.stdout[-5000:]
    return done.stdout

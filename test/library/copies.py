"""A scratch copy of the project, to build in another way and to plant faults in."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PARTS = ["include", "ref", "glue", "arm", "amd64", "test/library", "test/vectors", "docs/examples"]
FILES = ["Makefile", "test/check.mk", "test/run", "test/conftest.py"]
INHERITED = {"CC", "CFLAGS", "CPPFLAGS", "LDFLAGS", "ARCH", "BUILD", "VECTORS", "PYTEST", "MAKEFLAGS", "CI"}
NATIVE = {"x86_64": "amd64", "armv7l": "arm"}.get(platform.machine(), "generic")

only_on_amd64 = pytest.mark.skipif(NATIVE != "amd64", reason="this CPU is not amd64")


def need(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"there is no {tool}")


def need_library(compiler, name):
    need(compiler)
    found = subprocess.run([compiler, f"-print-file-name={name}"], capture_output=True, text=True).stdout.strip()
    if not Path(found).is_absolute():
        pytest.skip(f"{compiler} has no {name}")


class Copy:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.variables = [f"{name}={value}" for name, value in variables.items()]
        self.out = folder / "build" / variables.get("ARCH", NATIVE)
        for part in PARTS:
            if (ROOT / part).is_dir():
                shutil.copytree(ROOT / part, folder / part)
        for name in FILES:
            shutil.copy(ROOT / name, folder / name)

    def run(self, *command, **environment):
        """The finished process, with its errors among its output."""
        environment = {name: value for name, value in os.environ.items() if name not in INHERITED} | environment
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
        return subprocess.run(list(map(str, command)), cwd=self.folder, env=environment, timeout=900, **pipes)

    def succeed(self, *command, **environment):
        done = self.run(*command, **environment)
        assert done.returncode == 0, done.stdout[-5000:]
        return done.stdout

    def fail(self, *command, **environment):
        done = self.run(*command, **environment)
        assert done.returncode != 0, done.stdout[-5000:]
        return done.stdout

    def make(self, *goals):
        return self.succeed("make", *self.variables, *goals)

    def program(self, name):
        path = self.out / "test/library" / name
        self.make(path.relative_to(self.folder))
        return path

    def plant(self, name, old, new):
        path = self.folder / name
        text = path.read_text()
        assert old in text, f"the fault no longer fits {name}"
        path.write_text(text.replace(old, new, 1))

    def vectors(self):
        """All but the thousand X25519, which would be slow here and reach no other code."""
        return sorted(path for path in self.folder.glob("test/vectors/*/*.txt") if path.stem != "x25519_iterated")

"""Commands as a new user runs them: in a folder outside the checkout, with nothing inherited from our make."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
NATIVE = {"x86_64": "amd64", "armv7l": "arm"}.get(platform.machine(), "generic")
VERSION = re.search(r'QK_VERSION "(.*)"', (ROOT / "include/qkern.h").read_text())[1]


def need(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"there is no {tool}")


def run(folder, *command, **environment):
    """The finished process, with its errors among its output."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "stdin": subprocess.DEVNULL}
    environment = {"PATH": os.environ["PATH"], "LC_ALL": "C"} | environment
    return subprocess.run(list(map(str, command)), cwd=folder, env=environment, timeout=900, **pipes)


def succeed(folder, *command, **environment):
    done = run(folder, *command, **environment)
    assert done.returncode == 0, done.stdout[-5000:]
    return done.stdout


def compiler_and_emulator(arch):
    if arch in (NATIVE, "generic"):
        return ["cc"], []
    if arch == "amd64":
        pytest.skip("this CPU is not amd64")
    need("arm-linux-gnueabihf-gcc", "qemu-arm")
    return ["arm-linux-gnueabihf-gcc", "-static"], ["qemu-arm", "-cpu", "cortex-a8"]


def symbols(folder, *files):
    need("nm")
    lines = succeed(folder, "nm", "-gP", "--defined-only", *files).splitlines()
    return {line.split()[0] for line in lines if len(line.split()) > 1 and not line.endswith(":")}


def declared(*headers):
    code = re.sub(r"/\*.*?\*/", "", "".join(header.read_text() for header in headers), flags=re.S)
    return set(re.findall(r"(\w+)\(", code))


def snapshot(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)

import shutil
import subprocess

import pytest

from a8model import Program
from qhasm import translate

COMPILER = "arm-linux-gnueabihf-gcc"


@pytest.fixture
def source(tmp_path):
    def write(text):
        path = tmp_path / "kernel.q"
        path.write_text(text)
        return path

    return write


@pytest.fixture
def load(source):
    """Translates and links a source, and returns it ready to be called or timed."""
    if not shutil.which(COMPILER):
        pytest.skip(f"{COMPILER} is missing; `make setup` installs it")

    def build(text, warnings=None):
        path = source(text)
        assembly, program = path.with_suffix(".s"), path.with_suffix("")
        assembly.write_text(translate(path, "arm", warnings=warnings))
        subprocess.run([COMPILER, "-static", "-nostdlib", "-Wl,-e,0x10000", assembly, "-o", program], check=True)
        return Program(program)

    return build

import shutil
import subprocess

import pytest

COMPILER = "arm-linux-gnueabihf-gcc"


@pytest.fixture(scope="session")
def link(tmp_path_factory):
    """Builds a static program from C, or from assembly without a C library."""
    if not shutil.which(COMPILER):
        pytest.skip(f"{COMPILER} is missing; `make setup` installs it")

    def build(source, suffix=".s", flags=("-static",)):
        path = tmp_path_factory.mktemp("model") / f"program{suffix}"
        header = ".syntax unified\n.arch armv7-a\n.fpu neon\n.text\n" if suffix == ".s" else ""
        path.write_text(header + source + "\n")
        bare = ["-nostdlib", "-Wl,-e,0x10000"] if suffix == ".s" else ["-O2"]
        subprocess.run([COMPILER, *flags, *bare, path, "-o", path.with_suffix("")], check=True)
        return path.with_suffix("")

    return build

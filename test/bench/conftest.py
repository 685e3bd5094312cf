import fcntl
import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from bench import native
from bench.results import Implementation, Modelled, Results, Series


@pytest.fixture
def build(monkeypatch):
    """A build folder that the tests share, one test at a time."""
    folder = Path(os.environ.get("QK_BUILD", "build")) / "check/bench"
    (native.PROJECT / folder).mkdir(parents=True, exist_ok=True)
    # The crates take minutes to build, so they take part only if `make bench` has done that.
    crates = native.PROJECT / folder.parents[1] / "crates"
    monkeypatch.setenv("CRATE_PEERS", str(crates / "release/libcrate_peers.a"))
    with open(native.PROJECT / folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder


@pytest.fixture
def program(build, built={}):  # noqa: B006
    if not built:
        built[build] = native.build_program(build, "MODELLED=none")
    return built[build]


@pytest.fixture
def cross_tools():
    if platform.machine() != "x86_64":
        pytest.skip("this CPU does not cross-compile for ARM")
    for tool in ("arm-linux-gnueabihf-gcc", "qemu-arm", "aarch64-linux-gnu-gcc", "qemu-aarch64"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is missing; `make setup` installs it")


@pytest.fixture(scope="session")
def link(tmp_path_factory):
    def link(*words):
        path = tmp_path_factory.mktemp("bench") / "program"
        command = ["cc", "-O1", "-I.", "-Iinclude", "-Itools/bench", *words, "-o", path]
        subprocess.run(command, cwd=native.PROJECT, check=True)
        return path

    return link


@pytest.fixture
def invented_run():
    """Makes a run in which each implementation costs so many cycles a byte, after 100 to begin with."""

    def invent(avx2=1.0, openssl=2.0, libsodium=1.5, lengths=(0, 64, 1536), **changes):
        def series(name, rate):
            column = [100 + rate * length for length in lengths]
            spread = ([factor * cycles for cycles in column] for factor in (1, 1, 1.01, 1.02))
            return Series("chacha20", name, True, list(lengths), *spread)

        rates = {"avx2": avx2, "ref": 8.0, "openssl": openssl, "libsodium": libsodium}
        members = {
            "qkern": "0.1.0",
            "commit": "abc1234",
            "date": "2026-01-02T03:04:05Z",
            "arch": "amd64",
            "cpu": "A $CPU$",
            "compiler": "cc",
            "counter": "tsc",
            "avx512": "absent",
            "estimate": True,
            "emulated": False,
            "implementations": [Implementation(name, "1", name not in ("avx2", "ref")) for name in rates],
            "series": [series(name, rate) for name, rate in rates.items() if rate],
            "rejected": [],
            "probes": [],
            "modelled": [Modelled("chacha20", "neon", 64, 500, 550)],
        }
        return Results(**members | changes)

    return invent

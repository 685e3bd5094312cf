"""How to build and run a program for each target. Asking for a tool that is missing skips the test."""

import platform
from dataclasses import dataclass
from pathlib import Path

import pytest

from .commands import BUILD, need, succeed


@dataclass(frozen=True)
class Target:
    name: str
    machine: str  # as uname gives it
    triple: str
    qemu: tuple[str, ...]

    def __str__(self):
        return self.name

    @property
    def is_native(self):
        return self.name in (NATIVE, "generic")

    @property
    def out(self):
        """Where make builds for it."""
        return BUILD / self.name

    def tool(self, name):
        """The command for gcc, as, ld, nm or objdump."""
        if not (self.is_native or self.qemu):
            pytest.skip(f"this CPU is not {self.name}")
        command = name if self.is_native else f"{self.triple}-{name}"
        need(command)
        return command

    @property
    def cc(self):
        """Makes programs that `emulator` can run."""
        return [self.tool("cc")] if self.is_native else [self.tool("gcc"), "-static"]

    @property
    def emulator(self):
        """The words that go before a program: none, if it runs natively."""
        if self.is_native:
            return []
        if not self.qemu:
            pytest.skip(f"this CPU is not {self.name}")
        need(self.qemu[0])
        return list(self.qemu)

    def succeed(self, program, *arguments, **options):
        return succeed(*self.emulator, program, *arguments, **options)

    def built(self, name):
        """A file that `make check` builds before the tests start. Building it here would race with other tests."""
        if not (self.out / name).exists():
            self.tool("gcc")
            pytest.skip(f"{self.out / name} is not built: run make check")
        return self.out / name


# qemu gets amd64's newer extensions wrong, so that target runs natively or not at all. For arm64, `max` enforces BTI
# and PAC, and qemu's own signing function is many times faster to emulate than Arm's.
TARGETS = {
    target.name: target
    for target in (
        Target("amd64", "x86_64", "x86_64-linux-gnu", ()),
        Target("arm", "armv7l", "arm-linux-gnueabihf", ("qemu-arm", "-cpu", "cortex-a8")),
        Target("arm64", "aarch64", "aarch64-linux-gnu", ("qemu-aarch64", "-cpu", "max,sve=off,pauth-impdef=on")),
        Target("generic", "", "", ()),
    )
}
NATIVE = next((name for name, target in TARGETS.items() if target.machine == platform.machine()), "generic")

only_on_amd64 = pytest.mark.skipif(NATIVE != "amd64", reason="this CPU is not amd64")


def need_cpu(*flags):
    """By their names in /proc/cpuinfo."""
    if missing := set(flags) - set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip(f"this CPU lacks {' '.join(sorted(missing))}")

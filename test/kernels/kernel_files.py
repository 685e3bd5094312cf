"""The .s files under test, and checker programs linked from any such files."""

import os
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import pytest
from support import BUILD, ROOT, TARGETS, run, succeed

from kernelfile import functions_in, instructions_in
from kernelfile.contracts import READER

HERE = ROOT / "test/kernels"
KERNEL_TARGETS = [name for name in TARGETS if name != "generic"]


@dataclass(frozen=True)
class KernelFile:
    path: Path
    target: str

    def __str__(self):
        return f"{self.target}/{self.path.name}"

    @cached_property
    def text(self):
        return self.path.read_text()

    @cached_property
    def features(self):
        """Of each function that the header documents."""
        return {function.name: set(function.features) for function in functions_in(self.path)}

    @property
    def functions(self):
        return list(self.features)

    @cached_property
    def instructions(self):
        return instructions_in(self.text)


def _selected():
    named = os.environ.get("QK_KERNELS", "").split()
    present = sorted(path for target in KERNEL_TARGETS for path in ROOT.glob(f"{target}/*.s"))
    paths = [ROOT / name for name in named] or present
    return [KernelFile(path, path.parent.name) for path in paths]


FILES = _selected()
SELECTED_TARGETS = sorted({file.target for file in FILES})


def files_of(target):
    return [file for file in FILES if file.target == target]


def tool(target, name):
    return TARGETS[target].tool(name)


def emulator(target):
    return TARGETS[target].emulator


def check(target, program, *words):
    """Runs a checker. On amd64, what this CPU cannot run goes to Bochs."""
    return run(*([ROOT / "test/bochs/kernels"] if target == "amd64" else emulator(target)), program, *words)


@cache
def _build_folder(target):
    """`make check` has filled it for the targets that it names; otherwise make is asked, by one process at a time."""
    tool(target, "gcc")
    if target not in os.environ.get("QK_ARCHS", "").split():
        BUILD.mkdir(parents=True, exist_ok=True)
        folder = os.environ.get("QK_BUILD", "build")  # spelt as make has met it
        variables = [f"BUILD={folder}", f"ARCH={target}", f"KERNELS={' '.join(map(str, FILES))}"]
        succeed("flock", BUILD / "lock", "make", *variables, f"{folder}/{target}/test/kernels/kernels")
    return BUILD / target


def built(target, name):
    """A product of kernels.mk."""
    return _build_folder(target) / name


def compile_table(files, folder, compiler, headers=()):
    table = folder / "table.c"
    (folder / "contracts").write_text(succeed("awk", "-f", READER, *(file.path for file in files)))
    table.write_text(succeed("awk", "-f", HERE / "table.awk", folder / "contracts"))
    includes = [f"-include{header}" for header in headers or sorted(ROOT.glob("ref/*.h"))]
    succeed(*compiler, "-std=c99", "-w", "-I.", "-Iinclude", *includes, "-c", table, "-o", folder / "table.o")
    return folder / "table.o"


@dataclass(frozen=True)
class Checker:
    """The table of some files, and the objects that go with it."""

    target: str
    table: Path
    objects: dict[KernelFile, Path]

    @staticmethod
    def of_project(target):
        objects = {file: built(target, f"{target}/{file.path.stem}.o") for file in files_of(target)}
        return Checker(target, built(target, "test/kernels/table.o"), objects)

    def link(self, folder, replacements=None, options=()):
        """`replacements` gives some files another text to assemble."""
        parts = [self.table, *(self.objects | (replacements or {})).values()]
        library = built(self.target, "test/kernels/checker.a")
        static = ["-static"] * (self.target != "amd64")
        succeed(tool(self.target, "gcc"), *options, *static, *parts, library, "-o", folder / "kernels")
        return folder / "kernels"


def verdicts(done):
    """For each function, the complaint of the first check that failed, "ok", or why it was skipped."""
    found = {}
    for line in done.stdout.splitlines():
        if said := re.fullmatch(r"(ok) (\w+) \w+|FAIL (\w+) (.*)|skip (.*) for (\w+) \w+", line):
            name, verdict = said[2] or said[3] or said[6], said[1] or said[4] or said[5]
            if found.get(name, "ok") == "ok":
                found[name] = verdict
    assert done.returncode in (0, 1) and found, done.stdout[-5000:]
    return found


def assert_all_pass(done, functions):
    found = verdicts(done)
    assert set(found) == set(functions), done.stdout[-5000:]
    lacks = {verdict for verdict in found.values() if verdict.startswith(("this CPU", "there is no"))}
    assert set(found.values()) - lacks <= {"ok"}, done.stdout[-5000:]
    if lacks:
        pytest.skip(", ".join(sorted(lacks)))

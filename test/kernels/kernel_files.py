"""The .s files under test, and checker programs linked from any such files."""

import os
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import pytest
import support
from support import BUILD, ROOT, succeed

from kernelfile import functions_in, instructions_in
from kernelfile.contracts import READER

HERE = ROOT / "test/kernels"
TRIPLES = {"amd64": "x86_64-linux-gnu", "arm": "arm-linux-gnueabihf"}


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
    paths = [ROOT / name for name in named] or sorted(path for target in TRIPLES for path in ROOT.glob(f"{target}/*.s"))
    return [KernelFile(path, path.parent.name) for path in paths]


FILES = _selected()
TARGETS = sorted({file.target for file in FILES})


def files_of(target):
    return [file for file in FILES if file.target == target]


def tool(target, name):
    return support.TARGETS[target].tool(name)


def emulator(target):
    return support.TARGETS[target].emulator


@cache
def _build_folder(target):
    """`make check` has filled it for the targets that it names; otherwise make is asked, by one process at a time."""
    tool(target, "gcc")
    if target not in os.environ.get("QK_ARCHS", "").split():
        (ROOT / BUILD).mkdir(parents=True, exist_ok=True)
        variables = [f"BUILD={BUILD}", f"ARCH={target}", f"KERNELS={' '.join(map(str, FILES))}"]
        succeed("flock", f"{BUILD}/lock", "make", *variables, f"{BUILD}/{target}/test/kernels/kernels")
    return ROOT / BUILD / target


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
        static = ["-static"] * (self.target == "arm")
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
    lacks = {verdict for verdict in found.values() if verdict.startswith("this CPU")}
    assert set(found.values()) - lacks <= {"ok"}, done.stdout[-5000:]
    if lacks:
        pytest.skip(", ".join(sorted(lacks)))

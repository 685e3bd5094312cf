"""Builds qkern-bench through make, and runs it."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .files import PROJECT, BenchError
from .progress import step
from .results import Results, parse

WRONG_ANSWER = 1  # qkern-bench's status when it has results, but left an implementation out

Command = Sequence[str | Path]  # qkern-bench, after its emulator if it needs one


class AlreadyExplained(BenchError):
    """A program has failed and has said why."""


@dataclass(frozen=True)
class Primitive:
    """A row of primitives.c, with the reference code's digest at each length that was asked for."""

    name: str
    opens: str
    digests: dict[int, int]
    operation: bool = False  # with one length


def jobs() -> int:
    """How many things may run at once, as make counts."""
    given = os.environ.get("JOBS", "")
    return int(given) if given.isdecimal() and int(given) else os.cpu_count() or 1


def make(build: Path, *words: str) -> str:
    """Returns what make prints. File descriptors stay open for the job server of a make that started us."""
    command = [*shlex.split(os.environ.get("MAKE", "make")), f"BUILD={build}", *words]
    verbose = os.environ.get("V") == "1"
    done = subprocess.run(command + ["-s"] * (not verbose), cwd=PROJECT, stdout=subprocess.PIPE, close_fds=False)
    if verbose:
        sys.stderr.write(done.stdout.decode(errors="replace"))
    if done.returncode:
        raise BenchError(f"the build failed: {shlex.join(command)}")
    return done.stdout.decode(errors="replace")


def build_program(build: Path, *settings: str) -> Path:
    step("BUILD", " ".join(settings) or "for this machine")
    return PROJECT / make(build, *settings, "bench-program").splitlines()[-1]


def _output(program: Path | Command, words: Sequence[str]) -> str:
    command = [program] if isinstance(program, Path) else program
    done = subprocess.run([*command, "--json", *words], stdout=subprocess.PIPE, text=True)
    if done.returncode < 0:
        raise BenchError(f"{command[-1]} was killed by signal {-done.returncode}")
    if done.returncode > WRONG_ANSWER or (done.returncode and not done.stdout):
        raise AlreadyExplained
    return done.stdout


def run(program: Path | Command, words: Sequence[str]) -> Results:
    return parse(_output(program, words), "the output of qkern-bench")


def describe(program: Path | Command) -> Results:
    """A run without figures: the machine, the compiler and the commit."""
    return run(program, ["--test", "--only=ref", "-l0", "chacha8"])


def primitives(program: Path | Command, words: Sequence[str]) -> list[Primitive]:
    rows = json.loads(_output(program, ["--list", *words]))
    return [Primitive(**row | {"digests": {int(n): int(d, 16) for n, d in row["digests"].items()}}) for row in rows]

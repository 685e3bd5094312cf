"""Builds qkern-bench through make, and runs it."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .results import BenchError, Results, parse

PROJECT = Path(__file__).resolve().parents[2]
WRONG_ANSWER = 1  # qkern-bench's status when it has results, but left an implementation out


class AlreadyExplained(BenchError):
    """A program has failed and has said why."""


@dataclass(frozen=True)
class Primitive:
    """A row of primitives.c, with the reference code's digest at each length that was asked for."""

    name: str
    opens: str
    bound: float
    paper_long: float
    paper_1536: float
    digests: dict[int, int]
    operation: bool = False  # with one length; bound and paper_long are then cycles a call


def make(build: Path, *words: str) -> str:
    """Runs make quietly. File descriptors stay open for the job server of a make that started us."""
    command = [*shlex.split(os.environ.get("MAKE", "make")), "-s", f"BUILD={build}", *words]
    done = subprocess.run(command, cwd=PROJECT, stdout=subprocess.PIPE, text=True, close_fds=False)
    if done.returncode:
        raise BenchError(f"the build failed: {shlex.join(command)}")
    return done.stdout


def build_program(build: Path, *settings: str) -> Path:
    return PROJECT / make(build, *settings, "bench-program").splitlines()[-1]


def _output(program: Path, words: Sequence[str]) -> str:
    done = subprocess.run([program, "--json", *words], stdout=subprocess.PIPE, text=True)
    if done.returncode < 0:
        raise BenchError(f"{program} was killed by signal {-done.returncode}")
    if done.returncode > WRONG_ANSWER or (done.returncode and not done.stdout):
        raise AlreadyExplained
    return done.stdout


def run(program: Path, words: Sequence[str]) -> Results:
    return parse(_output(program, words), f"the output of {program}")


def primitives(program: Path, words: Sequence[str]) -> list[Primitive]:
    rows = json.loads(_output(program, ["--list", *words]))
    return [Primitive(**row | {"digests": {int(n): int(d, 16) for n, d in row["digests"].items()}}) for row in rows]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)

"""Cortex-A8 cycles of the benchmark's calls under the model, kept by the hash of the code and of the model."""

import hashlib
import importlib.util
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from .native import PROJECT, Primitive, make, say
from .results import BenchError, Modelled, Rejection, write_whole

MODEL_FILES = ("tools/a8model/*.py", "qhasm/cores/**/*.py", "qhasm/machines/*.timing", "tools/bench/modelled.py")
PROBES = ("vadd", "vsra", "umlal", *(f"reload_{distance}" for distance in (0, 16, 24, 32, 48, 64)))
PROBE_STEPS, PROBE_BUFFER = 1024, 64
LONGEST_BOUND = 2_000_000  # cycles; a longer call would keep the model busy for minutes


@dataclass(frozen=True)
class Case:
    primitive: str
    implementation: str
    length: int
    program: Path
    start: str
    function: str
    seal: str = ""
    digest: int | None = None  # that the output must have


@dataclass
class Outcome:
    figures: list[Modelled] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)


def obstacle(build: Path) -> str:
    """Why the model cannot run here, or ""."""
    for package in ("unicorn", "capstone", "elftools"):
        if importlib.util.find_spec(package) is None:
            return f"the Python package {package} is missing"
    return make(build, "bench-arm-obstacle").strip()


def _program(build: Path, *symbols: str) -> Path:
    return build / "arm/bench/model" / "+".join(filter(None, symbols))


def _build(build: Path, targets: Iterable[Path]) -> None:
    make(build, "bench-for-arm", "BENCH_GOALS=" + " ".join(map(str, dict.fromkeys(targets))))


def _own_cases(build: Path, primitive: Primitive) -> list[Case]:
    if primitive.bound > LONGEST_BOUND:
        return []
    start, call, seal = "model_start_neon", f"call_{primitive.name}", primitive.opens and f"call_{primitive.opens}"
    program = _program(build, start, call, seal)
    return [Case(primitive.name, "neon", n, program, start, call, seal, d) for n, d in primitive.digests.items()]


def _openssl_cases(build: Path, primitive: Primitive) -> list[Case]:
    if f"ROUTE(openssl, {primitive.name})" not in (PROJECT / "tools/bench/peer_openssl.c").read_text():
        return []
    start, call = "model_start_openssl", f"openssl_{primitive.name}"
    seal = primitive.opens and f"openssl_{primitive.opens}"
    program = _program(build, start)
    return [Case(primitive.name, "openssl", n, program, start, call, seal, d) for n, d in primitive.digests.items()]


def _probe_cases(build: Path) -> list[Case]:
    program = _program(build, *(f"probe_{name}" for name in PROBES))
    return [Case(name, "probe", 0, program, "", f"probe_{name}") for name in PROBES]


def time_case(case: Case) -> tuple[int, int, int]:
    """The cycles, those with a two-cycle vsra or 0, and the digest of what the timed call wrote."""
    from a8model import ModelError, Program, record

    try:
        program = Program(PROJECT / case.program)

        def prepare() -> None:
            program.call("model_prepare", case.length, case.seal or 0)

        if case.start and program.call(case.start):
            raise ModelError(f"{case.start} failed")
        prepare()
        recording = record(program, case.function, "model_job", between=prepare)
        program.call("model_take_digest")
        has_vsra = any(re.match(r"vr?sra", instruction.text) for instruction, _ in recording.trace)
        slow_vsra = recording.time({"vsra": 2}).cycles if has_vsra else 0
        return recording.time().cycles, slow_vsra, int.from_bytes(program.read("model_digest", 8), "little")
    except ModelError as error:
        raise BenchError(f"modelling {case.primitive} by {case.implementation}, {case.length} bytes: {error}") from None


@cache
def _model_hash() -> bytes:
    files = sorted(path for pattern in MODEL_FILES for path in PROJECT.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def cache_file(folder: Path, case: Case) -> Path:
    code = hashlib.sha256((PROJECT / case.program).read_bytes()).digest()
    return folder / hashlib.sha256(_model_hash() + code + f"{case.function} {case.length}".encode()).hexdigest()


def _recall(path: Path) -> tuple[int, int, int] | None:
    try:
        cycles, slow_vsra, digest = map(int, json.loads(path.read_text()))
    except (OSError, ValueError, TypeError):
        return None
    return cycles, slow_vsra, digest


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\rmodelling: {done} of {total} calls" if done < total else "\r\033[K", end="", file=sys.stderr)
    elif done == 0 or done * 4 // total > (done - 1) * 4 // total:
        say(f"modelling: {done} of {total} calls")


def run_cases(cases: Sequence[Case], folder: Path) -> Outcome:
    folder.mkdir(parents=True, exist_ok=True)
    files = {case: cache_file(folder, case) for case in cases}
    known = {case: answer for case, path in files.items() if (answer := _recall(path))}
    missing = sorted((case for case in cases if case not in known), key=lambda case: -case.length)
    if missing:
        _show_progress(0, len(missing))
        pool = ProcessPoolExecutor(min(len(missing), os.cpu_count() or 1))
        try:
            jobs = {pool.submit(time_case, case): case for case in missing}
            for done, job in enumerate(as_completed(jobs), 1):
                known[jobs[job]] = job.result()
                write_whole(files[jobs[job]], json.dumps(job.result()))
                _show_progress(done, len(missing))
        finally:
            pool.shutdown(cancel_futures=True)
    outcome = Outcome()
    for case in cases:
        cycles, slow_vsra, digest = known[case]
        rejection = Rejection(case.primitive, case.implementation)
        if case.digest in (None, digest):
            outcome.figures.append(Modelled(case.primitive, case.implementation, case.length, cycles, slow_vsra))
        elif rejection not in outcome.rejected:
            say(f"benchmark: {case.primitive} by {case.implementation} is WRONG at {case.length} bytes: no figures")
            outcome.rejected.append(rejection)
    outcome.figures = [f for f in outcome.figures if Rejection(f.primitive, f.implementation) not in outcome.rejected]
    return outcome


def model(build: Path, primitives: Sequence[Primitive], *, probes: bool = False) -> Outcome:
    peers = build / "arm/bench/peers"
    cases = [case for primitive in primitives for case in _own_cases(build, primitive)]
    cases += _probe_cases(build) if probes else []
    _build(build, [peers, *(case.program for case in cases)])
    if "openssl" in (PROJECT / peers).read_text():
        theirs = [case for primitive in primitives for case in _openssl_cases(build, primitive)]
        _build(build, [peers, *(case.program for case in theirs)])
        cases += theirs
    return run_cases(cases, PROJECT / build / "cache/bench")

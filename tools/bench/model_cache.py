"""Runs the models' jobs on every core of this machine, and keeps each answer by the code that it ran."""

import hashlib
import json
import signal
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from .cores import CORES
from .files import PROJECT, BenchError, write_whole
from .model_jobs import Job
from .native import jobs
from .progress import advance

MODEL_FILES = ("tools/model/*.py", "qhasm/cores/**/*.py", "qhasm/**/*.timing", "tools/bench/model_jobs.py")
NOT_THE_MODEL = {"arm": ("aarch64", "cortex-a53", "cortex-a72", "neoverse"), "arm64": ("a8", "armv7", "predictor")}
ONLY_PRESENTS = ("command.py", "report.py", "sources.py", "calibration.py")

Answer = dict[str, Any]


@cache
def _model_hash(arch: str) -> bytes:
    files = sorted(path.relative_to(PROJECT) for pattern in MODEL_FILES for path in PROJECT.glob(pattern))
    used = [path for path in files if not any(word in str(path) for word in NOT_THE_MODEL[arch] + ONLY_PRESENTS)]
    return hashlib.sha256(b"".join((PROJECT / path).read_bytes() for path in used)).digest()


def _files(folder: Path, wanted: Sequence[Job]) -> dict[Job, Path]:
    codes = {program: hashlib.sha256(program.read_bytes()).digest() for program in {job.program for job in wanted}}
    return {
        job: folder
        / hashlib.sha256(
            _model_hash(CORES[job.core].arch.name) + codes[job.program] + repr(replace(job, program=Path())).encode()
        ).hexdigest()
        for job in wanted
    }


def _recall(path: Path) -> Answer | None:
    try:
        answer = json.loads(path.read_text())
    except (OSError, ValueError):
        return None
    return answer if isinstance(answer, dict) else None


def _run(job: Job) -> Answer:
    from model import ModelError

    try:
        return job.run()
    except ModelError as error:
        raise BenchError(f"modelling {job.function} on {job.core}: {error}") from None


def answers(wanted: Sequence[Job], build: Path, what: str) -> dict[Job, Answer]:
    """Jobs start in the order given, so the longest should come first."""
    folder = PROJECT / build / "cache/bench"
    folder.mkdir(parents=True, exist_ok=True)
    files = _files(folder, wanted)
    known = {job: answer for job, path in files.items() if (answer := _recall(path)) is not None}
    missing = [job for job in files if job not in known]
    if not missing:
        return known
    advance("MODEL", what, 0, len(missing))
    # Ctrl-C ends a worker without a word.
    quiet = (signal.SIGINT, signal.SIG_DFL)
    pool = ProcessPoolExecutor(min(len(missing), jobs()), initializer=signal.signal, initargs=quiet)
    try:
        running = {pool.submit(_run, job): job for job in missing}
        for done, future in enumerate(as_completed(running), 1):
            known[running[future]] = future.result()
            write_whole(files[running[future]], json.dumps(future.result()))
            advance("MODEL", what, done, len(missing))
    except BrokenExecutor:
        raise BenchError("a process of the model was killed; JOBS=1 needs less memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
    return known

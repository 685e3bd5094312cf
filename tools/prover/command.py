"""The command line of tools/prove."""

import argparse
import hashlib
import os
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path

from . import PROJECT
from .files import Verdict, prove_file


@cache
def _prover_digest() -> bytes:
    sources = sorted(path for name in ("prover", "kernelfile") for path in PROJECT.glob(f"tools/{name}/**/*.[pa]*"))
    digest = hashlib.sha256(version("z3-solver").encode())
    for each in sources:
        if each.suffix != ".pyc":
            digest.update(hashlib.sha256(each.read_bytes()).digest())
    return digest.digest()


def _stamp(file: Path, folder: Path) -> Path:
    """Named after all that a proof depends on."""
    return folder / hashlib.sha256(_prover_digest() + file.read_bytes()).hexdigest()


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="prove", description="Checks kernels for all data. See docs/proofs.md.")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE.s")
    parser.add_argument("--duties", type=Path, metavar="FILE.py", help="what to prove of your own functions")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the functions with this in their names")
    parser.add_argument("--stamps", type=Path, metavar="FOLDER", help="note passes here, and skip unchanged files")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), metavar="N")
    options = parser.parse_args()
    for each in [*options.files, *filter(None, [options.duties])]:
        if not each.is_file():
            parser.error(f"there is no file {each}")
    if options.stamps and options.stamps.exists() and not options.stamps.is_dir():
        parser.error(f"{options.stamps} is no folder")
    if options.stamps and options.duties:
        parser.error("--stamps cannot tell when what --duties imports has changed")
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    return options


def _in_own_process(file: Path, duties: Path | None, only: str) -> Verdict:
    """Which gives all its memory back when it ends."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(prove_file, file, duties, only).result()


def main() -> int:
    options = _options()
    files = sorted(set(options.files), key=lambda each: -each.stat().st_size)
    stamps = {each: _stamp(each, options.stamps) for each in files if options.stamps and not options.only}
    waiting = [each for each in files if each not in stamps or not stamps[each].exists()]
    failed = functions = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        jobs = [pool.submit(_in_own_process, each, options.duties, options.only) for each in waiting]
        for number, job in enumerate(as_completed(jobs), 1):
            try:
                verdict = job.result()
            except BrokenProcessPool:
                sys.exit("prove: a process was killed, perhaps for lack of memory; try --jobs 1")
            except Exception as error:
                if not options.duties:
                    raise
                sys.exit(f"prove: with the duties of {options.duties}: {type(error).__name__}: {error}")
            summary = f"{len(verdict.proved)} proved, in {verdict.calls} calls and {verdict.seconds:.0f} s"
            summary = summary if verdict.proved or verdict.failures else "nothing is claimed"
            summary += "".join(f"; assumes {each}" for each in verdict.assumed)
            print(f"[{number:2}/{len(waiting)}] {verdict.file}: {summary}", flush=True)
            for failure in verdict.failures:
                print(f"NOT PROVED: {verdict.file}: {failure}", flush=True)
            failed, functions = failed + bool(verdict.failures), functions + len(verdict.proved)
            if verdict.file in stamps and not verdict.failures:
                options.stamps.mkdir(parents=True, exist_ok=True)
                stamps[verdict.file].touch()
    unchanged = len(files) - len(waiting)
    print(f"functions proved: {functions}; files that failed: {failed}; unchanged since they passed: {unchanged}")
    return int(failed > 0)

"""Compares the model with published Cortex-A8 figures for OpenSSL. Prints the table of docs/cycle-model.md:

PYTHONPATH=tools .venv/bin/python -m a8model.calibration
"""

import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from . import ModelError, Program, record

LIBCRYPTO = Path(__file__).resolve().parents[2] / "build/armhf-openssl/usr/lib/arm-linux-gnueabihf/libcrypto.a"
COMPILER = "arm-linux-gnueabihf-gcc"
INPUT, KEY = random.Random(1).randbytes(3072), random.Random(2).randbytes(64)


@dataclass(frozen=True)
class Case:
    title: str
    function: str  # of calibration.c
    neon: bool
    published: float  # cycles a byte: Andy Polyakov's, from the headers of OpenSSL's generators
    length: int = 1536  # the slope is taken from here to twice this


CASES = [
    Case("ChaCha20", "chacha20", True, 6.35),
    Case("ChaCha20", "chacha20", False, 10.5),
    Case("Poly1305", "poly1305", True, 2.36),
    Case("Poly1305", "poly1305", False, 6.25),
    Case("SHA-1", "sha1", True, 6.7),
    Case("SHA-1", "sha1", False, 12.2),
    Case("SHA-256", "sha256", True, 12.5),
    Case("SHA-256", "sha256", False, 15.4),
    Case("SHA-512", "sha512", True, 23.3),
    Case("SHA-512", "sha512", False, 38),
    Case("GHASH", "ghash_neon", True, 8.45),
    Case("GHASH", "ghash_scalar", False, 23.5),
    Case("AES-128", "aes_neon", True, 19.5),
    Case("AES-128", "aes_scalar", False, 21.5),
    Case("SHA3-256", "keccak_neon", True, 30, 1088),
    Case("SHA3-256", "keccak_scalar", False, 57, 1088),
]


@dataclass(frozen=True)
class Result:
    case: Case
    cycles: float  # a byte
    instructions: float  # a byte
    output: bytes  # of the longer call

    @property
    def error(self) -> float:
        return self.cycles / self.case.published - 1


def build(folder: Path) -> Path:
    if not LIBCRYPTO.exists() or not shutil.which(COMPILER):
        raise ModelError(f"calibration needs {COMPILER} and Debian's armhf OpenSSL; `make setup` fetches both")
    driver = folder / "calibration"
    source = Path(__file__).with_suffix(".c")
    subprocess.run([COMPILER, "-O2", "-Wall", "-Wextra", "-static", source, LIBCRYPTO, "-o", driver], check=True)
    return driver


def run_case(program: Program, case: Case) -> Result:
    def reset() -> None:
        program.write("out", bytes(len(INPUT)))

    program.write("OPENSSL_armcap_P", int(case.neon).to_bytes(4, "little"))
    program.write("in", INPUT)
    program.write("key", KEY)
    short, long = (record(program, case.function, n * case.length, between=reset).time() for n in (1, 2))
    cycles, instructions = long.cycles - short.cycles, long.instructions - short.instructions
    return Result(case, cycles / case.length, instructions / case.length, program.read("out", len(INPUT)))


def calibrate(driver: Path) -> list[Result]:
    program = Program(driver)
    return [run_case(program, case) for case in CASES]


def median_error(results: list[Result]) -> float:
    return median(abs(result.error) for result in results)


def table(results: list[Result]) -> Iterator[str]:
    yield "| Kernel | Code | Instructions a byte | Published | Modelled | Error |"
    yield "|---|---|---|---|---|---|"
    for result in results:
        case = result.case
        figures = f"{result.instructions:.2f} | {case.published} | {result.cycles:.2f} | {result.error:+.1%}"
        yield f"| {case.title} | {'NEON' if case.neon else 'scalar'} | {figures} |"
    yield f"| Median of the absolute errors | | | | | {median_error(results):.1%} |"


if __name__ == "__main__":
    try:
        with TemporaryDirectory() as scratch:
            print(*table(calibrate(build(Path(scratch)))), sep="\n")
    except ModelError as error:
        sys.exit(f"calibration: {error}")

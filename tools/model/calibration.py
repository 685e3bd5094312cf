"""Compares the models with the published figures of OpenSSL and libgcrypt. Prints the tables of docs/cycle-model.md:

PYTHONPATH=tools .venv/bin/python -m model.calibration
"""

import random
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from . import CORES, ModelError, Program, record

BUILD = Path(__file__).resolve().parents[2] / "build"
TRIPLES = {"arm": "arm-linux-gnueabihf", "arm64": "aarch64-linux-gnu"}
PEERS = {
    "arm": {"armhf-openssl": "libcrypto.a"},
    "arm64": {"arm64-openssl": "libcrypto.a", "arm64-libgcrypt": "libgcrypt.a"},
}
SCALAR, NEON, SHA2 = 0, 1, 17  # as OPENSSL_armcap_P
INPUT, KEY = random.Random(1).randbytes(3072), random.Random(2).randbytes(64)


@dataclass(frozen=True)
class Case:
    title: str
    function: str  # of calibration.c
    features: int
    published: dict[str, float]  # cycles a byte, by core
    length: int = 1536  # the slope is taken from here to twice this
    short_loop: bool = False  # keep ChaCha20 in the loop that it has for less than 512 bytes


def _wide(a53: float, a72: float, n1: float = 0) -> dict[str, float]:
    return {core: figure for core, figure in (("a53", a53), ("a72", a72), ("n1", n1)) if figure}


# Andy Polyakov's figures, from the headers of his generators, and one from libgcrypt's commit log.
CASES = [
    Case("ChaCha20, NEON", "chacha20", NEON, {"a8": 6.35}),
    Case("ChaCha20, scalar", "chacha20", SCALAR, {"a8": 10.5}),
    Case("Poly1305, NEON", "poly1305", NEON, {"a8": 2.36}),
    Case("Poly1305, scalar", "poly1305", SCALAR, {"a8": 6.25}),
    Case("SHA-1, NEON", "sha1", NEON, {"a8": 6.7}),
    Case("SHA-1, scalar", "sha1", SCALAR, {"a8": 12.2}),
    Case("SHA-256, NEON", "sha256", NEON, {"a8": 12.5}),
    Case("SHA-256, scalar", "sha256", SCALAR, {"a8": 15.4}),
    Case("SHA-512, NEON", "sha512", NEON, {"a8": 23.3}),
    Case("SHA-512, scalar", "sha512", SCALAR, {"a8": 38}),
    Case("GHASH, NEON", "ghash_neon", NEON, {"a8": 8.45}),
    Case("GHASH, scalar", "ghash_scalar", SCALAR, {"a8": 23.5}),
    Case("AES-128, NEON", "aes_neon", NEON, {"a8": 19.5}),
    Case("AES-128, scalar", "aes_scalar", SCALAR, {"a8": 21.5}),
    Case("SHA3-256, NEON", "keccak_neon", NEON, {"a8": 30}, 1088),
    Case("SHA3-256, scalar", "keccak_scalar", SCALAR, {"a8": 57}, 1088),
    Case("ChaCha20, scalar", "chacha20", SCALAR, _wide(8.40, 8.06, 5.52)),
    Case("ChaCha20, 6 NEON + 2 scalar blocks", "chacha20", NEON, _wide(4.45, 4.40, 2.40)),
    Case("ChaCha20, 4 + 1", "chacha20", NEON, _wide(4.06, 4.15, 2.90), 1280, short_loop=True),
    Case("Poly1305, scalar", "poly1305", SCALAR, _wide(2.69, 2.70, 2.60)),
    Case("Poly1305, NEON", "poly1305", NEON, _wide(1.47, 1.14, 1.00)),
    Case("SHA-256, scalar", "sha256", SCALAR, _wide(15.5, 11.6, 9.5)),
    Case("SHA-256, by its instructions", "sha256", SHA2, _wide(2.38, 2.31, 1.60)),
    Case("SHA-512, scalar", "sha512", SCALAR, _wide(10.0, 7.51, 6.05)),
    Case("SHA3-256, scalar", "keccak_scalar", SCALAR, _wide(13, 12, 7.9), 1088),
    Case("libgcrypt's ChaCha20-Poly1305", "chacha20poly1305", NEON, _wide(6.59, 5.11)),
]


@dataclass(frozen=True)
class Result:
    case: Case
    core: str
    cycles: float  # a byte
    output: bytes  # of the longer call

    @property
    def error(self) -> float:
        return self.cycles / self.case.published[self.core] - 1


def build(folder: Path, target: str) -> Path:
    compiler = f"{TRIPLES[target]}-gcc"
    peers = [BUILD / peer / "usr/lib" / TRIPLES[target] / library for peer, library in PEERS[target].items()]
    if not shutil.which(compiler) or not all(peer.exists() for peer in peers):
        raise ModelError(f"calibration needs {compiler} and Debian's {target} peers; `make setup` fetches both")
    driver, source = folder / f"calibration-{target}", Path(__file__).with_suffix(".c")
    subprocess.run([compiler, "-O2", "-Wall", "-Wextra", "-static", source, *peers, "-o", driver], check=True)
    return driver


def _keep_to_short_loop(program: Program) -> None:
    """Takes out the branch after `cmp x2, #512`, as the published figure is for a version without it."""
    start = program.address("ChaCha20_neon")
    compare = program.read(start, 128).index((0xF108005F).to_bytes(4, "little"))
    program.write(start + compare + 4, (0xD503201F).to_bytes(4, "little"))


def run_case(driver: Path, core: str, case: Case, assume: Mapping[str, int] | None = None) -> Result:
    def reset() -> None:
        program.write("out", bytes(len(INPUT)))

    program = Program(driver, core=core)
    if case.short_loop:
        _keep_to_short_loop(program)
    program.write("OPENSSL_armcap_P", case.features.to_bytes(4, "little"))
    program.write("in", INPUT)
    program.write("key", KEY)
    short, long = (record(program, case.function, n * case.length, between=reset).time(assume) for n in (1, 2))
    return Result(case, core, (long.cycles - short.cycles) / case.length, program.read("out", len(INPUT)))


def calibrate(driver: Path, core: str, assume: Mapping[str, int] | None = None) -> list[Result]:
    return [run_case(driver, core, case, assume) for case in CASES if core in case.published]


def median_error(results: list[Result]) -> float:
    return median(abs(result.error) for result in results)


def table(columns: Sequence[list[Result]]) -> Iterator[str]:
    """A column for each core; a cell has the published figure, the modelled one and the error."""
    cells = [
        {r.case.title: f"{r.case.published[r.core]:g}, {r.cycles:.2f}, {r.error:+.0%}" for r in results}
        for results in columns
    ]
    yield f"| Published, modelled, error | {' | '.join(CORES[results[0].core].title for results in columns)} |"
    yield "|---" * (1 + len(columns)) + "|"
    for title in cells[0]:
        yield f"| {title} | {' | '.join(column.get(title, '') for column in cells)} |"
    yield f"| Median of the absolute errors | {' | '.join(f'{median_error(results):.1%}' for results in columns)} |"


def main() -> None:
    with TemporaryDirectory() as scratch:
        for target in TRIPLES:
            driver = build(Path(scratch), target)
            cores = [name for name, core in CORES.items() if core.machine.target == target]
            print(*table([calibrate(driver, core) for core in cores]), "", sep="\n")
            if target == "arm":
                print("With hold=1:", *table([calibrate(driver, "a8", {"hold": 1})]), "", sep="\n")


if __name__ == "__main__":
    try:
        main()
    except ModelError as error:
        sys.exit(f"calibration: {error}")

"""The options that several commands of tools/benchmark share."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from . import modelled
from .cores import CORES, Core, cores_of
from .files import BenchError


def _build_folder(text: str) -> Path:
    """As make will see it, which runs in the project's folder."""
    if re.search(r"[\s:%#$;]", text) or not text:
        raise argparse.ArgumentTypeError(f"make cannot build in '{text}'")
    return Path(text)


def extra_file(text: str) -> Path:
    if not re.fullmatch(r"[\w./+@,=-]+\.[sc]", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a .s or .c file with a plain name")
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text).resolve()


def core_list(text: str) -> list[Core]:
    chosen = []
    for word in map(str.strip, text.lower().split(",")):
        if not (named := [CORES[word]] if word in CORES else cores_of(word)):
            raise argparse.ArgumentTypeError(f"no core is called '{word}'; there are {', '.join(CORES)}, and arm64")
        chosen += named
    return [core for core in CORES.values() if core in chosen]


def building() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--build", type=_build_folder, default=Path("build"), metavar="DIR", help="make's BUILD")
    return parser


def modelling() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--core", type=core_list, metavar="LIST", help="of a8, a53, a72, n1; arm64 is the last three")
    return parser


def timing() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False, parents=[building()])
    parser.add_argument("--no-avx512", action="store_true", help="hold the peers to AVX2")
    parser.add_argument("--counter", metavar="NAME", help="perf_event, pmccntr, tsc or clock")
    parser.add_argument("--busy", action="store_true", help="keep the core's other thread busy")
    parser.add_argument("--busy-cpu", metavar="N", help="the same, where the system hides that CPU N is that thread")
    return parser


def native_words(arguments: argparse.Namespace) -> list[str]:
    """Those options that qkern-bench takes."""
    given = {name: getattr(arguments, name, None) for name in ("lengths", "only", "counter", "unaligned", "no_avx512")}
    given["busy"] = arguments.busy_cpu or arguments.busy
    return [
        "--" + name.replace("_", "-") + ("" if value is True else f"={value}")
        for name, value in given.items()
        if value not in (None, False)
    ]


def need_models(build: Path, cores: Sequence[Core]) -> None:
    for arch in dict.fromkeys(core.arch for core in cores):
        if obstacle := modelled.obstacle(build, arch):
            raise BenchError(f"{obstacle}; `make setup` installs it")

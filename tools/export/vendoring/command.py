"""The command line of tools/vendor."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import Refusal, version
from . import build_files, folder, parts
from .contents import SETTINGS, Copy


def _prefix(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", text):
        raise argparse.ArgumentTypeError(f"'{text}' must be a letter, then letters, digits or underscores, as in my_")
    return text


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vendor",
        description="Copies the sources that some parts of qkern need, renamed. See docs/dropping-in.md.",
        epilog="example: tools/vendor --arch arm --prefix my_ --into crypto chacha20 ed25519",
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="all that the copy is to hold")
    parser.add_argument("--arch", choices=SETTINGS, help="whose kernels to take; generic is portable C alone")
    parser.add_argument("--prefix", type=_prefix, default="qk_", help="replaces qk_ in every name (default: qk_)")
    parser.add_argument("--into", metavar="DIR", help="made if it is missing")
    parser.add_argument("--build", choices=build_files.SYSTEMS, action="append", help="add a file for it to include")
    parser.add_argument("--list", action="store_true", help="name the parts")
    parser.add_argument("--version", action="version", version=f"qkern {version()}")
    return parser


def _vendor(arguments: argparse.Namespace) -> None:
    chosen = parts.choose(arguments.parts)
    given = {"--arch": arguments.arch, "--into": arguments.into, "a part (see --list)": chosen}
    if missing := [name for name, value in given.items() if not value]:
        raise Refusal(f"give {' and '.join(missing)}")
    into, prefix = Path(arguments.into), arguments.prefix
    systems = sorted(set(arguments.build or ()))
    files = Copy(arguments.arch, prefix, chosen, systems).files()
    about = {"qkern": version(), "arch": arguments.arch, "prefix": prefix, "parts": [part.name for part in chosen]}
    for name in folder.write(into, prefix, files, about | ({"build": systems} if systems else {})):
        print(f"Removed {into / name}, which this copy does not need.")
    ends = [end for end in (".c", ".s", ".S") if any(name.endswith(end) for name in files)]
    sources = " and ".join(str(into / f"*{end}") for end in ends)
    print(f"{into} has {', '.join(part.name for part in chosen)} of qkern {version()}, in {len(files) + 1} files.")
    print(f"Compile {sources}, include {prefix}qkern.h, and see that {prefix}selftest() returns 0.")


def main(words: Sequence[str] | None = None) -> int:
    """0, or 2 after a refusal."""
    try:
        arguments = _parser().parse_intermixed_args(words)
        if arguments.list:
            print("\n".join(f"{name:18}{part.summary}" for name, part in parts.available().items()))
        else:
            _vendor(arguments)
    except Refusal as refusal:
        print(f"vendor: {refusal}", file=sys.stderr)
    except OSError as error:
        print(f"vendor: {error.filename or 'output'}: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 2

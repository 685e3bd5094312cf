"""The command line: python3 -m qhasm --target arm FILE.q -o FILE.s"""

import argparse
import gc
import os
import stat
import sys
import tempfile

from qhasm import Mistake, translate
from qhasm.targets import TARGETS

_MOST_WARNINGS = 20


def _write(path: str, text: bytes) -> None:
    """Replaces the file in one step, so that a failure leaves the old one whole."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must not be replaced
        with open(path, "wb") as device:
            device.write(text)
        return
    path = os.path.realpath(path)
    umask = os.umask(0)
    os.umask(umask)
    mode = stat.S_IMODE(os.stat(path).st_mode) if os.path.exists(path) else 0o666 & ~umask
    descriptor, temporary = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".qhasm-")
    try:
        with open(descriptor, "wb") as stream:
            stream.write(text)
        os.chmod(temporary, mode)
        os.replace(temporary, path)
    except BaseException:
        os.unlink(temporary)
        raise


def _run(options: argparse.Namespace, warnings: list[str]) -> None:
    source, output = options.source, options.output
    if output and os.path.isfile(output) and os.path.isfile(source) and os.path.samefile(output, source):
        raise Mistake(f"the output would overwrite the source, {source}")
    text = translate(source, options.target, options.constant_time, warnings).encode(errors="replace")
    try:
        if output is None:
            with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
                stream.write(text)
        else:
            _write(output, text)
    except OSError as error:
        raise Mistake(f"cannot write {output or 'to standard output'}: {error.strerror}") from None


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m qhasm", description="Translate a qhasm file to assembly.")
    parser.add_argument("--target", required=True, choices=list(TARGETS))
    parser.add_argument(
        "--constant-time", action="store_true", help="refuse a branch or an address that depends on a secret"
    )
    parser.add_argument("-o", "--output", metavar="FILE.s", help="where to write (default: standard output)")
    parser.add_argument("source", metavar="FILE.q")
    options = parser.parse_args()
    gc.disable()  # nearly all that is made lives to the end, and collecting costs a third of the time
    warnings: list[str] = []
    try:
        _run(options, warnings)
    except Mistake as mistake:
        print(mistake, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    for warning in warnings[:_MOST_WARNINGS]:
        print(warning, file=sys.stderr)
    if len(warnings) > _MOST_WARNINGS:
        print(f"qhasm: {len(warnings) - _MOST_WARNINGS} more warnings", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())

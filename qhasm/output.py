"""Writing results, whole or not at all."""

import os
import stat
import sys
import tempfile

from qhasm.mistakes import Mistake


def write_output(path: str | None, text: str) -> None:
    """None or "-" is standard output."""
    data = text.encode(errors="replace")
    try:
        if path is None or path == "-":
            with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
                stream.write(data)
        else:
            replace_file(path, data)
    except OSError as error:
        raise Mistake(f"cannot write {path or 'to standard output'}: {error.strerror}") from None


def replace_file(path: str, text: bytes) -> None:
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

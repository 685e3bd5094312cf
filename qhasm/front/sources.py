"""Finding and loading source files."""

import os
import sys
from dataclasses import dataclass, field

from qhasm import limits
from qhasm.mistakes import File, Mistake

STANDARD_INPUT = "<stdin>"


@dataclass(slots=True)
class Options:
    constant_time: bool = False
    include_directories: list[str] = field(default_factory=list)
    definitions: dict[str, str] = field(default_factory=dict)
    default_target: str | None = None  # for a file that names none


@dataclass(slots=True)
class Sources:
    include_directories: list[str] = field(default_factory=list)
    paths: dict[str, None] = field(default_factory=dict)  # of the files loaded so far, in order

    def main(self, path: str) -> tuple[File, str]:
        """The path "-" is standard input."""
        file = File(STANDARD_INPUT, STANDARD_INPUT) if path == "-" else File(path, os.path.basename(path))
        return file, self.load(file)

    def find(self, name: str, includer: File) -> File:
        """Looks beside the including file, and then in each include directory."""
        beside = os.path.dirname(includer.path)
        paths = [os.path.join(folder, name) for folder in (beside, *self.include_directories)]
        path = next((path for path in paths if os.path.exists(path)), paths[0])
        if os.path.exists(path) and not os.path.isfile(path):
            raise Mistake(f"cannot include {path}: it is not a regular file")
        shown = os.path.normpath(os.path.join(os.path.dirname(includer.name), name) if path == paths[0] else name)
        if "\0" not in path and os.path.realpath(os.path.normpath(path)) == os.path.realpath(path):
            path = os.path.normpath(path)
        return File(path, os.path.basename(shown) if os.path.isabs(shown) else shown)

    def load(self, file: File) -> str:
        try:
            if file.path == STANDARD_INPUT:
                data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
            else:
                with open(file.path, "rb") as stream:
                    data = stream.read(limits.FILE_BYTES + 1)
                self.paths[file.path] = None
        except IsADirectoryError:
            raise Mistake(f"cannot read {file.path}: it is a directory") from None
        except (OSError, ValueError) as error:
            raise Mistake(f"cannot read {file.path}: {getattr(error, 'strerror', error)}") from None
        if len(data) > limits.FILE_BYTES:
            raise Mistake(f"{file.path} is larger than {limits.FILE_BYTES >> 20} MiB")
        data = data.removeprefix(b"\xef\xbb\xbf")
        if b"\n" not in data:  # lines that end in CR alone would be one long comment
            data = data.replace(b"\r", b"\n")
        try:
            return data.decode()
        except UnicodeDecodeError:
            return data.decode("latin-1")

"""Lists the cases of a file, or of all files in a folder or a zip archive: python3 -m vectorfiles PATH"""

from __future__ import annotations

import json
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from . import acvp, cavp, sign_input
from .entries import Entry

File = Path | zipfile.Path
UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


def text_of(file: File) -> str:
    """Only a comment has any use for a byte that does not decode."""
    data = file.read_bytes()
    return data.decode(json.detect_encoding(data), errors="replace")


def inside(folder: File) -> list[File]:
    return sorted((file for file in folder.iterdir() if not file.name.startswith((".", "__MACOSX"))), key=str)


def entries_of_file(file: File, folder: File) -> list[Entry]:
    text = text_of(file)
    lines = re.split(r"\r\n|\r|\n", text)
    if file.name.lower().endswith(".json") or (text.lstrip().startswith(("{", "[")) and '"testGroups"' in text):
        answer_files = (text_of(other) for other in inside(folder) if acvp.holds_answers(other.name))
        cases = acvp.entries(file.name, text, answer_files)
    elif cavp.recognises(file.name, lines):
        cases = cavp.entries(file.name, lines)
    elif sign_input.recognises(file.name, lines):
        cases = sign_input.entries(lines)
    else:
        return [Entry("own", "", str(file)), *(Entry("line", f":{n}", line) for n, line in enumerate(lines, 1))]
    return [Entry("file", "", str(file)), *cases]


def entries(file: File, folder: File) -> Iterator[Entry]:
    try:
        if isinstance(file, Path) and file.suffix.lower() == ".zip" and file.is_file():
            file = zipfile.Path(file)
        if file.is_dir():
            for each in inside(file):
                yield from entries(each, file)
        else:
            yield from entries_of_file(file, folder)
    except UNREADABLE as error:
        yield Entry("file", "", str(file))
        yield Entry("fail", "", getattr(error, "strerror", None) or str(error))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    path = Path(sys.argv[1])
    for entry in entries(path, path.parent):
        sys.stdout.buffer.write(f"{entry}\n".encode(errors="surrogateescape"))

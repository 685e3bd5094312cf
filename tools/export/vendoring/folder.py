"""Writes a copy into the user's folder. A manifest of hashes tells our own unchanged files from all others."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from .. import Refusal
from .build_files import MESON_FILE

FORMAT, VERSION = "qkern-vendor", 1


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read(path: Path) -> bytes:
    """As it was written, though git may since have given it the line ends of Windows."""
    return path.read_bytes().replace(b"\r\n", b"\n")


def _hash_on_disk(path: Path) -> str | None:
    """None for anything but a plain file."""
    return _hash(_read(path)) if path.is_file() and not path.is_symlink() else None


def _serialised(members: Mapping[str, object]) -> bytes:
    return (json.dumps(members, indent=2) + "\n").encode()


def _recorded(manifest: Path, prefix: str) -> dict[str, str]:
    """The hash of each file that the last run wrote."""
    if not os.path.lexists(manifest):
        return {}
    foreign = Refusal(f"{manifest} is not as this tool wrote it; nothing was written")
    try:
        content = _read(manifest) if _hash_on_disk(manifest) else b""
        members = json.loads(content)
        if members["format"] == FORMAT and members["version"] != VERSION:
            raise Refusal(f"{manifest} has format version {members['version']}; this qkern reads version {VERSION}")
        files = dict(members["files"])
        plain_names = all(name.startswith(prefix) and name == Path(name).name for name in set(files) - {MESON_FILE})
    except (ValueError, TypeError, KeyError, AttributeError):
        raise foreign from None
    if members["format"] != FORMAT or not plain_names or content != _serialised(members):
        raise foreign
    return files


def _check_case(folder: Path, manifest: str) -> None:
    """On macOS and Windows, two such copies would have the same files."""
    alike = [name for name in (os.listdir(folder) if folder.is_dir() else ()) if name.lower() == manifest.lower()]
    if alike and manifest not in alike:
        raise Refusal(f"{folder / alike[0]} is of a copy whose prefix differs only in case; nothing was written")


def write(folder: Path, prefix: str, texts: Mapping[str, str], about: Mapping[str, object]) -> list[str]:
    """Returns the names of the files that it removed: those of the last run which this one does not need."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise Refusal(f"{folder} is not a folder")
    contents = {name: text.encode() for name, text in texts.items()}
    hashes = {name: _hash(content) for name, content in contents.items()}
    manifest = f"{prefix}manifest.json"
    _check_case(folder, manifest)
    recorded = _recorded(folder / manifest, prefix)
    found = {name: _hash_on_disk(folder / name) for name in {*hashes, *recorded} if os.path.lexists(folder / name)}
    obstacles = [
        f"{folder / name} {'has been changed' if name in recorded else 'was not written by this tool'}"
        for name, on_disk in sorted(found.items())
        if on_disk is None or on_disk not in (recorded.get(name), hashes.get(name))
    ]
    if obstacles:
        raise Refusal("\n    ".join(["nothing was written, as these files are in the way:", *obstacles]))

    new = {name: content for name, content in contents.items() if found.get(name) != hashes[name]}
    new[manifest] = _serialised({"format": FORMAT, "version": VERSION, **about, "files": hashes})
    unneeded = sorted(set(found) - set(hashes))
    # All is written aside first, so that a full disk leaves the folder as it was.
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        with tempfile.TemporaryDirectory(prefix=".vendor-", dir=nearest) as aside:
            for name, content in new.items():
                Path(aside, name).write_bytes(content)
            folder.mkdir(parents=True, exist_ok=True)
            for name in unneeded:
                (folder / name).unlink()
            for name in new:
                Path(aside, name).replace(folder / name)
    except OSError as error:
        raise Refusal(f"cannot write into {folder}: {error.strerror}") from None
    return unneeded

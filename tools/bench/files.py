"""Versioned JSON files that hold a dataclass, and writing that leaves no half of a file."""

import json
import os
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from types import GenericAlias
from typing import Any, NamedTuple, get_args, get_origin

PROJECT = Path(__file__).resolve().parents[2]


class BenchError(Exception):
    """Something that the user should be told in one line."""


class Format(NamedTuple):
    name: str
    version: int
    description: str
    kind: type

    def parse(self, text: str | bytes, source: str) -> Any:
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise BenchError(f"{source} is not JSON: {error}") from error
        if not isinstance(data, dict) or data.get("format") != self.name:
            raise BenchError(f"{source} is not {self.description}")
        if (version := data.get("version")) != self.version:
            raise BenchError(f"{source} has format version {version}; this qkern reads version {self.version}")
        try:
            return _read(self.kind, data, "the file")
        except ValueError as error:
            raise BenchError(f"{source} is damaged: {error}") from error

    def load(self, path: Path) -> Any:
        return self.parse(path.read_bytes(), str(path))

    def save(self, value: object, path: Path) -> None:
        """A line for each member, and for each object of a list."""
        members = {"format": self.name, "version": self.version, **vars(value)}
        lines = [
            f'"{name}":{json.dumps(each, default=_members, separators=(",", ":"))}' for name, each in members.items()
        ]
        write_whole(path, "{" + ",\n".join(lines).replace('},{"', '},\n {"') + "}\n")


def _members(value: Any) -> dict[str, object]:
    """Without those that have their default."""
    return {f.name: each for f in fields(value) if (each := getattr(value, f.name)) != f.default}


def _read(kind: Any, value: object, where: str) -> Any:
    """`value` as a `kind`. Members that this version does not know are passed over."""
    if isinstance(kind, GenericAlias):
        item_kind = get_args(kind)[-1]
        if isinstance(value, list) and get_origin(kind) is list:
            return [_read(item_kind, item, where) for item in value]
        if isinstance(value, dict) and get_origin(kind) is dict:
            return {key: _read(item_kind, item, where) for key, item in value.items()}
    elif kind is float:
        if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e18:
            return value
    elif not is_dataclass(kind):
        if type(value) is kind:
            return value
    elif isinstance(value, dict) and isinstance(kind, type):
        for f in fields(kind):
            if f.name not in value and f.default is MISSING and f.default_factory is MISSING:
                raise ValueError(f"'{f.name}' is missing")
        return kind(**{f.name: _read(f.type, value[f.name], f.name) for f in fields(kind) if f.name in value})
    raise ValueError(f"'{where}' holds the wrong kind of value")


def check_writable(path: Path) -> None:
    """To be asked before a long run, so that its results are not lost at the end."""
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise BenchError(f"{path} cannot be written")


def write_whole(path: Path, text: str) -> None:
    """Leaves the old file or the new one, never a part."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

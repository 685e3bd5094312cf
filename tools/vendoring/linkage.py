"""Which files a set of functions needs, found as a linker would find it, but from the sources."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from . import PROJECT, Refusal
from .preprocessor import COMMENT, INCLUDE, Preprocessor, included

PREDEFINED = {
    "arm": ("__GNUC__", "__ELF__", "__linux__", "__arm__", "__ARMEL__"),
    "amd64": ("__GNUC__", "__ELF__", "__linux__", "__x86_64__", "__LP64__"),
    "generic": ("__GNUC__", "QK_GENERIC"),
}
C_FOLDERS = ("ref", "glue/*")
SYMBOL = re.compile(r"(qk|hs|hsga)_\w+")


class Unit(NamedTuple):
    defines: set[str]
    uses: set[str]


def _declarations(tokens: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """For each declaration at file scope: its tokens outside all brackets, and those of its body or initialiser."""
    head: list[str] = []
    body: list[str] = []
    depth = 0
    for token in tokens:
        if body or (depth == 0 and (token == "=" or (token == "{" and head[-1:] == ["("]))):
            body.append(token)
        elif depth == 0:
            head.append(token)
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth == 0 and (token == ";" or (token == "}" and body[:1] == ["{"])):
            yield head, body
            head, body = [], []


def _c_unit(source: Path, arch: str) -> Unit:
    defines, uses = set(), set()
    inlined = {}
    for head, body in _declarations(Preprocessor(PREDEFINED[arch]).read(source)):
        names = [token for token in head if token.isidentifier() and not token.startswith("__")]
        only_declares = not body and ("(" in head or not {"extern", "typedef", "enum", "struct"}.isdisjoint(head))
        if only_declares or not names:
            continue
        if "inline" in head:
            inlined[names[-1]] = body
        else:
            uses.update(body)
        if "static" not in head:
            defines.add(names[-1])
    while called := uses & set(inlined):
        uses.update(token for name in called for token in inlined.pop(name))
    return Unit(defines, set(filter(SYMBOL.fullmatch, uses)) - defines)


@cache
def units(arch: str) -> dict[Path, Unit]:
    """Every object of the library for this architecture."""
    found = {path: _c_unit(path, arch) for folder in C_FOLDERS for path in sorted(PROJECT.glob(f"{folder}/*.c"))}
    for path in sorted(PROJECT.glob(f"{arch}/*.s")):
        found[path] = Unit(set(re.findall(r"\.globl (\w+)", path.read_text(encoding="utf-8"))), set())
    return found


def sources_for(functions: Iterable[str], arch: str) -> set[Path]:
    """The .c and .s files. With them come those of the generic build, so that the C files build anywhere."""
    chosen: set[Path] = set()
    homes = {
        each: {name: path for path, unit in units(each).items() for name in unit.defines} for each in (arch, "generic")
    }
    for name in functions:
        if name not in homes[arch]:
            raise Refusal(f"{name} is declared, but no source defines it")
        chosen.add(homes[arch][name])
    while True:
        used = {
            home[name]
            for each, home in homes.items()
            for path in chosen & set(units(each))
            for name in units(each)[path].uses & set(home)
        }
        if used <= chosen:
            return chosen
        chosen |= used


def with_includes(sources: Iterable[Path]) -> set[Path]:
    found = set(sources)
    unread = [path for path in found if path.suffix == ".c"]
    while unread:
        path = unread.pop()
        text = COMMENT.sub("", path.read_text(encoding="utf-8"))
        new = {included(path, name) for _, name in INCLUDE.findall(text)} - found
        found |= new
        unread += new
    return found

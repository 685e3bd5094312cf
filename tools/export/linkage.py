"""Which files a set of functions needs, found as a linker would find it, but from the sources."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from . import PROJECT, Refusal
from .preprocessor import COMMENT, INCLUDE, Preprocessor, included
from .variants import VARIANTS_H

TARGET_H = PROJECT / "glue/core/target.h"
LINUX = ("__GNUC__", "__ELF__", "__linux__", "__unix__")
PREDEFINED = {
    "arm": (*LINUX, "__arm__", "__ARMEL__", "__ARM_EABI__", "__ARM_ARCH_ISA_ARM"),
    "arm64": (*LINUX, "__aarch64__", "__AARCH64EL__", "__LP64__", "__ARM_NEON"),
    "amd64": (*LINUX, "__x86_64__", "__LP64__"),
    "generic": ("__GNUC__", "QK_GENERIC"),
}
C_FOLDERS = ("ref", "glue/*")
SYMBOL = re.compile(r"(qk|hs|hsga)_\w+")


class Build(NamedTuple):
    arch: str
    macros: tuple[str, ...] = ()
    table: str = ""  # in place of variants.h


class Unit(NamedTuple):
    defines: set[str]
    uses: set[str]
    own_uses: frozenset[str] = frozenset()  # of what it defines itself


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


@cache
def _unit(source: Path, build: Build) -> Unit:
    if source.suffix == ".s":
        return Unit(set(re.findall(r"\.globl (\w+)", source.read_text(encoding="utf-8"))), set())
    preprocessor = Preprocessor([*PREDEFINED[build.arch], *build.macros], {VARIANTS_H: build.table})
    defines, uses = set(), set()
    inlined = {}
    for head, body in _declarations(preprocessor.read(source)):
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
    return Unit(defines, set(filter(SYMBOL.fullmatch, uses)) - defines, frozenset(uses & defines))


@cache
def _homes(arch: str) -> dict[str, Path]:
    """The file that defines each name, in the library for this architecture."""
    patterns = [*(f"{folder}/*.c" for folder in C_FOLDERS), f"{arch}/*.s"]
    paths = [path for pattern in patterns for path in sorted(PROJECT.glob(pattern))]
    return {name: path for path in paths for name in _unit(path, Build(arch)).defines}


def uses(sources: Iterable[Path], build: Build) -> set[str]:
    """The library's names that these files call or read."""
    return {name for path in sources for name in _unit(path, build).uses} & _homes(build.arch).keys()


def all_uses(sources: Collection[Path], build: Build) -> set[str]:
    """The same, with what a file uses of its own."""
    return uses(sources, build).union(*(_unit(path, build).own_uses for path in sources))


def sources_for(functions: Collection[str], builds: Sequence[Build], unused: Collection[str] = ()) -> set[Path]:
    """The .c and .s files that serve all these builds. `unused` are names that the compiler will see are dead."""
    homes = _homes(builds[0].arch)
    if missing := set(functions) - homes.keys():
        raise Refusal(f"{min(missing)} is declared, but no source defines it")
    chosen = {homes[name] for name in functions}
    while True:
        used = {_homes(build.arch)[name] for build in builds for name in uses(chosen, build) if name not in unused}
        if used <= chosen:
            return chosen
        chosen |= used


def target_header(settings: str) -> str:
    """The text of target.h, with a copy's own settings at its top."""
    guard = "#define QK_TARGET_H\n\n"
    return TARGET_H.read_text(encoding="utf-8").replace(guard, f"{guard}{settings}\n")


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

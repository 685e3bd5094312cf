"""The files of a copy: their names and their texts."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import PROJECT, Refusal, linkage, version
from ..preprocessor import COMMENT, INCLUDE, included
from . import assembly, binding, build_files, headers
from .parts import HEADERS, IN_EVERY_COPY, Part, functions_of, part_of, public_functions

QKERN_H, HASHSTREAM_H, NACL_H = HEADERS
SELFTEST_C = Path(__file__).resolve().with_name("selftest.c")
INNER = "qkern_inner.h"
RENAMED = re.compile(r"qk_|QK_|\b(?:hs_|hsga_|HS_|HSGA_|QKERN_|HASHSTREAM_)")

SELFTEST_DECLARATION = """
/* Runs each part of this copy on fixed inputs, with the kernels that this CPU gets. 0 if all answers are right. */
int qk_selftest(void);
"""
SETTINGS = {
    "arm": "#ifndef __arm__\n#define QK_GENERIC /* this copy has kernels for ARM alone */\n#endif\n",
    "arm64": "#ifndef __aarch64__\n#define QK_GENERIC /* this copy has kernels for 64-bit ARM alone */\n#endif\n",
    "amd64": "#ifndef __x86_64__\n#define QK_GENERIC /* this copy has kernels for amd64 alone */\n#endif\n",
    "generic": "#define QK_GENERIC /* this copy has no kernels */\n",
    "all": "#define QK_RESPELT /* this copy has kernels for every machine and format */\n",
}


def _insert_after(text: str, pattern: str, addition: str) -> str:
    found = re.search(pattern, text)
    if not found:
        raise Refusal(f"the sources have changed: no line matches {pattern}")
    return text[: found.end()] + addition + text[found.end() :]


def _is_public(path: Path) -> bool:
    return QKERN_H.parent in path.parents


@dataclass
class Copy:
    arch: str
    prefix: str
    parts: Sequence[Part]
    build_systems: Sequence[str] = ()

    def files(self) -> dict[str, str]:
        # With the files of the generic build, so that the C files build anywhere.
        builds = list(map(linkage.Build, linkage.PREDEFINED if self.arch == "all" else (self.arch, "generic")))
        sources = linkage.sources_for([*IN_EVERY_COPY, *functions_of(self.parts)], builds)
        texts = {path: path.read_text(encoding="utf-8") for path in linkage.with_includes([*sources, QKERN_H])}
        borrowed = self._borrowed(sources)
        texts[SELFTEST_C] = self._selftest(texts)
        texts[linkage.TARGET_H] = linkage.target_header(SETTINGS[self.arch])
        self._keep_calls_direct(texts, set().union(*(linkage.all_uses(sources, build) for build in builds)))
        self._fit_kernels(texts)
        names = {path: self._file_name(path) for path in [*HEADERS, *texts]}
        inner_names = {**names, QKERN_H: self.prefix + INNER} if borrowed else names

        files = {self.prefix + "LICENSE": (PROJECT / "LICENSE").read_text(encoding="utf-8")}
        if borrowed:
            files[self.prefix + INNER] = self._rename(self._inner_header(borrowed), {QKERN_H: names[QKERN_H]}, QKERN_H)
        if HASHSTREAM_H in texts:
            texts[HASHSTREAM_H] = headers.cut(texts[HASHSTREAM_H], self.parts).replace(
                "#ifdef HASHSTREAM_GA\n#endif", '#ifdef HASHSTREAM_GA\n#error "this copy has no Hashstream/GA"\n#endif'
            )
        if NACL_H in texts:
            texts[NACL_H] = texts[NACL_H].replace("Link with -lqkern-nacl -lqkern, and see", "See")
        texts[QKERN_H] = self._public_header(texts[QKERN_H], HASHSTREAM_H in texts)
        self._check_for_clashes([text for path, text in texts.items() if path.suffix != ".s"])
        for path, text in texts.items():
            files[names[path]] = self._rename(text, names if _is_public(path) else inner_names, path)
        compiled = sorted("qk_" + name[len(self.prefix) :] for name in files if name.endswith((".c", ".s", ".S")))
        for system in self.build_systems:
            files[self._renamed(build_files.name(system))] = self._renamed(build_files.text(system, compiled))
        return dict(sorted(files.items()))

    def _keep_calls_direct(self, texts: dict[Path, str], called: set[str]) -> None:
        for path, text in texts.items():
            if path.suffix == ".h" and not _is_public(path):
                texts[path] = binding.with_hidden_functions(text)
        public_headers = [path.name for path in (HASHSTREAM_H, QKERN_H) if path in texts]
        own = {name for name in public_functions() if name in called and not name.startswith("qk_nacl_")}
        texts[binding.BINDING_C] += binding.table(own, public_headers)

    def _fit_kernels(self, texts: dict[Path, str]) -> None:
        for path in [path for path in texts if path.suffix == ".s"]:
            texts[path] = assembly.hidden(texts[path])
            if self.arch == "all":
                texts[path] = assembly.guarded(texts[path], path.parent.name)
                texts[assembly.NO_KERNEL_H] = assembly.NO_KERNEL_H.read_text(encoding="utf-8")

    def _borrowed(self, sources: set[Path]) -> list[Part]:
        """Parts that were not asked for but that the sources are built on, as Ed25519 is on SHA-512."""
        named = set()
        for path in linkage.with_includes(sources):
            if path.parent.name != "ref" and not _is_public(path):
                named.update(re.findall(r"\w+", COMMENT.sub("", path.read_text(encoding="utf-8"))))
        public = set(re.findall(r"\w+", COMMENT.sub("", QKERN_H.read_text(encoding="utf-8"))))
        return sorted({part for part in map(part_of, named & public) if part and part not in self.parts})

    def _file_name(self, path: Path) -> str:
        """One folder holds them all, and no two give an object of the same name."""
        if path.suffix == ".s" and self.arch == "all":
            return f"{self.prefix}{path.parent.name}_{path.stem}.S"
        return self.prefix + ("ref_" if path.parent.name == "ref" and path.name != "ref.h" else "") + path.name

    def _public_header(self, text: str, has_hashstream: bool) -> str:
        names = ", ".join(part.name for part in self.parts)
        machines = "all machines" if self.arch == "all" else self.arch
        title = f"/* From qkern {version()}, for {machines}: {names}.\n * SPDX-License-Identifier: 0BSD\n"
        text = headers.cut(title + text[text.index(" *\n") :], self.parts)
        if has_hashstream:
            text = _insert_after(text, r"#include <stdint.h>\n", '\n#include "hashstream.h"\n')
        return _insert_after(text, r"#define QK_VERSION .*\n", SELFTEST_DECLARATION)

    def _inner_header(self, borrowed: Sequence[Part]) -> str:
        declarations = headers.cut(QKERN_H.read_text(encoding="utf-8"), borrowed, common=False).strip()
        return (
            "/* What the parts of this copy are built on. Not part of its interface. */\n"
            f'#ifndef QKERN_INNER_H\n#define QKERN_INNER_H\n\n#include "qkern.h"\n\n{declarations}\n\n#endif\n'
        )

    def _selftest(self, others: Collection[Path]) -> str:
        """Drops the function part_NAME of each absent part, the line that calls it, and headers not among `others`."""
        absent = rf"part_(?!(?:{'|'.join(part.name for part in self.parts)})\b)\w+"
        text = SELFTEST_C.read_text(encoding="utf-8")
        for directive, name in INCLUDE.findall(text):
            if included(SELFTEST_C, name) not in others:
                text = text.replace(f'{directive}"{name}"\n', "")
        text = re.sub(rf"^(?:/\*.*\n)?static \w+ {absent}(?s:.*?)^}}\n\n", "", text, flags=re.M)
        return re.sub(rf"^.*\b{absent}.*\n", "", text, flags=re.M)

    def _renamed(self, text: str) -> str:
        def new(old: re.Match[str]) -> str:
            prefix = self.prefix.upper() if old[0].isupper() else self.prefix
            return prefix if old[0].lower() == "qk_" else prefix + old[0]

        if not self.prefix.islower():  # My_ and my_ have the same macros, but must not have the same include guards
            text = re.sub(r"\b(?:QKERN|HASHSTREAM)\w*_H\b", rf"\g<0>_{'_'.join(map(str, self._capitals()))}", text)
        return RENAMED.sub(new, text)

    def _capitals(self) -> list[int]:
        return [place for place, letter in enumerate(self.prefix) if letter.isupper()]

    def _rename(self, text: str, file_names: dict[Path, str], source: Path) -> str:
        return INCLUDE.sub(lambda line: f'{line[1]}"{file_names[included(source, line[2])]}"', self._renamed(text))

    def _check_for_clashes(self, texts: Sequence[str]) -> None:
        words = {word for text in texts for word in re.findall(r"\w+", COMMENT.sub("", text))}
        changing = set(filter(RENAMED.search, words))
        if clashes := sorted((words - changing) & set(map(self._renamed, changing))):
            raise Refusal(f"the prefix '{self.prefix}' gives the name {clashes[0]}, which the sources already use")

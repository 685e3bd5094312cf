"""A public header cut down to some parts."""

from __future__ import annotations

import re
from collections.abc import Collection

from ..preprocessor import COMMENT
from .parts import Part, part_of

# A comment, a directive, a type or a prototype, with the rest of its last line; failing those, a line.
ITEM = re.compile(
    r"(?:/\*.*?\*/|#(?:\\\n|[^\n])*|typedef [^;]*\{.*?\n\}|(?:QK_VERDICT\n)?\w[^;{\n]*\([^;]*;)?[^\n]*\n", re.S
)


def _owner(item: str) -> Part | None:
    """The part of the name that an item declares. A macro that stands for another name goes with that name."""
    code = COMMENT.sub("", item)
    found = re.match(r"#define \w+ +([a-z]\w+)\s*$|#define (\w+)", code) or re.search(r"(\w+)\(|(\w+);\s*$", code)
    return part_of(found[1] or found[2]) if found else None


def cut(text: str, parts: Collection[Part], *, common: bool = True) -> str:
    """Keeps what belongs to `parts` and, if `common`, what belongs to no part. A comment goes with what follows it."""
    groups: list[list[str]] = []
    for item in ITEM.findall(text):
        if not groups or item.startswith("/*") or item == "\n":
            groups.append([])
        groups[-1].append(item)
    kept: list[str] = []
    next_is_kept = common
    for group in reversed(groups):
        comment, code = (group[:1], group[1:]) if group[0].startswith("/*") or group[0] == "\n" else ([], group)
        wanted = [item for item in code if (_owner(item) in parts if _owner(item) else common)]
        if code:
            next_is_kept = bool(wanted)
        kept[:0] = (comment if next_is_kept or comment == ["\n"] else []) + wanted
    return re.sub(r"\n{3,}", "\n\n", "".join(kept)).lstrip("\n")

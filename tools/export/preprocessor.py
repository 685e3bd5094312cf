"""As much of the C preprocessor as it takes to see which names a source file of this project defines and uses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from . import PROJECT, Refusal

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)
INCLUDE = re.compile(r'^(# *include )"(.+)"', re.M)
TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|##|\.\.\.|&&|\|\||[<>=!]=|<<|>>|\S""")


class Macro(NamedTuple):
    parameters: list[str] | None
    body: list[str]


@cache
def included(source: Path, name: str) -> Path:
    """The file that `#include "name"` means there, by the Makefile's search path."""
    for folder in (source.parent, PROJECT, PROJECT / "include"):
        if (folder / name).is_file():
            return (folder / name).resolve()
    raise Refusal(f"{source} includes {name}, which is missing")


@cache
def _lines(source: Path, text: str | None) -> list[str]:
    return COMMENT.sub(" ", (text or source.read_text(encoding="utf-8")).replace("\\\n", "")).splitlines()


def _arguments(tokens: list[str], opening: int) -> tuple[list[list[str]], int]:
    """The arguments in the parentheses that open at this index, and the index after them."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for at in range(opening + 1, len(tokens)):
        depth += (tokens[at] == "(") - (tokens[at] == ")")
        if depth < 0:
            return arguments, at + 1
        if tokens[at] == "," and depth == 0:
            arguments.append([])
        else:
            arguments[-1].append(tokens[at])
    raise Refusal(f"the call of the macro {tokens[opening - 1]} has no end")


class Preprocessor:
    def __init__(self, predefined: Iterable[str], replaced: Mapping[Path, str]) -> None:
        self.replaced = replaced  # texts to read in place of those files
        self.macros = {name: Macro(None, ["1"]) for name in predefined}

    def read(self, source: Path) -> list[str]:
        """The tokens that a compiler would see, but for those of system headers."""
        tokens: list[str] = []
        waiting: list[str] = []
        branches: list[list[bool]] = []  # for each open #if, which of its branches so far was taken
        for line in _lines(source, self.replaced.get(source)):
            directive = re.match(r"\s*#\s*(\w+)\s*(.*)", line)
            active = all(taken[-1] for taken in branches)
            if not directive:
                waiting += TOKEN.findall(line) if active else []
                continue
            tokens += self._expand(waiting)
            waiting = []
            word, rest = directive[1], directive[2].strip()
            if word in ("if", "ifdef", "ifndef"):
                condition = {"if": "", "ifdef": "defined ", "ifndef": "!defined "}[word] + rest
                branches.append([active and self._holds(condition)])
            elif word in ("elif", "else"):
                branches[-1].append(not any(branches[-1]) and (word == "else" or self._holds(rest)))
            elif word == "endif":
                branches.pop()
            elif active and word == "define":
                self._define(rest)
            elif active and word == "undef":
                self.macros.pop(rest, None)
            elif active and word == "include" and rest.startswith('"'):
                tokens += self.read(included(source, rest.strip('"')))
        return tokens + self._expand(waiting)

    def _define(self, text: str) -> None:
        name, *body = TOKEN.findall(text)
        if text[len(name) :].startswith("("):
            end = body.index(")")
            self.macros[name] = Macro(body[1:end:2], body[end + 1 :])
        else:
            self.macros[name] = Macro(None, body)

    def _holds(self, condition: str) -> bool:
        """Conditions that choose kernels only ask what is defined. Any other counts as false."""
        known = re.sub(r"defined\s*(?:\((\w+)\)|(\w+))", lambda m: str(int((m[1] or m[2]) in self.macros)), condition)
        python = {"&&": "and", "||": "or", "!": "not", "(": "(", ")": ")", "0": "0", "1": "1"}
        tokens = self._expand(TOKEN.findall(known))
        return set(tokens) <= set(python) and bool(eval(" ".join(python[token] for token in tokens)))

    def _expand(self, tokens: list[str], within: tuple[str, ...] = ()) -> list[str]:
        result: list[str] = []
        at = 0
        while at < len(tokens):
            name = tokens[at]
            macro = None if name in within else self.macros.get(name)
            at += 1
            if macro and macro.parameters is None:
                result += self._expand(macro.body, (*within, name))
            elif macro and tokens[at : at + 1] == ["("]:
                arguments, at = _arguments(tokens, at)
                result += self._expand(self._substitute(macro, arguments, within), (*within, name))
            else:
                result.append(name)
        return result

    def _substitute(self, macro: Macro, arguments: list[list[str]], within: tuple[str, ...]) -> list[str]:
        parameters = macro.parameters or []
        values = {name: arguments[i] for i, name in enumerate(parameters[: len(arguments)])}
        values["__VA_ARGS__"] = [token for rest in arguments[len(parameters) - 1 :] for token in (",", *rest)][1:]
        result: list[str] = []
        for i, token in enumerate(macro.body):
            value = values.get(token, [token])
            if i > 0 and macro.body[i - 1] == "##":
                result[-1:] = ["".join(result[-1:] + value[:1]), *value[1:]]
            elif macro.body[i + 1 : i + 2] == ["##"]:
                result += value or [""]
            elif token != "##":
                result += self._expand(value, within) if token in values else value
        return result

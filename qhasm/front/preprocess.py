"""The preprocessors that classic files were written for: maq's `@define` and `@include`, and cpp's `#include`."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from qhasm import limits
from qhasm.front.sources import Sources
from qhasm.mistakes import File, Line, Mistake, Origin

RawLine = tuple[File, int, str]

_MAQ = re.compile(r"^[ \t]*@", re.MULTILINE)
_DEFINE = re.compile(r"\s*@define[ \t]+(\w+)(?:\(([\w\s,]*)\))?(.*)", re.DOTALL | re.ASCII)
_INCLUDE = re.compile(r'\s*@include\s*"([^"]+)"\s*')
_CPP_INCLUDE = re.compile(r'^[ \t]*#(?=include[ \t]*["<])', re.MULTILINE)
_CPP_OTHER = re.compile(r"#(define|undef|if|ifdef|ifndef|elif|else|endif)\b")
_BREAK = re.compile(r";[ \t]*\\")
_PIECES = re.compile(r"\w+|\W", re.ASCII)
_MOST_PIECES = 8_000_000


def physical_lines(file: File, text: str, sources: Sources, includer: Origin | None) -> Iterator[RawLine]:
    if _MAQ.search(text):
        return _Maq(sources).lines(file, text, includer, [os.path.realpath(file.path)])
    return _cpp_lines(file, text, includer)


def _cpp_lines(file: File, text: str, includer: Origin | None) -> Iterator[RawLine]:
    """Taken for a comment, a cpp directive would make code vanish, or appear."""
    text, includes = _CPP_INCLUDE.subn("", text)
    for number, raw in enumerate(text.split("\n"), 1):
        if includes and _CPP_OTHER.match(raw):
            cause = "of cpp's directives only #include is supported; run cpp first, or use `const` and `if`"
            raise Mistake(cause, Origin(Line(file, number, raw.strip(), ()), includer))
        yield file, number, raw


@dataclass(slots=True)
class _Maq:
    sources: Sources
    macros: dict[str, tuple[list[str] | None, list[str]]] = field(default_factory=dict)  # parameters, and text
    work: int = 0

    def lines(self, file: File, text: str, includer: Origin | None, including: list[str]) -> Iterator[RawLine]:
        physical = _cpp_lines(file, text, includer)
        for _, number, raw in physical:
            origin = Origin(Line(file, number, raw.strip(), ()), includer)
            try:
                self.spend(1 + len(raw) // 16)
                code = self.joined(raw, physical)
                if define := _DEFINE.fullmatch(code):
                    parameters = None if define[2] is None else define[2].replace(",", " ").split()
                    self.macros[define[1]] = parameters, _PIECES.findall(define[3].strip(" \t"))
                elif include := _INCLUDE.fullmatch(code):
                    other = self.sources.find(include[1], file)
                    if (real := os.path.realpath(other.path)) in including:
                        raise Mistake(f"include cycle: {other.path} includes itself")
                    if len(including) > limits.DEPTH:
                        raise Mistake(f"includes nest more than {limits.DEPTH} deep")
                    self.spend(100)
                    yield from self.lines(other, self.sources.load(other), origin, [*including, real])
                elif code.lstrip().startswith("@"):
                    raise Mistake('expected `@define NAME TEXT`, `@define NAME(A,B) TEXT` or `@include "FILE"`')
                elif not code.strip():
                    yield file, number, raw
                else:
                    for statement in "".join(self.expand(_PIECES.findall(code), 0)).split("\n"):
                        yield file, number, statement
            except Mistake as mistake:
                mistake.origin = mistake.origin or origin
                raise

    def joined(self, raw: str, physical: Iterator[RawLine]) -> str:
        """A line goes on after a final backslash, and while a macro's arguments are open. `;\\` is a line break."""
        parts: list[str] = []
        depth = 0
        calls = not raw.lstrip().startswith("@") and any(
            word in self.macros for word in re.findall(r"(\w+)\s*\(", raw[: limits.LINE_CHARACTERS])
        )
        while True:
            code, _, comment = raw.partition("#")
            code = code.rstrip()
            if (comment.rstrip().endswith("\\") and raw.lstrip()[:1] != "#") or (
                parts and comment.rstrip().endswith("\\")
            ):
                code = code.removesuffix("\\").rstrip().removesuffix(";") + ";\\"
            depth += code.count("(") - code.count(")")
            parts.append(_BREAK.sub("\n", code).removesuffix("\\"))
            if not code.endswith("\\") and not (calls and depth > 0):
                return " ".join(parts)
            if (following := next(physical, None)) is None:
                return " ".join(parts)
            raw = following[2]

    def spend(self, pieces: int) -> None:
        self.work += pieces
        if self.work > _MOST_PIECES:
            raise Mistake(f"`@define` and `@include` make more than {_MOST_PIECES:,} tokens")

    def expand(self, pieces: list[str], depth: int, active: frozenset[str] = frozenset()) -> list[str]:
        """As in cpp, a name is not replaced inside its own replacement."""
        if depth > limits.DEPTH:
            raise Mistake(f"macros nest more than {limits.DEPTH} deep")
        self.spend(len(pieces) + 8)
        result: list[str] = []
        at = 0
        while at < len(pieces):
            word = pieces[at]
            at += 1
            if word not in self.macros or word in active:
                result.append(word)
                continue
            parameters, text = self.macros[word]
            if parameters is not None:
                if (call := _arguments(pieces, at)) is None:
                    result.append(word)
                    continue
                arguments, at = call
                if len(arguments) != len(parameters) and (parameters or arguments != [[]]):
                    raise Mistake(f"`{word}({', '.join(parameters)})` cannot take {len(arguments)} argument(s)")
                given = {p: self.expand(a, depth + 1, active) for p, a in zip(parameters, arguments, strict=False)}
                self.spend(sum(len(given.get(piece, ())) for piece in text))
                text = [each for piece in text for each in given.get(piece, [piece])]
            result += self.expand(text, depth + 1, active | {word})
        return result


def _arguments(pieces: list[str], start: int) -> tuple[list[list[str]], int] | None:
    """The arguments of a call that starts here, and the position after it."""
    while start < len(pieces) and pieces[start] in " \t":
        start += 1
    if pieces[start : start + 1] != ["("]:
        return None
    arguments: list[list[str]] = [[]]
    depth = 0
    for at in range(start + 1, len(pieces)):
        piece = pieces[at]
        depth += (piece in "([") - (piece in ")]")
        if depth < 0:
            return [_PIECES.findall("".join(argument).strip(" \t")) for argument in arguments], at + 1
        if piece == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(piece)
    raise Mistake("a `(` is not closed")

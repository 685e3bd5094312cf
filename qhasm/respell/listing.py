"""An ELF file of the translator's, read back: its functions, and its lines with each frame's gathered."""

from __future__ import annotations

import re
from typing import NamedTuple

PAGE = 4096
_TARGETS = {"amd64": "amd64", "ARMv8-A": "arm64"}
_LINE = re.compile(r"\s*(.*?)\s*(/\*.*\*/)?")
_NOTES = re.compile(r"(?:\t/\*.*\n)?\t\.section \.note\.")


class CannotRespell(Exception):
    pass


class Line(NamedTuple):
    code: str
    comment: str = ""

    def __str__(self) -> str:
        if not self.code or self.code.endswith(":"):
            return self.code + self.comment
        return f"\t{self.code:43} {self.comment}".rstrip()

    @property
    def is_instruction(self) -> bool:
        return bool(self.code) and self.code[0] != "." and self.code[-1] != ":"


class Function(NamedTuple):
    parameters: list[str] | None  # a classic function does not say
    stack_bytes: int


class Frame(NamedTuple):
    """Code with unwind data of its own: a function, the body of one of its `when`s, or a subroutine."""

    symbol: str
    labels: list[Line]  # the local ones at its start
    lines: list[Line]
    function: Function | None  # None for a subroutine


class Listing:
    def __init__(self, text: str) -> None:
        self.header, _, body = text.partition("*/\n")
        target = re.search(r"^ \* Target: (.*), ELF, .*", self.header, re.M)
        if not target:
            raise CannotRespell("this is not an ELF file that qhasm wrote")
        if target[1] not in _TARGETS:
            raise CannotRespell(f"Mach-O and COFF are for amd64 and arm64, not for {target[1]}")
        self.target = _TARGETS[target[1]]
        self.functions = _functions(self.header)
        self.items: list[Line | Frame] = []
        self._read(_NOTES.split(body)[0])

    def _read(self, body: str) -> None:
        frame, symbol, inner = None, "", 0
        for text in body.splitlines():
            parts = _LINE.fullmatch(text)
            assert parts
            line = Line(parts[1], parts[2] or "")
            if line.code.startswith(".type "):
                symbol, inner = line.code.split()[1].rstrip(","), 0
            elif line.code == ".cfi_startproc":
                labels: list[Line] = []
                while isinstance(last := self.items[-1], Line) and last.code.endswith(":"):
                    self.items.pop()
                    labels[:0] = [last] * last.code.startswith(".L")
                frame = Frame(f"{symbol}.when{inner}" if inner else symbol, labels, [], self.functions.get(symbol))
                self.items.append(frame)
                inner += 1
            elif line.code == ".cfi_endproc":
                frame = None
            elif frame:
                frame.lines.append(line)
            elif not line.code.startswith(".size "):
                self.items.append(line)

    def text(self, system: str, lines: list[Line]) -> str:
        header = re.sub(r"^( \* Target: .*), ELF, .*", rf"\1, {system}.", self.header, flags=re.M)
        return f"{header}*/\n" + "".join(f"{line}\n" for line in lines)


def _functions(header: str) -> dict[str, Function]:
    found = {}
    for title, clauses in re.findall(r"^ \*\n \* (\S.*)\n((?: \*  .*\n)+)", header, re.M):
        stack_bytes = int(re.findall(r"^ \* +Stack: +(\d+) bytes$", clauses, re.M)[-1])
        if prototype := re.search(r"(\w+)\((.*)\)", title):
            parameters = [each.strip() for each in prototype[2].split(",") if each.strip() not in ("", "void")]
            found[prototype[1]] = Function(parameters, stack_bytes)
        else:
            found[title] = Function(None, stack_bytes)
    return found


def lines(*codes: str) -> list[Line]:
    return [Line(code) for code in codes]

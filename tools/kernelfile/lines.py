"""The instructions of a `.s` file that has one to a line, as the translator writes it."""

import re
from dataclasses import dataclass

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)


@dataclass(frozen=True, slots=True)
class Line:
    number: int  # from 1
    mnemonic: str
    operands: str
    follows: tuple[str, ...]  # the labels and directives since the instruction before it
    text: str  # the whole line

    @property
    def echo(self) -> str:
        """Its comment: the statement and the place that it comes from."""
        found = _COMMENT.search(self.text)
        return found[0].strip("/* ") if found else ""


def instructions_in(text: str) -> list[Line]:
    bare = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    lines: list[Line] = []
    follows: list[str] = []
    for number, (code, whole) in enumerate(zip(bare.split("\n"), text.split("\n"), strict=True), 1):
        code = code.strip()
        if code.startswith(".") or code.endswith(":"):
            follows.append(code)
        elif code:
            mnemonic, *operands = code.split(None, 1)
            lines.append(Line(number, mnemonic, "".join(operands), tuple(follows), whole))
            follows = []
    return lines

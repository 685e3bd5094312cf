"""Where a statement came from, and what the translator says when it is wrong."""

from dataclasses import dataclass

_LONGEST_QUOTE = 200


@dataclass(frozen=True, slots=True)
class File:
    path: str  # as messages show it
    name: str  # as the output shows it: relative to the main file, so that any checkout gives the same bytes


@dataclass(slots=True, eq=False)
class Line:
    file: File
    number: int
    text: str  # without its comment
    tokens: tuple[str, ...]
    landmark: str = ""  # `carry+5` is the fifth line of code below the head of `carry`

    @property
    def lasting_place(self) -> str:
        """As the output shows it: no comment, and no edit outside the line's own macro or function, changes this."""
        return f"{self.file.name}:{self.landmark or self.number}"

    @property
    def place(self) -> str:
        return f"{self.file.path}:{self.number}"

    @property
    def quote(self) -> str:
        shown = "".join(c if c.isprintable() else "?" for c in self.text[:_LONGEST_QUOTE])
        return shown + " ..." * (len(self.text) > _LONGEST_QUOTE)


@dataclass(slots=True, eq=False)
class Origin:
    """A line, and the macro call or include that led to it."""

    line: Line
    caller: "Origin | None" = None

    def report(self, severity: str, cause: str) -> str:
        first, *details = cause.split("\n")
        lines = [f"{self.line.place}: {severity}: {first}", f"    {self.line.quote}", *(f"  {d}" for d in details)]
        caller = self.caller
        while caller:
            lines.append(f"  from {caller.line.place}: {caller.line.quote}")
            caller = caller.caller
        return "\n".join(lines)


class Mistake(Exception):
    """A refusal. The first line of the cause says what is wrong; any others give details."""

    def __init__(self, cause: str, origin: Origin | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.origin = origin

    def __str__(self) -> str:
        return self.origin.report("error", self.cause) if self.origin else f"qhasm: error: {self.cause}"

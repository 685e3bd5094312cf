"""Rows and notes, as plain text or as Markdown."""

from dataclasses import dataclass, field


@dataclass
class Table:
    heading: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    text_columns: int = 1  # those on the left; the others hold numbers

    def _padded(self) -> list[list[str]]:
        used = [i for i in range(len(self.heading)) if not self.rows or any(row[i] for row in self.rows)]
        widths = {i: max(len(row[i]) for row in [self.heading, *self.rows]) for i in used}
        return [
            [row[i].ljust(widths[i]) if i < self.text_columns else row[i].rjust(widths[i]) for i in used]
            for row in [self.heading, *self.rows]
        ]

    def text(self) -> str:
        return "\n".join([*("  ".join(row).rstrip() for row in self._padded()), *self.notes])

    def markdown(self) -> str:
        heading, *rows = self._padded()
        rule = ["-" * (len(cell) - 1) + ("-" if i < self.text_columns else ":") for i, cell in enumerate(heading)]
        lines = [f"| {' | '.join(row)} |" for row in (heading, rule, *rows)]
        return "\n".join([*lines, "", *(f"- {note}" for note in self.notes)]).rstrip()

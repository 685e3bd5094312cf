"""`--recover`: the program that the original translator echoes in the `# qhasm:` lines of its output."""

import re

from qhasm.front.sources import Sources
from qhasm.mistakes import Mistake
from qhasm.notation.words import tokenize
from qhasm.select.machine import load_machine
from qhasm.targets import TARGETS

_ECHO = re.compile(r"\s*(?:#|//|@)\s*qhasm:(.*)")
_DECLARATION = re.compile(r"(?:int|reg|fp|float|stack)\d+\s+(\w+)|(?:constant|const64)\s+(\w+).*|(\w+)\s*:")
_NOT_STATEMENTS = re.compile(r"startcode|internal\s[^=]*|")
_SYMBOL_USE = re.compile(r"(?<![\w%.#])[A-Za-z_]\w*")


def recover(path: str) -> str:
    file, text = Sources().main(path)
    statements: list[tuple[str, set[str]]] = []  # each with the symbols in the assembly under it
    for line in text.split("\n"):
        if echo := _ECHO.match(line):
            statements.append((echo[1].strip(), set()))
        elif statements and len(words := line.split(None, 1)) == 2 and words[0][0].isalpha():
            statements[-1][1].update(_SYMBOL_USE.findall(words[1]))
    statements = [each for each in statements if not _NOT_STATEMENTS.fullmatch(each[0])]
    if not statements:
        raise Mistake(f"{file.path} has no `# qhasm:` lines")
    lines = [
        f"# Recovered from the statements echoed in {file.name}.",
        "# Whatever was changed in that file's instructions after translation is not here.",
        "",
        *(f"extern {name}" for name in _foreign_symbols(statements)),
        *(statement for statement, _ in statements),
    ]
    return "\n".join(lines) + "\n"


def _foreign_symbols(statements: list[tuple[str, set[str]]]) -> list[str]:
    """The undeclared words that went into the assembly as they are. They cannot be misspelt variables."""
    known = {word for target in TARGETS for word in load_machine(target).keywords}
    known |= {name for target in TARGETS.values() for name in (*target.isa.registers, *target.convention.predeclared)}
    for statement, _ in statements:
        if declaration := _DECLARATION.fullmatch(statement):
            known.update(declaration.groups(""))
    found: dict[str, None] = {}
    for statement, symbols in statements:
        tokens = ["", *tokenize(statement), ""]
        for before, word, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            wrapped = after == "(" or (before, after) == ("(", ")")  # CRYPTO_NAMESPACE(name)
            if (
                word in symbols
                and word not in known
                and not wrapped
                and tokens[1] != "goto"
                and "enter" not in tokens[1]
            ):
                found[word] = None
    return list(found)

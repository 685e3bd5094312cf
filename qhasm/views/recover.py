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
_EXPORT = re.compile(r"\s*\.globa?l\s+(\S+)")
_TRACED = re.compile(r"([<>])(\w+)=((?:int|reg|stack)\d+)#(\d+)")
_SYMBOL_USE = re.compile(r"(?<![\w%.#])[A-Za-z_]\w*")


def recover(path: str) -> str:
    file, text = Sources().main(path)
    statements: list[tuple[str, set[str]]] = []  # each with the symbols in the assembly under it
    for line in _with_lost_echoes(text.split("\n")):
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


def _with_lost_echoes(lines: list[str]) -> list[str]:
    """A function may have been pasted in without the echoes of its entry and its declarations. Its exported label
    gives the one, and the `asm 1:` lines give the others."""
    declared = {name for target in TARGETS.values() for name in target.convention.predeclared}
    for each in filter(None, map(_ECHO.match, lines)):
        if declaration := _DECLARATION.fullmatch(each[1].strip()):
            declared.update(declaration.groups(""))
    declarations: list[str] = []
    restored: list[str] = []
    has_left, export, entry = False, "", 0
    for line in lines:
        if (echo := _ECHO.match(line)) and (words := echo[1].split()) and not _is_aside(echo[1].strip()):
            if has_left and export and "enter" not in words[0]:
                restored.append(f"# qhasm: enter {export}")
                entry = len(restored)
            has_left, export = bool(re.fullmatch(r"leave|(qpop)?return(nostack)?", words[0])), ""
        elif has_left and (found := _EXPORT.match(line)):
            export = min(export or found[1], found[1], key=len)  # `f` rather than `_f`
        elif "asm 1:" in line:
            for side, name, kind, place in _TRACED.findall(line):
                if name not in declared:
                    declared.add(name)
                    declarations.append(f"# qhasm: {kind} {name}")
                    if side == "<" and entry and int(place) <= {"int32": 4, "int64": 6}.get(kind, 0):
                        restored.insert(entry, f"# qhasm: {name} = input_{int(place) - 1}")
        restored.append(line)
    return declarations + restored


def _is_aside(statement: str) -> bool:
    """Whether it may stand between an exit and the next entry."""
    return bool(re.fullmatch(r"(?:(?:int|reg|fp|float|stack)\d+|input|output|caller)\s+\w+|startcode", statement))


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

"""The first stage: bytes become lines of tokens, nested in blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from qhasm import limits
from qhasm.front.preprocess import RawLine, physical_lines
from qhasm.front.sources import Sources
from qhasm.mistakes import File, Line, Mistake, Origin
from qhasm.notation.words import is_word, spaced_tokens
from qhasm.targets import TARGETS

_OPENERS = {"function", "subroutine", "macro", "for", "if", "interleave", "schedule", "prove"}
_DIVIDERS = {"elif": "if", "else": "if", "with": "interleave", "when": "function"}
_ALONE = {"else", "with", "end", "prove"}
DIRECTIVES = {*_OPENERS, *_DIVIDERS, "end", "const", "table", "include", "assert", "extern", "target"}
DIRECTIVES |= {"define", "macros", "step"}
_TAKES_EXPRESSION = {"if", "elif", "assert", "interleave"}
_ASSIGNMENT = re.compile(r"(?<![=!<>])=(?!=)|<<=|>>=")
_OPERATOR_WORD = re.compile(r"\w+\s+((un)?signed\s*[<>*]|(aligned|insert)\s*=|approx\s*[-+*])")
_DIVIDING = {*_TAKES_EXPRESSION, "const", "table", "for", "when", "requires"}
_DEFINE = re.compile(r"\s*define\s+\w+\s*\(")
_CLAIM = re.compile(r"\s*(claim|keep|let|given) +[\w(]")
_STEP = re.compile(r'(\s*step\s*"[^"]*"[^#]*)')
_NEWER_DIRECTIVE = re.compile(r'define \w+ ?\(|macros closed$|step ?"')
_ASSERTION = re.compile(r"(read|bound|cut|same|assume|cases|base|let|claim|keep|given) [\w\[(]")
_LANDMARKS = {"function", "subroutine", "macro"}
_STRANGE = re.compile(r"[^\t\r\f\v -~]")


@dataclass(slots=True, eq=False)
class Node:
    """A statement (kind ""), a directive, or a block with its arms: `if` has one for each of if, elif and else."""

    kind: str
    line: Line
    arms: list[tuple[Line, list["Node"]]] = field(default_factory=list)
    comment: list[str] = field(default_factory=list)  # the comment right above a function


def read(file: File, text: str, sources: Sources, includer: Origin | None = None) -> list[Node]:
    top: list[Node] = []
    body = top
    open_blocks: list[Node] = []
    for kind, line, comment in _with_landmarks(_lines(physical_lines(file, text, sources, includer), includer)):
        if kind == "end":
            if not open_blocks:
                raise Mistake("this `end` closes nothing", Origin(line, includer))
            open_blocks.pop()
            body = open_blocks[-1].arms[-1][1] if open_blocks else top
        elif kind in _DIVIDERS:
            block = open_blocks[-1] if open_blocks else None
            if not block or block.kind != _DIVIDERS[kind] or block.arms[-1][0].tokens[0] == "else":
                raise Mistake(f"this `{kind}` belongs to no `{_DIVIDERS[kind]}`", Origin(line, includer))
            body = []
            block.arms.append((line, body))
        else:
            node = Node(kind, line, comment=comment if kind == "function" else [])
            body.append(node)
            if kind in _OPENERS:
                if len(open_blocks) == limits.DEPTH:
                    raise Mistake(f"blocks nest more than {limits.DEPTH} deep", Origin(line, includer))
                body = []
                node.arms.append((line, body))
                open_blocks.append(node)
    if open_blocks:
        raise Mistake(f"this `{open_blocks[-1].kind}` has no `end`", Origin(open_blocks[-1].line, includer))
    return top


def _with_landmarks(lines: Iterator[tuple[str, Line, list[str]]]) -> Iterator[tuple[str, Line, list[str]]]:
    """Counts the lines of code from the head of the macro, function, subroutine or classic entry around them."""
    heads = [("", 0)]  # for the file and for each open block: a name, and the count at its head
    for count, (kind, line, comment) in enumerate(lines, 1):
        tokens = line.tokens
        if kind in _LANDMARKS:
            heads.append((tokens[tokens.index("(") - 1] if "(" in tokens else tokens[-1], count))
        elif kind in _OPENERS:
            heads.append(heads[-1])
        elif tokens[0] in ("enter", "qpushenter") and len(tokens) == 2:
            heads[-1] = (tokens[1], count)
        line.landmark = f"{heads[-1][0]}+{count - heads[-1][1]}"
        if kind == "end" and len(heads) > 1:
            heads.pop()
        yield kind, line, comment


def _lines(physical: Iterator[RawLine], includer: Origin | None) -> Iterator[tuple[str, Line, list[str]]]:
    """Each logical line with its kind and the comment right above it."""
    comment: list[str] = []
    count = 0
    has_proofs = False
    for file, number, raw in physical:
        code, mark, remark = raw.partition("#")
        has_proofs |= code.strip() == "prove"  # before that, `let` may be a variable
        if step := _STEP.match(raw):  # a title may hold anything
            code = step[1]
        elif "//" in code and not _DEFINE.match(code) and not (has_proofs and _CLAIM.match(code)):
            code = _without_cpp_comment(code)
        if not code.strip(" \t\r\f\v"):
            if mark:
                comment.append(remark.removeprefix(" ").rstrip())
            else:
                comment = []
            continue
        line = _line(file, number, code, includer)
        if (count := count + 1) > limits.STATEMENTS:
            raise Mistake(f"more than {limits.STATEMENTS:,} statements", Origin(line, includer))
        kind = _kind(line)
        if line.tokens == ("startcode",):  # the original echoes this line of its own
            continue
        if line.tokens[0] == ":":
            raise Mistake(
                "a file with a machine description of its own is not assembly, and is not supported",
                Origin(line, includer),
            )
        if (kind and kind != "step") or line.tokens[1:2] == ("(",) or _ASSERTION.match(line.text):
            parts, unclosed = [line], _unclosed(line)
            while unclosed > 0:
                following = next(physical, None)
                if following is None:
                    raise Mistake("a bracket on this line is never closed", Origin(line, includer))
                parts.append(_line(following[0], following[1], following[2].partition("#")[0], includer))
                unclosed += _unclosed(parts[-1])
            if len(parts) > 1:
                tokens = tuple(token for part in parts for token in part.tokens)
                line = Line(file, number, " ".join(part.text for part in parts), tokens)
        yield kind, line, comment
        comment = []


def _without_cpp_comment(code: str) -> str:
    """`//` divides in a directive or between brackets, and elsewhere starts a comment."""
    before = code.partition("//")[0]
    words = before.split()
    bracketed = sum(map(before.count, "([{")) > sum(map(before.count, ")]}"))
    return code if bracketed or (words[1:] and words[0] in _DIVIDING) else before


def _line(file: File, number: int, code: str, includer: Origin | None) -> Line:
    if len(code) > limits.LINE_CHARACTERS:
        cause = f"the line is longer than {limits.LINE_CHARACTERS:,} characters"
        raise Mistake(cause, Origin(Line(file, number, code, ()), includer))
    if strange := _STRANGE.search(code):
        cause = f"character U+{ord(strange[0]):04X} may stand only in a comment"
        raise Mistake(cause, Origin(Line(file, number, code, ()), includer))
    return Line(file, number, " ".join(code.split()), spaced_tokens(code))


def _unclosed(line: Line) -> int:
    return sum(map(line.text.count, "([")) - sum(map(line.text.count, ")]"))


def _kind(line: Line) -> str:
    """No word is reserved, so a directive is known by its shape: `table += 4` is about a variable."""
    first = line.tokens[0]
    if first not in DIRECTIVES:
        return ""
    if len(line.tokens) == 1:
        return "" if first in ("target", "define", "macros", "step") else first
    if first in _ALONE or _OPERATOR_WORD.match(line.text):
        return ""
    second = line.tokens[1]
    if first == "target":  # a released file may have a macro's parameter of this name
        return first if len(line.tokens) == 2 and second.lower() in TARGETS else ""
    if first in ("define", "macros", "step"):
        return first if _NEWER_DIRECTIVE.match(line.text) else ""
    if first in _TAKES_EXPRESSION:
        return "" if second == ":" or _ASSIGNMENT.search(line.text) else first
    return first if is_word(second) or second == '"' else ""

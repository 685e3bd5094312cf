"""Splits text into words and signs."""

import re
from difflib import get_close_matches

Tokens = tuple[str, ...]

tokenize = re.compile(r"[A-Za-z0-9_]+|\S").findall
is_word = re.compile(r"[A-Za-z0-9_]+").fullmatch


def suggestion(word: str, names: list[str]) -> str:
    nearest = get_close_matches(word[:80], [name for name in names[-5000:] if is_word(name) and len(name) < 80], 1)
    return f"; did you mean `{nearest[0]}`?" if nearest else ""


class Spaced(str):
    """A token that was written after a space, so that an echo can keep its author's spacing."""

    __slots__ = ()


def is_plain(token: str) -> bool:
    """Whether the token is as it was read, and stands for no variable, label or symbol."""
    return type(token) in (str, Spaced)


def spaced_tokens(text: str) -> tuple[str, ...]:
    tokens: list[str] = []
    for first, *others in map(tokenize, text.split()):
        tokens += [Spaced(first), *others]
    return tuple(tokens)

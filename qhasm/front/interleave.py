"""`interleave`: merging streams of statements."""

from fractions import Fraction

from qhasm.ir.program import Ref, Statement

_SILENT = {"new", "free", "assign", "public", "secret"}


def merge(streams: list[list[Statement]], ratio: list[int] | None) -> list[Statement]:
    groups = [_instructions(stream) for stream in streams]
    timed: list[tuple[Fraction | int, int, list[Statement]]] = []
    for which, stream in enumerate(groups):
        for at, group in enumerate(stream):
            turn = at // ratio[which] if ratio else Fraction(2 * at + 1, 2 * len(stream))
            timed.append((turn, which, group))
    timed.sort(key=lambda entry: entry[:2])
    return [statement for _, _, group in timed for statement in group]


def _instructions(stream: list[Statement]) -> list[list[Statement]]:
    """One group for each instruction: statements that emit nothing do not count in a ratio."""
    groups: list[list[Statement]] = []
    waiting: list[Statement] = []
    for statement in stream:
        waiting.append(statement)
        tokens = statement.tokens
        if isinstance(tokens[0], Ref) or tokens[0] not in _SILENT or "=" in tokens:
            groups.append(waiting)
            waiting = []
    if not groups:
        return [waiting] if waiting else []
    groups[-1] += waiting
    return groups

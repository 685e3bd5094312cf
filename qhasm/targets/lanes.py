"""NEON lane lists. One permutation has many spellings; forms and statements are both brought to a standard one."""

from qhasm.notation.expression import number

Lane = tuple[str, int]  # a variable, as its token, and an index


def spellings(tokens: tuple[str, ...]) -> list[tuple[str, ...]]:
    """If the statement only lists lanes: the same permutation at each lane width, the widest lanes first."""
    if "=" not in tokens or tokens[-1] != "]" or ";" in tokens:
        return []
    at = tokens.index("=")
    left, right = _lists(tokens[:at]), _lists(tokens[at + 1 :])
    if not left or not right or len(left) > 2 or not all(indices for _, indices in right):
        return []
    lanes = [(name, index) for name, indices in right for index in indices]
    count = len(lanes) // len(left)
    if len(lanes) % len(left) or count not in (2, 4, 8, 16) or any(index >= count for _, index in lanes):
        return []
    if any(indices and indices != list(range(count)) for _, indices in left):
        return []
    while len(lanes) > 2 * len(left) and all(map(_adjacent, lanes[::2], lanes[1::2])):
        lanes = [(name, index // 2) for name, index in lanes[::2]]
    result = []
    while len(lanes) <= 16 * len(left):
        listed = [token for name, index in lanes for token in (name, "[", str(index), "]")]
        result.append((*(name for name, _ in left), "=", *listed))
        lanes = [(name, 2 * index + half) for name, index in lanes for half in (0, 1)]
    return result


def _adjacent(low: Lane, high: Lane) -> bool:
    same = getattr(low[0], "units", low[0]) == getattr(high[0], "units", high[0])
    same &= getattr(low[0], "type", "") == getattr(high[0], "type", "")
    return same and low[1] % 2 == 0 and high[1] == low[1] + 1


def _lists(tokens: tuple[str, ...]) -> list[tuple[str, list[int]]] | None:
    """`a[0,1], b[2] c` as names with their indices."""
    result: list[tuple[str, list[int]]] = []
    inside = False
    for token in tokens:
        if token == ("]" if inside else "[") and result:
            inside = not inside
        elif token == ",":
            continue
        elif inside:
            if (index := number(token)) is None:
                return None
            result[-1][1].append(index)
        elif hasattr(token, "units") or (token.isidentifier() and not token.startswith("mem")):
            result.append((token, []))
        else:
            return None
    return result

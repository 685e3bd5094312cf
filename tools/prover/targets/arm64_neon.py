"""AArch64's vector instructions, with those of SHA-256."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from ..machine import Meaning
from ..vectors import Vector, bitwise, lanes, lanewise, part, pick, replace
from ..words import Value, add, and_, extend, field, invert, is_below, multiply, or_, select, shift_left, subtract, xor
from .common import (
    look_up,
    repeat,
    reverse_elements,
    sha256_rounds,
    sha256_sigma0,
    sha256_sigma1,
    shift_either_way,
    shift_right_and_insert,
    shift_right_as,
    total,
)

Arm64: TypeAlias = Any  # arm64.py's machine, which is built on this file
_WIDTHS = {"b": 8, "h": 16, "s": 32, "d": 64, "q": 128}


class Registers(NamedTuple):
    first: int
    width: int  # of an element
    size: int
    lane: int | None = None
    length: int = 1  # of a list


def operand(text: str) -> Registers:
    if found := re.fullmatch(r"([bhsdq])(\d+)", text):
        return Registers(int(found[2]), min(_WIDTHS[found[1]], 64), _WIDTHS[found[1]])
    listed, lane = re.findall(r"v(\d+)\.(\d*)([bhsd])", text), re.search(r"\[(\d+)\]", text)
    if not listed:
        raise ValueError(text)
    first, width = int(listed[0][0]), _WIDTHS[listed[0][2]]
    size, length = width * int(listed[0][1] or 1), (int(listed[-1][0]) - first) % 32 + 1
    return Registers(first, width, size, int(lane[1]) if lane else None, length)


def get(m: Arm64, source: Any, width: int = 0, size: int = 0) -> Vector:
    """A lane, an integer register or a constant is repeated to the size."""
    if not isinstance(source, Registers):
        return repeat(field(m.get(source), 0, width), width, size)
    vector: Vector = m.vectors[source.first]
    if source.lane is not None:
        return repeat(lanes(vector, source.width)[source.lane], source.width, size or source.width)
    return vector if source.size == 128 else part(vector, 0, source.size)


def put(m: Arm64, to: Registers, vector: Vector) -> None:
    if to.lane is not None:
        m.vectors[to.first] = replace(m.vectors[to.first], to.lane * to.width, vector)
    else:
        m.vectors[to.first] = vector[0], [*vector[1], *[0] * ((128 - to.size) // vector[0])]


def _lanes(meaning: Callable[..., Value], reads_result: bool = False) -> Meaning:
    def run(m: Arm64, to: Registers, *sources: Any) -> None:
        vectors = [get(m, each, to.width, to.size) for each in ((to, *sources) if reads_result else sources)]
        put(m, to, lanewise(lambda *values: meaning(*values, to.width), to.width, *vectors))

    return run


def _bits(meaning: Callable[..., Value], reads_result: bool = False) -> Meaning:
    def run(m: Arm64, to: Registers, *sources: Any) -> None:
        operands = (to, *sources) if reads_result or len(sources) == 1 else sources
        put(m, to, bitwise(meaning, *(get(m, each, to.width, to.size) for each in operands)))

    return run


def _move(m: Arm64, to: Any, source: Any) -> None:
    if isinstance(to, Registers):
        put(m, to, get(m, source, to.width, to.size))
    else:
        m.put(to, lanes(get(m, source), source.width)[0])


def _half(m: Arm64, source: Registers, upper: bool, is_signed: bool) -> list[Value]:
    vector = get(m, source, source.width, 128) if source.lane is not None else m.vectors[source.first]
    values = lanes(part(vector, 64 * upper, 64), source.width)
    return [extend(each, source.width, 2 * source.width, is_signed) for each in values]


def _long(m: Arm64, to: Registers, a: Registers, b: Registers, *, name: str) -> None:
    left, right = (_half(m, each, name[-1] == "2", name[0] == "s") for each in (a, b))
    products = to.width, [multiply(x, y, to.width) for x, y in zip(left, right, strict=True)]
    accumulate = add if "mlal" in name else subtract if "mlsl" in name else None
    put(
        m,
        to,
        lanewise(lambda x, y: accumulate(x, y, to.width), to.width, get(m, to), products) if accumulate else products,
    )


def _widen(m: Arm64, to: Registers, source: Registers, count: Any = None, *, upper: bool) -> None:
    left = count.constant if count else 0
    put(m, to, (to.width, [shift_left(each, left, to.width) for each in _half(m, source, upper, False)]))


def _narrow(m: Arm64, to: Registers, source: Registers, count: Any = None, *, rounds: bool = False) -> None:
    right, wide = count.constant if count else 0, source.width
    values = (add(x, 1 << right - 1, wide) if rounds else x for x in lanes(get(m, source), wide))
    put(m, to, (to.width, [field(x, right, to.width) for x in values]))


def _pairwise(m: Arm64, to: Registers, *sources: Registers) -> None:
    """addp, and saddlp, which has one source."""
    narrow = sources[0].width
    values = [extend(x, narrow, to.width, narrow < to.width) for it in sources for x in lanes(get(m, it), narrow)]
    put(m, to, (to.width, [add(a, b, to.width) for a, b in zip(values[::2], values[1::2], strict=True)]))


def _permuting(index: Callable[[int, int], int]) -> Meaning:
    """`index` gets the place in the result and the number of elements."""

    def run(m: Arm64, to: Registers, a: Registers, b: Registers) -> None:
        count = to.size // to.width
        put(m, to, pick(to.width, (index(i, count) for i in range(count)), get(m, a), get(m, b)))

    return run


def _extract(m: Arm64, to: Registers, a: Registers, b: Registers, first: Any) -> None:
    put(m, to, pick(8, range(first.constant, first.constant + to.size // 8), get(m, a), get(m, b)))


def _table(m: Arm64, to: Registers, table: Registers, indices: Registers, *, keeps: bool) -> None:
    tables, count = [m.vectors[(table.first + n) % 32] for n in range(table.length)], to.size // 8
    found = look_up(8, get(m, indices), [(255, 16 * table.length, 0)] * count, *tables)
    if keeps:
        hits = look_up(8, get(m, indices), [(255, 16 * table.length, 0)] * count, repeat(-1, 64, 128 * table.length))
        found = bitwise(select, hits, found, get(m, to))
    put(m, to, found)


def _structure(m: Arm64, these: Registers, address: Any, step: Any = None, *, name: str) -> None:
    where, count = m.reach(address, step), these.size // these.width
    if name == "ld1r":
        put(m, these, repeat(m.load_number(where, these.width // 8), these.width, these.size))
        return
    vector = m.load(where, these.size * these.length // 8)
    for n in range(these.length):
        order = range(n, 4 * count, 4) if name == "ld4" else range(n * count, (n + 1) * count)
        put(m, these._replace(first=(these.first + n) % 32), pick(these.width, order, vector))


def _sha256(meaning: Callable[..., list[Value]]) -> Meaning:
    return lambda m, *operands: put(m, operands[0], (32, meaning(*(lanes(get(m, each), 32) for each in operands))))


def _schedule_end(w: list[Value], middle: list[Value], last: list[Value]) -> list[Value]:
    made = list(last[2:])
    for word, seventh in zip(w, [*middle[1:], last[0]], strict=True):
        made.append(total(word, seventh, sha256_sigma1(made[-2])))
    return made[2:]


MEANINGS: dict[str, Meaning] = {
    "add": _lanes(add),
    "sub": _lanes(subtract),
    "neg": _lanes(lambda a, w: subtract(0, a, w)),
    "mul": _lanes(multiply),
    "mla": _lanes(lambda old, a, b, w: add(old, multiply(a, b, w), w), True),
    "mls": _lanes(lambda old, a, b, w: subtract(old, multiply(a, b, w), w), True),
    "cmhi": _lanes(lambda a, b, w: subtract(0, is_below(b, a, w), w)),
    "shl": _lanes(shift_left),
    "ushl": _lanes(lambda a, n, w: shift_either_way(a, n, w, False)),
    "sshl": _lanes(lambda a, n, w: shift_either_way(a, n, w, True)),
    "ushr": _lanes(lambda a, n, w: shift_right_as(a, n, w, False, False)),
    "sshr": _lanes(lambda a, n, w: shift_right_as(a, n, w, True, False)),
    "usra": _lanes(lambda old, a, n, w: add(old, shift_right_as(a, n, w, False, False), w), True),
    "ssra": _lanes(lambda old, a, n, w: add(old, shift_right_as(a, n, w, True, False), w), True),
    "srsra": _lanes(lambda old, a, n, w: add(old, shift_right_as(a, n, w, True, True), w), True),
    "sri": _lanes(shift_right_and_insert, True),
    "and": _bits(lambda a, b, _: and_(a, b)),
    "orr": _bits(lambda a, b, _: or_(a, b)),
    "eor": _bits(lambda a, b, _: xor(a, b)),
    "bic": _bits(lambda a, b, w: and_(a, invert(b, w))),
    "bsl": _bits(select, True),
    "bit": _bits(lambda old, a, mask, w: select(mask, a, old, w), True),
    "bif": _bits(lambda old, a, mask, w: select(mask, old, a, w), True),
    **dict.fromkeys(("mov", "movi", "fmov", "dup"), _move),
    **{
        sign + stem + half: partial(_long, name=sign + stem + half)
        for sign in "su"
        for stem in ("mull", "mlal", "mlsl")
        for half in ("", "2")
    },
    **dict.fromkeys(("uxtl", "ushll"), partial(_widen, upper=False)),
    **dict.fromkeys(("uxtl2", "ushll2"), partial(_widen, upper=True)),
    **dict.fromkeys(("xtn", "shrn"), _narrow),
    "rshrn": partial(_narrow, rounds=True),
    **dict.fromkeys(("addp", "saddlp"), _pairwise),
    "trn1": _permuting(lambda i, n: i - i % 2 + i % 2 * n),
    "trn2": _permuting(lambda i, n: i - i % 2 + 1 + i % 2 * n),
    "zip1": _permuting(lambda i, n: i // 2 + i % 2 * n),
    "zip2": _permuting(lambda i, n: (i + n) // 2 + i % 2 * n),
    "uzp1": _permuting(lambda i, _: 2 * i),
    "uzp2": _permuting(lambda i, _: 2 * i + 1),
    "ext": _extract,
    **{
        f"rev{group}": partial(lambda n, m, to, a: put(m, to, reverse_elements(get(m, a), to.width, n)), group)
        for group in (16, 32, 64)
    },
    "tbl": partial(_table, keeps=False),
    "tbx": partial(_table, keeps=True),
    **{name: partial(_structure, name=name) for name in ("ld1", "ld1r", "ld4")},
    "sha256h": _sha256(lambda abcd, efgh, words: sha256_rounds([*abcd, *efgh], words)[:4]),
    "sha256h2": _sha256(lambda efgh, abcd, words: sha256_rounds([*abcd, *efgh], words)[4:]),
    "sha256su0": _sha256(lambda w, after: list(map(total, w, map(sha256_sigma0, [*w[1:], after[0]])))),
    "sha256su1": _sha256(_schedule_end),
}

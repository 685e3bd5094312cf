"""ARMv7's NEON instructions. A meaning gets the width of an element, and whether it is signed."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from ..machine import Meaning
from ..vectors import Vector, bitwise, concatenate, lanes, lanewise, part, pick, replace, size_of
from ..words import Value, add, and_, extend, field, invert, multiply, or_, saturate, select, shift_left, subtract, xor
from .common import look_up, repeat, reverse_elements, shift_either_way, shift_right_and_insert, shift_right_as

Arm: TypeAlias = Any  # arm.py's machine, which is built on this file
ALL_LANES = -1


class Registers(NamedTuple):
    """Some d registers in a row, or one lane of them."""

    numbers: tuple[int, ...]
    lane: int | None = None


def operand(text: str) -> Registers:
    found = re.findall(r"([dq])(\d+)(?:\[(\d*)\])?", text)
    if not found:
        raise ValueError(text)
    numbers = [int(number) for _, number, _ in found]
    if "-" in text:
        numbers = list(range(numbers[0], numbers[1] + 1))
    lane = ALL_LANES if "[]" in text else int(found[0][2]) if found[0][2] else None
    return Registers(tuple((2 * numbers[0], 2 * numbers[0] + 1) if found[0][0] == "q" else numbers), lane)


def get(m: Arm, source: Any, width: int = 0, size: int = 0) -> Vector:
    """A lane, an integer register or a constant is repeated to the size."""
    if not isinstance(source, Registers):
        return repeat(field(m.get(source), 0, width), width, size)
    vector: Vector = m.vectors[source.numbers[0]]
    if source.lane is not None:
        return repeat(lanes(vector, width)[source.lane], width, size)
    return vector if len(source.numbers) == 1 else concatenate([m.vectors[number] for number in source.numbers])


def put(m: Arm, to: Registers, vector: Vector) -> None:
    for place, number in enumerate(to.numbers):
        m.vectors[number] = part(vector, 64 * place, 64)


def _size(to: Registers) -> int:
    return 64 * len(to.numbers)


def _lanes(meaning: Callable[..., Value]) -> Meaning:
    """The meaning gets the old lane of the result, those of the operands, and the width."""

    def run(m: Arm, width: int, is_signed: bool, to: Registers, *sources: Any) -> None:
        vectors = [get(m, each, width, _size(to)) for each in (to, *sources)]
        put(m, to, lanewise(lambda *values: meaning(*values, width, is_signed), width, *vectors))

    return run


def _fresh(meaning: Callable[..., Value]) -> Meaning:
    """The same, for a result that does not depend on its old value."""

    def run(m: Arm, width: int, is_signed: bool, to: Registers, *sources: Any) -> None:
        vectors = [get(m, each, width, _size(to)) for each in sources]
        put(m, to, lanewise(lambda *values: meaning(*values, width, is_signed), width, *vectors))

    return run


def _bits(meaning: Callable[..., Value], reads_result: bool = False) -> Meaning:
    def run(m: Arm, width: int, _: bool, to: Registers, *sources: Any) -> None:
        operands = (to, *sources) if reads_result or len(sources) == 1 else sources
        if meaning is _xor and operands[0] == operands[1]:
            return put(m, to, repeat(0, 64, _size(to)))
        return put(m, to, bitwise(meaning, *(get(m, each, width, _size(to)) for each in operands)))

    return run


def _xor(a: Value, b: Value, _: int) -> Value:
    return xor(a, b)


def _or(m: Arm, width: int, is_signed: bool, to: Registers, *sources: Any) -> None:
    if len(sources) == 2 and sources[0] == sources[1]:
        put(m, to, get(m, sources[0]))
    else:
        _bits(lambda a, b, _: or_(a, b))(m, width, is_signed, to, *sources)


def _long(m: Arm, width: int, is_signed: bool, to: Registers, a: Any, b: Any, *, accumulate: Any = None) -> None:
    wide = 2 * width
    left, right = ([extend(x, width, wide, is_signed) for x in lanes(get(m, it, width, 64), width)] for it in (a, b))
    products = wide, [multiply(x, y, wide) for x, y in zip(left, right, strict=True)]
    put(
        m,
        to,
        lanewise(lambda old, new: accumulate(old, new, wide), wide, get(m, to), products) if accumulate else products,
    )


def _doubling(m: Arm, width: int, _: bool, to: Registers, a: Any, b: Any, *, accumulates: bool) -> None:
    wide, roomy = 2 * width, 2 * width + 2

    def product(x: Value, y: Value) -> Value:
        exact = multiply(extend(x, width, roomy, True), extend(y, width, roomy, True), roomy)
        return saturate(multiply(exact, 2, roomy), wide)

    def accumulated(old: Value, new: Value) -> Value:
        return saturate(add(extend(old, wide, roomy, True), extend(new, wide, roomy, True), roomy), wide)

    products = wide, lanewise(product, width, get(m, a), get(m, b, width, 64))[1]
    put(m, to, lanewise(accumulated, wide, get(m, to), products) if accumulates else products)


def _narrow(m: Arm, width: int, _: bool, to: Registers, source: Registers, count: Any = None, *, rounds: bool) -> None:
    right = count.constant if count else 0
    wide = (add(x, 1 << right - 1, width) if rounds else x for x in lanes(get(m, source), width))
    put(m, to, (width // 2, [field(x, right, width // 2) for x in wide]))


def _widen(m: Arm, width: int, is_signed: bool, to: Registers, source: Registers) -> None:
    put(m, to, (2 * width, [extend(x, width, 2 * width, is_signed) for x in lanes(get(m, source), width)]))


def _move(m: Arm, width: int, _: bool, to: Any, *sources: Any) -> None:
    if len(sources) == 2 and isinstance(to, Registers):
        put(m, to, (32, list(map(m.get, sources))))
    elif len(sources) == 2:
        for register, value in zip((to, sources[0]), lanes(get(m, sources[1]), 32), strict=True):
            m.put(register, value)
    elif not isinstance(to, Registers):
        m.put(to, get(m, sources[0], 32, 32)[1][0])
    elif to.lane is not None:
        whole = Registers(to.numbers)
        put(m, whole, replace(get(m, whole), width * to.lane, get(m, sources[0], width, width)))
    else:
        put(m, to, get(m, sources[0], width, _size(to)))


def _extract(m: Arm, width: int, _: bool, to: Registers, a: Registers, b: Registers, first: Any) -> None:
    put(m, to, pick(width, range(first.constant, first.constant + _size(to) // width), get(m, a), get(m, b)))


def _transpose(m: Arm, width: int, _: bool, a: Registers, b: Registers) -> None:
    count, both = _size(a) // width, (get(m, a), get(m, b))
    for to, odd in ((a, 0), (b, 1)):
        put(m, to, pick(width, (i - i % 2 + odd + i % 2 * count for i in range(count)), *both))


def _swap(m: Arm, _width: int, _: bool, a: Registers, b: Registers) -> None:
    first, second = get(m, a), get(m, b)
    put(m, a, second)
    put(m, b, first)


def _table(m: Arm, _width: int, _: bool, to: Registers, table: Registers, indices: Registers) -> None:
    put(m, to, look_up(8, get(m, indices), [(255, _size(table) // 8, 0)] * 8, get(m, table)))


def _access(
    m: Arm, width: int, _: bool, these: Registers, address: Any, step: Any = None, *, ways: int, loads: bool
) -> None:
    """vld1 to vld4 and their stores. With several ways, element i of register j is element ways * i + j in memory."""
    size = _size(these) // 8 if these.lane is None else width // 8
    if ways > 1 and (these.lane is not None or len(these.numbers) % ways):
        raise ValueError
    where, whole, count = m.core[address.base], Registers(these.numbers), _size(these) // width // ways
    if loads and these.lane is None:
        vector = m.load(where, size, address.alignment)
        order = (ways * i + j for j in range(ways) for i in range(count))
        put(m, these, pick(width, order, vector) if ways > 1 else vector)
    elif loads:
        element = lanes(m.load(where, size, address.alignment), width)
        is_one = these.lane not in (None, ALL_LANES)
        first = width * (these.lane or 0)
        put(
            m,
            whole,
            replace(get(m, whole), first, (width, element)) if is_one else repeat(element[0], width, _size(whole)),
        )
    else:
        vector = get(m, these, width, width)
        order = (count * j + i for i in range(count) for j in range(ways))
        m.store(where, pick(width, order, vector) if ways > 1 else vector, address.alignment)
    if step or address.writes_back:
        m.core[address.base] = m.offset(where, m.get(step) if step else size)


def _push(m: Arm, _width: int, _: bool, these: Registers) -> None:
    m.core[m.stack_pointer] = m.offset(m.core[m.stack_pointer], -_size(these) // 8)
    for place, number in enumerate(these.numbers):
        m.store(m.offset(m.core[m.stack_pointer], 8 * place), m.vectors[number], 4)


def _pop(m: Arm, _width: int, _: bool, these: Registers) -> None:
    for number in these.numbers:
        m.vectors[number] = m.load(m.core[m.stack_pointer], 8, 4)
        m.core[m.stack_pointer] = m.offset(m.core[m.stack_pointer], 8)


def _reverse(m: Arm, width: int, _: bool, to: Registers, source: Registers, *, group: int) -> None:
    vector = get(m, source)
    assert size_of(vector) == _size(to)
    put(m, to, reverse_elements(vector, width, group))


MEANINGS: dict[str, Meaning] = {
    "vadd": _fresh(lambda a, b, w, _: add(a, b, w)),
    "vsub": _fresh(lambda a, b, w, _: subtract(a, b, w)),
    "vmul": _fresh(lambda a, b, w, _: multiply(a, b, w)),
    "vmla": _lanes(lambda old, a, b, w, _: add(old, multiply(a, b, w), w)),
    "vmls": _lanes(lambda old, a, b, w, _: subtract(old, multiply(a, b, w), w)),
    "vshl": _fresh(shift_either_way),
    "vshr": _fresh(lambda a, n, w, signed: shift_right_as(a, n, w, signed, False)),
    "vrshr": _fresh(lambda a, n, w, signed: shift_right_as(a, n, w, signed, True)),
    "vsra": _lanes(lambda old, a, n, w, signed: add(old, shift_right_as(a, n, w, signed, False), w)),
    "vrsra": _lanes(lambda old, a, n, w, signed: add(old, shift_right_as(a, n, w, signed, True), w)),
    "vsri": _lanes(lambda old, a, n, w, _: shift_right_and_insert(old, a, n, w)),
    "vsli": _lanes(lambda old, a, n, w, _: xor(field(old, 0, n), shift_left(a, n, w))),
    "vand": _bits(lambda a, b, _: and_(a, b)),
    "vbic": _bits(lambda a, b, w: and_(a, invert(b, w))),
    "veor": _bits(_xor),
    "vorr": _or,
    "vbsl": _bits(select, reads_result=True),
    "vbit": _bits(lambda old, a, mask, w: select(mask, a, old, w), reads_result=True),
    "vbif": _bits(lambda old, a, mask, w: select(mask, old, a, w), reads_result=True),
    "vmull": _long,
    "vmlal": partial(_long, accumulate=add),
    "vmlsl": partial(_long, accumulate=subtract),
    "vqdmull": partial(_doubling, accumulates=False),
    "vqdmlal": partial(_doubling, accumulates=True),
    "vmovn": partial(_narrow, rounds=False),
    "vshrn": partial(_narrow, rounds=False),
    "vrshrn": partial(_narrow, rounds=True),
    "vmovl": _widen,
    "vmov": _move,
    "vdup": _move,
    "vext": _extract,
    "vtrn": _transpose,
    "vswp": _swap,
    "vtbl": _table,
    **{f"vrev{group}": partial(_reverse, group=group) for group in (16, 32, 64)},
    **{f"vld{ways}": partial(_access, ways=ways, loads=True) for ways in (1, 2, 4)},
    **{f"vst{ways}": partial(_access, ways=ways, loads=False) for ways in (1, 2, 4)},
    "vldr": lambda m, _width, _, to, address: put(m, to, m.load(m.reach(address), 8, 4)),
    "vstr": lambda m, _width, _, source, address: m.store(m.reach(address), get(m, source), 4),
    "vpush": _push,
    "vpop": _pop,
}


def decode(mnemonic: str, operands: tuple[Any, ...]) -> tuple[Meaning, tuple[Any, ...]]:
    found = re.fullmatch(r"(\w+)(?:\.([isu]?)(\d+))?", mnemonic)
    if not found:
        raise KeyError(mnemonic)
    return MEANINGS[found[1]], (int(found[3] or 64), found[2] == "s", *operands)

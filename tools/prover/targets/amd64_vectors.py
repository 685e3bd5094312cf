"""AVX2, AVX-512 and the SHA extensions."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial, reduce
from typing import Any, TypeAlias, cast

from ..machine import Meaning
from ..vectors import ZERO, Vector, bitwise, concatenate, join, lanes, lanewise, part, pick, replace, size_of, zeros
from ..words import (
    Value,
    add,
    and_,
    choose,
    field,
    invert,
    is_below,
    is_zero,
    multiply,
    ones,
    or_,
    rotate_left,
    rotate_right,
    shift_left,
    shift_right,
    shift_right_signed,
    subtract,
    xor,
)
from .amd64_operands import Operand
from .common import look_up, repeat, sha256_rounds, sha256_sigma0, sha256_sigma1, total

Amd64: TypeAlias = Any  # amd64.py's machine, which is built on this file
_WIDTHS = {"b": 8, "w": 16, "d": 32, "q": 64}


def get(m: Amd64, source: Operand, size: int = 0, alignment: int = 1) -> Vector:
    if source.kind == "vector":
        vector: Vector = m.vectors[source.number]
        return vector if source.size == 512 else part(vector, 0, source.size)
    if source.kind == "memory":
        return cast(Vector, m.load(m.reach(source), source.size // 8, alignment))
    element = m.load_number(m.reach(source), source.size // 8) if source.kind == "broadcast" else m.get(source)
    return repeat(element, source.size, size or source.size)


def _mask_bits(m: Amd64, mask: int, count: int) -> list[Value]:
    return [field(m.core[mask], bit, 1) for bit in range(count)]


def _blend(bits: Sequence[Value], width: int, new: Vector, old: Vector) -> Vector:
    if all(isinstance(bit, int) for bit in bits):
        return pick(width, (i if bit else i + len(bits) for i, bit in enumerate(bits)), new, old)
    return lanewise(lambda bit, a, b: choose(bit, a, b, width), width, (width, bits), new, old)


def put(m: Amd64, to: Operand, vector: Vector, width: int = 64, alignment: int = 1) -> None:
    """`width` is that of the elements that a mask counts."""
    if to.kind == "memory" and to.mask is not None:
        for place, (bit, lane) in enumerate(
            zip(_mask_bits(m, to.mask, to.size // width), lanes(vector, width), strict=True)
        ):
            if m.concrete(bit, "a masked access"):
                m.store(m.offset(m.reach(to), place * width // 8), (width, [lane]))
    elif to.kind == "memory":
        m.store(m.reach(to), vector, alignment)
    else:
        if to.mask is not None:
            old = zeros(to.size) if to.zeroes else get(m, to)
            vector = _blend(_mask_bits(m, to.mask, to.size // width), width, vector, old)
        m.vectors[to.number] = vector[0], [*vector[1], *[0] * ((512 - size_of(vector)) // vector[0])]


def _move(m: Amd64, to: Operand, source: Operand, *, width: int, is_aligned: bool) -> None:
    alignment = to.size // 8 if is_aligned else 1
    if source.kind == "memory" and to.mask is not None:
        bits = _mask_bits(m, to.mask, to.size // width)
        places = [m.offset(m.reach(source), place * width // 8) for place in range(len(bits))]
        wanted = [m.concrete(bit, "a masked access") for bit in bits]
        vector = width, [m.load_number(at, width // 8) if bit else 0 for at, bit in zip(places, wanted, strict=True)]
        put(m, to, (32, lanes(vector, 32)), width)
    else:
        put(m, to, get(m, source, alignment=alignment), width, alignment)


def _move_low(m: Amd64, to: Operand, source: Operand, *, size: int) -> None:
    low = part(get(m, source), 0, size)
    if to.kind == "core":
        m.put(to, lanes(low, size)[0])
    else:
        put(m, to, low)


def _lanes(meaning: Callable[..., Value], width: int, reads_result: bool = False) -> Meaning:
    """The meaning gets the lanes of the operands, or a constant as it is, and the width."""

    def run(m: Amd64, to: Operand, *sources: Operand) -> None:
        operands = (to, *sources) if reads_result else sources
        vectors = [
            repeat(it.number, width, to.size) if it.kind == "constant" else get(m, it, to.size) for it in operands
        ]
        put(m, to, lanewise(lambda *values: meaning(*values, width), width, *vectors), width)

    return run


def _bits(meaning: Callable[..., Value], width: int) -> Meaning:
    def run(m: Amd64, to: Operand, a: Operand, b: Operand) -> None:
        if meaning is _xor and a == b:
            return put(m, to, zeros(to.size), width)
        return put(m, to, bitwise(meaning, get(m, a), get(m, b, to.size)), width)

    return run


def _xor(a: Value, b: Value, _: int) -> Value:
    return xor(a, b)


@cache
def _monomials(table: int) -> list[list[int]]:
    """A truth table of three operands as an XOR of ANDs, each a list of operands."""
    present = [subset for subset in range(8) if sum(table >> row & 1 for row in range(8) if row & ~subset == 0) % 2]
    return [[place for place in range(3) if subset >> 2 - place & 1] for subset in present]


def _ternary(m: Amd64, to: Operand, b: Operand, c: Operand, table: Operand, *, width: int) -> None:
    def meaning(x: Value, y: Value, z: Value, bits: int) -> Value:
        result: Value = 0
        for places in _monomials(table.number):
            result = xor(result, reduce(and_, [(x, y, z)[at] for at in places] or [ones(bits)]))
        return result

    put(m, to, bitwise(meaning, get(m, to), get(m, b), get(m, c, to.size)), width)


def _times_sign(x: Value, sign: Value, width: int) -> Value:
    return choose(is_zero(sign, width), 0, choose(field(sign, width - 1, 1), subtract(0, x, width), x, width), width)


def _product52(old: Value, a: Value, b: Value, _: int, *, first: int) -> Value:
    return add(old, field(multiply(field(a, 0, 52), field(b, 0, 52), 128), first, 52), 64)


def _comparing(meaning: Callable[..., Value], width: int) -> Meaning:
    def run(m: Amd64, to: Operand, *sources: Operand) -> None:
        vectors = [get(m, each, sources[0].size) for each in sources]
        bits = join(lanewise(lambda *values: meaning(*values, width), width, *vectors)[1], 1)
        m.put(to, bits if to.mask is None else and_(bits, m.core[to.mask]))

    return run


def _shuffling(unit: int, indices: Callable[[int, int], Iterable[int]], width: int = 0) -> Meaning:
    """`indices` gets the number of elements and the constant, and counts through the operands in a row."""

    def run(m: Amd64, to: Operand, *sources: Operand) -> None:
        vectors = [get(m, each, to.size) for each in sources if each.kind != "constant"]
        put(m, to, pick(unit, indices(to.size // unit, sources[-1].number), *vectors), width or unit)

    return run


def _unpack(unit: int, high: bool) -> Meaning:
    per = 128 // unit
    return _shuffling(unit, lambda n, _: (i - i % per + (i % per + per * high) // 2 + i % 2 * n for i in range(n)))


def _byte_window(n: int, first: int, operands: int) -> Iterable[int]:
    """In each 16 bytes, those from `first` on of the last operand, and then of the one before."""
    places = ((i - i % 16, i % 16 + first) for i in range(n))
    return (base + at % 16 + (operands - 1 - at // 16) * n if 0 <= at < 16 * operands else ZERO for base, at in places)


def _quarters(n: int, control: int) -> Iterable[int]:
    bits = n // 2
    return ((control >> bits * i & n - 1) + n * (i >= n // 2) for i in range(n))


def _indexed(unit: int, order: tuple[int, ...]) -> Meaning:
    """`order` gives the operand with the indices, and then those with the table."""

    def run(m: Amd64, *operands: Operand) -> None:
        to, count = operands[0], operands[0].size // unit
        indices, *tables = (get(m, operands[place], to.size) for place in order)
        entries = count * len(tables)
        put(m, to, look_up(unit, indices, [(entries - 1, entries, 0)] * count, *tables), unit)

    return run


def _shuffle_bytes(m: Amd64, to: Operand, table: Operand, indices: Operand) -> None:
    within = [(0x8F, 16, i - i % 16) for i in range(to.size // 8)]
    put(m, to, look_up(8, get(m, indices), within, get(m, table)), 8)


def _permute_quadwords(m: Amd64, *operands: Operand) -> None:
    by_constant = _shuffling(64, lambda n, control: (i - i % 4 + (control >> i % 4 * 2 & 3) for i in range(n)))
    (by_constant if operands[2].kind == "constant" else _indexed(64, (1, 2)))(m, *operands)


def _broadcast(m: Amd64, to: Operand, source: Operand, *, size: int, width: int) -> None:
    put(m, to, concatenate([part(get(m, source), 0, size)] * (to.size // size)), width)


def _extract(m: Amd64, to: Operand, source: Operand, place: Operand, *, width: int) -> None:
    vector = part(get(m, source), place.number * to.size % source.size, to.size)
    if to.kind == "core":
        m.put(to, lanes(vector, to.size)[0])
    else:
        put(m, to, vector, width)


def _insert(m: Amd64, to: Operand, into: Operand, source: Operand, place: Operand, *, width: int) -> None:
    put(m, to, replace(get(m, into), place.number * source.size % to.size, get(m, source)), width)


def _blend_by_mask(m: Amd64, to: Operand, a: Operand, b: Operand, *, width: int) -> None:
    assert to.mask is not None
    old = zeros(to.size) if to.zeroes else get(m, a)
    put(m, to._replace(mask=None), _blend(_mask_bits(m, to.mask, to.size // width), width, get(m, b, to.size), old))


def _blend_by_sign(m: Amd64, to: Operand, a: Operand, b: Operand, signs: Operand) -> None:
    put(m, to, _blend([field(lane, 63, 1) for lane in lanes(get(m, signs), 64)], 64, get(m, b), get(m, a)))


def _from_mask(m: Amd64, to: Operand, mask: Operand, *, width: int) -> None:
    put(m, to, (width, [subtract(0, bit, width) for bit in _mask_bits(m, mask.number, to.size // width)]))


def _widen_bytes(m: Amd64, to: Operand, source: Operand) -> None:
    put(m, to, (32, lanes(get(m, source), 8)[: to.size // 32]), 32)


def _zero_upper(m: Amd64) -> None:
    m.vectors[:16] = [concatenate([part(each, 0, 128), zeros(384)]) for each in m.vectors[:16]]


def _sha256(meaning: Callable[..., list[Value]]) -> Meaning:
    """These have the old encoding, which keeps the upper part of a register."""

    def run(m: Amd64, *operands: Operand) -> None:
        made = meaning(*(lanes(get(m, each, alignment=16), 32) for each in operands))
        m.vectors[operands[0].number] = replace(m.vectors[operands[0].number], 0, (32, made))

    return run


def _two_rounds(cdgh: list[Value], abef: list[Value], words: list[Value]) -> list[Value]:
    (h, g, d, c), (f, e, b, a) = cdgh, abef
    a, b, _, _, e, f, _, _ = sha256_rounds([a, b, c, d, e, f, g, h], words[:2])
    return [f, e, b, a]


def _schedule_end(w: list[Value], last: list[Value]) -> list[Value]:
    made = list(last[2:])
    for word in w:
        made.append(total(word, sha256_sigma1(made[-2])))
    return made[2:]


_BY_LANE: dict[str, Callable[..., Value]] = {
    "vpadd": add,
    "vpsub": subtract,
    "vpmull": multiply,
    "vpsll": shift_left,
    "vpsrl": shift_right,
    "vpsra": shift_right_signed,
    "vprol": lambda a, n, w: rotate_left(a, n % w, w),
    "vpror": rotate_right,
    "vpsign": _times_sign,
}
_BY_BIT: dict[str, Callable[..., Value]] = {
    "vpand": lambda a, b, _: and_(a, b),
    "vpandn": lambda a, b, w: and_(invert(a, w), b),
    "vpor": lambda a, b, _: or_(a, b),
    "vpxor": _xor,
}
_PARTS = (("i128", 128, 64), ("i32x4", 128, 32), ("i64x4", 256, 64))
MEANINGS: dict[str, Meaning] = {
    **{name + it: _lanes(meaning, _WIDTHS[it]) for name, meaning in _BY_LANE.items() for it in "dq"},
    **{name + it: _bits(meaning, _WIDTHS.get(it, 64)) for name, meaning in _BY_BIT.items() for it in ("", "d", "q")},
    **{f"vpternlog{it}": partial(_ternary, width=_WIDTHS[it]) for it in "dq"},
    "vpmuludq": _lanes(lambda a, b, _: multiply(field(a, 0, 32), field(b, 0, 32), 64), 64),
    "vpmadd52luq": _lanes(partial(_product52, first=0), 64, True),
    "vpmadd52huq": _lanes(partial(_product52, first=52), 64, True),
    "vpcmpltud": _comparing(is_below, 32),
    "vptestmq": _comparing(lambda a, b, w: xor(is_zero(and_(a, b), w), 1), 64),
    "vptestnmq": _comparing(lambda a, b, w: is_zero(and_(a, b), w), 64),
    "vpmovq2m": _comparing(lambda a, _: field(a, 63, 1), 64),
    "vpmovm2d": partial(_from_mask, width=32),
    **{
        f"vmovdq{letter}{bits}": partial(_move, width=int(bits or 64), is_aligned=letter == "a")
        for letter in "au"
        for bits in ("", "8", "32", "64")
    },
    "vmovups": partial(_move, width=32, is_aligned=False),
    "vmovq": partial(_move_low, size=64),
    "vmovd": partial(_move_low, size=32),
    "vpmovzxbd": _widen_bytes,
    **{f"vpbroadcast{it}": partial(_broadcast, size=_WIDTHS[it], width=_WIDTHS[it]) for it in "dq"},
    **{f"vbroadcast{it}": partial(_broadcast, size=size, width=width) for it, size, width in _PARTS},
    **{f"vextract{it}": partial(_extract, width=width) for it, _, width in _PARTS},
    **{f"vinsert{it}": partial(_insert, width=width) for it, _, width in _PARTS},
    "vpextrq": partial(_extract, width=64),
    "vpinsrq": partial(_insert, width=64),
    **{f"vpunpck{half}{it}": _unpack(n, half == "h") for half in "lh" for it, n in (("dq", 32), ("qdq", 64))},
    "vpshufd": _shuffling(32, lambda n, control: (i - i % 4 + (control >> i % 4 * 2 & 3) for i in range(n))),
    "vshufps": _shuffling(32, lambda n, c: (i - i % 4 + (c >> i % 4 * 2 & 3) + i % 4 // 2 * n for i in range(n))),
    "vpermilpd": _shuffling(64, lambda n, control: (i - i % 2 + (control >> i & 1) for i in range(n))),
    "vperm2i128": _shuffling(128, lambda _, c: (ZERO if c >> 4 * i & 8 else c >> 4 * i & 3 for i in range(2))),
    "vshufi64x2": _shuffling(128, _quarters, 64),
    "vpalignr": _shuffling(8, lambda n, first: _byte_window(n, first, 2)),
    "vpsrldq": _shuffling(8, lambda n, count: _byte_window(n, count, 1)),
    "vpslldq": _shuffling(8, lambda n, count: _byte_window(n, -count, 1)),
    "vpblendd": _shuffling(32, lambda n, control: (i + (control >> i & 1) * n for i in range(n))),
    "vpblendw": _shuffling(16, lambda n, control: (i + (control >> i % 8 & 1) * n for i in range(n))),
    **{f"vpblendm{it}": partial(_blend_by_mask, width=_WIDTHS[it]) for it in "dq"},
    "vblendvpd": _blend_by_sign,
    "vpshufb": _shuffle_bytes,
    "vpermq": _permute_quadwords,
    **{f"vperm{it}": _indexed(_WIDTHS[it], (1, 2)) for it in "bd"},
    **{f"vpermi2{it}": _indexed(_WIDTHS[it], (0, 1, 2)) for it in "dq"},
    **{f"vpermt2{it}": _indexed(_WIDTHS[it], (1, 0, 2)) for it in "dq"},
    "vzeroupper": _zero_upper,
    "sha256rnds2": _sha256(_two_rounds),
    "sha256msg1": _sha256(lambda w, after: list(map(total, w, map(sha256_sigma0, [*w[1:], after[0]])))),
    "sha256msg2": _sha256(_schedule_end),
}

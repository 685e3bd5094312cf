"""What an AVX-512 statement says, worked out from its text alone. meaning.py does those that AVX2 spells alike."""

import operator
import re
from functools import reduce

import meaning
from meaning import WIDTHS, carryless, join, mask, signed, split, whole

SPECIAL = []
ORDERS = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge
}  # fmt: skip


def special(pattern):
    return lambda function: SPECIAL.append((re.compile(pattern), function))


def size_of(world, text):
    return world.bits.get(text) or int(re.match(r"mem(\d+)", text)[1])


def value_of(world, text):
    return whole(world, text, size_of(world, text))


def lanes_of(world, text, count, bits):
    """An operand that is as narrow as a lane stands in each."""
    found = split(value_of(world, text), size_of(world, text), bits // count)
    return found * count if len(found) == 1 else found


def by_lanes(world, count, r, operate, *texts):
    count, bits = int(count), world.bits[r]
    rows = zip(*(lanes_of(world, text, count, bits) for text in texts), strict=True)
    world.put(r, join([operate(bits // count, *row) for row in rows], bits // count))


def in_halves(world, r, width, group, operate, *texts):
    groups = zip(*(split(value_of(world, text), world.bits[r], group) for text in texts), strict=True)
    world.put(r, join([join(operate(*(split(g, group, width) for g in each)), width) for each in groups], group))


@special(r"(?:(\d+)x )?r = truth_table\((\d+), (r, )?s, (.+)\)")
def _(world, count, table, three, last):
    def look_up(width, *inputs):
        rows = [k for k in range(1 << len(inputs)) if int(table) >> k & 1]
        terms = [reduce(operator.and_, (x if k >> at & 1 else ~x for at, x in enumerate(inputs[::-1]))) for k in rows]
        return reduce(operator.or_, terms, 0)

    by_lanes(world, count or 1, "r", look_up, *["r"] * bool(three), "s", last)


@special(r"(\d)x r \+= (low|high)52\(s \* (.+)\)")
def _(world, count, half, t):
    def add(width, r, a, b):
        return r + ((a & mask(52)) * (b & mask(52)) >> 52 * (half == "high") & mask(52))

    by_lanes(world, count, "r", add, "r", "s", t)


@special(r"(\d)x r = low64\(s \* (.+)\)")
def _(world, count, t):
    by_lanes(world, count, "r", lambda width, a, b: a * b, "s", t)


@special(r"(\d+)x r = abs\(s\)")
def _(world, count):
    by_lanes(world, count, "r", lambda width, a: abs(signed(a, width)), "s")


@special(r"(\d+)x r = \((\w) (\w)\) (<<|>>) (\w+)( lanes)?")
def _(world, count, above, below, way, by, whole_lanes):
    def shift(width, high, low, n):
        pair = high << width | low
        if width == 128:  # a shift of bytes may pass the width
            return pair >> n
        return pair >> n % width if way == ">>" else pair << n % width >> width

    width = world.bits["r"] // int(count)
    if whole_lanes:
        world.put("r", shift(world.bits["r"], world.get(above), world.get(below), int(by) * width))
    elif by.isdigit():
        by_lanes(world, count, "r", lambda *lane: shift(*lane, int(by)), above, below)
    else:
        by_lanes(world, count, "r", shift, above, below, by)


@special(r"r = bytes of t at bits s")
def _(world):
    def pick(width, t, s):
        return join([(t << 64 | t) >> at % 64 for at in split(s, 64, 8)], 8)

    by_lanes(world, world.bits["r"] // 64, "r", pick, "t", "s")


@special(r"(\d+)x k = (?:top bits of s|\(s (&|unsigned|signed|)(?: t )?([=!<>]+) (.+)\))")
def _(world, count, kind, order, t):
    count, bits = int(count), world.bits["s"]
    left = lanes_of(world, "s", count, bits)
    right = lanes_of(world, t, count, bits) if t and t != "0" else [0] * count
    if kind == "&":
        left = [a & b for a, b in zip(left, lanes_of(world, "t", count, bits), strict=True)]
    if kind in ("signed", None):
        left, right = ([signed(a, bits // count) for a in side] for side in (left, right))
    world.put("k", join(list(map(ORDERS[order or "<"], left, right)), 1))


def selection(choices, count, bits):
    return join([-(choices >> k & 1) for k in range(count)], bits // count)


@special(r"(\d+)x r = (?:spread k|t where k else (s))")
def _(world, count, s):
    chosen = selection(world.get("k"), int(count), world.bits["r"])
    world.put("r", world.get("t") & chosen | world.get(s) & ~chosen if s else chosen)


@special(r"\d+x r = (?:repeat |(?=x$))(.+)")
def _(world, source):
    world.put("r", join([value_of(world, source)] * 4, 128))


@special(r"[24]x 16x r = s\[t\]")
def _(world):
    meaning.execute(world, "r = shuffle bytes of s by t")


@special(r"(\d+)x r = (?:\((.+) (\w)\)|(.+))\[([ru])\]")
def _(world, count, above, below, table, indices):
    count, bits = int(count), world.bits["r"]
    entries = [x for text in ([table] if table else [below, above]) for x in lanes_of(world, text, count, bits)]
    by_lanes(world, count, "r", lambda width, k: entries[k % len(entries)], indices)


@special(r"(?:(\d+)x )?(4x )?r = (quarters )?(.+?)\[(\d),(\d)(?:,|\](.+)\[)(\d),(\d)\]")
def _(world, groups, inner, quarters, s, a, b, t, c, d):
    group = world.bits["r"] // (int(groups) if inner else 1)
    order = [int(k) for k in (a, b, c, d)]
    t = (t or s).lstrip(",")
    in_halves(world, "r", group // 4, group, lambda x, y: [x[k] for k in order[:2]] + [y[k] for k in order[2:]], s, t)


@special(r"(?:\dx )?r = s\[(\d)\] carryless\* (.+)\[(\d)\]")
def _(world, a, t, b):
    in_halves(world, "r", 64, 128, lambda x, y: split(carryless(x[int(a)], y[int(b)]), 128, 64), "s", t)


@special(r"\dx h = narrow\(s\)")
def _(world):
    world.put("h", join(split(world.get("s"), world.bits["s"], 64), 32))


@special(r"(\d+)x r = \(uint(\d+)\) (.+)")
def _(world, count, narrow, source):
    lanes = split(value_of(world, source), 256, int(narrow))[: int(count)]
    world.put("r", join(lanes, world.bits["r"] // int(count)))


@special(r"r = (\w|mem\d+\[.*\]), (0|\w|mem\d+\[.*\])")
def _(world, low, high):
    world.put("r", value_of(world, low) | (0 if high == "0" else value_of(world, high) << size_of(world, low)))


def times_x(a):
    return a << 1 ^ 0x11B * (a >> 7)


def substitution_box():
    powers = [1]
    for _ in range(254):
        powers.append(powers[-1] ^ times_x(powers[-1]))
    inverses = {0: 0} | {a: powers[-k] for k, a in enumerate(powers)}
    return [reduce(operator.xor, (inverses[a] * 257 >> 8 - k & 255 for k in range(5)), 0x63) for a in range(256)]


BOX = substitution_box()


@special(r"r = aes_(last_)?round\(s, (.+)\)")
def _(world, last, t):
    def one_round(state, key):
        a = [BOX[state[5 * k % 16]] for k in range(16)]
        turned = [[a[k & 12 | k + by & 3] for by in range(4)] for k in range(16)]
        mixed = [times_x(w ^ x) ^ x ^ y ^ z for w, x, y, z in turned]
        return list(map(operator.xor, a if last else mixed, key))

    in_halves(world, "r", 8, 128, one_round, "s", t)


def masked_lanes(world, text, bits):
    """How many lanes a mask counts: as the statement names them, or else as its prefix or its list has them."""
    if named := re.search("|".join(rf"\b{word}\b" for word in WIDTHS), text):
        return bits // WIDTHS[named[0]]
    counts = re.findall(r"(\d+)x ", text)
    return reduce(operator.mul, map(int, counts)) if counts else 4


def execute(world, text):
    """Does to the world what the statement says. Returns the value that decides the `=` flag, if there is one."""
    text = re.sub(r"(?<!&)\bS32\b", "mem32[&S32]", text)
    if masked := re.fullmatch(r"((?:\d+x )*(?:shuffle bytes of )?(mem\d+\[.*?\]|\w) .*) where K( else 0)?", text):
        plain, target, zeroing = masked.groups()
        bits, old = size_of(world, target), 0 if zeroing else value_of(world, target)
        execute(world, plain)
        chosen = world.get("K") if target == "k" else selection(world.get("K"), masked_lanes(world, plain, bits), bits)
        new = value_of(world, target) & chosen
        return meaning.place(world, target, bits)(new if target == "k" else new | old & ~chosen)
    if world.bits.get("r") == 128:
        text = re.sub(r"^16x r = s\[t\]$", "r = shuffle bytes of s by t", text)
    for pattern, function in SPECIAL:
        if found := pattern.fullmatch(text):
            return function(world, *found.groups())
    return meaning.execute(world, text)

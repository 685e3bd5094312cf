"""What a statement says, worked out from its text alone: the tests' second opinion on the machine descriptions."""

import re
from dataclasses import dataclass, field
from functools import reduce
from operator import xor


class Unexplained(Exception):
    """The statement is outside what this file knows."""


def mask(bits):
    return (1 << bits) - 1


def signed(value, bits):
    return (value & mask(bits)) - ((value >> bits - 1 & 1) << bits)


def split(value, bits, width):
    return [value >> at & mask(width) for at in range(0, bits, width)]


def join(lanes, width):
    return sum((lane & mask(width)) << width * k for k, lane in enumerate(lanes))


def carryless(a, b):
    return reduce(xor, (a << k for k in range(b.bit_length()) if b >> k & 1), 0)


@dataclass
class World:
    target: str
    bits: dict  # the width of each variable, stack variables included
    values: dict  # of register variables
    addresses: dict = field(default_factory=dict)  # of stack variables and symbols
    memory: bytearray = field(default_factory=bytearray)
    base: int = 0  # the address of memory[0]
    flags: dict = field(default_factory=dict)
    vectors: frozenset = frozenset()  # the variables that have lanes, though they may be no wider than a word

    @property
    def word(self):
        return 32 if self.target == "arm" else 64

    def span(self, address, bits):
        at = (address - self.base) & mask(self.word)
        assert at + bits // 8 <= len(self.memory), "the statement leaves the test's memory"
        return slice(at, at + bits // 8)

    def load(self, address, bits):
        return int.from_bytes(self.memory[self.span(address, bits)], "little")

    def store(self, address, bits, value):
        self.memory[self.span(address, bits)] = (value & mask(bits)).to_bytes(bits // 8, "little")

    def get(self, name):
        return self.values[name] if name in self.values else self.load(self.addresses[name], self.bits[name])

    def put(self, name, value):
        if name in self.values:
            self.values[name] = value & mask(self.bits[name])
        else:
            self.store(self.addresses[name], self.bits[name], value)


@dataclass
class Lanes:
    values: list  # a single value serves every lane
    bits: int


def variable_shift(a, count, bits, target):
    if target == "amd64":
        return a << min(count, bits)
    count = signed(count, 8)
    return a << count if count >= 0 else a >> -count


OPERATORS = {  # weakest first; each takes two lanes and their width
    "==": lambda a, b, w: -(a == b),
    "!=": lambda a, b, w: -(a != b),
    "unsigned>": lambda a, b, w: -(a > b),
    "unsigned>=": lambda a, b, w: -(a >= b),
    "signed>": lambda a, b, w: -(signed(a, w) > signed(b, w)),
    "signed>=": lambda a, b, w: -(signed(a, w) >= signed(b, w)),
    "|": lambda a, b, w: a | b,
    "^": lambda a, b, w: a ^ b,
    "&": lambda a, b, w: a & b,
    "+": lambda a, b, w: a + b,
    "-": lambda a, b, w: a - b,
    "<<": lambda a, b, w: a << min(b, 256),
    "signed<<": lambda a, b, w: variable_shift(signed(a, w), b, w, "arm"),
    ">>": lambda a, b, w: (a & mask(w)) >> min(b, 256),
    "unsigned>>": lambda a, b, w: a >> min(b, 256),
    "signed>>": lambda a, b, w: signed(a, w) >> min(b, 256),
    ">>>": lambda a, b, w: (a << w | a) >> b % w & mask(w),
    "<<<": lambda a, b, w: (a << w | a) >> -b % w & mask(w),
    "*": lambda a, b, w: a * b,
    "unsigned*": lambda a, b, w: a * b,
    "signed*": lambda a, b, w: signed(a, w) * signed(b, w),
    "carryless*": lambda a, b, w: carryless(a, b),
}
STRENGTH = {name: 0 if "=" in name or name.endswith("d>") else 5 if "*" in name else 4 for name in OPERATORS}
STRENGTH |= {"|": 1, "^": 1, "&": 2, "+": 3, "-": 3}

FUNCTIONS = {
    "narrow": lambda w, a: a,
    "magnitude": lambda w, a: abs(signed(a, w)),
    "count": lambda w, a: a.bit_count(),
    "leading_zeros": lambda w, a: w - a.bit_length(),
    "trailing_zeros": lambda w, a: (a & -a).bit_length() - 1 if a else w,
    "reverse_bits": lambda w, a: int(f"{a:0{w}b}"[::-1], 2),
    "bswap": lambda w, a: join(split(a, w, 8)[::-1], 8),
    "extract": lambda w, a, m: join([a >> k for k in range(w) if m >> k & 1], 1),
    "deposit": lambda w, a, m: sum((a >> (m & mask(k)).bit_count() & m >> k & 1) << k for k in range(w)),
    "unsigned_min": lambda w, a, b: min(a, b),
    "unsigned_max": lambda w, a, b: max(a, b),
    "signed_min": lambda w, a, b: min(signed(a, w), signed(b, w)),
    "signed_max": lambda w, a, b: max(signed(a, w), signed(b, w)),
    "times_sign": lambda w, a, b: a * max(-1, min(1, signed(b, w))),
    "unsigned_pairs": lambda w, a: sum(split(a, w, w // 2)),
    "signed_pairs": lambda w, a: sum(signed(half, w // 2) for half in split(a, w, w // 2)),
}

TOKEN = re.compile("|".join(map(re.escape, sorted(OPERATORS, key=len, reverse=True))) + r"|\w+|\S")


class Expression:
    """Evaluates text in `count` lanes of `width` bits; `s[k]` picks a lane of `picked` bits."""

    def __init__(self, world, text, count, width, picked=None, vector=False):
        self.world, self.count, self.width, self.vector = world, count, width, vector
        self.picked = picked or width
        self.tokens = [None, *reversed(TOKEN.findall(text))]

    def accept(self, token):
        return self.tokens[-1] == token and self.tokens.pop()

    def expect(self, token):
        if not self.accept(token):
            raise Unexplained

    def items(self):
        found = []
        while self.tokens[-1]:
            found.append(self.binary())
            self.accept(",")
        return found

    def binary(self, weakest=0):
        left = self.unary()
        while STRENGTH.get(name := self.tokens[-1], -1) >= weakest:
            self.tokens.pop()
            if self.accept("carry") or (self.accept("overflow") and (name := "+v")):
                flag = self.world.flags["v" if name == "+v" else "c"]
                right = Lanes([flag ^ (name == "-" and self.world.target != "amd64")], 1)
                left = self.apply(name[0], left, right, False)
            else:
                by_register = self.tokens[-1] in self.world.bits or str(self.tokens[-1]).startswith("mem")
                left = self.apply(name, left, self.binary(STRENGTH[name] + 1), by_register)
        return left

    def apply(self, name, left, right, by_register):
        operate, bits, amd64 = OPERATORS[name], left.bits, self.world.target == "amd64"
        count = max(len(left.values), len(right.values))
        pairs = list(zip(*(side.values * (count // len(side.values)) for side in (left, right)), strict=True))
        if "*" in name and amd64 and self.vector and bits == 64:
            pairs, bits = [(a & mask(32), b & mask(32)) for a, b in pairs], 32
        if "*" in name:
            bits = min(bits, right.bits)
        if STRENGTH[name] == 4 and by_register:
            if not self.vector:
                pairs = [(a, b & 255 if self.world.target == "arm" else b % bits) for a, b in pairs]
            elif name == "<<":
                return Lanes([variable_shift(a, b, bits, self.world.target) for a, b in pairs], bits)
        if (name == "signed>>" and "rounded" in self.tokens) or (name == "unsigned>>" and "rounded" in self.tokens):
            self.expect("rounded")
            return Lanes([operate(a, b - 1, bits) + 1 >> 1 for a, b in pairs], bits)
        if name == "signed*" and self.accept("doubled"):
            return Lanes([min(2 * operate(a, b, bits), mask(63)) for a, b in pairs], left.bits)
        return Lanes([operate(a, b, bits) for a, b in pairs], left.bits)

    def unary(self):
        for sign, operate in (("-", lambda a: -a), ("~", lambda a: ~a)):
            if self.accept(sign):
                operand = self.unary()
                return Lanes([operate(a) for a in operand.values], operand.bits)
        if self.accept("&"):
            return Lanes([self.world.addresses[self.tokens.pop()]], self.width)
        if self.accept("("):
            return self.bracket()
        word = self.tokens.pop()
        if word in FUNCTIONS:
            return self.call(FUNCTIONS[word])
        if word in self.world.bits:
            scalar = self.world.bits[word] <= self.world.word and word not in self.world.vectors
            return self.operand(self.world.get(word), self.world.bits[word], scalar)
        if word in self.world.addresses:
            address = self.world.addresses[word]
            return self.operand(self.world.load(address, 128), 128, False) if self.vector else Lanes([address], 64)
        if access := re.fullmatch(r"mem(\d+)", word or ""):
            bits = int(access[1])
            return self.operand(self.world.load(self.address(), bits), bits, bits == self.width)
        if re.fullmatch(r"\d+|0x[0-9a-f]+", word or ""):
            return Lanes([int(word, 0)], self.width)
        raise Unexplained

    def bracket(self):
        if cast := re.fullmatch(r"(u?)(?:nsigned|signed|int(\d+))", self.tokens[-1]):
            self.tokens.pop()
            self.expect(")")
            if cast[2] and self.vector:
                source = "".join(reversed(self.tokens[1:]))
                del self.tokens[1:]
                return Lanes(split(whole(self.world, source, 128), 128, int(cast[2]))[: self.count], self.width)
            operand = self.unary()
            bits = int(cast[2] or operand.bits)
            return Lanes([a & mask(bits) if cast[1] else signed(a, bits) for a in operand.values], self.width)
        inner = self.binary()
        if self.tokens[-1] != ")":  # (t s) is t above s
            below = self.unary()
            inner = Lanes(
                [a << below.bits | b for a, b in zip(inner.values, below.values, strict=True)], 2 * below.bits
            )
        self.expect(")")
        return inner

    def call(self, function):
        self.expect("(")
        arguments = [self.binary()]
        while self.accept(","):
            arguments.append(self.binary())
        self.expect(")")
        bits = arguments[0].bits
        return Lanes([function(bits, *lane) for lane in zip(*(a.values for a in arguments), strict=True)], bits)

    def address(self):
        self.expect("[")
        text = " ".join(iter(self.tokens.pop, "]"))
        return Expression(self.world, text, 1, self.world.word).binary().values[0]

    def operand(self, value, bits, scalar):
        if self.accept("["):
            indices = [int(token) for token in iter(self.tokens.pop, "]") if token != ","]
            return Lanes([value >> k * self.picked & mask(self.picked) for k in indices], self.picked)
        if scalar or self.count == 1:
            bits = min(bits, self.width)
            return Lanes([value & mask(bits)], bits)
        return Lanes(split(value, bits, bits // self.count), bits // self.count)


RESPELLINGS = [
    (r"^assign [\w ]+ to (\w \w;)? ?|inplace |, keep \w+", ""),
    (r"aligned(64)?=", "="),
    (r"^uint32323232", "4x"),
    (r"^uint6464", "2x"),
    (r"mem4x32|\*\((unaligned )?int128 \*\) \((?P<at>.*?)\)", lambda m: f"mem128[{m['at']}]" if m["at"] else "mem128"),
    (r"^\*\(u?int(\d+) \*\) (\((.*?)\)|&?\w+)", lambda m: f"mem{m[1]}[{m[3] or m[2]}]"),
    (r"\*\((u?int(\d+)) \*\) (\((.*?)\)|&?\w+)", lambda m: f"({m[1]}) mem{m[2]}[{m[4] or m[3]}]"),
    (r"\(\(uint(\d+) \*\) &(\w+)\)\[(\d+)\]", lambda m: f"mem{m[1]}[&{m[2]} + {int(m[1]) // 8 * int(m[3])}]"),
    (r"(bottom|top) (S64)|(S64) (bottom|top)", lambda m: f"mem32[&S64 + {4 * ('top' in m[0])}]"),
    (r"\bS\[(\d+)\]", lambda m: f"mem64[&S + {8 * int(m[1])}]"),
    (r"\bS512\b", "mem512[&S512]"),
    (r"^(\w) top = (\d+)$", r"bits 16 to 31 of \1 = \2"),
    (r"(\w+) (bot|top)\b(?! bits)", lambda m: f"{m[1]}[{int(m[2] == 'top')}]"),
    (r"(\w)(\+|-)\2$", r"\1 \2= 1"),
    (r"^\((u?)int(32|64)\) (\w|\w = \w) >>(?!>)", lambda m: f"(uint{m[2]}) {m[3]} {'un' * len(m[1])}signed>>"),
    (r"bswap (\w)$", lambda m: f"{m[1]} = bswap({m[1]})" if "=" not in m.string else f"bswap({m[1]})"),
    (r"bswap (mem.*)", r"bswap(\1)"),
    (r"(signed) (min|max|pairs)", r"\1_\2"),
    (r"(= \w \S*(<<|>>))=", r"\1"),
    (r"= -carry", "= 0 - carry"),
    (r"(\w) ([-+])= (.*) \2 (carry|overflow)$", r"\1 = \1 \2 (\3) \2 \4"),
    (r"(\w) ([-+])= carry$", r"\1 = \1 \2 carry"),
    (r"^\((u?)int128\) (h l = l) \*", lambda m: f"{m[2]} {'un' * len(m[1])}signed*"),
    (r"(\w) >=< (\w)", r"\1 = \2; \2 = \1"),
    (r"^(\w) = (.*) x(\d)$", r"\3x \1 = \2"),
    (r"^(\w) = 8x", r"8x \1 ="),
    (r"^shuffle bytes of (\w) by", r"\1 = shuffle bytes of \1 by"),
    (r"^unpack (.*) of (\w)", r"\2 = unpack \1 of \2"),
    (r"unpack_(\w+)\((\w), (\w)\)", r"unpack \1 qwords of \2 and \3"),
    (
        r"^(2x )?16x (\w) = (\w)\[(\w)\]$",
        lambda m: m[0] if m[4].isdigit() or m[3] == "q" else f"{m[2]} = shuffle bytes of {m[3]} by {m[4]}",
    ),
    (r"^(\w)\[0,1,2,3\] =", r"\1 ="),
    (r"= s\[0,1\], y", "= s[0], y"),
]
ASSIGNMENT = re.compile(r"(.+?) (\S*?)= (.+)")


def whole(world, text, bits):
    return Expression(world, text, 1, bits, vector=True).unary().values[0]


def by_halves(world, name, width, operate, *texts):
    bits = world.bits[name]
    halves = zip(*(split(whole(world, text, bits), bits, 128) for text in texts), strict=True)
    world.put(name, join([join(operate(*(split(h, 128, width) for h in half)), width) for half in halves], 128))


NAMED = []
WIDTHS = {"bytes": 8, "words": 16, "dwords": 32, "qwords": 64}


def named(pattern):
    return lambda function: NAMED.append((re.compile(pattern), function))


@named(r"(\w) = shuffle bytes of (\w) by (.+)")
def _(world, r, s, t):
    by_halves(world, r, 8, lambda a, b: [0 if k & 128 else a[k & 15] for k in b], s, t)


@named(r"(\w) = shuffle (dwords|low words|high words) of (.+) by (\d+)")
def _(world, r, kind, s, m):
    at = 4 * (kind == "high words")
    order = split(int(m), 8, 2)
    by_halves(world, r, WIDTHS[kind.split()[-1]], lambda a: a[:at] + [a[at + k] for k in order] + a[at + 4 :], s)


@named(r"2x 4x (\w) = (.+?)\[(\d),(\d)(?:,|\](\w)\[)(\d),(\d)\]")
def _(world, r, s, a, b, t, c, d):
    by_halves(world, r, 32, lambda x, y: [x[int(a)], x[int(b)], y[int(c)], y[int(d)]], s, t or s)


@named(r"(?:2x )?(\w) = (\w)\[(\d)\] carryless\* (.+)\[(\d)\]")
def _(world, r, s, a, t, b):
    by_halves(world, r, 64, lambda x, y: split(carryless(x[int(a)], y[int(b)]), 128, 64), s, t)


@named(r"(\w) = unpack (low|high) (\w+) of (\w) and (.+)")
def _(world, r, side, kind, s, t):
    count = 128 // WIDTHS[kind]
    at = count * (side == "high")
    by_halves(world, r, WIDTHS[kind], lambda a, b: [x for p in zip(a, b, strict=True) for x in p][at:][:count], s, t)


@named(r"(\w) = blend (\w+) of (\w) (.+) by (\w+)")
def _(world, r, kind, s, t, by):
    bits, width = world.bits[r], WIDTHS[kind]
    choices = split(int(by), 8, 1) * 2 if by.isdigit() else [lane >> 7 for lane in split(world.get(by), bits, 8)]
    sources = [split(whole(world, text, bits), bits, width) for text in (s, t)]
    world.put(r, join([sources[choices[k]][k] for k in range(bits // width)], width))


@named(r"8x (\w) = (\w+(?:\[.*\])?|\(t s\))\[([fu])\]( else \w)?")
def _(world, r, table, indices, otherwise):
    bits, width = world.bits[r], world.bits[r] // 8
    size = 256 if table == "(t s)" else world.bits.get(table, bits)
    entries = split(whole(world, table, size), size, width)
    picks = [k % 8 if world.target == "amd64" else k for k in split(world.get(indices), bits, width)]
    rest = split(world.get(r) if otherwise else 0, bits, width)
    world.put(r, join([entries[k] if k < len(entries) else old for k, old in zip(picks, rest, strict=True)], width))


@named(r"(\d+)x (transpose|zip|unzip) (\w) (\w)")
def _(world, count, how, r, s):
    bits, width = world.bits[r], world.bits[r] // int(count)
    a, b = (split(world.get(name), bits, width) for name in (r, s))
    zipped = [x for pair in zip(a, b, strict=True) for x in pair]
    lanes = {
        "zip": zipped,
        "unzip": (a + b)[::2] + (a + b)[1::2],
        "transpose": [x for odd in (0, 1) for k, x in enumerate(zipped) if k // 2 % 2 == odd],
    }[how]
    world.put(r, join(lanes, width))
    world.put(s, join(lanes, width) >> bits)


@named(r"(\d+)x (\w) = (zip_low|zip_high|even|odd|transpose_even|transpose_odd|pair_sums)\((\w), (\w)\)")
def _(world, count, r, how, s, t):
    bits, count = world.bits[r], int(count)
    a, b = (split(world.get(name), bits, bits // count) for name in (s, t))
    zipped = [x for pair in zip(a, b, strict=True) for x in pair]
    lanes = {
        "zip_low": zipped[:count],
        "zip_high": zipped[count:],
        "even": (a + b)[::2],
        "odd": (a + b)[1::2],
        "transpose_even": [x for k, x in enumerate(zipped) if k // 2 % 2 == 0],
        "transpose_odd": [x for k, x in enumerate(zipped) if k // 2 % 2 == 1],
        "pair_sums": [x + y for x, y in zip((a + b)[::2], (a + b)[1::2], strict=True)],
    }[how]
    world.put(r, join(lanes, bits // count))


@named(r"16x (\w) = (q|\(t s(?: b a)?\))\[u\]( else r)?|8x (r) = (q)\[u\]( else r)?")
def _(world, *groups):
    r, table, otherwise = groups[:3] if groups[0] else groups[3:]
    bits, names = world.bits[r], reversed(table.strip("()").split())
    entries = [byte for name in names for byte in split(world.get(name), 128, 8)]
    rest = split(world.get(r) if otherwise else 0, bits, 8)
    picks = zip(split(world.get("u"), bits, 8), rest, strict=True)
    world.put(r, join([entries[k] if k < len(entries) else old for k, old in picks], 8))


@named(r"(\w) = (\w) in bits (\d+) to (\d+)")
def _(world, r, s, low, high):
    world.put(r, world.get(s) << int(low) & mask(int(high) + 1))


@named(r"(\w) = \((\w) (\w+\*) (\w)\) >> 64")
def _(world, r, s, times, t):
    world.put(r, OPERATORS[times](world.get(s), world.get(t), 64) >> 64)


@named(r"(\d)x (\w) = narrow\((\w)(?: >> (\d+))?\), 0")
def _(world, count, r, s, n):
    width = 128 // int(count)
    world.put(r, join([lane >> int(n or 0) for lane in split(world.get(s), 128, width)], width // 2))


@named(r"4x (\w)\[(\d)\] = (\w)\[(\d)\]")
def _(world, r, k, s, j):
    place(world, f"{r}[{k}]", 32)(world.get(s) >> 32 * int(j))


@named(r"(?:(\d+)x )?(\w) = reverse(\d+)\((\w)\)")
def _(world, count, r, group, s):
    bits, width = world.bits[r], world.bits[r] // int(count) if count else 8
    lanes = split(world.get(s), bits, width)
    world.put(r, join([lanes[k ^ (int(group) // width - 1)] for k in range(len(lanes))], width))


@named(r"(\d+)x (\w) insert= (\w) (<<|>>) (\d+)")
def _(world, count, r, s, way, n):
    bits, width = world.bits[r], world.bits[r] // int(count)
    fresh = join([OPERATORS[way](mask(width), int(n), width)] * int(count), width)
    world.put(r, world.get(r) & ~fresh | OPERATORS[way](world.get(s), int(n), bits) & fresh)


@named(r"(\w) = (signed )?bits (\d+) to (\d+) of (\w)")
def _(world, r, sign, low, high, s):
    bits, value = int(high) - int(low) + 1, world.get(s) >> int(low)
    world.put(r, signed(value, bits) if sign else value & mask(bits))


@named(r"bits (\d+) to (\d+) of (\w) = (\w+)")
def _(world, low, high, r, s):
    fresh = mask(int(high) + 1) & ~mask(int(low))
    world.put(r, world.get(r) & ~fresh | whole(world, s, 64) << int(low) & fresh)


@named(r"(\(uint32\) )?(\w) = low (\w) bits of (\w)")
def _(world, narrow, r, i, s):
    world.put(r, world.get(s) & mask(min(world.get(i) & 255, 32 if narrow else 64)))


@named(r"(\(uint32\) )?(\w) = \((?:\2\.(\w)\) <<|(\w) \2\) >>) (\w+)")
def _(world, narrow, r, below, above, count):
    bits = 32 if narrow else 64
    count = whole(world, count, 64) % bits
    pair = join([world.get(name) for name in ((below, r) if below else (r, above))], bits)
    world.put(r, pair >> (bits - count if below else count) & mask(bits))


@named(r"(\w) = top bits of bytes of (\w)")
def _(world, j, s):
    world.put(j, join([lane >> 7 for lane in split(world.get(s), world.bits[s], 8)], 1))


@named(r"(\d)x (.+) = (.+) where (\w)")
def _(world, count, target, source, t):
    bits, width = world.bits[t], world.bits[t] // int(count)
    chosen = join([-(lane >> width - 1) for lane in split(world.get(t), bits, width)], width)
    kept = 0 if target in world.bits else whole(world, target, bits) & ~chosen
    place(world, target, bits)(whole(world, source, bits) & chosen | kept)


@named(r"(\d)x,0 (\w) (.*)")
def _(world, count, r, rest):
    execute(world, f"{2 * int(count)}x {r} {rest}")
    world.put(r, world.get(r) & mask(128))


def place(world, text, picked):
    """A function that writes to the variable, lanes or memory that the text names."""
    if text in world.bits:
        return lambda value: world.put(text, value)
    if access := re.fullmatch(r"mem(\d+)(\[.*\])", text):
        address = Expression(world, access[2], 1, 0).address()
        return lambda value: world.store(address, int(access[1]), value)
    name, indices = re.fullmatch(r"(\w+)\[([\d,]+)\]", text).groups()
    at, fresh = picked * int(indices.split(",")[0]), mask(picked * len(indices.split(",")))
    return lambda value: world.put(name, world.get(name) & ~(fresh << at) | (value & fresh) << at)


def source_width(world, text):
    if access := re.match(r"mem(\d+)", text):
        return int(access[1])
    return world.bits.get(text)


def move_several(world, target, source):
    """`a b c = mem96[p]` and the store, with the words dealt out in turn after `unzip32` or `zip32`."""
    loads = "mem" in source
    names, access = (target, source) if loads else (source, target)
    dealt = "zip32" in source
    count, names = re.fullmatch(r"(?:zip32 )?(?:(\d)x )?(.*)", names).groups()
    names, access = names.split(), access.removeprefix("unzip32 ")
    bits, total = world.bits.get(names[0], 64), source_width(world, access)
    width = 32 if dealt or count else bits
    if not loads:
        lanes = zip(*(split(whole(world, name, bits), bits, width) for name in names), strict=True)
        return [(place(world, access, total), join([x for lane in lanes for x in lane], width))]
    lanes = split(whole(world, access, total), total, width)
    hands = [lanes[k :: len(names)] * int(count or 1) for k in range(len(names))]
    return [(place(world, name, bits), join(hand, width)) for name, hand in zip(names, hands, strict=True)]


def assignment(world, text, among_several):
    """The writes of one part of a statement, each a place and a value."""
    cast, count, text = re.fullmatch(r"(?:\(uint(32|64)\) )?(?:(\d+)x (?!\w(?: \w)+ =))?(.*)", text).groups()
    if not (parts := ASSIGNMENT.fullmatch(text)):
        raise Unexplained
    target, operator, source = parts.groups()
    if target == "h l":
        product = Expression(world, source, 1, world.word).binary().values[0]
        product += bool(operator) * join([world.get("l"), world.get("h")], world.word)
        return [(place(world, "l", 0), product), (place(world, "h", 0), product >> world.word)]
    source = re.sub(r"^S64$", "mem64[&S64]", source) if re.fullmatch(r"\w \w", target) else source
    target = "mem64[&S64]" if target == "S64" and re.fullmatch(r"\w \w", source) else target
    if (
        re.fullmatch(r"(zip32 |\dx )?\w(\[\d\])?( \w(\[\d\])?)+", target if "mem" in source else source)
        and "mem" in target + source
    ):
        return move_several(world, target, source)
    names = target.split() if re.fullmatch(r"\w \w", target) else []
    if operator:
        source = f"{target} {operator} " + (source if STRENGTH.get(operator) == 4 else f"({source})")
    lanes = re.fullmatch(r"(\w+)\[([\d,]+)\]", target)
    if lanes:
        picked = 32 if among_several else int(cast or source_width(world, source) or 64)
        bits = picked * len(lanes[2].split(","))
    else:
        bits = sum(world.bits[name] for name in names) or int(cast or 0) or source_width(world, target)
        if not bits:
            raise Unexplained
        picked = bits
    vector = bool(count) or bool(world.vectors)

    def evaluate(count, width, picked):
        return Expression(world, source, count, width, picked, vector).items()

    if count and lanes:  # the classic `2x r[j] = s[k] << n`
        name, half, rest = re.fullmatch(r"(\w)\[(\d)\](.*)", source).groups()
        words = split(world.get(name), 128, 32)[2 * int(half) :][:2]
        results = [Expression(world, f"{word}{rest}", 1, 32).binary().values[0] for word in words]
        value = join(results, 32)
    elif count:
        width = bits // int(count)
        found = [
            x for item in evaluate(int(count), width, width if world.target == "amd64" else 32) for x in item.values
        ]
        value = join(found * (int(count) // len(found)), width)
    elif among_several and lanes:
        source = re.sub(r"(\w)\[(\d),(\d)\]", r"(\1[\3] \1[\2])", source)
        (item,) = evaluate(1, bits, 32)
        value = join(item.values, bits // len(item.values))
    else:
        listed = sum(len(item.values) for item in evaluate(1, bits, 1))
        if bits % listed:
            raise Unexplained
        width = bits // listed
        value = join([x for item in evaluate(1, width, width) for x in item.values], width)
    if names:
        return [(place(world, name, 0), value >> k * bits // 2) for k, name in enumerate(names)]
    return [(place(world, target, picked), value)]


def execute(world, text):
    """Does to the world what the statement says. Returns the value that decides the `=` flag, if it knows it."""
    for pattern, replacement in RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    for pattern, function in NAMED:
        if found := pattern.fullmatch(text):
            return function(world, *found.groups())
    if "=" not in text:
        cast, text = re.fullmatch(r"(\(uint32\) )?(.*)", text).groups()
        bits = 32 if cast else source_width(world, text.split()[0]) if text else None
        if not bits:
            raise Unexplained
        return Expression(world, text, 1, bits).binary().values[0] & mask(bits)
    parts = re.split(r" ?; ", text)
    if len(parts) == 2 and parts[0].startswith("p +="):
        execute(world, parts.pop(0))
    several = len(parts) > 1 and "[" in parts[1]
    writes = [write for part in parts for write in assignment(world, part, several)]
    for write, value in writes:
        write(value)
    return writes[0][1]

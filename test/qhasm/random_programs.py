"""Random functions that fill the register file, and what their source says that they compute.

Each variable could keep one register throughout, so an allocation always exists; the translator has to find one.
"""

import random
from dataclasses import dataclass, field

from meaning import join, mask, signed, split

DATA = 1024  # bytes behind the function's pointer; every variable starts from there and ends there
# The bytes of an integer and of a vector, and how many registers there are of each.
MACHINES = {"arm": (4, 16, 14, 16), "arm64": (8, 16, 29, 32), "amd64": (8, 32, 15, 16)}


def lanes(operate, bits, width=32):
    return lambda *values: join(map(operate, *(split(value, bits, width) for value in values)), width)


def product(word):
    return lambda a, b: (a * b >> word, a * b)


# The statement, the slots that it writes and reads, and its meaning. Slots: r s t integers, x y z vectors, d e f halves
# or reg64, S a stack word, M a word of memory; capitals are variables that forms tie to registers.
COMMON = [
    ("{r} = {s}", "r", "s", lambda s: s),
    ("{r} = 77", "r", "", lambda: 77),
    ("{r} = {s} + {t}", "r", "st", lambda s, t: s + t),
    ("{r} ^= {s}", "r", "rs", lambda r, s: r ^ s),
    ("{r} -= {s}", "r", "rs", lambda r, s: r - s),
    ("{S} = {r}", "S", "r", lambda r: r),
    ("{r} = {S}", "r", "S", lambda s: s),
    ("{M} = {r}", "M", "r", lambda r: r),
    ("{r} = {M}", "r", "M", lambda m: m),
    ("{x} = {y}", "x", "y", lambda y: y),
    ("{x} = {y} ^ {z}", "x", "yz", lambda y, z: y ^ z),
]
OPERATIONS = {
    "arm": [
        *COMMON,
        ("{r} = {s} ^ ({t} >>> 8)", "r", "st", lambda s, t: s ^ (t >> 8 | t << 24)),
        ("{r} += {s} * {t}", "r", "rst", lambda r, s, t: r + s * t),
        ("{A} {B} = {s} unsigned* {t}", "AB", "st", product(32)),
        ("{A} {B} = mem64[p + 240]", "AB", "01", lambda a, b: (a, b)),
        ("mem96[p] = {A} {B} {C}", "567", "ABC", lambda a, b, c: (a, b, c)),
        ("4x {x} = {y} + {z}", "x", "yz", lanes(lambda y, z: y + z, 128)),
        ("4x {x} += {y} unsigned>> 3", "x", "xy", lanes(lambda x, y: x + (y >> 3), 128)),
        ("{x} = {y}[1]{z}[0]", "x", "yz", lambda y, z: y >> 64 | z << 64),
        ("{d} = {e}", "d", "e", lambda e: e),
        ("1x {d} = {e} - {f}", "d", "ef", lambda e, f: e - f),
        ("{d} = {r}, {s}", "d", "rs", lambda r, s: r | s << 32),
        ("{r} = {d}[1]", "r", "d", lambda d: d >> 32),
        ("{d}[0] = {r}", "d", "dr", lambda d, r: d >> 32 << 32 | r),
        ("2x {d} = narrow({x})", "d", "x", lambda x: join(split(x, 128, 64), 32)),
        (
            "2x {x} = {d} unsigned* {L}[0]",
            "x",
            "dL",
            lambda d, e: join([a * (e & mask(32)) for a in split(d, 64, 32)], 64),
        ),
        ("{X} {Y} = mem256[p]", "XY", "VW", lambda a, b: (a, b)),
    ],
    "arm64": [
        *COMMON,
        ("{r} = {s} ^ ({t} >>> 8)", "r", "st", lambda s, t: s ^ (t >> 8 | t << 56)),
        ("{r} += {s}.lo unsigned* {t}.lo", "r", "rst", lambda r, s, t: r + (s & mask(32)) * (t & mask(32))),
        ("4x {x} = {y} + {z}", "x", "yz", lanes(lambda y, z: y + z, 128)),
        ("4x {x} += {y} unsigned>> 3", "x", "xy", lanes(lambda x, y: x + (y >> 3), 128)),
        ("{x} = {y}.hi, {z}.lo", "x", "yz", lambda y, z: y >> 64 | z << 64),
        ("{x}.hi = {r}", "x", "xr", lambda x, r: x & mask(64) | r << 64),
        ("{r} = {x}.lo", "r", "x", lambda x: x),
        ("{X} {Y} = mem256[p]", "XY", "VW", lambda a, b: (a, b)),
        ("mem256[p] = {X} {Y}", "VW", "XY", lambda a, b: (a, b)),
    ],
    "amd64": [
        *COMMON,
        ("{r} *= {s}", "r", "rs", lambda r, s: r * s),
        ("{r} = {s} >>> 8", "r", "s", lambda s: s >> 8 | s << 56),
        ("(uint32) {r} += {s}", "r", "rs", lambda r, s: (r + s) & mask(32)),
        ("(uint128) {B} {A} = {A} * {s}", "BA", "As", product(64)),
        ("{A} {C} = {B} * {s}", "AC", "Bs", product(64)),
        ("{r} <<<= {C}", "r", "rC", lambda r, c: (r << 64 | r) >> -c % 64),
        ("8x {x} = {y} + {z}", "x", "yz", lanes(lambda y, z: y + z, 256)),
        ("{x} = {r}", "x", "r", lambda r: r),
        ("{r} = {x}.lo[1]", "r", "x", lambda x: x >> 64),
        ("{x}[1] = {y}.lo", "x", "xy", lambda x, y: x & mask(128) | y << 128),
    ],
}
CONDITIONS = {
    "=": lambda a, b, bits: a == b,
    "unsigned<": lambda a, b, bits: a < b,
    "unsigned>": lambda a, b, bits: a > b,
    "signed<": lambda a, b, bits: signed(a, bits) < signed(b, bits),
    "signed>": lambda a, b, bits: signed(a, bits) > signed(b, bits),
}


@dataclass
class Block:
    lines: list = field(default_factory=list)
    steps: list = field(default_factory=list)  # each takes the store

    def run(self, store):
        for step in self.steps:
            step(store)


class RandomProgram:
    """`text` is the source of `f(p)`, and `run` does the same to a bytearray.

    The model keeps everything in one store of bytes: the data, then a place for each variable.
    """

    def __init__(self, target, seed, length=60):
        self.target, self.chance = target, random.Random(seed)
        arm = target == "arm"
        self.word, self.vector, registers, vectors = MACHINES[target]
        self.places, self.size, self.labels = {}, DATA, 0
        callees = self.chance.randrange(3)
        registers -= bool(callees) and target != "amd64"  # the link register
        self.integers = self.declare("i", registers - 3, self.word)  # p and two loop counters take the rest
        self.slots = self.declare("s", 4, self.word)
        singles = self.chance.choice([0, 2, 6]) if arm else 0
        self.vectors = self.declare("v", vectors - singles // 2, self.vector)
        self.doubles = self.declare("d", singles, 8)
        variables = self.integers + self.vectors + self.doubles
        for name in self.vectors if arm else []:
            at = self.places[name].start
            self.places |= {f"{name}.lo": slice(at, at + 8), f"{name}.hi": slice(at + 8, at + 16)}
        self.halves = self.doubles + [name for name in self.places if "." in name]

        self.subroutines = []
        for _ in range(callees):
            self.subroutines.append(self.block(length // 8, depth=2, calls=False))
        self.body = Block()
        self.transfer(variables, loads=True)
        for slot in self.slots:
            self.assign(self.body, f"{slot} = i0", [slot], ["i0"], lambda value: value)
        self.extend(self.body, length, depth=0, calls=True)
        self.transfer(variables, loads=False)

        types = [(f"int{8 * self.word}", [*self.integers, "turns0", "turns1"]), (f"stack{8 * self.word}", self.slots)]
        types += [(f"reg{8 * self.vector}", self.vectors), ("reg64", self.doubles)]
        lines = ["function void f(uint8_t *p)", "needs avx2 bmi2" if target == "amd64" else "needs neon"]
        lines += [f"updates p[{DATA}]"]
        lines += [f"{kind} {', '.join(names)}" for kind, names in types if names]
        lines += [*self.body.lines, "return"]
        for which, subroutine in enumerate(self.subroutines):
            lines += [f"subroutine part{which}", *subroutine.lines, "end"]
        self.text = "\n".join([*lines, "end\n"])

    def run(self, data):
        store = data + bytes(self.size - DATA)
        self.body.run(store)
        return store[:DATA]

    def declare(self, prefix, count, size):
        names = [f"{prefix}{k}" for k in range(count)]
        for name in names:
            self.places[name] = slice(self.size, self.size + size)
            self.size += size
        return names

    def memory(self, at, size):
        name = f"mem{8 * size}[p + {at}]"
        self.places[name] = slice(at, at + size)
        return name

    def transfer(self, variables, loads):
        at = 0
        for variable in self.chance.sample(variables, len(variables)):
            whole = self.target != "arm" or variable not in self.vectors
            for name in [variable] if whole else [f"{variable}.lo", f"{variable}.hi"]:
                size = self.places[name].stop - self.places[name].start
                at += -at % size * (self.target == "arm64")  # its offsets are multiples of the size
                to, source = (name, self.memory(at, size))[:: 1 if loads else -1]
                self.assign(self.body, f"{to} = {source}", [to], [source], lambda value: value)
                at += size

    def read(self, store, name):
        return int.from_bytes(store[self.places[name]], "little")

    def assign(self, block, line, writes, reads, operate):
        def step(store):
            results = operate(*(self.read(store, name) for name in reads))
            for name, value in zip(writes, results if len(writes) > 1 else [results], strict=True):
                size = len(store[self.places[name]])
                store[self.places[name]] = (value & mask(8 * size)).to_bytes(size, "little")

        block.lines.append(line)
        block.steps.append(step)

    def operation(self, block):
        pick = self.chance.choice
        text, writes, reads, operate = pick(OPERATIONS[self.target])
        names = {slot: pick(self.integers) for slot in "rst"} | {slot: pick(self.vectors) for slot in "xyz"}
        names |= {slot: pick(self.halves or [None]) for slot in "def"}
        names |= {"S": pick(self.slots), "M": self.memory(DATA - 8 * self.chance.randrange(1, 40), self.word)}
        names |= {"A": "i0", "B": "i1", "C": "i2", "L": pick(["v0.lo", "v1.hi", "v2.lo"]), "X": "v3", "Y": "v4"}
        fixed = {"0": (240, 4), "1": (244, 4), "5": (0, 4), "6": (4, 4), "7": (8, 4), "V": (0, 16), "W": (16, 16)}
        names |= {slot: self.memory(*place) for slot, place in fixed.items()}
        self.assign(block, text.format_map(names), [names[k] for k in writes], [names[k] for k in reads], operate)

    def comparison(self, block):
        """Adds a comparison; returns the condition's spelling and its meaning."""
        a, b = self.chance.choices(self.integers, k=2)
        name, negated = self.chance.choice(list(CONDITIONS)), self.chance.random() < 0.5
        block.lines.append(f"{name}? {a} - {b}")

        def holds(store):
            return CONDITIONS[name](self.read(store, a), self.read(store, b), 8 * self.word) != negated

        return "!" * negated + name, holds

    def label(self):
        self.labels += 1
        return f"place{self.labels}"

    def branch(self, block, length, depth, calls):
        condition, holds = self.comparison(block)
        taken, fallen = self.block(length // 2, depth, calls), self.block(length // 2, depth, calls)
        there, after = self.label(), self.label()
        block.lines += [f"goto {there} if {condition}", *fallen.lines, f"goto {after}"]
        block.lines += [f"{there}:", *taken.lines, f"{after}:"]
        block.steps.append(lambda store: (taken if holds(store) else fallen).run(store))

    def conditional_move(self, block):
        condition, holds = self.comparison(block)
        to, source = self.chance.choices(self.integers, k=2)
        move = Block()
        self.assign(move, f"{to} = {source} if {condition}", [to], [source], lambda value: value)
        block.lines += move.lines
        block.steps.append(lambda store: holds(store) and move.run(store))

    def loop(self, block, length, depth, calls):
        turns, top, body = self.chance.randint(1, 3), self.label(), self.block(length, depth + 1, calls)
        block.lines += [f"turns{depth} = {turns}", f"{top}:", *body.lines, f"=? turns{depth} -= 1", f"goto {top} if !="]
        block.steps += [body.run] * turns

    def block(self, length, depth, calls):
        block = Block()
        self.extend(block, length, depth, calls)
        return block

    def extend(self, block, length, depth, calls):
        while length > 0:
            roll, inner = self.chance.random(), self.chance.randint(1, length) // 2
            if roll < 0.06:
                self.branch(block, inner, depth, calls)
                length -= inner
            elif roll < 0.12 and depth < 2:
                self.loop(block, inner, depth, calls)
                length -= inner
            elif roll < 0.17 and calls and self.subroutines:
                which = self.chance.randrange(len(self.subroutines))
                block.lines.append(f"call part{which}")
                block.steps.append(self.subroutines[which].run)
            elif roll < 0.21:
                self.conditional_move(block)
            else:
                self.operation(block)
            length -= 1

"""Runs straight-line AVX-512 assembly on an interval for each 64-bit lane, and refuses whatever could lose a bit."""

import operator
import re
import struct

IN, OUT, STACK, TABLES = (n << 32 for n in range(1, 5))


def exactly(n):
    return n, n


def fitting(low, high):
    assert low >= 0, "a difference can be negative"
    assert high < 2**64, "a lane can overflow"
    return low, high


def product(a, b):
    return a[0] * b[0], a[1] * b[1]


def add_half(total, a, b, shift):
    assert max(a[1], b[1]) < 2**52, "a factor can have more than 52 bits"
    low, high = (n >> shift for n in product(a, b))
    if high >= 2**52:
        low, high = 0, 2**52 - 1
    return fitting(total[0] + low, total[1] + high)


def bitwise(operation, a, b):
    if a[0] == a[1] and b[0] == b[1]:
        return exactly(operation(a[0], b[0]))
    return 0, min(a[1], b[1]) if operation is operator.and_ else a[1] + b[1]


def and_or(a, b, c):
    return bitwise(operator.or_, bitwise(operator.and_, a, b), c)


def known(interval):
    assert interval[0] == interval[1]
    return interval[0]


# From the old value of the destination and the sources, in Intel's order
LANEWISE = {
    "vmovdqa64": lambda _, a: a,
    "vmovdqu64": lambda _, a: a,
    "vpaddq": lambda _, a, b: fitting(a[0] + b[0], a[1] + b[1]),
    "vpsubq": lambda _, a, b: fitting(a[0] - b[1], a[1] - b[0]),
    "vpmullq": lambda _, a, b: fitting(*product(a, b)),
    "vpmadd52luq": lambda old, a, b: add_half(old, a, b, 0),
    "vpmadd52huq": lambda old, a, b: add_half(old, a, b, 52),
    "vpsrlq": lambda _, a, n: (a[0] >> known(n), a[1] >> known(n)),
    "vpsllq": lambda _, a, n: fitting(a[0] << known(n), a[1] << known(n)),
    "vpandq": lambda _, a, b: bitwise(operator.and_, a, b),
    "vpxorq": lambda _, a, b: bitwise(operator.xor, a, b),
    "vpxord": lambda *_: exactly(0),
    "vpternlogq": lambda old, a, b, table: {0xEA: and_or}[known(table)](old, a, b),
    "vpternlogd": lambda *operands: {0xFF: exactly(2**64 - 1)}[known(operands[-1])],
}


class Machine:
    def __init__(self, assembly):
        self.lines = [line.strip() for line in re.sub(r"(?s)/\*.*?\*/", "", assembly).splitlines()]
        self.labels, self.tables = {}, {}
        for n, line in enumerate(self.lines):
            if line.endswith(":"):
                self.labels[line[:-1]] = n
                at = TABLES + (n << 16)
            elif line.startswith((".quad", ".byte")):
                numbers = [int(word, 0) for word in line[5:].split(",")]
                for word in numbers if "quad" in line else struct.unpack(f"<{len(numbers) // 8}Q", bytes(numbers)):
                    self.tables[at] = exactly(word)
                    at += 8

    def largest(self, function, limits, results=1):
        """The largest limb of each result, if no limb of operand n is above limits[n]."""
        self.memory = self.tables | {IN + 8 * n: (0, limits[n // 40]) for n in range(40 * len(limits))}
        self.registers = {"%rdi": OUT, "%rsi": IN, "%rsp": STACK - 8}
        self.wanted = range(OUT, OUT + 320 * results, 8)
        self.run(function)
        limbs = [self.memory[at][1] for at in self.wanted]
        return [max(limbs[n : n + 40]) for n in range(0, len(limbs), 40)]

    def address(self, operand):
        offset, base = operand[:-1].split("(")
        if base != "%rip":
            return self.registers[base] + int(offset or 0)
        table, _, offset = offset.partition("+")
        return TABLES + (self.labels[table] << 16) + int(offset or 0)

    def read(self, operand):
        if operand.startswith("$"):
            return [exactly(int(operand[1:], 0))] * 8
        if operand.startswith("%"):
            return self.registers.get(operand.replace("xmm", "zmm"), [None] * 8)
        return [self.memory.get(self.address(operand) + 8 * lane) for lane in range(8)]

    def run(self, label):
        for line in self.lines[self.labels[label] :]:
            name, _, rest = line.partition(" ")
            if name == "ret" or self.wanted[-1] in self.memory:
                return
            if name == "call":
                self.registers["%rsp"] -= 8
                self.run(rest)
                self.registers["%rsp"] += 8
            elif name.startswith("v"):
                self.vector(name, *reversed(rest.split(", ")))
            elif name in ("mov", "kmovq", "add", "subq", "andq"):
                self.scalar(name, *rest.split(", "))
            else:
                assert name in ("", "endbr64", "pushq", "popq", "movq") or name[0] == "." or name[-1] == ":", line

    def scalar(self, name, source, target):
        source, target = (re.sub(r"%e|(%r\d+)d", lambda m: m[1] or "%r", operand) for operand in (source, target))
        value = int(source[1:]) if source[0] == "$" else self.registers.get(source)
        operation = {"add": operator.add, "subq": operator.sub, "andq": operator.and_}.get(name, lambda _, b: b)
        self.registers[target] = operation(self.registers.get(target), value)

    def vector(self, name, target, *operands):
        target, *masking = target.replace("}", "").split("{")
        old, sources = self.read(target), [self.read(operand) for operand in operands]
        for lane in range(8):
            if not masking or self.registers[masking[0]] >> lane & 1:
                value = self.lane(name, lane, old, sources, operands)
            else:
                value = exactly(0) if "z" in masking else old[lane]
            old = [*old[:lane], value, *old[lane + 1 :]]
        if target.startswith("%"):
            self.registers[target.replace("xmm", "zmm")] = old
        else:
            self.memory |= {self.address(target) + 8 * lane: value for lane, value in enumerate(old)}

    @staticmethod
    def lane(name, lane, old, sources, operands):
        a, b = sources[0], sources[-1]
        if name == "vpbroadcastq":
            return a[0]
        if name == "vpermq" and operands[1].startswith("$"):
            return a[lane & 4 | known(b[0]) >> 2 * (lane & 3) & 3]
        if name == "vpermq":
            return b[known(a[lane]) & 7]
        if name == "vpshufd":
            return a[lane & 6 | known(b[0]) >> 4 * (lane & 1) + 1 & 1]
        if name == "vpshufb":
            return a[lane & 6 | known(b[lane]) >> 3 & 1]
        return LANEWISE[name](old[lane], *(source[lane] for source in sources))

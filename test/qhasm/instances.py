"""One use of a form: constants, a condition and registers that its attributes allow, and the resulting code."""

import random
import re
from functools import cache
from itertools import pairwise

from qhasm.emit.text import Plan, _Emitter
from qhasm.front.scope import Scopes
from qhasm.ir.conditions import BITS
from qhasm.ir.form import evaluate
from qhasm.ir.program import Label, Program, Ref, Routine, Statement, Symbol
from qhasm.notation.words import tokenize
from qhasm.select.lookup import Fit, Lookup
from qhasm.select.match import _Matcher

STACK_OFFSET = 64
EDGES = [1 << bits for bits in (7, 8, 10, 12, 15, 16, 24, 31, 32, 63, 64)]
PATTERNS = [0xAB00, 0xABFF, 0xABFFFF, 0xAB000000, 0xF000000F, 0x3FFFFFF, 0x12345678, 0xFF0000FF00FF, 0xAB0000]
PATTERNS += [0xAB01, 0xAB0001, 0xAC00, 0xAC0000, 0xAC000000, 0xAB000001]
CONSTANTS = sorted({
    sign * n
    for sign in (1, -1)
    for n in [*range(66), 96, 120, 248, *PATTERNS, *(edge - less for edge in EDGES for less in (0, 1, 4))]
})  # fmt: skip

_passing = {}


def passing(check, slot):
    key = check.text, check.wanted
    if key not in _passing:
        _passing[key] = {n for n in CONSTANTS if check.test(evaluate(check.value, {slot: n}))}
    return _passing[key]


@cache
def _stages(target):
    program = Program("", target.name, routines=[Routine("classic")])
    return _Matcher(program, target), _Emitter(program, Plan(), target), Lookup(program, target)


@cache
def _variable(target, slot, type):
    if type == "high64":
        return _scopes(target).half(_variable(target, slot, "reg128"), "hi")
    return _scopes(target).new_variable(slot, "stack8192" if type == "stack" else type)


@cache
def _scopes(target):
    return Scopes(target)


class Instance:
    """The style `least` or `most` takes such constants, and the first lets a result take an operand's register."""

    def __init__(self, target, form, style):
        self.form, self.target, self.style = form.parse(), target, style
        self.chance = chance = random.Random(f"{form.spelling}{style}")
        self.operands = {}
        for _ in range(1000):
            self.operands = {slot: self.operand(slot, kinds[0]) for slot, kinds in form.slots.items()}
            if all(check.test(evaluate(check.value, self.operands)) for check in form.checks):
                break
            self.style = "any"
        else:
            raise AssertionError(f"no constants suit {form.spelling}")
        conditional = "conditional" in form.traits or ("~c" in form.template and style == "most")
        condition = chance.choice(["", "!"]) + chance.choice(list(BITS)) if conditional else ""
        quiet = "~s" in form.template and style == "least"
        announced = () if quiet else tuple(flag for flag, bits in BITS.items() if set(bits) <= set(form.sets))[:1]
        fit = Fit(form, self.operands, announced, condition, *(("", "") if quiet else (form.sets, form.kills)))
        matcher, emitter, _ = _stages(self.target)
        self.instruction = matcher.instruction(Statement((), form.origin), fit)
        self.instruction.depths = (0,)
        self.place(share=style == "least")
        self.code = "; ".join(emitter.render(self.instruction, form)).replace(".Lthere", ".")
        self.text = re.sub(r"\w+", lambda word: self.spell(word[0]), " ".join(form.spelling.split()))

    def __str__(self):
        return f"{self.form.origin.line.place}: `{self.text}` as `{self.code}`"

    def spell(self, word):
        operand = self.operands.get(word, word)
        return word if isinstance(operand, Ref) else str(operand)

    def operand(self, slot, kind):
        if kind == "number":
            return self.constant(slot)
        if kind == "register":
            return f"r{3 * sorted(s for s, k in self.form.slots.items() if k == (kind,)).index(slot) + 1}"
        if kind in ("label", "symbol"):
            name = Label("there") if kind == "label" else Symbol("window")
            name.text = "there" if kind == "label" else "window"
            return name
        return _variable(self.target, slot, kind)

    def constant(self, slot):
        choices = set(CONSTANTS)
        for check in self.form.checks:
            if check.names == {slot}:
                choices &= passing(check, slot)
        if slot == "n" and ("S" in self.form.slots or "SYM" in self.form.slots):
            choices &= {0, 32, 64}
        choices = sorted(choices)
        return {"least": choices[0], "most": choices[-1]}.get(self.style, self.chance.choice(choices))

    def is_reached(self):
        """Whether the statement, written out, takes this form or one that gives the same code."""
        instruction = self.instruction
        tokens = [token for flag in instruction.announced for token in tokenize(flag + "?")]
        for word in tokenize(self.form.spelling):
            operand = self.operands.get(word, word)
            tokens += tokenize(str(operand)) if isinstance(operand, int) else [operand]
        tokens += tokenize(f"if {instruction.condition}") if instruction.condition else []
        is_classic = "classic" in self.form.traits or self.form.surprise
        features = None if is_classic else self.target.isa.with_implied(self.form.needs)
        fit = _stages(self.target)[2].fits(tuple(tokens), features)[0]
        return (fit.form.template, fit.operands.keys()) == (self.form.template, self.operands.keys())

    def place(self, share):
        instruction, form = self.instruction, self.form
        ports = instruction.reads + instruction.writes + instruction.addressed
        allowed = {port.slot: port.allowed for port in ports if not port.variable.size}
        homes = self.homes(allowed)
        tied = {slot for group in form.consecutive + form.ascending for slot in group} | set(form.pins)
        dying = [slot for slot in dict.fromkeys(port.slot for port in instruction.reads) if slot in homes]
        dying = [slot for slot in dying if all(port.slot != slot for port in instruction.writes)]
        for port in ports:
            ref = self.operands[port.slot]
            if port.variable.size:
                port.places = [STACK_OFFSET]
                continue
            home = homes[port.slot]
            if share and port in instruction.writes and not port.in_place and port.units == ref.units:
                for other in dying if port.slot not in tied else []:
                    apart = (port.slot, other) in form.early or any({port.slot, other} <= set(g) for g in form.distinct)
                    if self.operands[other].type == ref.type and not apart:
                        home = homes[other]
                        dying.remove(other)
                        break
            port.places = [home + ref.units.index(unit) for unit in port.units]

    def homes(self, allowed):
        """A register for each slot, all different."""
        for _ in range(10_000):
            homes, taken = {}, set()
            before = {b: a for group in self.form.consecutive for a, b in pairwise(group)}
            rising = [slot for group in self.form.ascending for slot in group]
            lined_up = dict(
                zip(rising, sorted(self.chance.sample(self.target.pools["core"].order, len(rising))), strict=True)
            )
            for slot in sorted(allowed, key=lambda slot: (slot not in rising, slot not in self.form.pins, slot)):
                pool, width = self.operands[slot].variable.pool, len(self.operands[slot].units)
                free = [
                    n
                    for n in self.target.pools[pool].order
                    if allowed[slot] >> n & 1
                    and n % width == 0
                    and (pool, n) not in taken
                    and (pool, n + width - 1) not in taken
                ]
                if slot in before:
                    free = [n for n in free if n == homes[before[slot]] + width]
                elif slot in rising and slot not in self.form.pins:
                    free = [lined_up[slot]]
                if not free:
                    break
                homes[slot] = self.chance.choice(free)
                taken |= {(pool, homes[slot] + k) for k in range(width)}
            else:
                return homes
        raise AssertionError(f"no registers suit {self.form.spelling}")

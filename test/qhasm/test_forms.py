"""Every form assembles alike with both assemblers, touches only what it declares, and does what its statement says."""

import copy
import random
import re
from functools import cache
from itertools import chain

import pytest
from instances import STACK_OFFSET, Instance
from meaning import Expression, Unexplained, World, execute, mask
from processors import BITS, CODE, MEMORY, WINDOW, link, processor, random_state

from qhasm.check.flags import BITS as FLAG_BITS
from qhasm.ir.program import Ref
from qhasm.select.machine import load_machine
from qhasm.targets import TARGETS

STACK = 0x2000
STRIDE = 64  # bytes of code for each instance

# These change the path or the processor's mode, or have no fixed result. test_functions.py runs the jumps.
ONLY_ASSEMBLED = re.compile(r"goto|endian|cycles|vzeroupper")
# meaning.py knows every statement but these.
UNEXPLAINED = re.compile(
    r"approx|double|round\(|floor|ceil|trunc|u<0|aes_|sha256_"
    r"|while|divmod|prefetch|nop|emms|1 or 0|bit \w+ of|t\[[08],\d,\d+,\d+,\d+"
)

HOLDS = {
    "=": lambda f: f["z"],
    "negative": lambda f: f["n"],
    "overflow": lambda f: f["v"],
    "carry": lambda f: f["c"],
    "signed<": lambda f: f["n"] != f["v"],
    "signed>": lambda f: f["n"] == f["v"] and not f["z"],
    "unsigned<": lambda f: f["borrow"],
    "unsigned>": lambda f: not f["borrow"] and not f["z"],
}


@cache
def states(target):
    """Random states, each with its complement. A third are made of few different bytes, so that lanes are equal."""
    chance, pairs = random.Random(1), []
    for k in range(24):
        state = random_state(target, chance)
        if k % 3 == 0:
            few = bytes(chance.choice([0, 0, 0, 1, 3, 0x80, 0xFF, 0xFF]) for _ in range(256))
            state.memory = state.memory.translate(few)
            for name, value in state.registers.items():
                state.registers[name] = int.from_bytes(value.to_bytes(32, "little").translate(few), "little") & mask(
                    width(target, name)
                )
        opposite = state.copy()
        opposite.registers = {name: value ^ mask(width(target, name)) for name, value in state.registers.items()}
        opposite.flags = {flag: 1 - value for flag, value in state.flags.items()}
        opposite.memory = state.memory.translate(bytes(range(255, -1, -1)))
        pairs.append((state, opposite))
    return pairs


def width(target, register):
    return BITS[target][register.startswith(("d", "y", "v"))]


class Trial:
    """An instance, run from a state in which its addresses are good."""

    def __init__(self, instance, start):
        self.instance, self.instruction, self.form = instance, instance.instruction, instance.form
        self.target = instance.target.name
        self.processor = processor(self.target)
        self.start = start
        state, self.opposite = instance.chance.choice(states(self.target))
        self.before = state.copy()
        self.before.registers["sp"] = self.processor.base + STACK
        self.aim_pointers()
        for _, name, _, bits in self.parts(self.instruction.reads) if "whole" in self.form.traits else ():
            self.before.registers[name] &= mask(bits)
        self.after = self.processor.run(start, self.before)

    def parts(self, ports):
        """For each register of the ports: its slot, its name, and the position and number of its bits."""
        for port in ports:
            ref = self.instance.operands[port.slot]
            for unit, place in zip(port.units, port.places, strict=True) if not port.variable.size else ():
                name = self.instance.target.isa.plain_name(port.variable.pool, place)
                yield port.slot, name, 64 * ref.units.index(unit), bits_of(ref) // len(ref.units)

    def held(self, state, slot, name, bits):
        """What a slot sees of its register."""
        return state.registers[name] >> self.lowest_bit(slot) & mask(bits)

    def lowest_bit(self, slot):
        return 64 * (self.instance.operands[slot].type == "high64")

    def world(self):
        refs = {slot: ref for slot, ref in self.instance.operands.items() if isinstance(ref, Ref)}
        values = {slot: 0 for slot, ref in refs.items() if not ref.variable.size}
        for slot, name, at, bits in self.parts(self.instruction.writes + self.instruction.reads):
            values[slot] = values[slot] & ~(mask(bits) << at) | self.held(self.before, slot, name, bits) << at
        base = self.processor.base
        addresses = {slot: base + STACK + STACK_OFFSET for slot in refs if slot not in values} | {
            "window": base + WINDOW
        }
        bits = {slot: bits_of(ref) for slot, ref in refs.items()}
        vectors = {slot for slot in values if not refs[slot].type.startswith("int")}
        memory = bytearray(self.before.memory)
        return World(self.target, bits, values, addresses, memory, base, self.before.flags, vectors)

    def aim_pointers(self):
        text, base, registers = self.instance.text, self.processor.base, self.before.registers
        where = {slot: name for slot, name, _, _ in self.parts(self.instruction.reads)}
        if "while" in text:
            registers |= {"rcx": 5, "rsi": base + 100, "rdi": base + 200}
        elif "divmod" in text:
            registers |= {"rdx": 0, where["t"]: registers[where["t"]] | 1}
        elif "p" in self.form.load + self.form.store:
            found = re.search(r"^(p) \+= (\S+);|\[(p[^]]*)\]|\*\) \((p[^)]*)\)", text)
            address = " + ".join(filter(None, found.groups())) if found else "p"
            registers[where["p"]] = 0
            bits = BITS[self.target][0]
            offset = Expression(self.world(), address, 1, bits).binary().values[0]
            registers[where["p"]] = base + 0x1000 - offset & mask(bits)

    def stack_bytes(self, ports):
        """The part of the frame that the ports may touch."""
        for port in ports:
            if port.variable.size:
                start = STACK + int(re.search(r"(\d+)\(%rsp|sp, #(\d+)", self.instance.code).expand(r"\1\2"))
                return slice(start, start + (self.form.size or port.variable.size))
        return slice(0, 0)

    def check_writes(self):
        before, after = self.before, self.after
        written = {name for _, name, _, _ in self.parts(self.instruction.writes)}
        changed = {name for name, value in after.registers.items() if value != before.registers[name]}
        assert changed <= written, "it writes a register that it does not declare"
        changed = {flag for flag in "nzcv" if after.flags[flag] != before.flags[flag]}
        assert changed <= set(self.instruction.sets + self.instruction.kills), (
            "it writes a flag that it does not declare"
        )
        if not self.form.store:
            memory, slot = bytearray(after.memory), self.stack_bytes(self.instruction.writes)
            memory[slot] = before.memory[slot]
            assert memory == before.memory, "it writes memory that it does not declare"

    def check_reads(self):
        """Flips every bit that the form claims not to read."""
        instruction, before, other = self.instruction, self.before, self.opposite.copy()
        other.registers["sp"] = before.registers["sp"]
        for slot, name, _, bits in self.parts(instruction.reads):
            seen = mask(64 if "whole" in self.form.traits else bits) << self.lowest_bit(slot)
            other.registers[name] = other.registers[name] & ~seen | before.registers[name] & seen
        for flag in "".join(FLAG_BITS[name] for name in instruction.uses):
            other.flags[flag] = before.flags[flag]
        kept = slice(0, MEMORY) if self.form.load or self.form.store else self.stack_bytes(instruction.reads)
        other.memory[kept] = before.memory[kept]
        after = self.processor.run(self.start, other)
        for slot, name, _, bits in self.parts(instruction.writes):
            same = self.held(after, slot, name, bits) == self.held(self.after, slot, name, bits)
            assert same, "it reads more than it declares"
        assert all(after.flags[flag] == self.after.flags[flag] for flag in instruction.sets), "a flag is not computed"
        untouched = set("nzcv") - set(instruction.sets + instruction.kills)
        assert all(after.flags[flag] == other.flags[flag] for flag in untouched), (
            "it writes a flag that it does not declare"
        )
        written = kept if self.form.store else self.stack_bytes(instruction.writes)
        assert after.memory[written] == self.after.memory[written], "it stores more than it reads"

    def check_meaning(self):
        world, condition, flags = self.world(), self.instruction.condition, self.before.flags
        old, result = dict(world.values), None
        borrow = flags["c"] != (self.target != "amd64")
        holds = not condition or bool(HOLDS[condition.lstrip("!")](flags | {"borrow": borrow})) != (condition[0] == "!")
        choice = re.fullmatch(r"(r = )(.*) or (.*)", self.instance.text)
        if holds or choice:
            try:
                result = execute(world, choice[1] + choice[3 - holds] if choice else self.instance.text)
            except Unexplained:
                raise AssertionError("meaning.py does not know this statement") from None
        elif self.instance.text.startswith("(uint32)"):  # the upper half is cleared whatever the condition
            world.values["r"] &= mask(32)
        for slot, name, at, bits in self.parts(self.instruction.writes):
            found, expected = self.held(self.after, slot, name, bits), world.values[slot] >> at & mask(bits)
            assert found == expected, f"{slot} is {found:#x}, not {expected:#x}"
            old[slot] = old[slot] & ~(mask(bits) << at) | found << at
            if "keeps" in self.form.traits:
                changed = self.after.registers[name] ^ self.before.registers[name]
                assert not changed & ~(mask(bits) << self.lowest_bit(slot)), "it changes the other half"
        assert old == world.values, "the statement changes more than the form writes"
        assert self.after.memory == world.memory, "memory differs"
        if result is not None and "z" in self.instruction.sets and "_zeros" not in self.instance.text:
            assert self.after.flags["z"] == (result == 0), "the flag `=` is wrong"


def bits_of(ref):
    return 8 * ref.variable.size or int(re.sub(r"\D", "", ref.type))


def faults(target, forms):
    """What is wrong with the forms, and the features that this CPU lacks for some of them."""
    found, instances = [], []
    for form in forms:
        styles = ["any", "least"] + ["most"] * bool(form.parse().checks or "~c" in form.template)
        own = [Instance(TARGETS[target], form, style) for style in styles]
        instances += own
        if not any(
            instance.is_reached() for instance in chain(own, (Instance(TARGETS[target], form, k) for k in range(300)))
        ):
            found.append(f"{own[0]}: another form always comes first")
    leave = "ret" if target == "amd64" else "b .Lstart"
    lines = [
        *TARGETS[target].isa.directives(load_machine(target).features),
        f".Lstart: b .Lstart - 4; .balign {STRIDE}, 0xCC" if target != "amd64" else f".skip {STRIDE}",
    ]
    lines += [f"{instance.code}; {leave}; .balign {STRIDE}, 0xCC" for instance in instances]
    code, other = (link(target, "\n".join([*lines, ""]), assembler)[0] for assembler in ("as", "clang"))
    cpu, lacking = processor(target), set()
    cpu.load(code)
    for k, instance in enumerate(instances):
        at = STRIDE * (k + 1)
        try:
            same = code[at : at + STRIDE] == other[at : at + STRIDE]
            assert same or instance.form.mnemonic == "xchg", (
                "the assemblers differ"
            )  # xchg may be encoded either way round
            lacking |= (missing := set(instance.form.needs) - cpu.features)
            if missing or ONLY_ASSEMBLED.search(instance.text):
                continue
            trial = Trial(instance, CODE + at)
            trial.check_writes()
            if not k or instances[k - 1].form is not instance.form:
                trial.check_reads()
            misleads = "classic" in instance.form.traits or instance.form.surprise
            if not UNEXPLAINED.search(instance.text) and not misleads:
                trial.check_meaning()
        except AssertionError as error:
            found.append(f"{instance}: {str(error).splitlines()[0]}")
    return found, lacking


@pytest.mark.parametrize("name", [path.name for target in TARGETS.values() for path in target.isa.descriptions])
def test_forms(name):
    target = name.partition("-")[0]
    found, lacking = faults(target, [form for form in load_machine(target).forms if form.origin.line.file.name == name])
    assert not found, f"{len(found)} faults:\n" + "\n".join(found[:50])
    if lacking:
        pytest.skip(f"this CPU lacks {', '.join(sorted(lacking))}: those forms were only assembled")


@pytest.mark.parametrize(("target", "spelling", "right", "wrong", "complaint"), [
    ("arm", "r += s * t", "<r", "r7", "reads more"),
    ("arm", "r = s - t", "<s, <t", "<t, <s", "not 0x"),
    ("arm", "r = s + t", "sets=nzcv", "sets=z", "writes a flag"),
    ("arm", "r = mem32[p]; p += n", "<>p", "<p", "writes a register"),
    ("arm", "r = s[0]r[1]", ">r.lo", ">r.hi", "not 0x"),
    ("arm", "4x r += s unsigned>> n", "<>r", ">r", "reads more"),
    ("arm64", "2x r += D unsigned* F[1]", "umlal2 <>r.2d, <D.4s", "umlal <>r.2d, <D.2s", "reads more"),
    ("arm64", "r = s or t", "<s, <t", "<t, <s", "not 0x"),
    ("arm64", "D = e", "ins <>D.d[1], <e.d[0]", "dup <>D.2d, <e.d[0]", "other half"),
    ("amd64", "r += t + carry", "uses=carry", "", "reads more"),
    ("amd64", "r += 1, keep carry", "sets=nzv", "sets=nzcv", "not computed"),
    ("amd64", "(uint128) h l = l * t", "sets=cv kills=nz", "", "writes a flag"),
    ("amd64", "mem64[&S + n] = r", "size=8", "size=4", "writes memory"),
    ("amd64", "mem64[p] = r", "store=p", "load=p", "writes memory"),
])  # fmt: skip
def test_a_planted_fault_is_found(target, spelling, right, wrong, complaint):
    form = copy.copy(next(form for form in load_machine(target).forms if form.spelling.split() == spelling.split()))
    assert right in form.template + form.attributes
    form.template, form.attributes = form.template.replace(right, wrong), form.attributes.replace(right, wrong)
    form.parsed = False
    assert complaint in "\n".join(faults(target, [form])[0])

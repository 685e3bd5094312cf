"""Every EVEX form assembles alike with both assemblers, does what its statement says, and changes nothing else.

A form runs on this CPU if that has its features, and otherwise under Bochs.
"""

import random
import re
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from evex_meaning import execute
from instances import STACK_OFFSET, Instance
from meaning import Expression, World, mask
from support import ROOT, TARGETS, need, only_on_amd64, succeed

from qhasm.ir.program import Ref
from qhasm.select.machine import machine_of
from qhasm.targets.amd64 import AVX512, TARGET
from qhasm.targets.amd64.avx512 import with_mask

pytestmark = only_on_amd64
EVEX = replace(TARGET, isa=AVX512)

# evex_driver.s has the layout of a state. In its memory lie the symbol, the stack and what the pointer points at.
STATE = 0x10000000
FLAGS, MASKS, VECTORS, MEMORY, STATE_BYTES = 128, 192, 256, 2304, 3072
STACK, POINTED = 256, 576
POOLS = {"core": (0, 8), "mask": (MASKS, 8), "vector": (VECTORS, 64)}
ZERO_FLAG = 0x40


@cache
def starts():
    """A third are made of few different bytes, so that lanes are equal and counts are small."""
    chance, states = random.Random(1), []
    for k in range(24):
        few = [0] * 9 + [1, 3, 0x80, 0xFF]
        state = bytearray(chance.choices(few, k=STATE_BYTES) if k % 3 == 0 else chance.randbytes(STATE_BYTES))
        state[FLAGS:VECTORS] = (chance.getrandbits(12) & 0x8C1).to_bytes(64, "little") + chance.randbytes(64)
        states.append(bytes(state))
    return states


def register(port):
    start, size = POOLS[port.variable.pool]
    return slice(start + size * port.places[0], start + size * port.places[0] + size)


class Case:
    def __init__(self, form, style):
        self.instance = instance = Instance(EVEX, form, style)
        while "aligned=" in instance.text and "p" not in form.slots and instance.operands.get("n", 0) % 64:
            self.instance = instance = Instance(EVEX, form, instance.chance.random())
        self.start = instance.chance.randrange(len(starts()))
        self.state = bytearray(starts()[self.start])
        self.code = f"begin {self.start}; {self.aim_pointer()}{instance.code}; finish"

    def world(self):
        """Only what the form declares as read has its true value."""
        refs = {slot: ref for slot, ref in self.instance.operands.items() if isinstance(ref, Ref)}
        bits = {slot: 8 * ref.variable.size or int(re.sub(r"\D", "", ref.type)) for slot, ref in refs.items()}
        values = {slot: 0 for slot, ref in refs.items() if not ref.variable.size}
        for port in self.instance.instruction.reads:
            if port.slot in values:
                values[port.slot] = int.from_bytes(self.state[register(port)], "little") & mask(bits[port.slot])
        base = STATE + MEMORY
        addresses = dict.fromkeys(refs.keys() - values.keys(), base + STACK + STACK_OFFSET) | {"window": base}
        return World("amd64", bits, values, addresses, self.state[MEMORY:], base)

    def aim_pointer(self):
        port = next((port for port in self.instance.instruction.reads if port.slot == "p"), None)
        if not port:
            return ""
        self.state[register(port)] = bytes(8)
        offset = Expression(self.world(), re.search(r"\[(p[^]]*)\]", self.instance.text)[1], 1, 64).binary().values[0]
        pointer = STATE + MEMORY + POINTED + ("aligned=" not in self.instance.text) - offset & mask(64)
        self.state[register(port)] = pointer.to_bytes(8, "little")
        return f"movabs ${pointer}, {AVX512.register_name('int64', port.places[0])}; "

    def fault(self, found):
        instance, world, expected = self.instance, self.world(), bytearray(self.state)
        form, before = instance.form, dict(world.values)
        result = execute(world, instance.text)
        for port in instance.instruction.writes:
            if not port.variable.size:
                place = register(port)
                expected[place] = world.values[port.slot].to_bytes(place.stop - place.start, "little")
                before[port.slot] = world.values[port.slot]
        expected[MEMORY:] = world.memory
        if form.sets:
            expected[FLAGS : FLAGS + 8] = found[FLAGS : FLAGS + 8]
            expected[FLAGS] = found[FLAGS] & ~ZERO_FLAG | ZERO_FLAG * (result == 0)
        on_stack = [port for port in instance.instruction.ports if port.variable.size]
        is_store = re.match(r"(\d+x )?mem", instance.text)
        if before != world.values:
            return "the statement changes more than the form writes"
        if "mem" in instance.text and not on_stack and not (form.store if is_store else form.load):
            return "it touches memory that it does not declare"
        if found != expected:
            at = next(k for k in range(STATE_BYTES) if found[k] != expected[k])
            return f"byte {at} of the state is {found[at]:#x}, not {expected[at]:#x}"
        return None


def program(cases, folder, assembler):
    (folder / "starts").write_bytes(b"".join(starts()))
    ending = f'jmp exit\n.data\nstarts: .incbin "{folder}/starts"\n'
    lines = [Path(__file__).with_name("evex_driver.s").read_text(), *(case.code for case in cases), ending]
    (folder / "cases.s").write_text("\n".join(lines))
    succeed(*assembler, folder / "cases.s", "-o", folder / "cases.o")
    succeed("ld", "-s", "-z", "noexecstack", f"--section-start=.state={STATE:#x}", "cases.o", "-o", "cases", cwd=folder)
    return succeed("objdump", "-d", "--no-show-raw-insn", "cases", cwd=folder).splitlines()


@cache
def features_of_this_cpu():
    listed = {word.replace("avx512_", "avx512") for word in Path("/proc/cpuinfo").read_text().split()}
    return listed if "avx512bw" in listed else set()  # the driver needs that


def bochs_gets_wrong(case):
    """A shift by exactly 64, and a byte that is broadcast from memory under a mask. No kernel has either."""
    return re.match(r"vpsrlq \$64,|vpbroadcastb .*\(.*\{", case.instance.code)


def faults(cases, folder):
    found = []
    for native in (True, False):
        chosen = [case for case in cases if features_of_this_cpu().issuperset(case.instance.form.needs) == native]
        chosen = [case for case in chosen if native or not bochs_gets_wrong(case)]
        if not chosen:
            continue
        need("clang", *["bochs"] * (not native))
        by_clang = program(chosen, folder, ["clang", "-c", "-Wa,--fatal-warnings"])
        by_gnu = program(chosen, folder, [TARGETS["amd64"].tool("as"), "--fatal-warnings"])
        assert not next((pair for pair in zip(by_gnu, by_clang, strict=True) if pair[0] != pair[1]), None)
        command = [ROOT / "test/bochs/run"] * (not native) + [folder / "cases"]
        states = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
        assert len(states) == STATE_BYTES * len(chosen), f"{chosen[len(states) // STATE_BYTES].instance} crashes"
        for k, case in enumerate(chosen):
            if fault := case.fault(states[k * STATE_BYTES : (k + 1) * STATE_BYTES]):
                found.append(f"{case.instance}: {fault}")
    return found


def evex_forms():
    return [form for form in machine_of(AVX512).forms if form.origin.line.file.name == AVX512.descriptions[0].name]


def maskings(form):
    if "~k" not in form.template:
        return [form]
    return [form, with_mask(form, False), *([with_mask(form, True)] if ">r~k" in form.template else [])]


@pytest.mark.parametrize("width", ["reg128", "reg256", "reg512"])
def test_forms(width, tmp_path):
    """Forms that differ only in their address take turns with the maskings and the styles; the others get them all."""
    cases, styles = [], ["any", "least", "most"]
    for k, form in enumerate(evex_forms()):
        if max((kinds[0] for kinds in form.slots.values() if kinds[0].startswith("reg")), default="reg128") == width:
            variants = maskings(form)
            if "mem" in form.spelling:
                cases.append(Case(variants[k % len(variants)], styles[k // 3 % 3]))
            else:
                cases += [Case(variant, style) for variant in variants for style in styles]
    found = faults(cases, tmp_path)
    assert not found, f"{len(found)} faults:\n" + "\n".join(found[:: len(found) // 50 + 1])


def test_planted_faults_are_found(tmp_path):
    def planted(spelling, right, wrong):
        form = next(form for form in evex_forms() if form.spelling.split() == spelling.split())
        assert right in form.template + form.attributes
        texts = {"template": form.template.replace(right, wrong), "attributes": form.attributes.replace(right, wrong)}
        return Case(replace(form, parsed=False, **texts), "any")

    cases = [
        planted("8x r = s - t", "<t, <s", "<s, <t"),
        planted("8x r += low52(s * t)", "luq", "huq"),
        planted("8x r += low52(s * t)", "<>r", ">r"),
        planted("8x r = (t s) >> m", "<t, <s", "<s, <t"),
        planted("mem512[p] = r", "store=p", "load=p"),
        planted("k | l", "sets=nzcv", ""),
    ]
    assert len(faults(cases, tmp_path)) == len(cases)

"""The prover's tables agree with Unicorn, this CPU or Bochs, on numbers and on unknowns."""

import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from proved_instances import aim, instructions, number
from support import ROOT, need, only_on_amd64, succeed

from prover import NotProved, words
from prover.memory import Memory, Region
from prover.targets import MACHINES
from prover.vectors import lanes

sys.path.append(str(ROOT / "test/qhasm"))
from processors import CORE, MEMORY, VECTOR, State, link, processor

TRIES = 6
PREAMBLE = {
    "arm": ".syntax unified; .arch armv7-a; .fpu neon; .arm",
    "arm64": ".arch armv8-a+crypto",
    "amd64": ".intel_syntax noprefix",
}
# A branch that is not taken inverts the first register.
INVERT = {"arm": "mvn r0, r0", "arm64": "mvn x0, x0", "amd64": "not rax"}
FLAG_BITS = {"n": 7, "z": 6, "c": 0, "v": 11}


@dataclass
class Snapshot:
    core: list
    vectors: list
    flags: dict
    memory: bytes


def is_evex(text):
    return re.search(
        r"zmm|[xy]mm(1[6-9]|[23]\d)|\bk\d|BCST|^v\w*(ternlog|madd52|ro[lr][dq]|dq[au]\d|x[24] |2[dq] )", text
    ) or (re.match(r"vp(and|andn|or|xor)[dq]|vpsraq|vpmullq|vpermb|vpbroadcast. \w+,[re]", text))


def start_for(target, text, chance, base, size, core_count, vectors):
    machine = MACHINES[target]
    core = [number(chance, machine.word_bits) for _ in range(core_count)]
    core[machine.stack_pointer] = base + size // 4
    aimed = aim(text, machine, base + size // 2 - size // 2 % 64)
    for register, value in (aimed or {}).items():
        core[register] = value % 2**machine.word_bits
    flags = {name: chance.getrandbits(1) for name in "nzcv"}
    memory = b"".join(number(chance, 512).to_bytes(64, "little") for _ in range(12)) * (size // 768)
    return aimed is not None and Snapshot(core, [number(chance, bits) for bits in vectors], flags, memory)


def by_prover(target, text, start, base, symbolic):
    """With `symbolic`, all that is not an address is an unknown whose sample is the number."""

    def value(sample, bits):
        return words.unknown(bits, sample) if symbolic else sample

    def chunks(whole, bits):
        return [value(whole >> at & 2**64 - 1, 64) for at in range(0, bits, 64)]

    machine = MACHINES[target](Memory(0, b""))
    pointers = {machine.stack_pointer, *aim(text, machine, 0), *range(16, 24 * (target == "amd64" and "[" in text))}
    machine.core = [it if n in pointers else value(it, machine.word_bits) for n, it in enumerate(start.core)] + [0]
    machine.vectors = [(64, chunks(each, machine.vector_bits)) for each in start.vectors]
    is_branch = "<target>" in text
    machine.flags = {name: bit ^ (name == "c" and target == "amd64") for name, bit in start.flags.items()}
    machine.flags = {name: bit if is_branch else value(bit, 1) for name, bit in machine.flags.items()}
    region = machine.memory.add(Region(base, len(start.memory)))
    if "[" in text:
        region.put(0, (64, chunks(int.from_bytes(start.memory, "little"), 8 * len(start.memory))))
    machine.next = 4
    meaning, operands = machine.decode(text)
    meaning(machine, *operands)
    core = [words.sample_of(each) for each in machine.core[: len(start.core)]]
    core[0] ^= (2**machine.word_bits - 1) * (is_branch and machine.next == 4)
    flags = {name: machine.flag(name) for name in "nzcv" if not isinstance(machine.flag(name), words.Opaque)}
    flags = {name: words.sample_of(bit) ^ (name == "c" and target == "amd64") for name, bit in flags.items()}
    vectors = [sum(words.sample_of(x) << 64 * n for n, x in enumerate(lanes(each, 64))) for each in machine.vectors]
    stored = (words.sample_of(region.lane(at, 8)).to_bytes(8, "little") for at in range(0, len(start.memory), 8))
    return Snapshot(core, vectors, flags, b"".join(stored) if "[" in text else start.memory)


def disagreement(target, text, start, base, found, symbolic):
    try:
        expected = by_prover(target, text, start, base, symbolic)
    except NotProved:
        if symbolic:  # a branch on a register, which must be refused
            return None
        raise
    finally:
        words.world.forget()
    found.flags = {name: found.flags[name] for name in expected.flags}
    return next((f"{text}: {name}" for name in vars(found) if getattr(found, name) != getattr(expected, name)), None)


def code_of(target, text):
    return text.replace("[]-", "[],").replace("0 <target>", f"1f; {INVERT[target]}; 1:")


def faults_on_processor(target, texts):
    cpu, chance, faults = processor(target), random.Random(1), []
    finish = "ret" if target == "amd64" else "b start - 4"
    source = [
        PREAMBLE[target],
        "start:",
        *(f"case{n}: {code_of(target, it)}; {finish}" for n, it in enumerate(texts)),
        "",
    ]
    code, symbols = link(target, "\n".join(source))
    cpu.load(code)
    bits = {"arm": 64, "arm64": 128, "amd64": 256}[target]
    for n, text in enumerate(texts):
        if text.startswith("sha") and target == "amd64" and "sha" not in cpu.features:
            continue
        for turn in range(TRIES):
            start = start_for(target, text, chance, cpu.base, 1536, len(CORE[target]), [bits] * len(VECTOR[target]))
            if not start:
                continue
            registers = dict(zip(CORE[target] + VECTOR[target], start.core + start.vectors, strict=True))
            end = cpu.run(symbols[f"case{n}"], State(registers, start.flags, bytearray(start.memory.ljust(MEMORY))))
            core, vectors = ([end.registers[name] for name in names[target]] for names in (CORE, VECTOR))
            found = Snapshot(core, vectors, end.flags, bytes(end.memory[:1536]))
            faults.append(disagreement(target, text, start, cpu.base, found, turn % 2))
    return sorted(set(filter(None, faults)))


def moves_the_stack(text):
    """The stub that runs amd64 code needs its return address."""
    return re.match(r"\w+ [re]sp,", text)


@pytest.mark.parametrize("target", MACHINES)
def test_each_shape_of_instruction(target):
    texts = [it for it in instructions(target) if target != "amd64" or not (is_evex(it) or moves_the_stack(it))]
    assert len(texts) > 300
    texts += ["vld2.32 {d2-d5}, [r3]!", "vst2.32 {d2-d5}, [r3]!"] * (target == "arm")  # for the tutorial
    assert faults_on_processor(target, [it.replace("[rsp", "[rbp") for it in texts]) == []


@pytest.mark.parametrize(
    "target, text", [("arm", "eor r1, r2, r3"), ("arm64", "eor x1, x2, x3"), ("amd64", "xor rcx,rdx")]
)
def test_a_wrong_meaning_is_noticed(target, text, monkeypatch):
    decode = MACHINES[target].decode
    monkeypatch.setattr(MACHINES[target], "decode", staticmethod(lambda it: decode(re.sub("[ex]or", "and", it))))
    assert faults_on_processor(target, [text])


# test/qhasm/evex_driver.s has the layout of a state.
STATE, DRIVER_ORDER = 0x10000000, [7, 6, 2, 1, 8, 9, 0, 10, 11, 12, 13, 14, 15, 3, 5]


def packed(start):
    flags = sum(start.flags[name] << bit for name, bit in FLAG_BITS.items())
    fields = [*((start.core[n], 8) for n in DRIVER_ORDER), (0, 8), (flags, 64), *((it, 8) for it in start.core[16:])]
    fields += [(each, 64) for each in start.vectors]
    return b"".join(value.to_bytes(size, "little") for value, size in fields) + start.memory


def unpacked(state, start):
    def at(offset, size):
        return int.from_bytes(state[offset : offset + size], "little")

    core = [at(8 * DRIVER_ORDER.index(n), 8) if n != 4 else start.core[4] for n in range(16)]
    flags = {name: at(128, 8) >> bit & 1 for name, bit in FLAG_BITS.items()}
    vectors = [at(256 + 64 * n, 64) for n in range(32)]
    return Snapshot(core + [at(192 + 8 * n, 8) for n in range(8)], vectors, flags, state[2304:])


@only_on_amd64
def test_each_shape_of_avx512(tmp_path):
    chance, base = random.Random(2), STATE + 2304
    texts = [each.replace("[rsp", "[rbp") for each in instructions("amd64") if is_evex(each)]
    cases = [(it, start_for("amd64", it, chance, base, 768, 24, [512] * 32)) for it in texts for _ in range(4)]
    cases = [each for each in cases if each[1]]
    assert len(cases) > 1000
    (tmp_path / "starts").write_bytes(b"".join(packed(start) for _, start in cases))
    code = [f"begin {n}; .intel_syntax noprefix; {text}; .att_syntax; finish" for n, (text, _) in enumerate(cases)]
    ending = 'jmp exit\n.data\nstarts: .incbin "starts"\n'
    (tmp_path / "cases.s").write_text("\n".join([(ROOT / "test/qhasm/evex_driver.s").read_text(), *code, ending]))
    succeed("as", "cases.s", "-o", "cases.o", cwd=tmp_path)
    succeed(
        "ld", "-s", "-z", "noexecstack", f"--section-start=.state={STATE:#x}", "cases.o", "-o", "cases", cwd=tmp_path
    )
    is_native = {"avx512ifma", "avx512vbmi"} <= set(Path("/proc/cpuinfo").read_text().split())
    need(*["bochs"] * (not is_native))
    states = subprocess.run(
        [*[ROOT / "test/bochs/run"] * (not is_native), tmp_path / "cases"], capture_output=True
    ).stdout
    assert len(states) == 3072 * len(cases), f"{cases[len(states) // 3072][0]} crashes"
    faults = {
        disagreement("amd64", text, start, base, unpacked(states[3072 * n : 3072 * n + 3072], start), n % 2)
        for n, (text, start) in enumerate(cases)
    }
    assert faults == {None}

"""amd64 up to AVX2, in AT&T syntax. Core registers are numbered in qhasm's allocation order."""

from pathlib import Path
from types import MappingProxyType

from qhasm.ir.program import Instruction
from qhasm.mistakes import Mistake
from qhasm.targets.amd64.encodings import ENCODINGS
from qhasm.targets.isa import InstructionSet, Pool

CORE_NAMES = ("rdi", "rsi", "rdx", "rcx", "r8", "r9", "rax", "r10", "r11", "r12", "r13", "r14", "r15", "rbx", "rbp")
_SSE = ("ssse3", "sse41")
_AVX512 = ("avx512f", "avx2", "avx", *_SSE)
_VECTOR_LETTERS = {"reg256": "y", "reg512": "z"}


def core_name(number: int, suffix: str = "") -> str:
    name = CORE_NAMES[number]
    if not suffix or name[1].isdigit():
        return f"%{name}{suffix}"
    low_byte = name[1] + "l" if name[2] == "x" else name[1:] + "l"
    return "%" + {"d": "e" + name[1:], "w": name[1:], "b": low_byte, "h": name[1] + "h"}[suffix]


def touches_upper_halves(instruction: Instruction) -> bool:
    types = {getattr(operand, "type", "") for operand in instruction.operands.values()}
    return instruction.form is not None and (not types.isdisjoint(_VECTOR_LETTERS) or ".y" in instruction.form.template)


class Amd64Base(InstructionSet):
    name = "amd64"
    title = "amd64"
    word_bits = 64
    frame_limit = 32768
    function_alignment = 6
    pools = MappingProxyType({
        "core": Pool(tuple(range(15)), "int64", "core registers"),
        "vector": Pool(tuple(range(16)), "reg256", "vector registers"),
    })  # fmt: skip
    types = MappingProxyType({
        "int64": ("int64", "core", 1),
        **dict.fromkeys(["reg128", "int128", "int6464"], ("reg128", "vector", 1)),
        "reg256": ("reg256", "vector", 1),
        "reg512": ("reg512", "vector", 1),
        "int3232": ("int3232", "mmx", 1),
        "mask64": ("mask64", "mask", 1),
    })  # fmt: skip
    halves = MappingProxyType({"reg256": "reg128", "reg512": "reg256"})
    registers = MappingProxyType({
        **{spelling: ("core", n, 1) for n, name in enumerate(CORE_NAMES) for spelling in (name, str(n + 1))},
        **{f"{prefix}mm{n}": ("vector", n, 1) for prefix in "xy" for n in range(16)},
    })  # fmt: skip
    link_register = None
    conditions = MappingProxyType({
        "=": ("e", "ne"), "unsigned<": ("b", "ae"), "unsigned>": ("a", "be"), "signed<": ("l", "ge"),
        "signed>": ("g", "le"), "carry": ("c", "nc"), "negative": ("s", "ns"), "overflow": ("o", "no"),
    })  # fmt: skip
    implied_features = MappingProxyType({
        "sse41": _SSE, "avx": _SSE, "avx2": ("avx", *_SSE), "fma": ("avx", *_SSE), "bmi2": ("bmi1",),
        "pclmul": _SSE, "vaes": ("aes", "avx", *_SSE), "vpclmulqdq": ("pclmul", "avx", *_SSE),
        **dict.fromkeys(["avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512ifma"], _AVX512),
        **dict.fromkeys(["avx512vbmi", "avx512vbmi2"], ("avx512bw", *_AVX512)),
    })  # fmt: skip
    descriptions = tuple(Path(__file__).with_name(f"amd64-{part}.forms") for part in ("integer", "sse", "vex"))
    encodings = ENCODINGS

    def directives(self, features: set[str]) -> list[str]:
        return []

    def register_name(self, type: str, number: int, suffix: str = "") -> str:
        if type == "int64":
            if suffix == "h" and CORE_NAMES[number][2:] != "x":
                raise Mistake(f"{CORE_NAMES[number]} has no second byte")
            return core_name(number, suffix)
        return f"%k{number}" if type == "mask64" else f"%{suffix or _VECTOR_LETTERS.get(type, 'x')}mm{number}"

    def stack_operand(self, offset: int, address: bool) -> str:
        return f"{offset}(%rsp)"

    def stack_alignment(self, size: int) -> int:
        return 32 if size >= 32 else 16 if size >= 16 else 8 if size >= 8 else 4

    def call(self, label: str) -> str:
        return f"call {label}"

    def subroutine_return(self) -> str:
        return "ret"

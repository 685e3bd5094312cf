"""ARMv7-A with NEON, in ARM state. The vector pool counts d registers."""

from pathlib import Path
from types import MappingProxyType

from qhasm.notation.words import Tokens
from qhasm.targets import lanes
from qhasm.targets.arm.encodings import ENCODINGS
from qhasm.targets.isa import InstructionSet, Pool

_CORE = (0, 1, 2, 3, 12, *range(4, 12), 14)


class Arm(InstructionSet):
    name = "arm"
    title = "ARMv7-A"
    word_bits = 32
    frame_limit = 4080
    function_alignment = 4
    tables_follow_code = True
    pools = MappingProxyType({
        "core": Pool(_CORE, "int32", "core registers"),
        "vector": Pool(tuple(range(32)), "reg64", "d registers", paired=True),
    })  # fmt: skip
    types = MappingProxyType({
        "int32": ("int32", "core", 1),
        "reg64": ("reg64", "vector", 1),
        **dict.fromkeys(["reg128", "int128", "fp128"], ("reg128", "vector", 2)),
    })  # fmt: skip
    halves = MappingProxyType({"reg128": "reg64"})
    registers = MappingProxyType({
        **{f"r{n}": ("core", n, 1) for n in _CORE},
        **{f"d{n}": ("vector", n, 1) for n in range(32)},
        **{f"q{n}": ("vector", 2 * n, 2) for n in range(16)},
    })  # fmt: skip
    link_register = "r14"
    conditions = MappingProxyType({
        "=": ("eq", "ne"), "unsigned<": ("lo", "hs"), "unsigned>": ("hi", "ls"), "signed<": ("lt", "ge"),
        "signed>": ("gt", "le"), "carry": ("cs", "cc"), "negative": ("mi", "pl"), "overflow": ("vs", "vc"),
    })  # fmt: skip
    implied_features = MappingProxyType({})
    descriptions = tuple(Path(__file__).with_name(f"arm-{part}.forms") for part in ("core", "neon"))
    encodings = ENCODINGS

    def directives(self, features: set[str]) -> list[str]:
        return [".syntax unified", ".arch armv7-a", ".fpu neon", ".arm"]

    def standard_spellings(self, tokens: Tokens) -> list[Tokens]:
        return lanes.spellings(tokens)

    def register_name(self, type: str, number: int, suffix: str = "") -> str:
        return f"q{number // 2}" if type == "reg128" else f"d{number}" if type == "reg64" else f"r{number}"

    def stack_operand(self, offset: int, address: bool) -> str:
        return f"sp, #{offset}" if address else f"[sp, #{offset}]"

    def stack_alignment(self, size: int) -> int:
        return 16 if size >= 16 else 8 if size >= 8 else 4

    def call(self, label: str) -> str:
        return f"bl {label}"

    def subroutine_return(self) -> str:
        return "bx lr"

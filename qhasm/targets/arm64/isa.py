"""ARMv8-A with NEON. No variable takes x18, which some systems own, or x29, which points at the frame record."""

from pathlib import Path
from types import MappingProxyType

from qhasm.notation.words import Tokens
from qhasm.targets import lanes
from qhasm.targets.arm.isa import Arm
from qhasm.targets.arm64.encodings import ENCODINGS
from qhasm.targets.isa import InstructionSet, Pool

_CORE = (*range(18), *range(19, 29), 30)
_LETTERS = {"int32": "w", "int64": "x"}
_CRYPTO = {"aes", "pmull", "sha2"}


class Arm64(InstructionSet):
    name = "arm64"
    title = "ARMv8-A"
    word_bits = 64
    frame_limit = 16368
    function_alignment = 4
    pools = MappingProxyType({
        "core": Pool(_CORE, "int64", "core registers"),
        "vector": Pool(tuple(range(32)), "reg128", "vector registers"),
    })  # fmt: skip
    types = MappingProxyType({
        **{type: (type, "core", 1) for type in _LETTERS},
        **{type: (type, "vector", 1) for type in ("reg64", "reg128")},
    })  # fmt: skip
    halves = MappingProxyType({"int64": "int32", "reg128": "reg64"})
    upper_halves = MappingProxyType({"reg128": "high64"})
    registers = MappingProxyType({
        **{f"{letter}{n}": ("core", n, 1) for letter in "xw" for n in _CORE},
        **{f"v{n}": ("vector", n, 1) for n in range(32)},
    })  # fmt: skip
    link_register = "x30"
    conditions = Arm.conditions
    implied_features = MappingProxyType(dict.fromkeys(_CRYPTO, ("neon",)))
    descriptions = tuple(Path(__file__).with_name(f"arm64-{part}.forms") for part in ("core", "neon"))
    encodings = ENCODINGS

    def directives(self, features: set[str]) -> list[str]:
        return [".arch armv8-a" + "+crypto" * bool(features & _CRYPTO)]

    def standard_spellings(self, tokens: Tokens) -> list[Tokens]:
        return lanes.spellings(tokens)

    def register_name(self, type: str, number: int, suffix: str = "") -> str:
        return f"{suffix or _LETTERS.get(type, 'v')}{number}"

    def stack_operand(self, offset: int, address: bool) -> str:
        return f"sp, #{offset}" if address else f"[sp, #{offset}]"

    def stack_alignment(self, size: int) -> int:
        return 16 if size >= 16 else 8 if size >= 8 else 4

    def call(self, label: str) -> str:
        return f"bl {label}"

    def subroutine_return(self) -> str:
        return "ret"

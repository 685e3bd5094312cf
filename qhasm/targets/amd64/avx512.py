"""What AVX-512 adds: 16 more vector registers, the masks, and statements that take a mask."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from types import MappingProxyType

from qhasm.ir.form import Form, Operands
from qhasm.ir.program import Ref
from qhasm.mistakes import Mistake
from qhasm.notation.words import Tokens
from qhasm.targets.amd64 import logic
from qhasm.targets.amd64.isa import Amd64Base
from qhasm.targets.isa import Pool, Qualifier

_VEX_REGISTERS = 0xFFFF
_DESTINATION = re.compile(r"<?>(\w+)~k")


class Avx512(Amd64Base):
    descriptions = (Path(__file__).with_name("amd64-evex.forms"), *Amd64Base.descriptions)
    table_alignment = 6
    pools = MappingProxyType({
        "core": Amd64Base.pools["core"],
        "vector": Pool(tuple(range(32)), "reg512", "vector registers"),
        "mask": Pool(tuple(range(1, 8)), "mask64", "mask registers"),  # in an instruction, k0 stands for no mask
    })  # fmt: skip
    registers = MappingProxyType({
        **Amd64Base.registers,
        **{f"{prefix}mm{n}": ("vector", n, 1) for prefix in "xyz" for n in range(32)},
        **{f"k{n}": ("mask", n, 1) for n in range(1, 8)},
    })  # fmt: skip

    def stack_alignment(self, size: int) -> int:
        return 64 if size >= 64 else super().stack_alignment(size)

    def reach(self, form: Form, pool: str) -> int:
        is_evex = any(need.startswith("avx512") for need in form.needs)
        return _VEX_REGISTERS if pool == "vector" and not is_evex else -1

    def spellings(self, tokens: Tokens) -> Iterator[Tokens]:
        return logic.spellings(tokens)

    def qualifier(self, tokens: Tokens) -> tuple[Tokens, Qualifier | None]:
        zeroing = tokens[-2:] == ("else", "0")
        rest = tokens[:-2] if zeroing else tokens
        if len(rest) > 2 and rest[-2] == "where" and isinstance(mask := rest[-1], Ref) and mask.type == "mask64":
            return rest[:-2], partial(_apply_mask, mask, zeroing)
        return tokens, None


def _apply_mask(mask: Ref, zeroing: bool, form: Form, operands: Operands) -> tuple[Form, Operands]:
    return with_mask(form, zeroing), operands | {"K": mask}


@cache
def with_mask(form: Form, zeroing: bool) -> Form:
    """The form of the same statement with `where K` or `where K else 0` after it."""
    if "~k" not in form.template:
        raise Mistake("this instruction takes no mask, or only with a count of lanes before the statement")
    destination = _DESTINATION.search(form.template)
    to_vector = destination and form.slots[destination[1]][0].startswith("reg")
    if zeroing and not to_vector:
        raise Mistake("`else 0` is for a result in a vector register")
    template = _DESTINATION.sub(r"<>\1~k", form.template) if to_vector and not zeroing else form.template
    on_stack = any(kinds[0].startswith("stack") for kinds in form.slots.values())
    suffix = ("where", "K", *("else", "0") * zeroing)
    return replace(
        form,
        parsed=False,
        spelling=" ".join([form.spelling, *suffix]),
        pattern=form.pattern + suffix,
        slots=form.slots | {"K": ("mask64",)},
        template=template.replace("~k", "{<K}" + "{z}" * zeroing),
        attributes=form.attributes + " gate=K" * bool(on_stack or form.parse().load or form.store),
    ).parse()

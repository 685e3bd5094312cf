"""Calls of one function, with buffers laid out as its contract says and filled with unknowns."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kernelfile import Function, Parameter, evaluate

from . import NotProved
from .integers import Integer, combine
from .listing import Listing
from .memory import REGION, Region
from .reading import unsigned
from .running import Run, machine_for
from .specs.bits import Bits, regroup
from .statements import Proof
from .words import Atom, Opaque, Value, Word, atom_of, sample_of, unknown, variables_of, world


@dataclass
class Outcome:
    regions: dict[str, Region]
    names: dict[str, Any]  # of the `prove` blocks, as they stand at the return
    uses: Counter[str]
    branches: Mapping[int, tuple[int, ...]]
    reached: set[int]

    def _region(self, name: str) -> Region:
        if name not in self.regions:
            raise NotProved(f"it has no buffer `{name}`, but {', '.join(self.regions)}")
        return self.regions[name]

    def words(self, name: str, width: int = 32) -> list[Bits]:
        region = self._region(name)
        return [Bits(region.lane(at, width // 8), width) for at in range(0, len(region.cells), width // 8)]

    def number(self, name: str) -> Integer:
        return number_of(self.words(name))

    def named(self, name: str) -> Any:
        if name not in self.names:
            raise NotProved(f"no `prove` block on this path has named `{name}`")
        return self.names[name]

    def require(self, name: str, expected: Sequence[Bits]) -> None:
        """The buffer must be the first bytes of these words."""
        region, size = self._region(name), expected[0].width // 8 if expected else 1
        whole = len(region.cells) // size
        wanted = [*expected[:whole], *regroup(expected[whole : whole + 1], 8)[: len(region.cells) % size]]
        at = 0
        for each in wanted:
            if (found := region.lane(at, each.width // 8)) != each.value:
                raise NotProved(f"byte {at} of {name} is not what the specification gives{_origin(found, each.value)}")
            at += each.width // 8
        if at != len(region.cells):
            raise NotProved(f"the specification gives only {at} bytes of {name}")


def _origin(found: Value, wanted: Value) -> str:
    """Specifications run first, so the earliest sum that the kernel had to make anew is where it left them."""
    verdict = "" if sample_of(found) == sample_of(wanted) else "; it differs for a random input"
    seen: set[Atom] = set()
    waiting = [found]
    while waiting:
        if isinstance(x := waiting.pop(), Word):
            new = {atom_of(each)[0] for monomial in x.terms for each in variables_of(monomial)} - seen
            seen |= new
            waiting += [operand for atom in new if atom.place for operand in atom.operands]
    places = dict.fromkeys(str(atom.place) for atom in sorted(seen, key=lambda atom: atom.number) if atom.place)
    opaque = "\n  an instruction has no symbolic meaning for these operands" * isinstance(found, Opaque)
    return verdict + opaque + "".join(f"\n  it leaves the specification near {each}" for each in list(places)[:4])


def number_of(items: Sequence[Bits]) -> Integer:
    return combine(*((unsigned(each.value), 1 << each.width * at) for at, each in enumerate(items)))


def _element_bytes(parameter: Parameter) -> int:
    found = re.search(r"\d+", parameter.type)
    return int(found[0]) // 8 if found else 1


class Calls:
    def __init__(
        self, listing: Listing, function: Function, specifications: Mapping[str, Any], reached: set[int]
    ) -> None:
        self.listing, self.function, self.specifications, self.reached = listing, function, specifications, reached
        self.inputs: dict[str, list[Bits]] = {}
        self.count = 0
        self.latest = ""

    def input(self, name: str, size: int, width: int = 32) -> list[Bits]:
        """The first `size` bytes of the unknowns that every call finds behind this parameter."""
        held = self.inputs.setdefault(name, [])
        world.place = None
        held += [Bits(unknown(64), 64) for _ in range(len(held), (size + 7) // 8)]
        return regroup(held[: (size + 7) // 8], width)[: -(-8 * size // width)]

    def allows(self, **integers: int) -> bool:
        return self.function.allows(integers)

    def sibling(self, old: str, new: str) -> "Calls":
        function = self.listing.functions[self.function.name.replace(old, new)]
        return Calls(self.listing, function, self.specifications, self.reached)

    def run(
        self,
        given: Mapping[str, Sequence[Bits]] | None = None,
        *,
        in_place: bool = False,
        misalignment: int = 0,
        guide: Mapping[int, tuple[int, ...]] | None = None,
        proves: bool = True,
        **integers: int,
    ) -> Outcome:
        """`given` replaces the unknowns of some buffers. `guide` has the branches of a run on numbers."""
        if self.function.name not in self.listing.symbols:
            raise NotProved("the file declares it, but does not define it")
        self.count += 1
        self.latest = ", ".join([f"{name} = {value}" for name, value in integers.items()] + ["in place"] * in_place)
        regions = self._regions(given or {}, misalignment, integers)
        sizes = {name: len(each.cells) for name, each in regions.items()}
        for each in self.function.parameters:
            if in_place and each.may_equal:
                regions[each.name] = regions[each.may_equal[0]]
                regions[each.name].writable = True
        arguments = [regions[it.name].start if it.is_pointer else integers[it.name] for it in self.function.parameters]
        machine = machine_for(self.listing, self.function.stack or 0, list(regions.values()), arguments)
        machine.guide = guide
        run = Run(
            self.listing, machine, Proof(self.specifications) if proves else None, self.reached if proves else set()
        )
        run.to_return(self.listing.symbols[self.function.name])
        world.place = None
        regions = {name: machine.memory.regions[each.start // REGION].copy() for name, each in regions.items()}
        for name, size in sizes.items():
            del regions[name].cells[size:]
        proof = run.proof or Proof({})
        return Outcome(
            regions, {name: it.value for name, it in proof.names.items()}, proof.uses, machine.branches, run.reached
        )

    def _regions(
        self, given: Mapping[str, Sequence[Bits]], misalignment: int, integers: Mapping[str, int]
    ) -> dict[str, Region]:
        regions = {}
        pointers = [each for each in self.function.parameters if each.is_pointer]
        for number, each in enumerate(pointers, 2):
            size = evaluate(each.count, integers) * _element_bytes(each)
            region = regions[each.name] = Region(number * REGION + misalignment * _element_bytes(each), size)
            if each.access != "writes":
                items = given.get(each.name) or self.input(each.name, size, 64)
                region.put(0, (items[0].width if items else 8, [item.value for item in items]))
                region.writable = each.access == "updates"
                del region.cells[size:]
        return regions

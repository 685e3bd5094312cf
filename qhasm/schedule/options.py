"""The opening line of a region: its cores, and its options."""

from qhasm.cores.base import Core
from qhasm.cores.catalogue import cores_of
from qhasm.ir.program import Region
from qhasm.mistakes import Mistake
from qhasm.targets.base import Target


def read_opening(region: Region, target: Target) -> tuple[list[Core], dict[str, int]]:
    """The target's own name stands for all its cores."""
    known = cores_of(target.name)
    words = region.options.replace(" =", "=").replace("= ", "=").replace(",", " ").split()
    named: set[Core] = set()
    while words and (found := [core for core in known if words[0] in (core.name, core.short_name, target.name)]):
        named.update(found)
        del words[0]
    offer = f"{target.name} has {', '.join(core.name for core in known) or 'none'}"
    if not named:
        cause = f"there is no timing table for `{words[0]}`" if words else "`schedule` needs a core's name"
        raise Mistake(f"{cause}; {offer}", region.origin)
    ranges = {
        name: range(1 + target.isa.pools[name].paired, len(pool.order) + 1) for name, pool in target.pools.items()
    }
    ranges["sweeps"] = range(1001)
    options = {}
    for word in words:
        name, _, value = word.partition("=")
        if name not in ranges:
            cause = f"`{name}` is not an option of `schedule`; there are {', '.join(ranges)}"
            raise Mistake(cause if value else f"{cause}\nthe cores come first, and {offer}", region.origin)
        if not (value.isascii() and value.isdecimal() and len(value) < 9 and int(value) in ranges[name]):
            raise Mistake(f"`{name}=` takes a number from {ranges[name][0]} to {ranges[name][-1]}", region.origin)
        options[name] = int(value)
    return [core for core in known if core in named], options

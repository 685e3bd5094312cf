"""What MMX adds: a pool of eight registers, for the classic files that declare `int3232` variables."""

from pathlib import Path
from types import MappingProxyType

from qhasm.targets.amd64.isa import Amd64Base
from qhasm.targets.isa import Pool


class Mmx(Amd64Base):
    descriptions = (*Amd64Base.descriptions, Path(__file__).with_name("amd64-mmx.forms"))
    pools = MappingProxyType({**Amd64Base.pools, "mmx": Pool(tuple(range(8)), "int3232", "MMX registers")})
    registers = MappingProxyType({**Amd64Base.registers, **{f"mm{n}": ("mmx", n, 1) for n in range(8)}})

    def register_name(self, type: str, number: int, suffix: str = "") -> str:
        return f"%mm{number}" if type == "int3232" else super().register_name(type, number, suffix)

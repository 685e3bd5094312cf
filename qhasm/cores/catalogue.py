"""The cores that each target has a timing for."""

from collections.abc import Callable
from functools import cache

from qhasm.cores.aarch64.core import AArch64
from qhasm.cores.base import Core
from qhasm.cores.cortex_a8.core import CortexA8

# A core that issues in order comes first: it needs the order most, so it guides a search for several.
_CORES: dict[str, Callable[[], tuple[Core, ...]]] = {
    "arm": lambda: (CortexA8(),),
    "arm64": lambda: (AArch64("cortex-a53"), AArch64("cortex-a72"), AArch64("neoverse-n1")),
}


@cache
def cores_of(target: str) -> tuple[Core, ...]:
    return _CORES[target]() if target in _CORES else ()

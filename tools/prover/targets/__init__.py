"""What each instruction means, in one table a target. test/proofs tries every entry against Unicorn or the CPU."""

from ..machine import Machine
from .amd64 import Amd64
from .arm import Arm
from .arm64 import Arm64

MACHINES: dict[str, type[Machine]] = {"arm": Arm, "arm64": Arm64, "amd64": Amd64}

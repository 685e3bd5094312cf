"""What differs between the machines, other than their instructions: registers, entry and exit."""

from qhasm.targets.amd64 import Amd64
from qhasm.targets.arm.isa import Arm
from qhasm.targets.base import Target

TARGETS: dict[str, Target] = {"arm": Arm(), "amd64": Amd64()}

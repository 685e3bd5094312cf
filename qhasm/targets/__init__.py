"""The targets by name. All that differs between machines and systems is in this package, and in `cores`."""

from qhasm.targets import amd64, arm, arm64
from qhasm.targets.base import Target

TARGETS: dict[str, Target] = {target.name: target for target in (arm.TARGET, arm64.TARGET, amd64.TARGET)}

"""What all the tests in Python share: the targets, and the running of commands."""

from .commands import BUILD, ROOT, fail, need, need_library, run, succeed
from .targets import NATIVE, TARGETS, Target, need_cpu, only_on_amd64

__all__ = [
    "BUILD",
    "NATIVE",
    "ROOT",
    "TARGETS",
    "Target",
    "fail",
    "need",
    "need_cpu",
    "need_library",
    "only_on_amd64",
    "run",
    "succeed",
]

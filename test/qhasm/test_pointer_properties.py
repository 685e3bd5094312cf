"""However a program makes its addresses, `schedule` keeps its results and `--constant-time` keeps its promises.

`make soak` sets QK_SOAK to its seconds and its seed.
"""

import os
import random
import re
import time
from collections import Counter
from unittest.mock import patch

import pytest
import unicorn
from hypothesis import HealthCheck, Phase, given, seed, settings
from pointer_programs import OBJECT, programs
from processors import BITS, CODE, CORE, MEMORY, REGION, Arm, Arm64, Library, State
from sources import TARGETS, translate
from unicorn import x86_const

from qhasm import Mistake
from qhasm.check import pointers, secrets
from qhasm.schedule.scheduler import Scheduler

SECONDS, SEED = map(int, os.environ.get("QK_SOAK", "0 0").split())
SCHEDULED_TARGETS = ["arm", "arm64"]
ARENA = 64  # where Library puts the first buffer


class Amd64(Arm):
    """Emulated, so that it can be traced. The vector registers are not compared."""

    def __init__(self):
        self.core = unicorn.Uc(unicorn.UC_ARCH_X86, unicorn.UC_MODE_64)
        self.ids = {name: getattr(x86_const, "UC_X86_REG_" + name.upper()) for name in CORE["amd64"]}
        self.ids["sp"] = x86_const.UC_X86_REG_RSP
        self.core.mem_map(self.base, REGION)
        self.finish = self.base + CODE - 4

    def run(self, start, state):
        top = state.registers["sp"] - self.base
        state.memory[top : top + 8] = self.finish.to_bytes(8, "little")
        self.core.mem_write(self.base, bytes(state.memory))
        self.core.reg_write_batch([(number, state.registers[name]) for name, number in self.ids.items()])
        self.core.emu_start(self.base + start, self.finish, count=10_000)
        registers = {name: self.core.reg_read(number) for name, number in self.ids.items()}
        return State(registers | {"sp": registers["sp"] - 8}, {}, self.core.mem_read(self.base, MEMORY))


class Tracer:
    def __init__(self, target):
        self.target, self.trace = target, []
        self.processor = {"arm": Arm, "arm64": Arm64, "amd64": Amd64}[target]()
        hook = self.processor.core.hook_add
        hook(unicorn.UC_HOOK_CODE, lambda core, at, *_: self.trace.append(at))
        hook(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, lambda core, kind, at, *_: self.trace.append(at))

    def run(self, library, secret, marked):
        """The memory of `out`, and all that must not depend on a secret."""
        word, start = BITS[self.target][0] // 8, self.processor.base + ARENA
        out, key, known, other = range(0, 4 * OBJECT, OBJECT)
        arena = bytearray([secret] * 2 * OBJECT + [0x42] * OBJECT + [0x24 if marked else secret] * OBJECT)
        for at, value in ((known + 32, start + key), (known + 40, key - known)):
            arena[at : at + word] = value.to_bytes(word, "little", signed=True)
        library.processor, library.chance, self.trace = self.processor, random.Random(0), []
        library.call("f", arena, start + key, start + known, start + other, start + out)
        stack = library.after.memory[ARENA + len(arena) :]
        return arena[:OBJECT], (self.trace, stack, library.after.registers, arena[known : known + 16])


def as_backwards_as_may_be(scheduler, stretch, *_, **__):
    """In place of the search: the last statement as early as its dependences allow, then the one before, and so on."""
    order = {}

    def place(index):
        for earlier in reversed(stretch.nodes[index].after):
            if earlier not in order:
                place(earlier)
        order[index] = None

    for index in reversed(range(len(stretch.nodes))):
        place(index)
    stretch.apply(list(order))


def keeps_its_results(tracer, text):
    written = Library(tracer.target, translate(tracer.target, re.sub(".*schedule.*", "", text)))
    with patch.object(Scheduler, "search", as_backwards_as_may_be):
        scheduled = Library(tracer.target, translate(tracer.target, text))
    before, after = (tracer.run(each, 0x55, False) for each in (written, scheduled))
    assert (before[0], before[1][3]) == (after[0], after[1][3])
    return "reordered" if written.code != scheduled.code else "as written"


def keeps_its_secrets(tracer, text):
    try:
        library = Library(tracer.target, translate(tracer.target, text, constant_time=True))
    except Mistake as mistake:
        if not re.search("secret|point into", mistake.cause):
            raise
        return "refused"
    first, second = (tracer.run(library, secret, "public mem" in text)[1] for secret in (0x55, 0xAA))
    assert first == second
    return "passed"


def outcomes(check, target, examples, seconds=0, phases=tuple(Phase)):
    tracer, found, finish = Tracer(target), Counter(), time.monotonic() + seconds

    @settings(max_examples=examples, database=None, deadline=None, phases=phases, suppress_health_check=[*HealthCheck])
    @given(programs(target, check is keeps_its_results))
    def holds(text):
        found[check(tracer, text)] += 1

    while not found or time.monotonic() < finish:
        seed(SEED + found.total())(holds)()
    return found


@pytest.mark.parametrize("target", SCHEDULED_TARGETS)
def test_a_scheduled_program_computes_what_the_written_one_does(target):
    assert outcomes(keeps_its_results, target, 60, SECONDS / 5)["reordered"] > 30


@pytest.mark.parametrize("target", TARGETS)
def test_a_program_that_passes_leaves_equal_traces_and_stacks(target):
    found = outcomes(keeps_its_secrets, target, 120, SECONDS / 5)
    assert min(found["passed"], found["refused"]) > 20


def kindly(left, negative, right):
    """A sum with one sure pointer in it points where that does."""
    sure = [place for place in (left, right) if not isinstance(place, pointers.Unnamed)]
    return sure[-1:] or [left]


@pytest.mark.parametrize("check", [keeps_its_results, keeps_its_secrets])
def test_a_kind_guess_would_be_noticed(check):
    with patch.multiple(pointers, _pair=kindly, _added=pointers._added.__wrapped__), pytest.raises(AssertionError):
        outcomes(check, "arm", 1000, phases=[Phase.generate])


def test_a_forgotten_wipe_would_be_noticed():
    store = secrets._Follower.store

    def only_where_known(follower, instruction, places, *rest):
        return store(follower, instruction, places - {pointers.ANYWHERE}, *rest)

    with patch.object(secrets._Follower, "store", only_where_known), pytest.raises(AssertionError):
        outcomes(keeps_its_secrets, "amd64", 1000, phases=[Phase.generate])

"""The 64-bit cores: each rule on a short loop, and the command on a linked program."""

import re

import pytest
from support import ROOT, TARGETS, fail, succeed

from model import Program, record
from qhasm.cores.aarch64.facts import CORES, Timings
from qhasm.cores.aarch64.pipeline import floors, pipeline_of, time_loop
from qhasm.cores.table import TimingError


def apart(template, count=12):
    """Copies that do not depend on each other."""
    return ";".join(template.replace("@", str(n)) for n in range(4, 4 + count))


@pytest.mark.parametrize(
    ("loop", "cycles"),  # of a turn on the A53, the A72 and the N1
    [
        ("add x0, x0, x1", (1, 1, 1)),
        (apart("add x@, x0, x1"), (6, 6, 4)),
        ("eor w0, w0, w1, ror #7", (1, 2, 1)),
        ("add w0, w1, w0, lsl #7", (2, 2, 2)),
        ("add w0, w0, w1; ror w0, w0, #7", (3, 2, 2)),
        ("umaddl x0, w1, w2, x0", (1, 1, 1)),
        ("umull x0, w0, w2", (3, 3, 2)),
        (apart("mul x@, x0, x1"), (36, 36, 36)),
        (apart("umulh x@, x0, x1"), (48, 48, 48)),
        ("ldr x0, [x0]", (4, 4, 4)),
        (apart("ldr q@, [x0]"), (24, 12, 6)),
        ("add v0.4s, v0.4s, v1.4s", (2, 3, 2)),
        (apart("add v@.4s, v0.4s, v1.4s"), (12, 8, 6)),
        (apart("add v@.2s, v0.2s, v1.2s"), (6, 6, 6)),
        (apart("sli v@.4s, v0.4s, #7"), (12, 24, 12)),
        (apart("add v@.4s, v0.4s, v1.4s; add x@, x0, x1"), (12, 12, 6)),
        ("umlal v0.2d, v1.2s, v2.s[1]", (1, 1, 1)),
        ("umlal v0.2d, v1.2s, v2.2s; umlal v3.2d, v1.2s, v2.2s", (4, 2, 2)),  # the A53 forwards to the next cycle only
        ("aese v0.16b, v1.16b; aesmc v0.16b, v0.16b", (3, 3, 2)),
        ("aese v0.16b, v1.16b; nop; aesmc v0.16b, v0.16b", (6, 6, 4)),
    ],
)
def test_a_rule(loop, cycles):
    for name, expected in zip(CORES, cycles, strict=True):
        core = Timings(name)
        turn = [core.timing(text) for text in loop.split(";")]
        assert time_loop(core, turn) == pytest.approx(expected, rel=0.04), name
        assert max(floors(core, turn).values()) <= expected


@pytest.mark.parametrize("name", CORES)
def test_a_fork_goes_its_own_way(name):
    core = Timings(name)
    chain = [core.timing("mul x0, x0, x0")] * 5
    whole, first = pipeline_of(core), pipeline_of(core)
    whole.run(chain * 2)
    first.run(chain)
    first.fork().run(chain * 3)
    first.run(chain)
    assert first.elapsed == whole.elapsed


@pytest.mark.parametrize("text", ["fdiv d0, d0, d0", "ld1 {", "ldr x0, []", ""])
def test_an_unknown_instruction_is_refused(text):
    with pytest.raises(TimingError, match="no timing"):
        Timings(CORES[0]).timing(text)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    source = tmp_path_factory.mktemp("aarch64") / "program.c"
    source.write_text(r"""
        #include <stdio.h>
        #include <sys/auxv.h>
        unsigned long numbers[64];
        void setup(void) { fprintf(stderr, "aes %d\n", !!(getauxval(AT_HWCAP) & 8)); }
        long sum(void) { long s = 0; for (int i = 0; i < 64; i++) s = s * s + numbers[i]; return s; }
        long ninth(long a, long b, long c, long d, long e, long f, long g, long h, long i) { return a + i; }
        void spin(void) { for (;;) __asm__ volatile("nop"); }
        int main(void) { return 0; }
    """)
    succeed(*TARGETS["arm64"].cc, "-O2", "-static", source, "-o", source.with_suffix(""))
    return source.with_suffix("")


@pytest.mark.parametrize(("core", "aes", "product"), [("a53", 0, 5), ("A72", 0, 5), ("neoverse-n1", 1, 4)])
def test_the_command(program, core, aes, product):
    output = succeed(ROOT / "tools/cycles", "--core", core, program, "sum", "--setup", "setup", "--stalls", "--profile")
    assert f"aes {aes}" in output and "data touched: 512 bytes" in output
    assert re.search(r"64 +\d+ +madd .*\+\d+ needs x\d", output)
    assert 63 * product < int(output.split()[-1]) < 64 * (product + 2)


def test_arguments_and_one_recording_on_several_cores(program):
    recording = record(Program(program, core="a53"), "ninth", 1 << 40, *range(8))
    assert recording.result == (1 << 40) + 7
    assert recording.on("a72").time() == record(Program(program, core="a72"), "ninth", *range(9)).time()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--core", "a8", "sum"], "not a 32-bit little-endian ARM program"),
        (["--core", "m1", "sum"], "the modelled cores are a8, a53, a72, n1"),
        (["--core", "n1", "sum", "--assume", "vsra=2"], "not an open assumption"),
        (["--core", "n1", "spin", "--limit", "1000"], "spin has not finished"),
    ],
)
def test_a_bad_run_gets_one_clear_line(program, arguments, message):
    assert re.fullmatch(f"cycles: .*{message}.*\n", fail(ROOT / "tools/cycles", program, *arguments))

"""Bare kernels, a user's own among them, and what a board's probes say of the model."""

import re
from dataclasses import replace

import pytest
from support import ROOT, fail, run, succeed

import qhasm
from bench import assumptions, figures, modelled, native, results
from bench.files import BenchError
from bench.results import Probe, Series

pytestmark = pytest.mark.usefixtures("cross_tools")

FLIP = """
function void {name}(uint8_t *out, size_t len)
  updates out[len]
  requires len > 0
  int32 x
again:
  x = mem8[out]
  x ^= {pattern}
  mem8[out] = x; out += 1
  =? len -= 1
  goto again if !=
  return
end
"""
TWINS = """#include <stddef.h>
#include <stdint.h>
void my_right_ref(uint8_t *out, size_t len) { while (len--) out[len] ^= 7; }
void my_wrong_ref(uint8_t *out, size_t len) { my_right_ref(out, len); }
"""


@pytest.fixture
def extra(tmp_path):
    patterns = {"my_right_neon": 7, "my_wrong_neon": 5, "my_lone_neon": 1}
    text = "".join(FLIP.format(name=name, pattern=pattern) for name, pattern in patterns.items())
    (tmp_path / "mine.q").write_text(text + "enter my_classic\nreturn\n")
    (tmp_path / "mine.s").write_text(qhasm.translate(str(tmp_path / "mine.q"), "arm"))
    (tmp_path / "twins.c").write_text(TWINS)
    return f"{tmp_path}/mine.s {tmp_path}/twins.c"


def test_the_kit_tests_and_times_a_users_kernels(tmp_path, extra):
    make = ["make", f"BUILD={tmp_path}/build", "board-kit", "MODELLED=manual", "PEERS=", "CFLAGS=-O1"]
    assert "no peers" in succeed(*make, f"EXTRA={extra}")
    kit = ["qemu-arm", "-cpu", "cortex-a8", tmp_path / "build/arm/qkern-bench", "--quiet", "-s0"]
    text = fail(*kit, "--kernels", "my_*")
    assert re.search(r"^my_right_neon +len 1536 +tested( +\d+){4} +[-+][\d.]+%$", text, re.M)
    assert re.search(r"^my_lone_neon +len 1536 +untested( +\d+){4} ", text, re.M)
    assert re.search(r"^my_wrong_neon +len 1536 +WRONG *$", text, re.M) and re.search("my_classic +no contract", text)
    assert re.search(r"len 0 +size not allowed", succeed(*kit, "--kernels", "my_right*", "-l0,9"))
    assert re.search(r"^qk_poly1305_absorb_neon .* tested .*%$", succeed(*kit, "--kernels", "qk_poly*"), re.M)
    assert run(*kit, "--kernels", "nobody").returncode == 2 and "No peers" in succeed(*kit, "-l0", "chacha8")

    assert "is for amd64" in fail(*make, "EXTRA=amd64/nh_avx2.s")
    assert "no file" in fail(*make, "EXTRA=lost.s")
    options = [f"--build={tmp_path}/build", "--kernels=my_*", *(f"--extra={it}" for it in extra.split())]
    text = fail(ROOT / "tools/benchmark", "time", *options, PEERS="", CFLAGS="-O1")
    assert re.search(r"my_right_neon +arm +len 1536 +tested +a8, modelled +\d+", text) and "WRONG" in text


def board_run(**steps):
    sample = results.load(ROOT / "test/release/0.1.0/benchmark.json")
    probes = [Probe(name, modelled.PROBE_STEPS, 0, it * modelled.PROBE_STEPS) for name, it in steps.items()]
    return replace(sample, arch="arm", probes=probes, series=[])


def test_the_models_own_probes_give_its_assumptions_back():
    steps = {name: it / modelled.PROBE_STEPS for name, it in figures.committed()[0].probes.items()}
    assert assumptions.that_fit(board_run(**steps)) == {"vsra": 1, "umlal": 3, "reload": 28, "hold": 0}
    with pytest.raises(BenchError, match="control probe"):
        assumptions.that_fit(board_run(**steps | {"vadd": 0.5}))


def test_a_board_that_is_the_worst_case_is_fitted(build):
    worst = [figures.committed()[0].row("salsa20", 1536).worst]
    board = board_run(vadd=1.01, vsra=2.02, umlal=8.05, reload_0=46.1, hold=5.03)
    board.series = [Series("salsa20", "neon", True, [1536], worst, worst, worst, worst)]
    text = assumptions.report(board, build)
    assert "--assume vsra=2 --assume umlal=4 --assume reload=45 --assume hold=1" in text
    usual, fitted = map(float, re.search(r"salsa20 +neon +1536 +(\S+)% +(\S+)%", text).groups())
    assert usual < -10 and abs(fitted) < 1


def test_every_kernel_that_runs_here_agrees_with_its_twin(build):
    standings = {it.standing for it in native.run(native.build_program(build), ["--kernels", "--test"]).kernels}
    assert standings <= {"tested", "not for this CPU"}

"""The benchmark's use of the cycle models, and the board kits under qemu."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from bench import figures, model_cache, modelled, native, results
from bench.cores import CORES
from bench.model_jobs import PublicCall
from bench.results import Rejection

pytestmark = pytest.mark.usefixtures("cross_tools")


@pytest.mark.parametrize("core", ["a8", "n1"])
def test_a_call_is_modelled_once_and_only_if_it_is_right(build, core, monkeypatch):
    def model():
        (found,) = modelled.model(build, [CORES[core]], modelled.Request(["hs_siv_open"], "70"))
        return found

    first = model()
    (row,) = first.rows
    assert not first.rejected and row.length == 70 and row.cycles[first.own] > 0
    assert row.slow_vsra == 0 or row.slow_vsra >= row.cycles[first.own]
    monkeypatch.setattr(model_cache, "ProcessPoolExecutor", None)
    assert model().rows == first.rows

    right = native.primitives
    monkeypatch.setattr(native, "primitives", lambda *words: [replace(it, digests={70: 1}) for it in right(*words)])
    wrong = model()
    assert wrong.rows[0].cycles == {} and Rejection("hs_siv_open", first.own) in wrong.rejected


def test_the_cache_follows_the_code_and_the_call(tmp_path):
    job = PublicCall("a8", tmp_path / "program", "call_p", 64)
    job.program.write_bytes(b"old")
    files = [*model_cache._files(tmp_path, [job, replace(job, length=65), replace(job, core="n1")]).values()]
    job.program.write_bytes(b"new")
    files += model_cache._files(tmp_path, [job]).values()
    assert len(set(files)) == 4


@pytest.mark.parametrize(
    ("changed", "archs"),
    [
        ("tools/model/trace.py", {"arm", "arm64"}),
        ("tools/model/predictor.py", {"arm"}),
        ("tools/model/aarch64.py", {"arm64"}),
        ("qhasm/cores/table.py", {"arm", "arm64"}),
        ("qhasm/cores/cortex_a8/cortex-a8.timing", {"arm"}),
        ("qhasm/cores/aarch64/cortex-a53.timing", {"arm64"}),
        ("qhasm/cores/aarch64/pipeline.py", {"arm64"}),
    ],
)
def test_the_cache_follows_the_model(tmp_path, monkeypatch, changed, archs):
    for folder in ("tools/model", "qhasm/cores"):
        shutil.copytree(native.PROJECT / folder, tmp_path / folder)
    monkeypatch.setattr(model_cache, "PROJECT", tmp_path)
    key = model_cache._model_hash.__wrapped__
    before = {arch: key(arch) for arch in ("arm", "arm64")}
    (tmp_path / changed).write_text((tmp_path / changed).read_text() + "#")
    assert {arch for arch in before if key(arch) != before[arch]} == archs


@pytest.fixture
def kit(build, built={}):  # noqa: B006
    if not built:
        native.make(build, "board-kit", "MODELLED=manual")
        built[build] = native.PROJECT / build / "arm/qkern-bench"
    return built[build]


def on_board(kit, cpu, *words):
    return subprocess.check_output(["qemu-arm", "-cpu", cpu, kit, "--quiet", "-s0", *words], text=True)


def test_the_kit_prints_estimates_beside_the_model(kit):
    cycles = figures.committed()[0].row("poly1305", 64).cycles["neon"]
    text = on_board(kit, "cortex-a8", "-l64", "poly1305")
    assert "Counter: clock" in text and "emulator" in text and "estimated" in text and "measured" not in text
    assert re.search(rf"^poly1305 +64 +neon .* {cycles} +[-+][\d.]+%$", text, re.MULTILINE)
    assert all(re.search(rf"^{name} .*%$", text, re.MULTILINE) for name in modelled.PROBES)
    assert text.endswith(" 0 failed\n")


def test_the_64_bit_kit_runs(build):
    native.make(build, "board-kit", "ARCH=arm64", "MODELLED=manual")
    command = ["qemu-aarch64", native.PROJECT / build / "arm64/qkern-bench"]
    outcome = native.run(command, ["--quiet", "-s0", "-l64", "sha256"])
    assert outcome.arch == "arm64" and outcome.emulated and outcome.series and not outcome.rejected
    assert {it.core for it in outcome.modelled} == {it.model for it in figures.committed() if it.arch == "arm64"}


def test_the_kit_writes_the_same_json_and_runs_without_neon(kit):
    outcome = results.parse(on_board(kit, "cortex-a8", "--json", "--only=neon", "-l64", "chacha8"), "the kit")
    assert outcome.estimate and outcome.emulated and outcome.modelled
    assert [(it.name, it.steps) for it in outcome.probes] == [(it, modelled.PROBE_STEPS) for it in modelled.PROBES]
    outcome = results.parse(on_board(kit, "cortex-a9,neon=off", "--json", "-l64", "chacha8"), "the kit")
    assert outcome.names(peers=False) == ["ref"] and not outcome.probes


@pytest.mark.parametrize(
    ("probe", "assumption", "usual", "otherwise"),
    [
        ("vsra", {"vsra": 2}, 1, 2),
        ("umlal", {"umlal": 4}, 7, 8),
        ("reload_0", {"reload": 45}, 29, 46),
        ("hold", {"hold": 1}, 3, 5),
    ],
)
def test_each_probe_shows_its_assumption(kit, probe, assumption, usual, otherwise):
    from model import Program, record

    program = Program(kit)
    job = program.allocate(program.allocate(64).to_bytes(4, "little"))
    recording = record(program, f"probe_{probe}", job)
    assert recording.time().cycles / modelled.PROBE_STEPS == pytest.approx(usual, abs=0.1)
    assert recording.time(assumption).cycles / modelled.PROBE_STEPS == pytest.approx(otherwise, abs=0.1)


def test_the_yardstick_takes_a_cycle_an_addition(kit):
    from model import Program, measure

    assert measure(Program(kit), "hardware_add_chain", 100).cycles == pytest.approx(100 * 250, rel=0.005)

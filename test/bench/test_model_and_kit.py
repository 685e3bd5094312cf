"""The benchmark's use of the Cortex-A8 model, and the board kit under qemu."""

import re
import subprocess
from dataclasses import replace

import pytest

from bench import manual, modelled, native, results
from bench.results import Rejection

pytestmark = pytest.mark.usefixtures("cross_tools")


def test_a_call_is_modelled_once_and_only_if_it_is_right(build, program, monkeypatch):
    primitives = native.primitives(program, ["-l70", "hs_siv_open"])
    first = modelled.model(build, primitives)
    assert not first.rejected
    assert {(it.implementation, it.length) for it in first.figures} >= {("neon", 70)}
    assert all(it.cycles > 0 and (it.slow_vsra == 0 or it.slow_vsra >= it.cycles) for it in first.figures)
    monkeypatch.setattr(modelled, "ProcessPoolExecutor", None)
    assert modelled.model(build, primitives) == first

    wrong = [replace(primitives[0], digests={70: primitives[0].digests[70] ^ 1})]
    outcome = modelled.model(build, wrong)
    assert outcome.figures == [] and Rejection("hs_siv_open", "neon") in outcome.rejected


def test_the_cache_follows_the_code_and_the_model(tmp_path, monkeypatch):
    case = modelled.Case("p", "neon", 64, tmp_path / "program", "", "call_p")
    case.program.write_bytes(b"old")
    files = [modelled.cache_file(tmp_path, case), modelled.cache_file(tmp_path, replace(case, length=65))]
    case.program.write_bytes(b"new")
    files.append(modelled.cache_file(tmp_path, case))
    monkeypatch.setattr(modelled, "_model_hash", lambda: b"another model")
    files.append(modelled.cache_file(tmp_path, case))
    assert len(set(files)) == 4
    assert all(list(native.PROJECT.glob(pattern)) for pattern in modelled.MODEL_FILES)


@pytest.fixture
def kit(build, built={}):  # noqa: B006
    if not built:
        native.make(build, "board-kit", "MODELLED=manual")
        built[build] = native.PROJECT / build / "arm/qkern-bench"
    return built[build]


def on_board(kit, cpu, *words):
    return subprocess.check_output(["qemu-arm", "-cpu", cpu, kit, "--quiet", "-s0", *words], text=True)


def test_the_kit_prints_estimates_beside_the_model(kit):
    page = manual.modelled_figures((native.PROJECT / "docs/speed.md").read_text())
    (cycles,) = (it.cycles for it in page if (it.primitive, it.implementation, it.length) == ("poly1305", "neon", 64))
    text = on_board(kit, "cortex-a8", "-l64", "poly1305")
    assert "Counter: clock" in text and "emulator" in text and "estimated" in text and "measured" not in text
    assert re.search(rf"^poly1305 +64 +neon .* {cycles} +[-+][\d.]+%$", text, re.MULTILINE)
    assert all(re.search(rf"^{name} .*%$", text, re.MULTILINE) for name in modelled.PROBES)
    assert text.endswith(" 0 failed\n")


def test_the_kit_writes_the_same_json_and_runs_without_neon(kit):
    outcome = results.parse(on_board(kit, "cortex-a8", "--json", "--only=neon", "-l64", "chacha8"), "the kit")
    assert outcome.estimate and outcome.emulated and outcome.modelled
    assert [(it.name, it.steps) for it in outcome.probes] == [(it, modelled.PROBE_STEPS) for it in modelled.PROBES]
    outcome = results.parse(on_board(kit, "cortex-a9,neon=off", "--json", "-l64", "chacha8"), "the kit")
    assert outcome.names(peers=False) == ["ref"] and not outcome.probes


@pytest.mark.parametrize(
    ("probe", "assumption", "usual", "otherwise"),
    [("vsra", {"vsra": 2}, 1, 2), ("umlal", {"umlal": 4}, 7, 8), ("reload_0", {"reload": 45}, 29, 46)],
)
def test_each_probe_shows_its_assumption(kit, probe, assumption, usual, otherwise):
    from a8model import Program, record

    program = Program(kit)
    job = program.allocate(program.allocate(64).to_bytes(4, "little"))
    recording = record(program, f"probe_{probe}", job)
    assert recording.time().cycles / modelled.PROBE_STEPS == pytest.approx(usual, abs=0.1)
    assert recording.time(assumption).cycles / modelled.PROBE_STEPS == pytest.approx(otherwise, abs=0.1)


def test_the_yardstick_takes_a_cycle_an_addition(kit):
    from a8model import Program, measure

    assert measure(Program(kit), "hardware_add_chain", 100).cycles == pytest.approx(100 * 250, rel=0.005)

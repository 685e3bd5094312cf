"""Each counter's path, on a fake board. None of the ARM paths has run on hardware."""

import subprocess

import pytest


@pytest.fixture(scope="module")
def board(link):
    program = link("test/bench/fake_board.c", "tools/bench/program/counter.c", "tools/bench/program/measure.c")

    def run(traits, **environment):
        done = subprocess.run([program, *traits.split()], capture_output=True, text=True, env=environment, check=True)
        assert done.stderr == ""
        return done.stdout.split()

    return run


@pytest.mark.parametrize("weather", ["calm", "interrupted"])
@pytest.mark.parametrize(
    ("traits", "counter", "exact"),
    [
        ("perf pmu", "perf_event", True),
        ("perf-unfiltered", "perf_event", True),
        ("perf perf-stuck pmu", "pmccntr", True),
        ("pmu", "pmccntr", True),
        ("pmu pmu-is-a-clock", "pmccntr", False),
        ("pmu pmu-stuck", "clock", False),
        ("tsc", "tsc", False),
        ("nothing", "clock", False),
    ],
)
def test_the_best_counter_is_found_and_gives_the_true_cost(board, traits, counter, exact, weather):
    name, is_exact, _, *figures = board(f"{traits} {weather}")
    assert (name, is_exact == "1") == (counter, exact)
    # Three runners took part, but the second implementation counts only by its faster route.
    assert [float(figure) for figure in figures] == pytest.approx([50000] * 3 + [500] * 3, rel=0.002 if exact else 0.01)


def test_pmccntr_wraps_in_these_runs(board):
    assert board("pmu")[2] == "1"


def test_a_named_counter_is_used_or_refused_but_never_replaced(board):
    assert board("perf pmu", COUNTER="pmccntr")[0] == "pmccntr"
    assert board("perf", COUNTER="pmccntr") == ["none"]


def test_the_cpu_is_named(link, tmp_path):
    program = link("test/bench/describe_host.c", "tools/bench/program/host.c")

    def describe(text):
        if text is not None:
            (tmp_path / "cpuinfo").write_text(text)
        return subprocess.check_output([program, tmp_path / "cpuinfo"], text=True)

    arm = "model name\t: ARMv7\nCPU implementer\t: 0x41\nCPU variant\t: 0x3\nCPU part\t: {}\nCPU revision\t: 2\n\n"
    assert describe(None) == "unknown"
    assert describe(arm.format("0xc08") + "Hardware\t: Generic AM33XX\n") == "Cortex-A8 r3p2, Generic AM33XX"
    assert describe(arm.format("0x123")) == "ARM core 0x123 of maker 0x41 r3p2"
    assert describe(arm.format("0xc08") + "Hardware\t: QEMU v8 user\n").endswith("[emulated]")
    assert describe("model\t\t: 1\nmodel name\t: A PC\n") == "an ARM emulator on A PC [emulated]"

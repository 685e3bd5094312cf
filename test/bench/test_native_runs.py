"""qkern-bench and tools/benchmark on this machine. Nothing here depends on how fast anything is."""

import os
import re
import signal
import subprocess
import sys

import pytest

from bench import full, native, results
from bench.command import main


def run(program, *words):
    return subprocess.run([program, *words], capture_output=True, text=True)


def test_every_implementation_has_every_checksum(program):
    done = run(program, "--test")
    assert (done.returncode, done.stderr) == (0, "")
    assert re.fullmatch(r"Tests: [1-9]\d+ passed, 0 failed\n", done.stdout)


def test_every_route_of_a_peer_names_a_primitive(program):
    text = "".join(path.read_text() for path in (native.PROJECT / "tools/bench/peers").glob("peer_*.c"))
    routes = set(re.findall(r'(?:ROUTE\(\w+, |^    \{")(\w+)', text, re.MULTILINE))
    assert routes and routes <= set(run(program, "--list").stdout.split())


def test_a_wrong_implementation_is_not_timed_and_peers_are_optional(program, link):
    objects = [path for path in (program.parent / "bench").glob("*/*.o") if path.stem != "model_driver"]
    objects.append(program.parent / "bench/kernels.o")
    wraps = "-Wl,--wrap=qk_poly1305,--wrap=qk_salsa208_xor,--wrap=qk_secretbox_open"
    library = program.parent / "libqkern.a"
    varying = ["tools/bench/program/implementation.c", "tools/bench/program/built_in.c", f"-I{program.parent}/bench"]
    spoilt = link("test/bench/planted_faults.c", *varying, *objects, library, wraps)
    done = run(spoilt, "--json", "-s0", "-l64,3000", "poly1305", "salsa208", "secretbox_open", "chacha8")
    outcome = results.parse(done.stdout, "the output")
    vector = outcome.implementations[0].name
    if vector == "ref":
        pytest.skip("this CPU has no vector back end to spoil")
    assert done.returncode == 1 and done.stderr.count("WRONG") == 3 and "at 3000 bytes" in done.stderr
    assert outcome.names(peers=True) == []
    assert {it.primitive for it in outcome.rejected} == {"poly1305", "salsa208", "secretbox_open"}
    assert [it.primitive for it in outcome.series if it.implementation == vector] == ["chacha8"]
    assert len([it for it in outcome.series if it.implementation == "ref"]) == 4


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        *((["-l", text], "no list of lengths") for text in ("", "-1", "5-4", "1,", "0-9/0", "1048577", "9" * 30, "6x")),
        *((["-s", text], "--seconds wants") for text in ("", "-1", "nan", "1e9", "3s")),
        (["aes"], "no primitive is called 'aes'"),
        (["--only", "ref,boring"], "can choose among"),
        (["--only", ""], "can choose among"),
        (["--counter", "sundial"], "no counter is called"),
        (["--busy=x"], "--busy wants"),
        (["--fast"], "--help"),
    ],
)
def test_mistakes_are_refused(program, words, complaint):
    done = run(program, *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_each_level_can_be_forced(program):
    levels = run(program, "--only=").stderr.split()[-1].partition("ref")[0] + "ref"
    outcome = native.run(program, ["-s0", f"--only={levels}", "-l64", "chacha8"])
    assert [it.implementation for it in outcome.series] == levels.split(",")


@pytest.mark.skipif(not {0, 1} <= os.sched_getaffinity(0), reason="there is no second CPU to keep busy")
def test_a_run_beside_a_busy_thread_says_so(program):
    assert native.run(program, ["-s0", "--busy=1", "-l64", "chacha8"]).busy


def test_ctrl_c_gives_no_traceback(build, program):
    command = [sys.executable, native.PROJECT / "tools/benchmark", "time", "--native", f"--build={build}", "-s60"]
    with subprocess.Popen(
        [*command, "chacha8"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    ) as running:
        assert any("TIME" in line for line in running.stderr)
        os.killpg(running.pid, signal.SIGINT)
        assert "Traceback" not in running.stderr.read()
    assert running.returncode == 130


def test_a_full_disk_is_an_error(program):
    with open("/dev/full", "w") as nowhere:
        assert subprocess.run([program, "--list"], stdout=nowhere, stderr=subprocess.DEVNULL).returncode == 2


def test_lengths_are_merged_and_the_longest_fits(program):
    outcome = native.run(program, ["-s0", "--unaligned", "--no-avx512", "-l1048576,0-8/4,4", "hs_hash"])
    assert outcome.avx512 in ("absent", "withheld")
    for series in outcome.series:
        assert (series.lengths, series.aligned) == ([0, 4, 8, 1048576], False)
        assert all(0 < f.low <= f.q1 <= f.median <= f.q3 for f in series.figures().values())


def test_the_table_and_the_saved_file_agree(build, tmp_path, capsys):
    path = tmp_path / "run.json"
    assert main(["time", f"--build={build}", "--native", "-s0", "-l64", f"--json={path}", "secretbox"]) == 0
    saved = results.load(path)
    assert re.search(rf"^secretbox +64 +{saved.series[0].low[0]:.0f} ", capsys.readouterr().out, re.MULTILINE)
    assert saved.cpu and saved.commit and "-O" in saved.compiler


def test_an_unwritable_file_is_refused_before_the_run(tmp_path, capsys):
    assert main(["time", f"--build={tmp_path}/build", f"--json={tmp_path}/missing/run.json"]) == 2
    assert "cannot be written" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_the_full_run_takes_ref_from_its_best_compiler(build, program, monkeypatch):
    monkeypatch.setattr(full, "_reference_programs", lambda _: {"one": program, "two": program})
    outcome = full.run(build, ["--lengths=0-20"], ["chacha8"], 0)
    best = min(outcome.compiler_trials, key=lambda trial: trial.low).low
    winners = {trial.compiler for trial in outcome.compiler_trials if trial.low == best}
    assert sorted((it.implementation, it.aligned) for it in outcome.series) == sorted(
        (name, aligned) for name in outcome.names(peers=False) for aligned in (True, False)
    )
    for series in outcome.series:
        assert series.lengths == list(range(21))
        assert series.compiler in (winners if series.implementation == "ref" else {""})
    assert full.compiler_table(outcome).rows[0][1] in winners

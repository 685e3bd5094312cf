"""python3 -m qhasm: its status, its streams and what it leaves on the disk."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from random_programs import RandomProgram
from sources import function
from support import succeed

ROOT = Path(__file__).resolve().parents[2]
GOOD, BAD, LEAKY = (function(body) for body in ("n += 1", "n += missing", "n = mem32[p] / n = mem32[n]"))


@pytest.fixture
def qhasm(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(source, *arguments, stdout=subprocess.PIPE, hash_seed="0"):
        Path("in.q").write_text(source)
        command = [sys.executable, "-m", "qhasm", *(arguments or ["--target", "arm", "in.q", "-o", "out.s"])]
        environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONHASHSEED": hash_seed}
        done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=environment, check=False)
        assert "Traceback" not in done.stderr
        return done

    return run


def test_a_file_or_standard_output(qhasm):
    done = qhasm(GOOD)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert sorted(os.listdir()) == ["in.q", "out.s"]
    assert qhasm(GOOD, "--target", "arm", "in.q").stdout == Path("out.s").read_text()


def test_a_mistake_writes_nothing(qhasm):
    done = qhasm(BAD)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "in.q:2: error: `missing` is not declared\n    n += missing\n"
    assert os.listdir() == ["in.q"]


def test_a_mistake_leaves_the_old_output(qhasm):
    Path("out.s").write_text("old")
    assert qhasm(BAD).returncode == 1
    assert Path("out.s").read_text() == "old"


def test_constant_time_is_an_option(qhasm):
    assert qhasm(LEAKY, "--target", "arm", "in.q").returncode == 0
    done = qhasm(LEAKY, "--target", "arm", "--constant-time", "in.q")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("in.q:3: error: this address depends on a secret")


def test_a_warning_does_not_fail(qhasm):
    done = qhasm("enter f\nx:\nunsigned>? input_0 -= 1\ngoto x if !=\nreturn\n")
    assert done.returncode == 0
    assert done.stderr.startswith("in.q:4: warning:")


@pytest.mark.parametrize(("arguments", "status", "cause"), [
    ("--target arm absent.q -o out.s", 1, "cannot read absent.q"),
    ("--target arm . -o out.s", 1, "directory"),
    ("--target arm in.q -o absent/out.s", 1, "cannot write absent/out.s"),
    ("--target arm in.q -o .", 1, "cannot write"),
    ("--target arm in.q -o ./in.q", 1, "overwrite the source"),
    ("--target mips in.q", 2, "invalid choice"),
    ("in.q", 1, "names no target; give --target"),
])  # fmt: skip
def test_bad_arguments(qhasm, arguments, status, cause):
    done = qhasm(GOOD, *arguments.split())
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
    assert os.listdir() == ["in.q"]
    assert Path("in.q").read_text() == GOOD


def test_a_closed_pipe(qhasm):
    reader, writer = os.pipe()
    os.close(reader)
    done = qhasm(GOOD, "--target", "arm", "in.q", stdout=writer)
    os.close(writer)
    assert done.returncode == 1
    assert "cannot write" in done.stderr


def test_the_same_input_gives_the_same_bytes(qhasm, tmp_path):
    source = RandomProgram("arm", 5, length=200).text
    first = qhasm(source, "--target", "arm", "in.q", hash_seed="1")
    second = qhasm(source, "--target", "arm", str(tmp_path / "in.q"), hash_seed="2")
    assert first.stdout == second.stdout != ""


def test_the_man_page_has_every_option():
    page = (ROOT / "docs/qhasm.1").read_text().replace("\\-", "-")
    options = set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", succeed(sys.executable, "-m", "qhasm", "--help")))
    assert len(options) > 10 and [option for option in options if option not in page] == []

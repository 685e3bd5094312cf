"""Mach-O and COFF. `make check-platforms` links and runs the library's own kernels in them."""

import re
import sys

import pytest
from sources import folder_with, function, translate
from support import ROOT, need, run, succeed

from qhasm.respell import CannotRespell, respell

TRIPLES = {"macho": "apple-macos11", "coff": "w64-windows-gnu"}
MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}
DEEP = """
table uint64 data = [1, 2]
subroutine helper
end
function void f(uint64_t *p, size_t n)
    stack102400 far
    int64 q
    q = &far
    mem64[q] = n
    q = &data
    n = mem64[q]
    call helper
    mem64[p] = n
    return
end
"""


@pytest.mark.parametrize("format", TRIPLES)
@pytest.mark.parametrize("target", MACHINES)
def test_the_command_writes_what_clang_assembles(tmp_path, target, format):
    need("clang")
    with folder_with(target, DEEP):
        command = [sys.executable, "-m", "qhasm", "--target", target, "--format", format, "main.q"]
        text = succeed(*command, cwd=".", PYTHONPATH=ROOT)
    (tmp_path / "f.s").write_text(text)
    assert succeed("clang", f"--target={MACHINES[target]}-{TRIPLES[format]}", "-c", "f.s", cwd=tmp_path) == ""
    assert re.findall(r"\.globl (.*)", text) == ["_f" if format == "macho" else "f"] and "ELF" not in text


@pytest.mark.parametrize(("target", "probe"), [("amd64", r"testb %al, -(\d+)"), ("arm64", r"sub x16, sp, #(\d+)")])
def test_windows_gets_each_page_of_a_frame_touched_in_order(target, probe):
    text = respell(translate(target, DEEP), "coff")
    assert 3 * 4096 < int(re.search(r"Stack: +(\d+)", text)[1]) < 4 * 4096
    assert re.findall(probe, text) == ["4096", "8192", "12288"]
    shallow = function("mem64[p] = n", "void f(uint64_t *p, size_t n)")
    assert not re.findall(probe, respell(translate(target, shallow), "coff"))


@pytest.mark.parametrize(
    ("target", "format", "parameters", "cause"),
    [
        ("amd64", "coff", "unsigned long n", "a long has 32 bits on Windows"),
        ("arm64", "macho", ", ".join(f"uint32_t a{n}" for n in range(10)), "`uint32_t a8` must have 64 bits"),
        ("arm", "macho", "size_t n", "for amd64 and arm64"),
    ],
)
def test_what_a_system_would_get_wrong_is_refused(target, format, parameters, cause):
    text = function("", f"void f({parameters})")
    with folder_with(target, text):
        command = [sys.executable, "-m", "qhasm", "--target", target, "--format", format, "main.q"]
        done = run(*command, cwd=".", PYTHONPATH=ROOT)
    assert done.returncode == 1 and cause in done.stdout and "Traceback" not in done.stdout


def test_other_text_is_refused():
    with pytest.raises(CannotRespell, match="not an ELF file that qhasm wrote"):
        respell("ret\n", "macho")

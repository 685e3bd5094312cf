"""MinGW's build, run under Wine."""

import re
import shutil
import sys

import pytest
from foreign import kernels_of, make
from support import ROOT, need, need_cpu, only_on_amd64, run, succeed

pytestmark = only_on_amd64
CC = "x86_64-w64-mingw32-gcc"
HERE = ROOT / "test/platforms"


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    need("wine", "wineserver")
    need_cpu("avx2", "bmi2")
    home = tmp_path_factory.mktemp("wine")
    settings = {"HOME": home, "WINEPREFIX": home / "prefix", "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    # Wine's own processes outlive a program, and must not hold the pipe of its output open.
    succeed("sh", "-c", 'mkdir "$WINEPREFIX" && { wineserver -p && wineboot; } >/dev/null 2>&1', **settings)
    yield lambda *command: run("wine", *command, **settings)
    run("wineserver", "-k", **settings)
    shutil.rmtree(home, ignore_errors=True)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    need(CC)
    build = tmp_path_factory.mktemp("mingw")
    assert "has the amd64 kernels" in make(build, [CC], flags="-O2")
    return build / "amd64"


def link(out, name, *sources):
    succeed(CC, "-O1", "-I.", "-Iinclude", *sources, out / "libqkern.a", "-o", out / f"{name}.exe")
    return out / f"{name}.exe"


def test_the_vectors_at_every_level(out, wine):
    library = ROOT / "test/library"
    sources = [*library.glob("vector*.c"), library / "harness.c", library / "families.c"]
    program = link(out, "vectors", "-D__USE_MINGW_ANSI_STDIO", "-include", HERE / "getline.h", *sources)
    files = [path.relative_to(ROOT) for path in ROOT.glob("test/vectors/*/*.txt") if "iterated" not in path.name]
    done = wine(program, *files)
    assert done.returncode == 0 and done.stdout.count("ok ") > 40, done.stdout


def test_a_copy_for_every_machine(tmp_path, wine):
    need(CC)
    succeed(ROOT / "tools/vendor", "--arch", "all", "--into", tmp_path, "secretbox", "ed25519")
    main = '#include <stdio.h>\n#include "qk_qkern.h"\nint main(void) { puts(qk_backend()); return qk_selftest(); }\n'
    (tmp_path / "main.c").write_text(main)
    succeed("sh", "-c", f"{CC} -Wall -Wextra -Werror *.c *.S", cwd=tmp_path)
    done = wine(tmp_path / "a.exe")
    assert (done.returncode, done.stdout.split()[-1]) == (0, "avx2")


@pytest.fixture(scope="module")
def checker(out):
    """Links the check of the convention. Files given come before the library's."""
    succeed("make", f"BUILD={out.parent}", f"CC={CC}", "CFLAGS=-O2 -Werror", out / "test/kernels/table.c")
    headers = [f"-include{path}" for path in sorted(ROOT.glob("ref/*.h"))]
    succeed(CC, "-I.", *headers, "-c", out / "test/kernels/table.c", "-o", out / "table.o")
    sources = [HERE / "windows_convention.c", HERE / "windows_stub.s", ROOT / "test/kernels/cpu.c", out / "table.o"]
    return lambda *files: link(out, "convention", "-Wall", "-Wextra", "-Werror", *sources, *files)


def test_registers_are_preserved_and_every_step_unwinds(checker, wine):
    done = wine(checker())
    passed = set(re.findall(r"^ok (\w+)", done.stdout, re.M))
    assert done.returncode == 0 and passed >= {name for name in kernels_of("amd64") if "avx2" in name}, done.stdout


@pytest.mark.parametrize(
    ("old", "new", "symptom"),
    [
        (r"\tmovaps \d+\(%rbp\), %xmm15\n", "", "changes a preserved|cannot be unwound"),
        (r"\t.seh_savexmm %xmm6.*\n", "", "cannot be unwound"),
        (r"(andq \$-32, %rsp.*\n)\t.seh_stackalloc.*\n", r"\1", "cannot be unwound|exception"),
    ],
)
def test_the_check_sees_planted_faults(tmp_path, out, checker, wine, old, new, symptom):
    text, count = re.subn(old, new, (out / "amd64/chacha_avx2.s").read_text())
    (tmp_path / "faulty.s").write_text(text)
    assert count and re.search(symptom, wine(checker(tmp_path / "faulty.s"), "qk_chacha_xor_avx2").stdout)


def test_without_python_the_build_falls_back_loudly(tmp_path):
    need(CC)
    said = succeed("make", f"BUILD={tmp_path}", f"CC={CC}", "CFLAGS=-O0", f"PYTHON={sys.executable}-missing")
    assert "WARNING" in said.splitlines()[0] and re.search("has no kernels: .*Python", said.splitlines()[-1])
    (tmp_path / "main.c").write_text("int main(void) { return 0; }\n")
    succeed(CC, "main.c", "-Wl,--whole-archive", "amd64/libqkern.a", "-Wl,--no-whole-archive", cwd=tmp_path)

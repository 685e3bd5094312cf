"""No key stays on the stack, however a user compiles and links."""

import itertools
import re
import shutil

import pytest
from support import NATIVE, ROOT, TARGETS, need, only_on_amd64, run, succeed

pytestmark = only_on_amd64
FIRST_CALL = ROOT / "test/library/first_call.c"


def leaks_of_first_calls(folder, *files):
    """Keys found, and functions that the library had bound during a call: whether those leak is a matter of luck."""
    succeed("cc", "-O2", "-Wl,-z,lazy,-rpath,.", f"-I{ROOT}/include", FIRST_CALL, *files, cwd=folder)
    runs = (run("./a.out", number, cwd=folder, LD_DEBUG="bindings") for number in itertools.count())
    made = list(itertools.takewhile(lambda done: done.returncode != 2, itertools.islice(runs, 10)))
    assert len(made) == 6
    bound = [re.findall(r"symbol `(\w+)'", done.stdout.rpartition("`swapcontext'")[2]) for done in made]
    late = [name for names in bound for name in names["./x.so" in files :]]  # but for the program's own call
    return [done.stdout[-200:] for done in made if done.returncode != 0] + late


def test_the_static_library_under_lazy_binding(tmp_path):
    library = shutil.copy(TARGETS[NATIVE].built("libqkern.a"), tmp_path)
    assert leaks_of_first_calls(tmp_path, library) == []
    succeed("cc", "-shared", "-Wl,-z,lazy,--whole-archive", library, "-Wl,--no-whole-archive", "-o", tmp_path / "x.so")
    assert leaks_of_first_calls(tmp_path, "./x.so") == []


def test_a_copy_under_lazy_binding(tmp_path):
    parts = ["ed25519", "x25519", "sha512", "secretbox", "chacha20poly1305"]
    succeed(ROOT / "tools/vendor", "--arch", NATIVE, "--into", tmp_path, *parts)
    succeed("sh", "-c", "rm qk_selftest.c && cc -O2 -fPIC -c *.[cs]", cwd=tmp_path)
    assert leaks_of_first_calls(tmp_path, *tmp_path.glob("*.o")) == []

    succeed("cc", "-shared", "-Wl,-z,lazy", *tmp_path.glob("*.o"), "-o", tmp_path / "x.so")
    assert leaks_of_first_calls(tmp_path, "./x.so") == []

    (tmp_path / "qk_binding.c").write_text("void qk_bind_early(void) {}\n")
    succeed("cc", "-c", "qk_binding.c", cwd=tmp_path)
    assert leaks_of_first_calls(tmp_path, *tmp_path.glob("*.o")), "the test does not see the fault that it is for"


@pytest.mark.parametrize(("compiler", "arch"), [("gcc", "amd64"), ("gcc", "generic")])
def test_optimisation_across_files(tmp_path, compiler, arch):
    need(compiler)
    programs = [tmp_path / arch / f"test/library/residue{end}" for end in ("", "_curves")]
    succeed("make", f"BUILD={tmp_path}", f"ARCH={arch}", f"CC={compiler}", "CFLAGS=-O3 -flto", *programs)
    for program in programs:
        succeed(program)

"""The Makefile, the libraries that it makes, and the counting of `make check`."""

import hashlib
import re
import shlex
import shutil
import sys

import pytest
from copies import Copy
from support import NATIVE, ROOT, TARGETS, need, succeed

SOURCES = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("kernels/*/*.q"))


def translation_of(source):
    _, primitive, variant = source.removesuffix(".q").split("/")
    named = re.search(r"^target +(\w+)", (ROOT / source).read_text(), re.M)
    target = named[1] if named else "arm" if variant.startswith("neon") else "amd64"
    return f"{target}/{primitive}_{variant.removeprefix(target + '_')}.s"


@pytest.mark.parametrize("source", SOURCES)
def test_the_committed_assembly_is_what_make_asm_gives(tmp_path, source):
    copy = Copy(tmp_path)
    shutil.copytree(ROOT / "kernels", tmp_path / "kernels")
    (tmp_path / "qhasm").symlink_to(ROOT / "qhasm")
    (tmp_path / translation_of(source)).unlink(missing_ok=True)
    assert "--constant-time" in copy.make("V=1", f"translate/{source}")
    same = (tmp_path / translation_of(source)).read_bytes() == (ROOT / translation_of(source)).read_bytes()
    assert same, f"{translation_of(source)} is stale: run make asm"


def test_every_assembly_file_has_a_source():
    committed = {path.relative_to(ROOT).as_posix() for folder in TARGETS for path in ROOT.glob(f"{folder}/*")}
    assert committed == set(map(translation_of, SOURCES))


def test_the_installed_library_serves_c_and_cpp(tmp_path):
    need("c++", "nm", "readelf", "pkg-config")
    copy = Copy(tmp_path, CFLAGS="-O1", LDFLAGS="-Wl,-z,text,-z,defs")
    copy.make("install", f"PREFIX={tmp_path}/usr")
    library = tmp_path / "usr/lib/libqkern.so"

    headers = re.sub(r"/\*.*?\*/", "", "".join(path.read_text() for path in ROOT.glob("include/*.h")), flags=re.S)
    exported = copy.succeed("nm", "-D", "--defined-only", "-j", library).split()
    assert sorted(exported) == sorted(re.findall(r"\b([a-z]\w*)\(", headers))
    imported = {name.split("@")[0] for name in copy.succeed("nm", "-D", "-u", "-j", library).split()}
    assert {name for name in imported if name[0] != "_"} <= {"memcpy", "memmove", "memset", "strcmp", "getauxval"}
    assert re.search(r"GNU_STACK.* RW ", copy.succeed("readelf", "-lW", library))

    flags = shlex.split(copy.succeed("pkg-config", "--cflags", "--libs", "usr/lib/pkgconfig/qkern.pc"))
    for compiler in (["cc", "-std=c99"], ["c++", "-std=c++11", "-x", "c++"]):
        copy.succeed(*compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", "docs/examples/hashstream.c", *flags)
        output = copy.succeed("./a.out", LD_LIBRARY_PATH=str(library.parent))
        assert output == "packet 1: attack at dawn\npacket 2: attack at dusk\n"


def test_make_rebuilds_what_changed_and_writes_only_under_build(tmp_path):
    copy = Copy(tmp_path, CFLAGS="-O0")
    before = set(tmp_path.rglob("*"))
    copy.make("-j2", "clean", "all")
    assert {path.relative_to(tmp_path).parts[0] for path in set(tmp_path.rglob("*")) - before} == {"build"}
    assert " CC " not in copy.make()
    (tmp_path / "ref/keystream.h").touch()
    assert sorted(re.findall(r" CC +(\S+)", copy.make())) == ["ref/chacha.c", "ref/salsa.c"]
    assert " -c glue/core/backend.c" in copy.make("V=1", "CFLAGS=-O0 -g1")
    assert "must be amd64, arm, arm64 or generic" in copy.fail("make", "ARCH=vax")


def test_make_check_counts_failures_crashes_and_skips(tmp_path):
    copy = Copy(tmp_path, ARCH="generic", CFLAGS="-O0", ARM_CC="no-cc", ARM64_CC="no-cc", PYTHON=sys.executable)
    for path in tmp_path.glob("test/vectors/*/*.txt"):
        if path.stem != "poly1305":
            path.unlink()
    tests = "import pytest\ndef test_good(): pass\ndef test_tool(): pytest.skip('there is no abacus')\n"
    (tmp_path / "test/test_few.py").write_text(tests)
    check = ["make", "-s", *copy.variables, "check", "PYTEST=test/test_few.py -n0 -ra"]

    def totals(output):
        return tuple(map(int, re.findall(r"^(\d+) passed, (\d+) failed$", output, re.M)[0]))

    output = copy.succeed(*check)
    passed, failed = totals(output)
    assert failed == 0 and output.endswith(f"{passed} passed, 0 failed\n")
    assert "SKIPPED: all ARM tests" in output and "there is no abacus" in output and "WARNING: 3 SKIPPED" in output

    copy.plant("docs/examples/aead.c", "    return 0;", "    __builtin_trap();")
    copy.plant("test/vectors/published/poly1305.txt", "tag=a8", "tag=a9")
    copy.plant("docs/examples/curve25519.c", "Bob reads", "Eve reads")
    assert totals(copy.fail(*check, "VECTORS=no such folder", CI="true")) == (passed - 3, 7)


def test_the_manual_shows_the_example_as_it_is():
    assert (ROOT / "docs/examples/hashstream.c").read_text() in (ROOT / "docs/hashstream.md").read_text()


def test_the_manual_shows_the_merkle_example_and_its_true_root():
    page = (ROOT / "docs/sha256.md").read_text()
    nodes = [hashlib.sha256(bytes(i % 256 for i in range(at, at + 100))).digest() for at in range(0, 1600, 100)]
    while len(nodes) > 1:
        nodes = [hashlib.sha256(left + right).digest() for left, right in zip(nodes[::2], nodes[1::2], strict=True)]
    assert (ROOT / "docs/examples/merkle.c").read_text() in page and f"It prints `{nodes[0].hex()}`" in page
    assert succeed(TARGETS[NATIVE].built("docs/examples/merkle")) == nodes[0].hex() + "\n"

"""What release 0.1.0 offered to programs and scripts is still there. Each check also meets a planted fault."""

import re
import shutil
import sys

import pytest
from support import NATIVE, ROOT, TARGETS, need, run, succeed

from kernelfile import functions_in
from kernelfile.contracts import exports_of

RELEASE = ROOT / "test/release/0.1.0"


def listed(name):
    return (RELEASE / name).read_text().splitlines()


def released_program():
    """Declares each function as it was, which must agree with today's headers, and refers to it."""
    prototypes = listed("functions.txt")
    names = [re.search(r"(\w+)\(", prototype)[1] for prototype in prototypes]
    return "\n".join([
        *(f"#include <{header}>" for header in listed("headers.txt")),
        *prototypes,
        *(f'_Static_assert(sizeof({state}) == {size} && _Alignof({state}) <= 8, "{state} has changed");'
          for state, size in map(str.split, listed("states.txt"))),
        f"void (*used[])(void) = {{{', '.join(f'(void (*)(void)){name}' for name in names)}}};",
        "void randombytes(unsigned char *out, unsigned long long len) {}",
        "int main(void) { return 0; }\n",
    ])  # fmt: skip


def link(target, folder, library, include=ROOT / "include"):
    (folder / "old.c").write_text(released_program())
    libraries = [target.built("libqkern-nacl.a"), library]
    return run(*target.cc, "-std=c11", f"-I{include}", "old.c", *libraries, cwd=folder)


@pytest.mark.parametrize("name", sorted({NATIVE, "arm", "arm64"}))
def test_functions_and_states(name, tmp_path):
    target = TARGETS[name]
    done = link(target, tmp_path, target.built("libqkern.a"))
    assert done.returncode == 0, done.stdout


def test_the_shared_library_keeps_its_name_and_exports(tmp_path):
    need("readelf")
    library = TARGETS[NATIVE].built("libqkern.so")
    done = link(TARGETS[NATIVE], tmp_path, library)
    assert done.returncode == 0, done.stdout
    assert "soname: [libqkern.so.0]" in succeed("readelf", "-d", library)


@pytest.mark.parametrize(("old", "new", "complaint"), [
    ("int qk_verify(", "long qk_verify(", "conflicting types for .qk_verify"),
    ("} qk_sha256_state;", "uint64_t more; } qk_sha256_state;", "qk_sha256_state has changed"),
])  # fmt: skip
def test_a_changed_header_is_noticed(old, new, complaint, tmp_path):
    header = shutil.copytree(ROOT / "include", tmp_path / "include") / "qkern.h"
    header.write_text(header.read_text().replace(old, new))
    target = TARGETS[NATIVE]
    assert re.search(complaint, link(target, tmp_path, target.built("libqkern.a"), header.parent).stdout)


def test_a_lost_function_is_noticed(tmp_path):
    need("objcopy")
    target = TARGETS[NATIVE]
    succeed("objcopy", "--localize-symbol=qk_box_key", target.built("libqkern.a"), tmp_path / "less.a")
    assert re.search("undefined.*qk_box_key", link(target, tmp_path, tmp_path / "less.a").stdout)


def without_parameter_names(prototype):
    return re.sub(r"\w+(?=[,)\[])", "", prototype)


def broken_kernels(root):
    """Those that have left their file, changed their prototype, or come to need more of the CPU."""
    rows = [line.split(" | ") for line in listed("kernels.txt")]
    offered = {
        (file, without_parameter_names(function.prototype)): set(function.features)
        for file in {row[0] for row in rows}
        if (root / file).exists()
        for exports in [exports_of(root / file)]
        for function in functions_in(root / file)
        if function.name in exports
    }
    return {
        re.search(r"(\w+)\(", prototype)[1]
        for file, features, prototype in rows
        if not offered.get((file, without_parameter_names(prototype)), {"gone"}) <= set(features.split())
    }


def test_kernels():
    assert broken_kernels(ROOT) == set()


def test_broken_kernels_are_noticed(tmp_path):
    for folder in ("arm", "amd64"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "arm/sha512_neon.s").unlink()
    for file, old, new in [
        ("amd64/sha512_avx2.s", "CPU features: ", "CPU features: adx "),
        ("arm/nh_neon.s", "size_t chunks", "unsigned chunks"),
        ("amd64/nh_avx2.s", ".globl qk_nh_blocks_avx2", ""),
    ]:
        (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    expected = {"qk_sha512_blocks_neon", "qk_sha512_blocks_avx2", "qk_nh_chunks_neon", "qk_nh_blocks_avx2"}
    assert broken_kernels(tmp_path) == expected


def unknown_options(command, options):
    return set(options.split()) - set(re.findall(r"[-\w]+", succeed(sys.executable, "-B", *command.split(), "--help")))


@pytest.mark.parametrize(("command", "options"), [line.split(" |") for line in listed("commands.txt")])
def test_options(command, options):
    assert unknown_options(command, f"{options} --planted") == {"--planted"}


def test_goals_of_make():
    rules = run("make", "--print-data-base", "--question", "FORCE").stdout
    assert {*listed("goals.txt"), "planted"} - set(re.findall(r"^([-\w]+):(?!=)", rules, re.M)) == {"planted"}

"""The NaCl layer, against libsodium's functions of the same names."""

import re
import shlex
import shutil

import pytest
from compat_builds import HERE, WARNINGS, expected, families, libraries
from support import BUILD, NATIVE, ROOT, TARGETS, need, succeed

SOURCES = [HERE / "on_qkern.c", HERE / "exercise.c"]
HEADERS = {path.stem: path for path in ROOT.glob("include/qkern-nacl/*.h")}
INTEGERS = {f"crypto_{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}


def manual_program():
    return re.findall(r"```c\n(.*?)```", (ROOT / "docs/nacl.md").read_text(), re.S)[0]


def transcript(target, folder, *more):
    succeed(*target.cc, "-std=c99", *WARNINGS, "-I.", *SOURCES, *more, *libraries(target), "-o", folder / "program")
    return target.succeed(folder / "program")


@pytest.mark.parametrize("name", ["amd64", "arm"])
def test_every_family_gives_what_libsodium_gives(tmp_path, name):
    found = families(transcript(TARGETS[name], tmp_path))
    assert len(found) == 22 and all(found.values())
    for family, lines in found.items():
        assert lines == expected()[family], family


@pytest.mark.parametrize(
    ("name", "old", "new", "symptom"),
    [
        ("nacl_padding.h", "memset(m, 0, 32);", "memset(m, 0, 16);", "FAIL"),
        ("nacl_secretbox.c", "return seal_padded(", "return c[mlen] = 0, seal_padded(", ""),
    ],
)
def test_a_planted_fault_shows(tmp_path, name, old, new, symptom):
    shutil.copytree(ROOT / "glue/nacl", tmp_path / "nacl")
    path = tmp_path / "nacl" / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    text = transcript(TARGETS[NATIVE], tmp_path, "-Iinclude", tmp_path / "nacl/nacl_secretbox.c")
    if symptom:
        assert symptom in text
    else:
        assert families(text)["crypto_secretbox"] != expected()["crypto_secretbox"]


def test_each_family_has_its_header_and_only_the_layer_has_its_symbols():
    need("nm")
    target = TARGETS[NATIVE]
    layer, library = libraries(target)
    names = set(re.findall(r"EXERCISE_\w+\((\w+)\)", (HERE / "nacl_families.h").read_text()))
    assert set(HEADERS) == names | INTEGERS | {"qkern_nacl", "qkern_verdict", "randombytes"}
    declared = re.findall(r"^int (\w+)\(", "".join(path.read_text() for path in HEADERS.values()), re.M)
    assert sorted(re.findall(r" [A-TV-Z] (\w+)", succeed("nm", layer))) == sorted(declared)
    assert not re.search("qk_nacl|randombytes", succeed("nm", library))


def names_from(header, *options):
    text = succeed("cc", "-E", "-P", "-dD", *options, HEADERS[header])
    return set(re.findall(r"\b(?:crypto|qk_nacl|random)\w+", text))


def test_a_header_brings_in_every_family_unless_strict():
    everything = names_from("qkern_nacl")
    assert names_from("qkern_nacl", "-DQK_NACL_STRICT") == everything
    for header in set(HEADERS) - INTEGERS - {"qkern_nacl", "qkern_verdict"}:
        assert names_from(header) == everything, header
        own = names_from(header, "-DQK_NACL_STRICT")
        assert header in own and all(name.startswith((header, "qk_nacl_")) for name in own), header
        assert {name.split("_")[2] for name in own if name.startswith("qk_")} <= set(header.split("_")), header


def test_the_integer_headers(tmp_path):
    for name in INTEGERS:
        width, is_signed = re.search(r"\d+", name)[0], int("uint" not in name)
        check = f'_Static_assert(8 * sizeof({name}) == {width} && (({name})-1 < 0) == {is_signed}, "");'
        (tmp_path / f"{name}.c").write_text(f'#include "{HEADERS[name]}"\n{check}\n')
    succeed("cc", "-fsyntax-only", *tmp_path.iterdir())


def test_the_program_in_the_manual_runs_as_c_and_as_cpp(tmp_path):
    need("c++")
    target = TARGETS[NATIVE]
    (tmp_path / "box.c").write_text(manual_program())
    for compiler in (["cc"], ["c++", "-x", "c++"]):
        options = [*WARNINGS, "-pedantic", f"-I{ROOT}/include/qkern-nacl", "box.c", "-x", "none", *libraries(target)]
        succeed(*compiler, *options, cwd=tmp_path)
        assert succeed(tmp_path / "a.out") == "hello, Bob\n"


def test_a_program_without_key_pairs_needs_no_randombytes_and_takes_no_curve(tmp_path):
    need("nm")
    target = TARGETS[NATIVE]
    program = "unsigned char b[32];\nint main(void) { return crypto_secretbox(b, b, 32, b, b); }\n"
    (tmp_path / "small.c").write_text('#include "crypto_secretbox.h"\n' + program)
    succeed("cc", f"-I{ROOT}/include/qkern-nacl", "small.c", *libraries(target), cwd=tmp_path)
    succeed(tmp_path / "a.out")
    assert "25519" not in succeed("nm", tmp_path / "a.out")


def test_the_layer_installs_with_its_package_file_and_uninstalls(tmp_path):
    need("pkg-config")
    target, prefix = TARGETS[NATIVE], tmp_path / "my tools"
    built = [f"--assume-old={path}" for path in [*libraries(target), target.out / "libqkern.so"]]
    make = ["make", *built, f"BUILD={BUILD}", f"PREFIX={prefix}", f"LIBDIR={prefix}/lib", "DESTDIR="]
    succeed(*make, "install")
    flags = succeed("env", f"PKG_CONFIG_PATH={prefix}/lib/pkgconfig", "pkg-config", "--cflags", "--libs", "qkern-nacl")
    (tmp_path / "box.c").write_text(manual_program())
    succeed("cc", "box.c", *shlex.split(flags), f"-Wl,-rpath,{prefix}/lib", cwd=tmp_path)
    assert succeed(tmp_path / "a.out") == "hello, Bob\n"
    assert "nacl" not in succeed("nm", "-D", prefix / "lib/libqkern.so")
    succeed(*make, "uninstall")
    assert not list(prefix.rglob("*nacl*"))

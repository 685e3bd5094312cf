"""tools/vendor: what it writes builds and is all needed, and it harms no file of the user's."""

import json
import re
import shutil
import sys

import pytest
from newcomer import VERSION, blocks, declared, snapshot, symbols
from support import NATIVE, ROOT, TARGETS, need, only_on_amd64, run, succeed

from export.vendoring import contents, parts
from export.vendoring.command import main

PARTS = list(parts.available())
STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
MAIN = """#include <stdio.h>
#include "copy/my_qkern.h"
void randombytes(unsigned char *out, unsigned long long len) { (void)out, (void)len; }
int main(void) { printf("%d %s %s", my_selftest(), my_backend(), MY_VERSION); }
"""


@pytest.fixture
def vendor(tmp_path, monkeypatch, capsys):
    """Gives the status and the messages. It runs in this process, which reads the sources only once."""
    monkeypatch.chdir(tmp_path)

    def call(*words, arch="arm", prefix="my_", into="copy"):
        try:
            status = main(["--arch", arch, "--prefix", prefix, "--into", into, *words])
        except SystemExit as end:
            status = end.code
        return status, "".join(capsys.readouterr())

    return call


def test_every_public_function_belongs_to_one_part():
    public = declared(*ROOT.glob("include/**/*.h")) - {"randombytes"}
    owners = {name: sum(bool(re.fullmatch(part.pattern, name)) for part in parts.PARTS) for name in public}
    assert {name for name in public if owners[name] != 1} == set(parts.IN_EVERY_COPY)
    assert set(parts.public_functions()) == public
    assert sorted(re.findall(r"gives\(part_(\w+)", contents.SELFTEST_C.read_text())) == sorted(PARTS)
    assert [part.name for part in parts.PARTS] == PARTS


@pytest.mark.parametrize("arch", ["amd64", "arm", "arm64", "generic"])
def test_all_parts_pass_their_self_test_and_each_gets_what_a_linker_takes(tmp_path, vendor, arch):
    compiler, emulator = TARGETS[arch].cc, TARGETS[arch].emulator
    assert vendor(*PARTS, arch=arch)[0] == 0
    (tmp_path / "main.c").write_text(MAIN)
    sources = sorted(tmp_path.glob("copy/*.[cs]"))
    assert succeed(*compiler, *STRICT, "-c", "main.c", *sources, cwd=tmp_path) == ""
    objects = [f"{source.stem}.o" for source in sources]
    succeed(*compiler, "main.o", *objects, cwd=tmp_path)
    result, backend, version = succeed(*emulator, "./a.out", cwd=tmp_path).split()
    assert (result, version) == ("0", VERSION)
    assert backend in ({"neon"} if emulator else {"ref"} if arch == "generic" else {"avx2", "neon", "ref"})
    for path in tmp_path.glob("copy/*"):
        assert path.name.startswith("my_") and not re.search(r"qk_|QK_|\bhs(ga)?_", path.read_text()), path.name

    objects.remove("my_selftest.o")
    table = re.findall(r"^(\S+): (\w+) (\w)", succeed("nm", "-gPA", *objects, cwd=tmp_path), re.M)
    home = {symbol: name for name, symbol, kind in table if kind != "U"}
    uses = {name: {symbol for user, symbol, _ in table if user == name} for name in objects}
    assert all(symbol.startswith("my_") for symbol in home)
    for part in PARTS:
        assert vendor(part, arch=arch, into=part)[0] == 0
        public = declared(*tmp_path.glob(f"{part}/my_qkern.h"), *tmp_path.glob(f"{part}/my_hashstream.h"))
        public |= declared(*tmp_path.glob(f"{part}/my_crypto_*.h"))
        linked = {home[symbol] for symbol in public - {"my_selftest", "randombytes"}}
        while more := {home[symbol] for name in linked for symbol in uses[name] if symbol in home} - linked:
            linked |= more
        written = {f"{path.stem}.o" for path in tmp_path.glob(f"{part}/*.[cs]")} - {"my_selftest.o"}
        assert linked <= written, part
        assert all(name.startswith("my_ref_") and arch != "generic" for name in written - linked), part


@pytest.mark.parametrize("part", PARTS)
def test_a_part_alone_compiles_and_declares_only_itself(tmp_path, vendor, part):
    assert vendor(part, arch="generic")[0] == 0
    in_all = ("my_ref_", "my_backend.c", "my_memory.c")  # these are the same in every copy
    sources = [path for path in tmp_path.glob("copy/*.c") if not path.name.startswith(in_all)]
    succeed("cc", *STRICT, "-fsyntax-only", *sources, cwd=tmp_path)
    public = declared(*(path for name in ("qkern", "hashstream") for path in tmp_path.glob(f"copy/my_{name}.h")))
    functions = [*parts.IN_EVERY_COPY, "qk_selftest", *parts.functions_of(parts.choose([part]))]
    assert public == {"my_" + name.removeprefix("qk_") for name in functions if "nacl" not in name}
    types = re.findall(r"^\} my_(\w+);", (tmp_path / "copy/my_qkern.h").read_text(), re.M)
    assert all(name.startswith(tuple(it.name for it in parts.choose([part]))) for name in types)


@only_on_amd64
def test_the_manuals_commands_with_the_systems_python(tmp_path):
    (tmp_path / "qkern").symlink_to(ROOT)
    (tmp_path / "mine").mkdir()
    (source,) = blocks("docs/dropping-in.md", "c")
    (tmp_path / "mine/main.c").write_text(source)
    (commands,) = (block for block in blocks("docs/dropping-in.md", "sh") if "vendor" in block)
    assert succeed("sh", "-ec", commands, cwd=tmp_path / "mine", PATH="/usr/bin:/bin").endswith("\nverified\n")
    assert (tmp_path / "mine/crypto/my_LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_list_names_the_parts_of_the_manual_with_the_standard_library_alone(tmp_path):
    listed = [
        line.split()[0]
        for line in succeed(sys.executable, "-IS", ROOT / "tools/vendor", "--list", cwd=tmp_path).splitlines()
    ]
    assert listed == PARTS
    assert all(f"`{part}`" in (ROOT / "docs/dropping-in.md").read_text() for part in PARTS)


def test_two_copies_share_a_folder_a_source_file_and_a_program(tmp_path, vendor):
    need("c++")
    assert (
        vendor("hashstream", arch=NATIVE, prefix="one_")[0]
        == vendor("hashstream", arch="generic", prefix="two_")[0]
        == 0
    )
    (tmp_path / "main.cc").write_text(
        '#include "copy/one_qkern.h"\n#include "copy/two_hashstream.h"\n#include "copy/two_qkern.h"\n'
        "int main() { return one_selftest() || two_selftest() || one_hs_ctx_nbytes() != sizeof(two_hs_ctx); }\n"
    )
    succeed("sh", "-c", "cc main.cc copy/*.[cs] && ./a.out", cwd=tmp_path)
    assert "has no Hashstream/GA" in run("c++", "-fsyntax-only", "-DTWO_HASHSTREAM_GA", "main.cc", cwd=tmp_path).stdout


def test_the_c_files_of_an_arm_copy_build_anywhere_and_the_self_test_sees_a_fault(tmp_path, vendor):
    vendor("secretbox", arch="amd64" if NATIVE == "arm" else "arm")
    (tmp_path / "main.c").write_text(MAIN)
    assert succeed("sh", "-c", "cc -c main.c copy/*.c && cc *.o && ./a.out", cwd=tmp_path) == f"0 ref {VERSION}"
    cipher = tmp_path / "copy/my_ref_salsa.c"
    cipher.write_text(cipher.read_text().replace(", 13)", ", 14)"))
    assert succeed("sh", "-c", f"cc -c {cipher} && cc *.o && ./a.out", cwd=tmp_path) == f"-1 ref {VERSION}"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sha512", "chacah20"], "nearest is 'chacha20'"),
        (["xsalsa20"], "nearest is 'salsa20'"),
        (["Ed25519"], "nearest is 'ed25519'"),
        (["hashstream-ga"], "nearest is 'hashstream_ga'"),
        (["curve25519"], "25519'"),
        ([], "give a part"),
        (["sha512", "--into", ""], "give --into"),
        (["sha512", "--arch", "vax"], "invalid choice"),
        *((["sha512", "--prefix", prefix], "must be a letter") for prefix in ("", "9a", "../a", "a-b")),
        (["nacl", "--prefix", "crypto_"], "which the sources already use"),
        (["chacha20", "--into", "file"], "not a folder"),
        (["chacha20", "--into", "file/below"], "cannot write into"),
        (["sha512", "--prefix", "a" * 250], "too long"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(tmp_path, vendor, words, message):
    (tmp_path / "file").write_text("mine")
    status, said = vendor(*words)
    assert status == 2 and message in said
    assert snapshot(tmp_path) == {"file": b"mine"}


def test_a_second_run_replaces_its_own_files_alone(tmp_path, vendor):
    vendor("salsa20", into="fresh")
    vendor("chacha20", "sha512")
    (tmp_path / "copy/my_notes.c").write_text("mine")
    (tmp_path / "copy/my_memory.c").unlink()
    status, said = vendor("salsa20")
    assert status == 0 and "Removed copy/my_chacha_neon.s" in said
    assert snapshot(tmp_path / "copy") == snapshot(tmp_path / "fresh") | {"my_notes.c": b"mine"}


@pytest.mark.parametrize("name", ["my_qkern.h", "my_chacha_neon.s", "my_salsa.c", "my_LICENSE", "my_manifest.json"])
@pytest.mark.parametrize("kind", ["text", "link", "folder"])
def test_a_changed_or_foreign_file_stops_everything(tmp_path, vendor, name, kind):
    vendor("chacha20")
    path = tmp_path / "copy" / name
    if kind == "text":
        path.write_text((path.read_text() if path.exists() else "") + "\n")
    else:
        if path.exists():
            shutil.move(path, tmp_path / "moved")
        path.symlink_to("../moved") if kind == "link" else path.mkdir()
    before = snapshot(tmp_path)
    status, said = vendor("salsa20")
    assert status == 2 and f"copy/{name}" in said
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(("change", "message"), [({"version": 2}, "version 2"), ({"files": {"../x": ""}}, "not as")])
def test_a_manifest_that_cannot_be_followed_is_refused(tmp_path, vendor, change, message):
    vendor("sha512")
    manifest = tmp_path / "copy/my_manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change, indent=2) + "\n")
    status, said = vendor("sha512")
    assert status == 2 and message in said


@pytest.mark.parametrize("name", ["amd64", "arm", "arm64"])
def test_one_copy_for_every_machine(tmp_path, vendor, name):
    """The files for other machines are empty, and must still leave the program its protections."""
    target = TARGETS[name]
    assert "copy/*.c and copy/*.S" in vendor("x25519", "sha256", arch="all")[1]
    (tmp_path / "main.c").write_text(MAIN)
    succeed(*target.cc, *STRICT, "-Wl,--fatal-warnings", "main.c", *tmp_path.glob("copy/*.[cS]"), cwd=tmp_path)
    assert target.succeed(tmp_path / "a.out") == f"0 {'avx2' if name == 'amd64' else 'neon'} {VERSION}"
    succeed(target.tool("gcc"), "-r", "-nostdlib", *tmp_path.glob("copy/*.S"), "-o", "kernels.o", cwd=tmp_path)
    notes = succeed("readelf", "-nSW", "kernels.o", cwd=tmp_path)
    assert {"amd64": "IBT, SHSTK", "arm": "", "arm64": "BTI, PAC"}[name] in notes
    assert not re.search(r"GNU-stack.* X ", notes)


@pytest.mark.parametrize("visibility", ["hidden", "default"])
def test_a_shared_library_exports_no_more_of_a_copy_than_its_interface(tmp_path, vendor, visibility):
    vendor("ed25519", "hashstream", arch=NATIVE)
    options = ["-O1", "-shared", "-fPIC", f"-fvisibility={visibility}", *STRICT]
    succeed("cc", *options, *tmp_path.glob("copy/*.[cs]"), "-o", "host.so", cwd=tmp_path)
    public = declared(*(tmp_path / f"copy/my_{name}.h" for name in ("qkern", "qkern_inner", "hashstream")))
    exported = symbols(tmp_path, "-D", "host.so")
    assert declared(tmp_path / "copy/my_qkern.h") <= exported <= public if visibility == "default" else not exported


def test_a_copy_updates_after_git_has_changed_its_line_ends(tmp_path, vendor):
    vendor("salsa20", "--build", "cmake", into="fresh")
    vendor("chacha20", "--build", "meson")
    for path in tmp_path.glob("copy/*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert vendor("salsa20", "--build", "cmake")[0] == 0
    found = {name: content.replace(b"\r\n", b"\n") for name, content in snapshot(tmp_path / "copy").items()}
    assert found == snapshot(tmp_path / "fresh")


def test_prefixes_that_differ_only_in_case(tmp_path, vendor):
    vendor("sha512", arch="generic")
    before = snapshot(tmp_path)
    status, said = vendor("sha512", prefix="My_")
    assert status == 2 and "differs only in case" in said and snapshot(tmp_path) == before

    assert vendor("sha512", arch="generic", prefix="My_", into="b")[0] == 0
    assert vendor("sha512", arch="generic", prefix="MY_", into="c")[0] == 0
    (tmp_path / "main.c").write_text(
        '#include "copy/my_qkern.h"\n#include "b/My_qkern.h"\n#include "c/MY_qkern.h"\n'
        "int main(void) { return my_selftest() || My_selftest() || MY_selftest(); }\n"
    )
    succeed("sh", "-c", "cc -Wall -Werror main.c */*.c && ./a.out", cwd=tmp_path)

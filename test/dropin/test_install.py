"""The library from the archive and from a clone, on a machine with a C compiler, make and no Python."""

import re
import shlex
import shutil

import pytest
from newcomer import VERSION, declared, snapshot, symbols
from support import ROOT, need, run, succeed

TOOLS = "make cc as ld ar sh sed cmp mkdir rm rmdir ln cp install chmod"
# What a program may contain, by the one function that it calls.
PRIMITIVES = {
    "qk_chacha20_xor": {"chacha"},
    "qk_salsa20_xor": {"salsa"},
    "qk_poly1305": {"poly1305"},
    "qk_secretbox": {"salsa", "poly1305"},
    "qk_chacha20poly1305_encrypt": {"chacha", "poly1305"},
    "qk_x25519": {"x25519"},
    "qk_ed25519_verify": {"ed25519", "sha512"},
    "qk_sha256": {"sha256"},
    "qk_sha512": {"sha512"},
    "qk_slhdsa128s_verify": {"slhdsa", "sha256"},
    "qk_xmss_verify": {"xmss", "sha256"},
    "qk_sthash": {"sthash", "nh", "poly1305"},
    "hs_init": {"chacha", "poly1305"},
    "hsga_init": {"aes", "ghash"},
}


@pytest.fixture
def bare_path(tmp_path):
    need(*TOOLS.split())
    (tmp_path / "bin").mkdir()
    for tool in TOOLS.split():
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    return str(tmp_path / "bin")


@pytest.fixture
def clone(tmp_path):
    """A repository of the sources as they are now, whether or not they are committed here."""
    need("git")
    folder = tmp_path / "qkern"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", ".venv", "build", "__pycache__"))
    git = ["git", "-c", "core.compression=0", "-c", "gc.auto=0", "-c", "user.name=test", "-c", "user.email="]
    for words in (["init"], ["add", "."], ["commit", "-qm", "Sources"]):
        succeed(*git, *words, cwd=folder)
    return folder


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}


def test_the_archive_installs_serves_a_program_and_uninstalls(tmp_path, clone, bare_path):
    need("pkg-config", "readelf")
    (clone / "notes.txt").write_text("private")
    succeed("make", "dist", f"BUILD={tmp_path}/dist", cwd=clone)
    archive, source = tmp_path / f"dist/qkern-{VERSION}.tar.gz", tmp_path / f"qkern-{VERSION}"
    assert list(archive.parent.iterdir()) == [archive]
    succeed("tar", "-xf", archive, cwd=tmp_path)
    assert files_under(source) == set(succeed("git", "ls-files", cwd=clone).splitlines())

    prefix = tmp_path / "my software"
    (prefix / "lib").mkdir(parents=True)
    (prefix / "lib/libother.a").write_text("mine")
    succeed("make", "install", "CFLAGS=-O0", f"PREFIX={prefix}", cwd=source, PATH=bare_path)
    shared = prefix / f"lib/libqkern.so.{VERSION}"
    assert (prefix / "lib/libqkern.so").resolve() == (prefix / "lib/libqkern.so.0").resolve() == shared
    assert symbols(tmp_path, "-D", shared) == declared(*source.glob("include/*.h"))

    search = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    assert succeed("pkg-config", "--modversion", "qkern", cwd=tmp_path, **search).strip() == VERSION
    flags = shlex.split(succeed("pkg-config", "--cflags", "--libs", "qkern", cwd=tmp_path, **search))
    succeed("cc", source / "docs/examples/aead.c", *flags, cwd=tmp_path)
    assert "[libqkern.so.0]" in succeed("readelf", "-d", "a.out", cwd=tmp_path)
    assert "attack at dawn" in succeed("./a.out", cwd=tmp_path, LD_LIBRARY_PATH=str(prefix / "lib"))

    (tmp_path / "empty.c").write_text("int main(void) { return 0; }\n")
    names = "|".join(set().union(*PRIMITIVES.values()))
    for function, primitives in PRIMITIVES.items():
        succeed("cc", "empty.c", "-u", function, prefix / "lib/libqkern.a", cwd=tmp_path)
        assert set(re.findall(rf"qk_({names})", " ".join(symbols(tmp_path, "a.out")))) == primitives, function

    succeed("make", "uninstall", f"PREFIX={prefix}", cwd=source, PATH=bare_path)
    assert files_under(prefix) == {"lib/libother.a"}
    succeed("make", "dist", cwd=source)
    assert (source / "build" / archive.name).read_bytes() == archive.read_bytes()


def test_a_clone_installs_into_a_staging_folder(tmp_path, clone, bare_path):
    places = [f"DESTDIR={tmp_path}/stage", "PREFIX=/opt/qk", "LIBDIR=/opt/qk/lib64"]
    command = shlex.join(["make", "install", "ARCH=generic", "CFLAGS=-O0", *places])
    succeed("sh", "-c", f"umask 077 && {command}", cwd=clone, PATH=bare_path)
    libraries = ["libqkern.a", "libqkern.so", "libqkern.so.0", f"libqkern.so.{VERSION}", "pkgconfig/qkern.pc"]
    libraries += ["cmake/qkern/qkern-config.cmake", "cmake/qkern/qkern-config-version.cmake"]
    installed = {name for name in files_under(tmp_path / "stage/opt/qk") if "nacl" not in name}
    assert installed == {"include/qkern.h", "include/hashstream.h", *(f"lib64/{name}" for name in libraries)}
    assert all(path.stat().st_mode & 0o004 for path in (tmp_path / "stage/opt").rglob("*"))
    package = (tmp_path / "stage/opt/qk/lib64/pkgconfig/qkern.pc").read_text()
    assert package.startswith("prefix=/opt/qk\nlibdir=${prefix}/lib64\n") and "stage" not in package
    succeed("make", "uninstall", *places, cwd=clone, PATH=bare_path)
    assert not files_under(tmp_path / "stage")


def test_a_relative_prefix_is_refused(tmp_path):
    done = run("make", "install", f"BUILD={tmp_path}/build", f"DESTDIR={tmp_path}/", "PREFIX=here")
    assert done.returncode != 0 and "absolute path" in done.stdout and not snapshot(tmp_path)

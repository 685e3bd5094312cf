"""Systems for which the library is built and linked, but cannot be run here."""

import re

import pytest
from foreign import clang_for, kernels_of, make
from support import ROOT, need, succeed

FROM_THE_SYSTEM = re.compile(r"_*(mem(cpy|move|set|cmp)|strcmp|bzero|stack_chk_\w+|chkstk\w*|imp_IsProcessor\w+)")


def build(folder, triple, arch):
    need("ld.lld", "llvm-ar", "llvm-nm")
    compiler = clang_for(triple, folder)
    assert f"has the {arch} kernels" in make(folder, compiler, "AR=llvm-ar")
    library = folder / arch / "libqkern.a"
    defined, used = (set(succeed("llvm-nm", "-gj", only, library).split()) for only in ("--defined-only", "-u"))
    assert [name for name in used - defined if not FROM_THE_SYSTEM.fullmatch(name)] == []
    return compiler, library


@pytest.mark.parametrize(("machine", "arch"), [("x86_64", "amd64"), ("arm64", "arm64")])
def test_mach_o(tmp_path, machine, arch):
    compiler, library = build(tmp_path, f"{machine}-apple-macos11", arch)
    options = ["-fuse-ld=lld", "-mlinker-version=600", "-nostdlib", "-Wl,-undefined,dynamic_lookup,-all_load"]
    succeed(*compiler, *options, "-shared", library, "-o", tmp_path / "qkern.dylib")
    assert set(succeed("llvm-nm", "-j", tmp_path / "qkern.dylib").split()) >= {f"_{name}" for name in kernels_of(arch)}
    frames = sum(path.read_text().count(".cfi_startproc") for path in ROOT.glob(f"{arch}/*.s"))
    unwinding = succeed("llvm-objdump", "--dwarf=frames", "--unwind-info", *tmp_path.glob(f"{arch}/{arch}/*.o"))
    assert frames in (unwinding.count(" FDE "), unwinding.count("Entry at"))  # a leaf needs only the compact form


def test_windows_on_arm64(tmp_path):
    _, library = build(tmp_path, "aarch64-w64-windows-gnu", "arm64")
    options = ["-dll", "-noentry", "-force:unresolved", f"-wholearchive:{library}", f"-out:{tmp_path}/qkern.dll"]
    succeed("lld-link", *options)
    frames = sum(path.read_text().count(".cfi_startproc") for path in ROOT.glob("arm64/*.s"))
    listing = succeed("llvm-readobj", "--unwind", *tmp_path.glob("arm64/arm64/*.o"))
    assert 0 < listing.count("RuntimeFunction {") <= frames and "Bad opcode" not in listing


@pytest.mark.parametrize(
    ("triple", "asks"),
    [
        ("armv7-none-linux-androideabi21", None),  # which always has NEON
        ("armv6-none-linux-androideabi16", "open"),
        ("aarch64-linux-android21", "getauxval"),
        ("armv6-unknown-freebsd13-gnueabihf", "elf_aux_info"),
        ("aarch64-unknown-openbsd", "elf_aux_info"),
        ("armv6-unknown-netbsd-eabihf", "sysctlbyname"),
        ("aarch64-w64-windows-gnu", "__imp_IsProcessorFeaturePresent"),
        ("arm64-apple-ios14", None),
        ("aarch64-none-elf", None),
    ],
)
def test_each_system_is_asked_in_its_own_way(tmp_path, triple, asks):
    need("llvm-nm")
    (tmp_path / "fcntl.h").write_text("enum { O_RDONLY };\nint open(const char *, int, ...);\n")
    (tmp_path / "unistd.h").write_text("typedef int ssize_t;\nint read(int, void *, unsigned), close(int);\n")
    options = ["-DQK_RESPELT", "-O1", "-fno-stack-protector", "-Wall", "-Werror", "-c", "-o", tmp_path / "cpu.o"]
    succeed(*clang_for(triple, tmp_path), *options, "glue/core/cpu.c")
    assert "qk_probe" in succeed("llvm-nm", tmp_path / "cpu.o")
    used = [name for name in succeed("llvm-nm", "-uj", tmp_path / "cpu.o").split() if not name.startswith("__aeabi")]
    assert asks in used if asks else used == []

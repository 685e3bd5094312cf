"""CMake and Meson, with a vendored copy and with the installed package."""

import pytest
from support import NATIVE, ROOT, TARGETS, need, only_on_amd64, succeed

pytestmark = only_on_amd64
MAIN = '#include <stdio.h>\n#include "my_qkern.h"\nint main(void) { printf("%s %d", my_backend(), my_selftest()); }\n'
PROJECT = "cmake_minimum_required(VERSION 3.13)\nproject(mine C)\nadd_executable(main main.c)\n"
BACKENDS = {"amd64": "avx2", "arm": "neon", "arm64": "neon"}


@pytest.fixture
def project(tmp_path):
    need("cmake", "meson", "ninja")
    folder = tmp_path / "my project"
    folder.mkdir()
    (folder / "main.c").write_text(MAIN)
    (folder / "CMakeLists.txt").write_text(
        PROJECT + "include(crypto/my_qkern.cmake)\ntarget_link_libraries(main PRIVATE my_qkern)\n"
    )
    (folder / "meson.build").write_text(
        "project('mine', 'c')\nsubdir('crypto')\nexecutable('main', 'main.c', dependencies: my_qkern_dep)\n"
    )
    return folder


def vendor(project, arch):
    options = ["--arch", arch, "--prefix", "my_", "--build", "cmake", "--build", "meson"]
    succeed(ROOT / "tools/vendor", *options, "--into", project / "crypto", "chacha20", "x25519")


def cmake(project, *options):
    said = succeed("cmake", "-G", "Ninja", "-B", "out", *options, cwd=project)
    assert "warning" not in (said + succeed("cmake", "--build", "out", cwd=project)).lower()


@pytest.mark.parametrize("arch", ["all", "amd64", "generic"])
def test_a_copy_in_each_build_system(project, arch):
    vendor(project, arch)
    cmake(project)
    succeed("meson", "setup", "other", cwd=project)
    succeed("ninja", "-C", "other", cwd=project)
    for program in ("out/main", "other/main"):
        assert succeed(project / program) == f"{'ref' if arch == 'generic' else 'avx2'} 0"


@pytest.mark.parametrize(("name", "by_clang"), [("arm", False), ("arm64", True)])
def test_cmake_cross_compiles_a_copy(project, name, by_clang):
    target = TARGETS[name]
    vendor(project, "all")
    compiler = ["-DCMAKE_C_COMPILER=clang", f"-DCMAKE_C_COMPILER_TARGET={target.triple}"]
    compiler = compiler if by_clang else [f"-DCMAKE_C_COMPILER={target.tool('gcc')}"]
    cmake(project, "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_EXE_LINKER_FLAGS=-static", *compiler)
    assert target.succeed(project / "out/main") == f"{BACKENDS[name]} 0"


def test_cmake_gives_the_kernels_the_cpu_that_is_in_the_c_flags(project):
    need("arm-none-eabi-gcc")
    vendor(project, "all")
    flags = "-DCMAKE_C_FLAGS=-mcpu=cortex-a8 -mfpu=neon -mfloat-abi=hard --specs=rdimon.specs"
    cmake(project, "-DCMAKE_SYSTEM_NAME=Generic", "-DCMAKE_C_COMPILER=arm-none-eabi-gcc", flags)
    assert " T my_chacha_xor_neon" in succeed("arm-none-eabi-nm", project / "out/main")


def test_the_installed_package_from_a_staging_folder(project, tmp_path):
    places = [f"DESTDIR={tmp_path}/stage", "PREFIX=/opt/r&d tools"]
    succeed("make", "install", f"BUILD={tmp_path}/build", f"ARCH={NATIVE}", "CFLAGS=-O0", *places)
    (project / "main.c").write_text((ROOT / "docs/examples/aead.c").read_text())
    (project / "nacl.c").write_text(
        "#include <crypto_hash.h>\nint main(void) { unsigned char h[64]; return crypto_hash(h, h, 0); }\n"
    )
    (project / "CMakeLists.txt").write_text(
        PROJECT + "find_package(qkern 99 QUIET)\nif(qkern_FOUND)\nmessage(FATAL_ERROR future)\nendif()\n"
        "find_package(qkern 0.1 REQUIRED)\nadd_executable(alone main.c)\nadd_executable(nacl nacl.c)\n"
        "target_link_libraries(main qkern::qkern)\ntarget_link_libraries(alone qkern::static)\n"
        "target_link_libraries(nacl qkern::nacl)\n"
    )
    cmake(project, f"-DCMAKE_PREFIX_PATH={tmp_path}/stage/opt/r&d tools")
    assert succeed(project / "out/main") == succeed(project / "out/alone") != succeed(project / "out/nacl")
    assert ["libqkern" in succeed("readelf", "-d", project / "out" / name) for name in ("main", "alone")] == [1, 0]

"""What the kernels and the library do to a program that takes them in: nothing that it did not ask for."""

import re

import pytest
from support import ROOT, TARGETS, need, succeed

ARM = TARGETS["arm"]
ARM_FILES = sorted(ROOT.glob("arm/*.s"))
VERIFIER = """#include <qkern.h>
int main(int count, char **words) { return qk_ed25519_verify((void *)words[0], 0, 0, (void *)words[count]); }
"""


@pytest.mark.parametrize("name", ["amd64", "arm"])
def test_a_program_that_only_verifies_keeps_nothing_for_signing(tmp_path, name):
    target = TARGETS[name]
    (tmp_path / "main.c").write_text(VERIFIER)

    def kept(*options):
        succeed(target.tool("gcc"), f"-I{ROOT}/include", *options, "main.c", target.built("libqkern.a"), cwd=tmp_path)
        return succeed(target.tool("nm"), "a.out", cwd=tmp_path)

    signing = r"qk_ed25519_(base|montgomery|sign|keypair)|(edwards|montgomery)_multiple"
    assert re.search(signing, kept()) and not re.search(signing, kept("-Wl,--gc-sections"))


@pytest.mark.parametrize("assembler", ["as", "clang"])
def test_arm_kernels_raise_no_build_attribute_and_need_no_other_library(tmp_path, assembler):
    need("clang", "readelf")
    (tmp_path / "old.c").write_text("int f(void) { return 0; }\n")
    succeed(ARM.tool("gcc"), "-march=armv6", "-mfpu=vfp", "-marm", "-c", "old.c", cwd=tmp_path)
    command = [ARM.tool("gcc")] if assembler == "as" else ["clang", f"--target={ARM.triple}"]
    succeed(*command, "-c", *ARM_FILES, cwd=tmp_path)
    objects = [f"{path.stem}.o" for path in ARM_FILES]
    for name, members in (("alone.o", []), ("both.o", objects)):
        succeed(ARM.tool("ld"), "-r", "old.o", *members, "-o", name, cwd=tmp_path)
    assert succeed("readelf", "-A", "both.o", cwd=tmp_path) == succeed("readelf", "-A", "alone.o", cwd=tmp_path)
    assert succeed(ARM.tool("nm"), "-u", "both.o", cwd=tmp_path) == ""


@pytest.mark.parametrize("compiler", ["gcc -std=c99", "gcc -x c++ -std=c++11", "clang -std=c99", "clang -x c++"])
def test_a_dropped_verdict_draws_a_warning_unless_it_is_cast_to_void(tmp_path, compiler):
    need("g++", "clang")
    text = "".join(path.read_text() for path in ROOT.glob("include/**/*.h"))
    checks = re.findall(r"^int (\w*(?:verify|open|poly1305_decrypt|qk_x25519|qk_box_key)\w*)\(([^)]*)\)", text, re.M)
    assert len(checks) > 20
    includes = "".join(f'#include "{name}.h"\n' for name in ("qkern", "hashstream", "qkern-nacl/qkern_nacl"))

    def warnings(cast):
        calls = "".join(f"{cast}{name}({'0, ' * parameters.count(',')}0);\n" for name, parameters in checks)
        (tmp_path / "main.c").write_text(f"{includes}void f(void) {{\n{calls}}}\n")
        options = ["-Wall", "-Wextra", "-pedantic", "-Wno-nonnull", f"-I{ROOT}/include", "-c"]
        return succeed(*compiler.split(), *options, "main.c", cwd=tmp_path)

    assert warnings("(void)") == "" and warnings("").count("-Wunused-result") == len(checks)


def backtraces(folder, files):
    names = [name for path in files for name in re.findall(r"\.globl (\w+)", path.read_text())]
    calls = "-DKERNELS=" + "".join(f"CHECK({name})" for name in names)
    succeed(*ARM.cc, "-O1", "-funwind-tables", calls, ROOT / "test/dropin/backtraces.c", *files, "-o", folder / "walk")
    return ARM.succeed(folder / "walk").splitlines(), [f"ok {name}" for name in names]


def test_a_backtrace_leads_out_of_every_arm_kernel(tmp_path):
    found, wanted = backtraces(tmp_path, ARM_FILES)
    assert found == wanted

    faulty = tmp_path / "faulty.s"
    faulty.write_text(re.sub(r"\t\.vsave .*\n", "", (ROOT / "arm/x25519_neon.s").read_text()))
    assert backtraces(tmp_path, [faulty])[0][0].startswith("lost")

"""No branch or address in the compiled library depends on a secret, and the C code wipes its buffers."""

import json
import re
from pathlib import Path

import pytest
from copies import Copy
from support import NATIVE, ROOT, TARGETS, need, only_on_amd64

VALGRIND = ["valgrind", "-q", "--error-exitcode=9"]


def for_valgrind(folder, compiler, level):
    need(compiler, "valgrind")
    return Copy(folder, CC=compiler, CFLAGS=f"{level} -gdwarf-4 -g1 -include test/library/declassify.h")


@only_on_amd64
@pytest.mark.parametrize("level", ["-O2", "-O3", "-Os"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_valgrind_sees_no_use_of_a_secret(tmp_path, compiler, level):
    copy = for_valgrind(tmp_path, compiler, level)
    secrets = copy.program("secrets")
    passed = copy.succeed(*VALGRIND, secrets).splitlines()
    has_avx2 = "avx2" in Path("/proc/cpuinfo").read_text().split()  # valgrind hides what is newer
    assert {"ok ref", *["ok avx2"] * has_avx2} <= set(passed)


@only_on_amd64
def test_valgrind_sees_planted_faults(tmp_path):
    copy = for_valgrind(tmp_path, "gcc", "-O1")
    copy.plant("glue/core/memory.c", "verdict(difference(a, b, len))", "len > 0 && memcmp(a, b, len) != 0 ? -1 : 0")
    copy.plant("ref/salsa.c", "    permute(x, 20);", "    x[0] += (*(volatile const uint8_t *)&sigma[key[0] & 15]);")
    faults = [r"Conditional jump.*\n(.*\n)?.* qk_verify", r"Use of uninitialised value.*\n.* derive"]
    if "ok avx2" in copy.succeed(copy.program("secrets")):
        entry = "\nqk_chacha_xor_avx2:\n"
        copy.plant("amd64/chacha_avx2.s", entry, entry + "testb $1, (%rcx)\njz 1f\nnop\n1:\n")
        faults.append(r"Conditional jump.*\n.* qk_chacha_xor_avx2")
    report = copy.fail(*VALGRIND, copy.program("secrets"))
    assert [fault for fault in faults if not re.search(fault, report)] == []


def test_every_public_function_meets_valgrind(tmp_path):
    """By gcov's count of the calls that the program for valgrind makes."""
    need("gcc", "gcov", "valgrind")
    copy = Copy(tmp_path, CC="gcc", CFLAGS="-O1 --coverage")
    headers = "".join(path.read_text() for path in ROOT.glob("include/*.h"))
    declared = set(re.findall(r"^\w[\w ]*[ *](\w+)\(", headers, re.M))
    declared = {name.replace("slhdsa128s", "slhdsa128f") for name in declared}  # the same code, 20 times as long
    declared -= {"qk_backend", "qk_features", *(name for name in declared if name.endswith("_nbytes"))}  # no arguments

    def never_called():
        program = copy.program("secrets")
        for counts in list(copy.out.rglob("*.gcda")):
            counts.unlink()
        copy.succeed(program)
        reports = copy.succeed("gcov", "--json-format", "--stdout", *copy.out.glob("glue/*/*.gcda")).splitlines()
        files = [file for report in reports for file in json.loads(report)["files"]]
        return declared - {each["name"] for file in files for each in file["functions"] if each["execution_count"]}

    assert never_called() == set()
    copy.plant("test/library/secrets.c", "wrong |= qk_poly1305_verify(", "wrong |= 0 && qk_poly1305_verify(")
    assert never_called() == {"qk_poly1305_verify"}


@pytest.mark.parametrize("target", sorted({NATIVE, "arm", "arm64"}))
def test_no_secret_buffer_stays_on_the_stack(tmp_path, target):
    TARGETS[target].tool("gcc")
    emulator = TARGETS[target].emulator
    copy = Copy(tmp_path, CFLAGS="-O2", ARCH=target)
    copy.succeed(*emulator, copy.program("residue"))
    copy.succeed(*emulator, copy.program("residue_curves"))
    copy.succeed(*emulator, copy.program("residue_slhdsa"))
    copy.succeed(*emulator, copy.program("residue_xmss"))
    if not emulator:
        copy.plant("glue/slhdsa/slhdsa_sign.c", "STACK_USED = 28", "STACK_USED = 12")
        assert "FAIL qk_slhdsa128f_sign" in copy.fail(copy.program("residue_slhdsa"))
        copy.plant("glue/xmss/xmss_sign.c", "wipe_frames(STACK_USED);", "")
        assert "FAIL qk_xmss_sign" in copy.fail(copy.program("residue_xmss"))

    copy.plant("ref/x25519.c", "wipe_frames(2048)", "wipe_frames(256)")
    assert "FAIL qk_x25519, ref" in copy.fail(*emulator, copy.program("residue_curves"))
    wiping = "wipe(subkey, sizeof subkey);\n    return 0;"
    copy.plant("glue/stream/secretbox.c", wiping, wiping.replace("wipe(subkey,", "memset(subkey, 0,"))
    assert "leaves the HSalsa20 subkey" in copy.fail(*emulator, copy.program("residue"))

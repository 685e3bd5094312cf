"""The script that draws our vectors, what they catch, and the differential test of `make soak`."""

import ctypes.util
import sys

import pytest
from copies import Copy
from support import ROOT, need_library, succeed


def test_the_drawn_vectors_are_what_their_script_gives(tmp_path):
    if not all(map(ctypes.util.find_library, ["sodium", "crypto"])):
        pytest.skip("there is no libsodium, or no OpenSSL")
    succeed(sys.executable, "-B", ROOT / "test/vectors/draw.py", tmp_path)
    committed = {path.name: path.read_text() for path in (ROOT / "test/vectors/drawn").iterdir()}
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == committed


def test_a_short_soak_agrees_with_libsodium_and_sees_a_planted_fault(tmp_path):
    need_library("cc", "libsodium.so")
    copy = Copy(tmp_path, CFLAGS="-O1")
    assert copy.succeed(copy.program("soak"), 0, 1, "--short").startswith("ok")

    copy.plant("ref/keystream.h", "input[counter + 1] += input[counter] == 0;", "")
    report = copy.fail(copy.program("soak"), 0, 1, "--short")
    assert report.startswith("FAIL")
    seed = report.split("SEED=")[1].split()[0]
    assert copy.fail(copy.program("soak"), 0, seed, "--short") == report


def test_the_vectors_miss_no_rule_of_ed25519_verification(tmp_path):
    copy = Copy(tmp_path, CFLAGS="-O0")
    rules = "glue/curve25519/ed25519_verify.c"
    original = (tmp_path / rules).read_text()
    for rule, without in [
        ("!qk_scalar_is_reduced(s) ||", ""),
        ("is_forbidden(r) ||", ""),
        ("|| is_forbidden(pub)", ""),
        ("return carry != 0", "return 0"),
        ("size_t n = 0; n < 5", "size_t n = 1; n < 5"),
        ("size_t n = 0; n < 5", "size_t n = 0; n < 4"),
        ("0xffffffff : 0x7fffffff", "0xffffffff : 0xffffffff"),
    ]:
        (tmp_path / rules).write_text(original)
        copy.plant(rules, rule, without)
        assert "FAIL" in copy.fail(copy.program("vectors"), "test/vectors/drawn/ed25519_verify.txt"), rule

"""The runner of reference vectors, the script that draws ours, and the differential test of `make soak`."""

import ctypes.util
import sys

import pytest
from copies import Copy
from support import NATIVE, ROOT, TARGETS, need_library, run, succeed

GOOD = (ROOT / "test/vectors/published/chacha20_ietf.txt").read_text().splitlines()[1]


def outcome(path):
    done = run(TARGETS[NATIVE].built("test/library/vectors"), path)
    return done.returncode, done.stdout.replace(f"{path.parent}/", "")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (GOOD[:-1] + "f", "wrong stream"),
        (GOOD[:-1], "malformed: stream must be whole bytes"),
        (GOOD[:-1] + "E", "malformed: stream must be whole bytes in lower-case hex"),
        (GOOD.replace("key=00", "key="), "malformed: key must have 32 bytes, not 31"),
        (GOOD.replace("nonce=", "iv="), "malformed: field 2 must be nonce="),
        (GOOD.replace(" counter", "  counter"), "malformed: field 3 must be counter="),
        (GOOD.partition(" stream")[0], "malformed: field 4 must be stream="),
        (GOOD + " ok=1", "malformed: there is more"),
        (GOOD + "\0 and more", "malformed: there is more"),
        *(
            (GOOD.replace("counter=1", f"counter={counter}"), "malformed: counter must be a decimal number")
            for counter in ["", "-1", "0x1", 2**32, 2**64 + 1]
        ),
        (GOOD.replace("counter=1", f"counter={2**32 - 1}") + "00", "the call was refused"),
    ],
    ids=lambda value: "line" if value.startswith("key") else value,
)
def test_a_bad_line_is_named(tmp_path, line, complaint):
    path = tmp_path / "chacha20_ietf.txt"
    path.write_text(f"# comment\n{GOOD}\n{line}\n{GOOD}\n")
    status, output = outcome(path)
    assert status == 1 and output.startswith(f"FAIL chacha20_ietf.txt:3: {complaint}") and output.count("\n") == 1


def test_a_good_case_marked_as_a_forgery_fails(tmp_path):
    path = tmp_path / "chacha20poly1305.txt"
    path.write_text((ROOT / "test/vectors/published" / path.name).read_text().replace("ok=1", "ok=0"))
    assert "a forgery was accepted" in outcome(path)[1]


def test_files_that_are_missing_empty_foreign_or_from_windows(tmp_path):
    path = tmp_path / "chacha20_ietf.txt"
    assert outcome(path) == (1, "FAIL chacha20_ietf.txt: No such file or directory\n")
    path.write_text("# nothing\n")
    assert outcome(path) == (1, "FAIL chacha20_ietf.txt: it holds no case\n")
    path.write_text(f"{GOOD}\r\n\r\n{GOOD}")
    assert outcome(path) == (0, "ok chacha20_ietf.txt, 2 cases\n")
    assert outcome(path.rename(tmp_path / "rot13.txt")) == (0, "unused rot13\n")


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

"""Faults of the kinds that libraries have shipped, planted in the sources. Each must be refused, with its place."""

import shutil

import pytest
from support import ROOT, TARGETS, run, succeed

from prover import table

FREEZE = ("field25519/amd64-limbs.qi", "  excess = 19\n", "  excess = 20\n")
FAULTS = {
    "a wrong constant in the last reduction": (*FREEZE, "x25519/avx512.q", "x25519", "freeze"),
    "a masked top limb": (
        "poly1305/avx2-weights.qi",
        "if j < 4",
        "if j < 5",
        "poly1305/avx2.q",
        "mac",
        "words_to_limbs|powers_of_r|add_block",
    ),
    "a mask that is a bit too wide": (
        "poly1305/neon-powers.qi",
        "4x entry[j] &= LIMB",
        "4x entry[j] &= {2 * LIMB + 1}",
        "poly1305/neon.q",
        "mac",
        "not congruent",
    ),
    "a bound that is too loose": (
        "ed25519/avx2-points.qi",
        "cut Y = in_lane(left, 1, 1)",
        "cut Y = in_lane(left, 1, 2)",
        "ed25519/base_avx2.q",
        "base",
        "avx2-points.qi",
    ),
    "a dropped carry": (
        "poly1305/arm64-words.qi",
        "carry? high += carry",
        "carry? high += 0",
        "poly1305/arm64_neon.q",
        "mac",
        "differ by",
    ),
    "a last reduction that fails at p": (
        "poly1305/amd64-scalar.qi",
        "carry? g0 += 5",
        "carry? g0 += 4",
        "poly1305/avx512.q",
        "mac",
        "differ by",
    ),
    "too few division steps": (
        "field25519/amd64-divide.qi",
        "batches_left = BATCHES",
        "batches_left = 11",
        "x25519/avx512.q",
        "x25519",
        "561 claims",
    ),
}


def prove(folder, source, only):
    target = "arm64" if "arm64" in source else "arm" if "neon" in source else "amd64"
    TARGETS[target].tool("as")
    succeed(ROOT / "tools/qhasm", "--target", target, f"kernels/{source}", "-o", "kernel.s", cwd=folder)
    return run(ROOT / "tools/prove", "--only", only, "kernel.s", cwd=folder)


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(ROOT / "kernels", tmp_path / "kernels")
    return tmp_path


def plant(copy, name, old, new):
    path = copy / "kernels" / name
    assert old in path.read_text(), f"the fault no longer fits {name}"
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_refused(copy, name):
    *fault, source, only, words = FAULTS[name]
    plant(copy, *fault)
    done = prove(copy, source, only)
    assert done.returncode == 1 and "NOT PROVED" in done.stdout, done.stdout + done.stderr
    assert any(each in done.stdout for each in words.split("|")), done.stdout


def test_a_sound_rewrite_passes(copy):
    plant(copy, "poly1305/amd64-scalar.qi", "wrapped = wrapped + wrapped * 4", "wrapped *= 5")
    assert prove(copy, "poly1305/avx2.q", "mac").returncode == 0


def changed(tmp_path, name, old, new):
    text = (ROOT / name).read_text()
    assert old in text
    (tmp_path / "kernel.s").write_text(text.replace(old, new, 1))
    return run(ROOT / "tools/prove", "--stamps", "stamps", "kernel.s", cwd=tmp_path)


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("\tret", "\tcpuid\n\tret", "`cpuid` is unknown"),
        ("\tret", "\tret\n\tinc %rax", "no call reaches 1 instructions"),
        ("\tret", "\tmov 4096(%rsp), %rax\n\tret", "outside the buffers"),
        ("\tret", "\tmov %rax, 8(%rsp)\n\tret", "outside the buffers"),
        ("\tret", "\ttest %rbx, %rbx\n\tjz 1f\n1:\n\tret", "a branch depends on the data"),
        ("\tret", "\tnonsense\n\tret", "no such instruction"),
        (" * Target:", " * Aim:", "names no target"),
    ],
)
def test_other_refusals(tmp_path, old, new, words):
    done = changed(tmp_path, "amd64/nh_avx2.s", old, new)
    assert done.returncode == 1 and words in done.stdout and not (tmp_path / "stamps").exists(), done.stdout


def test_only_an_unchanged_file_is_skipped(tmp_path):
    runs = [changed(tmp_path, "amd64/nh_avx2.s", "\tret", new).stdout for new in ("\tret", "\tret", "\tnop\n\tret")]
    assert ["since they passed: 1" in each for each in runs] == [False, True, False]


def test_a_kernel_without_its_claims_is_not_proved(tmp_path):
    lines = (ROOT / "amd64/x25519_avx512.s").read_text().splitlines(keepends=True)
    (tmp_path / "kernel.s").write_text("".join(each for each in lines if "ladder_step(" not in each))
    assert "0 claims speak of `ladder_step`" in run(ROOT / "tools/prove", "kernel.s", cwd=tmp_path).stdout


def test_the_table_is_current():
    assert table.PAGE.read_text() == table.page(), table.__doc__

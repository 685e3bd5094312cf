"""The library on CPUs with some, all or none of AVX-512, whatever this one has."""

import os
import re
from pathlib import Path

import pytest
from support import ROOT, TARGETS, need, only_on_amd64, run, succeed

pytestmark = only_on_amd64

BOCHS = ROOT / "test/bochs/run"
CPUS = {
    "no IFMA": (["--cpu", "corei7_skylake_x"], "avx2 aes"),
    "no VAES": (["--cpu", "corei3_cnl"], "avx2 aes sha avx512"),
    "everything": (["--cpu", "tigerlake"], "avx2 aes vaes sha avx512 vbmi2"),
    "a system that saves no zmm": (["--cpu", "tigerlake", "--xcr0", "7"], "avx2 aes vaes sha"),
    "a system that saves no ymm": (["--cpu", "tigerlake", "--xcr0", "3"], "ref"),
}
# A case or more of each primitive. Signing with SLH-DSA would take minutes.
VECTORS = [
    *(path for path in sorted(ROOT.glob("test/vectors/published/*")) if path.stem != "x25519_iterated"),
    *(ROOT / f"test/vectors/drawn/{name}.txt" for name in ["chacha20poly1305", "secretbox", "hashstream_ga_siv"]),
]


def program(name):
    need("bochs")
    return TARGETS["amd64"].built(f"test/library/{name}")


def in_use(features):
    """The library reports only those that some kernel needs."""
    needs = " ".join(re.findall(r"V\(f, a, AMD64, \w+, ([^,]+),", (ROOT / "glue/core/variants.h").read_text()))
    return " ".join(word for word in features.split() if word == "ref" or f"QK_{word.upper()}" in needs)


@pytest.mark.parametrize("cpu", CPUS)
def test_the_choice_of_kernels(cpu):
    options, features = CPUS[cpu]
    assert succeed(BOCHS, *options, program("api"), features.split()[0], in_use(features)).count("ok ") == 2


def test_a_wrong_choice_is_noticed():
    done = run(BOCHS, *CPUS["no IFMA"][0], program("api"), "avx2", "avx2 aes avx512")
    assert done.returncode == 1 and "FAIL the features" in done.stdout


@pytest.mark.parametrize("cpu", ["no IFMA", "no VAES", "everything"])
def test_the_chosen_kernels_run_there(cpu):
    output = succeed(BOCHS, *CPUS[cpu][0], program("vectors"), "--best", *VECTORS)
    assert len(re.findall(r"^ok ", output, re.M)) == len(VECTORS)


def test_the_interface_over_the_widest_kernels():
    is_native = "avx512ifma" in Path("/proc/cpuinfo").read_text() and not os.environ.get("QK_WITHOUT")
    output = succeed(*[BOCHS] * (not is_native), program("api"), "--best")
    assert set(re.findall(r"^ok .*, (\S+)$", output, re.M)) == {in_use("avx2 avx512").split()[-1]}

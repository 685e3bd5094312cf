"""qemu reports the crypto extensions on every 64-bit core, so a Raspberry Pi's lack of them is made here."""

import re

import pytest
from support import NATIVE, ROOT, TARGETS, succeed

HWCAP = {"aes": 1 << 3, "pmull": 1 << 4, "sha": 1 << 6}
MASKING = """
#include <stdio.h>
#include "qkern.h"
unsigned long __real_getauxval(unsigned long type);
unsigned long __wrap_getauxval(unsigned long type) { return __real_getauxval(type) & (type == 16 ? ~HIDDEN : ~0UL); }
int main(void) { return puts(qk_features()) < 0; }
"""


def needed():
    """The library reports only the features that some kernel needs."""
    rows = " ".join(re.findall(r"V\(f, a, ARM64, \w+, ([^,]+),", (ROOT / "glue/core/variants.h").read_text()))
    return ["neon"] * bool(rows) + [name for name in HWCAP if f"QK_{name.upper()}" in rows]


@pytest.mark.skipif(NATIVE == "arm64", reason="this CPU has its own features")
@pytest.mark.parametrize("hidden", ["", *HWCAP, " ".join(HWCAP)])
def test_the_choice_follows_hwcap(hidden, tmp_path):
    target, mask = TARGETS["arm64"], sum(HWCAP[name] for name in hidden.split())
    (tmp_path / "main.c").write_text(MASKING)
    options = [f"-I{ROOT}/include", f"-DHIDDEN={mask}UL", "-Wl,--wrap=getauxval"]
    succeed(*target.cc, *options, "main.c", target.built("libqkern.a"), cwd=tmp_path)
    expected = [name for name in needed() if name not in hidden.split()]
    assert target.succeed(tmp_path / "a.out").split() == (expected or ["ref"])

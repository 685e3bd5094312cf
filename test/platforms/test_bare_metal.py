"""No operating system: newlib, and a board that qemu emulates."""

import pytest
from foreign import make
from support import ROOT, need, succeed

CC = "arm-none-eabi-gcc"
LINK = "--specs=rdimon.specs -Wl,--fatal-warnings"
MAIN = """#include <stdio.h>
#include "qkern.h"
int qk_selftest(void);
void randombytes(unsigned char *out, unsigned long long len) { (void)out, (void)len; }
int main(void) { printf("%s %d\\n", qk_backend(), qk_selftest()); }
"""


@pytest.mark.parametrize("abi", ["hard", "softfp"])
def test_a_program_runs_the_kernels_on_a_cortex_a8(tmp_path, abi):
    need(CC, "qemu-system-arm")
    flags = f"-O1 -mcpu=cortex-a8 -mfpu=neon -mfloat-abi={abi}"
    assert "has the arm kernels: neon" in make(tmp_path, [CC], "AR=arm-none-eabi-ar", flags=flags)
    (tmp_path / "main.c").write_text(MAIN)
    sources = [ROOT / "test/platforms/bare_start.s", ROOT / "tools/export/vendoring/selftest.c", "main.c"]
    options = [*flags.split(), f"-I{ROOT}/include", *LINK.split(), "-Wl,-e,reset,--gc-sections"]
    succeed(CC, *options, *sources, "arm/libqkern-nacl.a", "arm/libqkern.a", cwd=tmp_path)
    board = ["-M", "realview-pb-a8", "-nographic", "-monitor", "none", "-nic", "none", "-semihosting"]
    said = succeed("timeout", 120, "qemu-system-arm", *board, "-kernel", "a.out", cwd=tmp_path, QEMU_AUDIO_DRV="none")
    assert "neon 0\n" in said


def test_a_copy_for_every_machine_is_portable_c_on_a_cortex_m(tmp_path):
    need(CC)
    succeed(ROOT / "tools/vendor", "--arch", "all", "--into", tmp_path, "chacha20poly1305", "ed25519")
    (tmp_path / "main.c").write_text('#include "qk_qkern.h"\nint main(void) { return qk_selftest(); }\n')
    for core in ("cortex-m0", "cortex-m4"):
        succeed("sh", "-c", f"{CC} -mcpu={core} -Wall -Wextra -Werror {LINK} *.c *.S", cwd=tmp_path)
        names = succeed("arm-none-eabi-nm", "a.out", cwd=tmp_path)
        assert "qk_chacha_xor_ref" in names and "neon" not in names

"""Files that release 0.1.0 wrote, or that were written for it, still open. test/compat has its sealed file."""

import json
import shutil
import sys
import tarfile

import pytest
from support import NATIVE, ROOT, TARGETS, fail, need_cpu, succeed

RELEASE = ROOT / "test/release/0.1.0"
PYTHON = [sys.executable, "-B"]

# The stored sources are NH kernels, so today's twins can judge them.
COMPARE_WITH_TWINS = """
#include <stdlib.h>
#include "ref/nh.c"
__typeof__(qk_nh_chunks_ref) CHUNKS;
int main(void)
{
    static uint32_t key[268];
    static uint8_t m[3072], ours[96], twins[96];
    for (size_t i = 0; i < sizeof m; i++)
        m[i] = (uint8_t)(key[i % 268] = (uint32_t)rand() * 3);
    CHUNKS(ours, m, 3, key);
    qk_nh_chunks_ref(twins, m, 3, key);
    return memcmp(ours, twins, sizeof ours) != 0;
}
"""


def translate(target, source, folder):
    """Returns the warnings."""
    return succeed(*PYTHON, "-m", "qhasm", "--target", target, "--constant-time", source, "-o", folder / "nh.s")


@pytest.mark.parametrize(("name", "suffix"), [("arm", "neon"), ("amd64", "avx2")])
def test_a_source_translates_and_runs(name, suffix, tmp_path):
    assert translate(name, RELEASE / f"{suffix}.q", tmp_path) == ""
    if name == "amd64":
        need_cpu("avx2")
    target = TARGETS[name]
    (tmp_path / "main.c").write_text(COMPARE_WITH_TWINS)
    succeed(*target.cc, f"-I{ROOT}", f"-DCHUNKS=qk_nh_chunks_{suffix}", "main.c", "nh.s", cwd=tmp_path)
    target.succeed(tmp_path / "a.out")


def test_the_stored_order_is_followed(tmp_path):
    """An order that no longer fits draws a warning, and the source above drew none."""
    shutil.copy(RELEASE / "neon.q", tmp_path)
    (tmp_path / "neon.order").write_text((RELEASE / "neon.order").read_text().replace("region a7", "region 07"))
    assert "warning" in translate("arm", tmp_path / "neon.q", tmp_path)


def test_a_saved_benchmark_is_compared_and_drawn(tmp_path):
    pytest.importorskip("matplotlib")
    old, new = RELEASE / "benchmark.json", tmp_path / "slower.json"
    run = json.loads(old.read_text())
    for series in run["series"]:
        series |= {name: [1.5 * cycles for cycles in series[name]] for name in ("low", "q1", "median", "q3")}
    new.write_text(json.dumps(run))
    benchmark = [*PYTHON, "tools/benchmark"]
    assert succeed(*benchmark, "compare", old, new).count("+50.0%") >= len(run["series"])
    succeed(*benchmark, "plot", old, "--into", tmp_path / "pictures", MPLCONFIGDIR=tmp_path)
    assert {picture.stem for picture in (tmp_path / "pictures").iterdir()} >= {"chacha20", "poly1305"}

    new.write_text(json.dumps(run | {"version": 99}))
    assert "version" in fail(*benchmark, "compare", old, new)


def test_a_vendored_copy_is_brought_up_to_date(tmp_path):
    copy, fresh = tmp_path / "copy", tmp_path / "fresh"
    with tarfile.open(RELEASE / "vendored.tar.gz") as archive:
        copy.mkdir()
        for member in filter(tarfile.TarInfo.isfile, archive):
            (copy / member.name).write_bytes(archive.extractfile(member).read())
    vendor = [*PYTHON, "tools/vendor", "--arch", "generic", "--prefix", "my_", "sha512", "--into"]

    edited = copy / "my_sha512.c"
    original = edited.read_text()
    edited.write_text(original + "/* mine */\n")
    assert "my_sha512.c has been changed" in fail(*vendor, copy)
    edited.write_text(original)

    succeed(*vendor, copy)
    succeed(*vendor, fresh)
    assert {f.name: f.read_bytes() for f in copy.iterdir()} == {f.name: f.read_bytes() for f in fresh.iterdir()}
    (tmp_path / "main.c").write_text('#include "copy/my_qkern.h"\nint main(void) { return my_selftest(); }\n')
    succeed(*TARGETS[NATIVE].cc, "main.c", *copy.glob("*.c"), cwd=tmp_path)
    succeed(tmp_path / "a.out")

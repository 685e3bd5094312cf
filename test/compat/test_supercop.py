"""`make supercop`: each folder is compiled as SUPERCOP compiles it, from its own files and a header made of its api.h.
Then all of a target's folders go into one program, as they would go into SUPERCOP's library, and run."""

import re
import subprocess
from pathlib import Path

import pytest
from compat_builds import HERE, WARNINGS, expected, families
from support import ROOT, TARGETS, fail, need, need_cpu, succeed

OUT, IN, LEN = "unsigned char *", "const unsigned char *", "unsigned long long"
CIPHER = [OUT, IN, LEN, IN, IN]
SIGN = [OUT, LEN + " *", IN, LEN, IN]
INTERFACES = {
    "crypto_stream": {"": [OUT, LEN, IN, IN], "_xor": CIPHER},
    "crypto_onetimeauth": {"": [OUT, IN, LEN, IN], "_verify": [IN, IN, LEN, IN]},
    "crypto_secretbox": {"": CIPHER, "_open": CIPHER},
    "crypto_aead": {"_encrypt": [*SIGN, LEN, IN, IN, IN], "_decrypt": [OUT, LEN + " *", OUT, IN, LEN, IN, LEN, IN, IN]},
    "crypto_hash": {"": [OUT, IN, LEN]},
    "crypto_scalarmult": {"": [OUT, IN, IN], "_base": [OUT, IN]},
    "crypto_sign": {"": SIGN, "_open": SIGN, "_keypair": [OUT, OUT]},
    "crypto_box": {
        "": [*CIPHER, IN],
        "_open": [*CIPHER, IN],
        "_keypair": [OUT, OUT],
        "_beforenm": [OUT, IN, IN],
        "_afternm": CIPHER,
        "_open_afternm": CIPHER,
    },
}
IN_LIBSODIUM = {"crypto_aead_chacha20poly1305": "crypto_aead_chacha20poly1305_ietf"}
MAIN = """#include "exercise.h"
{declarations}
void randombytes(unsigned char *out, unsigned long long len) {{ draw(out, len); }}
void crypto_declassify(void *value, unsigned long long len) {{ (void)value, (void)len; }}
int main(void) {{ strict = 1; {calls} return 0; }}
"""


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    build = tmp_path_factory.mktemp("build")
    (build / "supercop/stale").mkdir(parents=True)
    (build / "supercop/.made-by-qkern").touch()
    assert "71 implementation folders" in succeed("make", f"BUILD={build}", "supercop")
    assert not (build / "supercop/stale").exists()
    return build / "supercop"


def compile_folder(target, folder, work):
    """Returns the folder's name in C and its declarations. The objects are left in `work`."""
    operation, name = folder.parts[-3], re.sub(r"\W", "_", "_".join(folder.parts[-3:]))
    declarations = "".join(re.findall(r"#define CRYPTO_.*\n", (folder / "api.h").read_text())).replace("CRYPTO", name)
    aliases = ""
    for suffix, parameters in INTERFACES[operation].items():
        declarations += f"int {name}{suffix}({', '.join(parameters)});\n"
        aliases += f"#define {operation}{suffix} {name}{suffix}\n"
    work.mkdir()
    (work / f"{operation}.h").write_text(declarations + aliases)
    (work / "randombytes.h").write_text(f"void randombytes({OUT}, {LEN});\n")
    (work / "crypto_declassify.h").write_text(f"void crypto_declassify(void *, {LEN});\n")
    succeed(*target.cc, "-O2", "-fwrapv", "-fPIC", *WARNINGS, "-I.", "-c", *folder.glob("*.[cs]"), cwd=work)
    symbols = re.findall(r" [A-TV-Z] (\w+)", succeed("nm", *work.glob("*.o")))
    assert symbols and all(symbol.startswith(name) for symbol in symbols)
    return name, declarations


@pytest.mark.parametrize(
    ("name", "variant", "features", "count"),
    [
        ("arm", "neon", [], 15),
        ("arm64", "arm64-neon", [], 14),
        ("arm64", "arm64-scalar", [], 2),
        ("arm64", "arm64-sha2", [], 1),
        ("amd64", "avx2", ["avx2", "bmi2"], 15),
        ("amd64", "scalar", ["avx2", "bmi2"], 10),
        ("amd64", "shani", ["avx2", "sha_ni"], 1),
        ("amd64", "avx512", ["avx2"], 13),
    ],
)
def test_each_folder_compiles_alone_and_gives_what_libsodium_gives(tree, tmp_path, name, variant, features, count):
    need("nm")
    target = TARGETS[name]
    need_cpu(*features)
    folders = sorted(tree.glob(f"*/*/qkern-{variant}"))
    assert len(folders) == count
    declarations = calls = ""
    for number, folder in enumerate(folders):
        assert name.replace("arm64", "aarch64") in (folder / "architectures").read_text().split()
        assert list(folder.glob(f"*_{variant.removeprefix('arm64-')}*.s")) and not list(folder.glob("ref_*.c"))
        family, declared = compile_folder(target, folder, tmp_path / str(number))
        declarations += declared
        calls += f"EXERCISE_{family.split('_')[1]}({family});"
    (tmp_path / "main.c").write_text(MAIN.format(declarations=declarations, calls=calls))
    objects = tmp_path.glob("*/*.o")
    succeed(*target.cc, "-static", *WARNINGS, f"-I{HERE}", "main.c", HERE / "exercise.c", *objects, cwd=tmp_path)

    emulated = variant == "avx512" and "avx512ifma" not in Path("/proc/cpuinfo").read_text()
    found = families(target.succeed(*[ROOT / "test/bochs/run"] * emulated, tmp_path / "a.out"))
    assert len(found) == count
    for family, lines in found.items():
        primitive = family.removesuffix(f"_qkern_{variant}".replace("-", "_"))
        assert lines == expected()[IN_LIBSODIUM.get(primitive, primitive)], family


TIMECOP = """#include <valgrind/memcheck.h>
#include "{operation}.h"
void randombytes(unsigned char *out, unsigned long long len) {{ (void)out, (void)len; }}
void crypto_declassify(void *p, unsigned long long len) {{ VALGRIND_MAKE_MEM_DEFINED(p, len * DECLASSIFIES); }}
int main(void)
{{
    unsigned char m[99] = {{0}}, c[99] = {{0}}, n[32] = {{9}}, k[32] = {{0}};
    unsigned long long len;
    VALGRIND_MAKE_MEM_UNDEFINED(k, sizeof k);
    return {operation}{call} == 0;
}}
"""


@pytest.mark.parametrize(
    ("operation", "call"),
    [
        ("crypto_aead", "_decrypt(m, &len, 0, c, 99, 0, 0, n, k)"),
        ("crypto_secretbox", "_open(m, c, 99, n, k)"),
        ("crypto_box", "_open(m, c, 99, n, n, k)"),
    ],
)
def test_a_verdict_is_declassified_as_timecop_wants(tree, tmp_path, operation, call):
    need("valgrind")
    need_cpu("avx2", "bmi2")
    work = tmp_path / "work"
    compile_folder(TARGETS["amd64"], next(tree.glob(f"{operation}/*/qkern-avx2")), work)
    (work / "main.c").write_text(TIMECOP.format(operation=operation, call=call))
    for declassifies, outcome in ((1, succeed), (0, fail)):
        succeed("cc", f"-DDECLASSIFIES={declassifies}", "main.c", *work.glob("*.o"), cwd=work)
        outcome("valgrind", "-q", "--error-exitcode=9", "./a.out", cwd=work)


def test_the_manual_lists_every_primitive(tree):
    rows = re.findall(r"^\| `(crypto_\w+)` \| (.*?) \|", (ROOT / "docs/supercop.md").read_text(), re.M)
    listed = {f"{operation}/{name}" for operation, names in rows for name in re.findall(r"`(\w+)`", names)}
    assert listed == {path.relative_to(tree).as_posix() for path in tree.glob("*/*")}


def test_the_script_leaves_an_existing_folder_alone(tmp_path):
    script = "export.supercop.folders"
    done = subprocess.run(["python3", "-Bm", script, tmp_path], capture_output=True, text=True, cwd=ROOT / "tools")
    assert (done.returncode, done.stderr) == (1, f"folders.py: {tmp_path}: File exists\n")
    assert not list(tmp_path.iterdir())

"""Writes the kernels as SUPERCOP implementation folders. `make supercop` runs this; see docs/supercop.md."""

import re
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'^#include "(.*)"\n', re.M)
SEARCH_PATH = [ROOT / "tools/supercop", ROOT / "glue/nacl", ROOT / "include", ROOT]


@dataclass(frozen=True)
class Variant:
    name: str  # the suffix of its kernels
    target: str
    architectures: str  # in SUPERCOP's spelling
    extras: str = "0"


@dataclass(frozen=True)
class Primitive:
    operation: str
    name: str
    api: dict[str, int]
    function: str = ""  # for a wrapper that serves several primitives
    variants: tuple[str, ...] = ("neon", "avx2")


VARIANTS = {
    "neon": Variant("neon", "arm", "arm\narmeabi\n"),
    "avx2": Variant("avx2", "amd64", "amd64\n"),
    "shani": Variant("shani", "amd64", "amd64\n", "QK_EXTRA_SHA"),
}
PADDED = {"NONCEBYTES": 24, "ZEROBYTES": 32, "BOXZEROBYTES": 16}
PRIMITIVES = [
    *(
        Primitive("stream", name, {"KEYBYTES": 32, "NONCEBYTES": 24 if name == "xsalsa20" else 8}, f"qk_{name}_xor")
        for name in ("chacha8", "chacha12", "chacha20", "salsa208", "salsa2012", "salsa20", "xsalsa20")
    ),
    Primitive("onetimeauth", "poly1305", {"BYTES": 16, "KEYBYTES": 32}),
    Primitive("secretbox", "xsalsa20poly1305", {"KEYBYTES": 32, **PADDED}),
    Primitive(
        "aead", "chacha20poly1305", {"KEYBYTES": 32, "NSECBYTES": 0, "NPUBBYTES": 12, "ABYTES": 16, "NOOVERLAP": 1}
    ),
    Primitive("hash", "sha256", {"BYTES": 32}, "qk_sha256", ("neon", "avx2", "shani")),
    Primitive("hash", "sha512", {"BYTES": 64}, "qk_sha512"),
    Primitive("scalarmult", "curve25519", {"BYTES": 32, "SCALARBYTES": 32}),
    Primitive(
        "box", "curve25519xsalsa20poly1305", {"PUBLICKEYBYTES": 32, "SECRETKEYBYTES": 32, "BEFORENMBYTES": 32, **PADDED}
    ),
    Primitive("sign", "ed25519", {"SECRETKEYBYTES": 64, "PUBLICKEYBYTES": 32, "BYTES": 64, "DETERMINISTIC": 1}),
]


@cache
def definitions(target: str) -> dict[str, Path]:
    """The file of each function in the C layer and of each kernel for this target."""
    patterns = {"glue/*/*.c": r"^(?!static)\w[\w *]*\b(qk_\w+)\([^;{]*\{", f"{target}/*.s": r"^\t\.globl (\w+)"}
    return {
        name: path
        for files, pattern in patterns.items()
        for path in sorted(ROOT.glob(files))
        for name in re.findall(pattern, path.read_text(), re.M)
        if path.name != "backend.c" and path.parent.name != "nacl"
    }


def flat_name(path: Path) -> str:
    return f"ref_{path.name}" if path.parent.name == "ref" else path.name


class Folder:
    """One implementation: a wrapper, and every file that it includes or calls."""

    def __init__(self, primitive: Primitive, variant: Variant) -> None:
        self.variant = variant
        self.path = f"crypto_{primitive.operation}/{primitive.name}/qkern-{variant.name}"
        self.files = {"api.h": self.api(primitive)}
        self.add_callees(primitive.function)
        self.add_wrapper(primitive.operation)
        # SUPERCOP gathers its winners in one library, so each folder keeps to its own names.
        namespace = re.sub(r"\W", "_", self.path)
        self.files = {name: re.sub(r"\bqk_", f"{namespace}_qk_", text) for name, text in self.files.items()}
        self.files |= {"architectures": variant.architectures, "goal-constbranch": "", "goal-constindex": ""}
        self.files["LICENSE"] = (ROOT / "LICENSE").read_text()

    def api(self, primitive: Primitive) -> str:
        version = re.findall(r'#define QK_VERSION (".*")', (ROOT / "include/qkern.h").read_text())[0]
        macros = {f"CRYPTO_{name}": str(value) for name, value in primitive.api.items()}
        macros |= {"CRYPTO_VERSION": version, "QKERN_FUNCTION": primitive.function, "QKERN_EXTRAS": self.variant.extras}
        return "".join(f"#define {name} {value}\n" for name, value in macros.items() if value)

    def add_wrapper(self, operation: str) -> None:
        """NaCl's interface is SUPERCOP's, so most wrappers are the NaCl layer's under SUPERCOP's own header."""
        path = ROOT / f"tools/supercop/{operation}.c"
        if not path.exists():
            path = ROOT / f"glue/nacl/nacl_{operation}.c"
        text = path.read_text()
        headers = f'#include "crypto_{operation}.h"\n' + ('#include "randombytes.h"\n' if "randombytes" in text else "")
        self.add_source("wrapper.c", text.replace('#include "qkern-nacl/qkern_nacl.h"\n', headers), path.parent)

    def add(self, path: Path) -> str:
        if path == ROOT / "glue/core/backend.h":
            path = ROOT / "tools/supercop/backend.h"
        name = flat_name(path)
        if name not in self.files:
            self.files[name] = path.read_text()
            if path.suffix != ".s":
                self.add_source(name, self.files[name], path.parent)
        return name

    def add_source(self, name: str, text: str, home: Path) -> None:
        def include(line: re.Match[str]) -> str:
            found = [folder / line[1] for folder in [home, *SEARCH_PATH] if (folder / line[1]).exists()]
            return f'#include "{self.add(found[0])}"\n' if found else line[0]

        self.files[name] = INCLUDE.sub(include, text)
        self.add_callees("\n".join(re.findall(r"^    .*", text, re.M)))

    def add_callees(self, code: str) -> None:
        defined = definitions(self.variant.target)
        for name in re.findall(r"\bqk_\w+", code):
            for symbol in defined.keys() & {name, f"{name}_{self.variant.name}"}:
                self.add(defined[symbol])

    def write(self, top: Path) -> None:
        (top / self.path).mkdir(parents=True)
        for name, text in self.files.items():
            (top / self.path / name).write_text(text)


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit("usage: folders.py NEW-FOLDER")
    top = Path(sys.argv[1])
    folders = [Folder(primitive, VARIANTS[name]) for primitive in PRIMITIVES for name in primitive.variants]
    try:
        top.mkdir(parents=True)
        for folder in folders:
            folder.write(top)
    except OSError as error:
        sys.exit(f"folders.py: {error.filename}: {error.strerror}")
    print(f"{len(folders)} implementation folders are in {top}")


if __name__ == "__main__":
    main()

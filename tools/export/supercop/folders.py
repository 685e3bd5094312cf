"""Writes the kernels as SUPERCOP implementation folders. `make supercop` runs this; see docs/supercop.md."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .. import PROJECT, linkage, variants, version
from ..preprocessor import INCLUDE, included

NACL_HEADER = "qkern-nacl/qkern_nacl.h"
GUARD_H = PROJECT / "glue/core/guard.h"
DECLASSIFY = """#include <crypto_declassify.h>
#define DECLASSIFY(variable) crypto_declassify(&(variable), sizeof(variable))
"""
NOTES = {
    "crypto_aead/chacha20poly1305/README": "SUPERCOP has no crypto_aead/chacha20poly1305, so these folders would add a "
    "new primitive,\nwith no reference implementation or checksums to compare with. It is the AEAD of RFC 8439.\n"
}


class Target(NamedTuple):
    architectures: str  # in SUPERCOP's spelling
    base: str  # the feature that every kernel needs
    label: str  # of its folders, before the kernels' suffix


TARGETS = {
    "arm": Target("arm\narmeabi\n", "QK_NEON", "qkern-"),
    "arm64": Target("aarch64\n", "QK_NEON", "qkern-arm64-"),
    "amd64": Target("amd64\n", "QK_AVX2", "qkern-"),
}


@dataclass(frozen=True)
class Primitive:
    operation: str
    name: str
    api: dict[str, int]
    function: str = ""  # for a wrapper that serves several primitives

    @property
    def wrapper(self) -> Path:
        """NaCl's interface is SUPERCOP's, so most wrappers are the NaCl layer's under SUPERCOP's own header."""
        own = Path(__file__).resolve().with_name(f"{self.operation}.c")
        return own if own.exists() else PROJECT / f"glue/nacl/nacl_{self.operation}.c"

    def calls(self, target: str) -> set[str]:
        return linkage.uses([self.wrapper], linkage.Build(target)) | ({self.function} - {""})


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
    Primitive("hash", "sha256", {"BYTES": 32}, "qk_sha256"),
    Primitive("hash", "sha512", {"BYTES": 64}, "qk_sha512"),
    Primitive("scalarmult", "curve25519", {"BYTES": 32, "SCALARBYTES": 32}),
    Primitive(
        "box", "curve25519xsalsa20poly1305", {"PUBLICKEYBYTES": 32, "SECRETKEYBYTES": 32, "BEFORENMBYTES": 32, **PADDED}
    ),
    Primitive("sign", "ed25519", {"SECRETKEYBYTES": 64, "PUBLICKEYBYTES": 32, "BYTES": 64, "DETERMINISTIC": 1}),
]


def flat_name(path: Path) -> str:
    return f"ref_{path.name}" if path.parent.name == "ref" else path.name


def flattened(text: str, source: Path) -> str:
    """With the names that its headers have in a folder. SUPERCOP's own are in angle brackets up to here."""
    text = INCLUDE.sub(lambda line: f'{line[1]}"{flat_name(included(source, line[2]))}"', text)
    return re.sub(r"#include <((?:api|randombytes|crypto_\w+)\.h)>", r'#include "\1"', text)


def cpus_for(primitive: Primitive, target: str) -> Iterator[tuple[str, set[str]]]:
    """For each suffix among the primitive's kernels, the features that those kernels need."""
    build = linkage.Build(target)
    called = linkage.uses(linkage.sources_for(primitive.calls(target), [build]), build)
    rows = [row for row in variants.rows() if row.target == target and row.kernel in called]
    for suffix in dict.fromkeys(row.suffix for row in rows):
        yield suffix, {TARGETS[target].base}.union(*(row.needs for row in rows if row.suffix == suffix))


class Folder:
    """One implementation: a wrapper, and every file that it includes or calls on a CPU with these features."""

    def __init__(self, primitive: Primitive, target: str, suffix: str, features: set[str]) -> None:
        self.path = f"crypto_{primitive.operation}/{primitive.name}/{TARGETS[target].label}{suffix}"
        texts = self.sources(primitive, target, features)
        files = {flat_name(path): flattened(text, path) for path, text in texts.items()}
        files |= {"api.h": self.api(primitive), "wrapper.c": flattened(self.wrapper(primitive), primitive.wrapper)}
        # SUPERCOP gathers its winners in one library, so each folder keeps to its own names.
        namespace = re.sub(r"\W", "_", self.path)
        self.files = {name: re.sub(r"(?<![^\W_])qk_", f"{namespace}_qk_", text) for name, text in files.items()}
        self.files |= {"architectures": TARGETS[target].architectures, "goal-constbranch": "", "goal-constindex": ""}
        self.files["LICENSE"] = (PROJECT / "LICENSE").read_text()

    def sources(self, primitive: Primitive, target: str, features: set[str]) -> dict[Path, str]:
        """What SUPERCOP times under a kernel's name must be that kernel, so nothing is chosen at run time."""
        rows = variants.reachable(target, features)
        build = linkage.Build(target, ("QK_ASSUMED_FEATURES",), variants.table_of(rows))
        replaced = {f"{row.function}_ref" for row in rows if row.when == "ALWAYS"}
        sources = linkage.sources_for(primitive.calls(target), [build], replaced)
        paths = linkage.with_includes([primitive.wrapper, *sources])
        texts = {path: path.read_text() for path in paths - {primitive.wrapper} if path.parent.name != "qkern-nacl"}
        if GUARD_H in texts:
            texts[GUARD_H] = texts[GUARD_H].replace("#define DECLASSIFY(variable) ((void)0)\n", DECLASSIFY)
        settings = f"#define QK_ASSUMED_FEATURES ({' | '.join(sorted(features))})\n"
        return texts | {variants.VARIANTS_H: build.table, linkage.TARGET_H: linkage.target_header(settings)}

    def api(self, primitive: Primitive) -> str:
        macros = {f"CRYPTO_{name}": str(value) for name, value in primitive.api.items()}
        macros |= {"CRYPTO_VERSION": f'"{version()}"', "QKERN_FUNCTION": primitive.function}
        return "".join(f"#define {name} {value}\n" for name, value in macros.items() if value)

    def wrapper(self, primitive: Primitive) -> str:
        text = primitive.wrapper.read_text()
        headers = [f"crypto_{primitive.operation}", *(["randombytes"] if "randombytes" in text else [])]
        return text.replace(f'#include "{NACL_HEADER}"\n', "".join(f"#include <{name}.h>\n" for name in headers))

    def write(self, top: Path) -> None:
        (top / self.path).mkdir(parents=True)
        for name, text in self.files.items():
            (top / self.path / name).write_text(text)


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit("usage: python3 -m export.supercop.folders NEW-FOLDER")
    top = Path(sys.argv[1])
    folders = [Folder(each, arch, *cpu) for each in PRIMITIVES for arch in TARGETS for cpu in cpus_for(each, arch)]
    try:
        top.mkdir(parents=True)
        for folder in folders:
            folder.write(top)
        for name, note in NOTES.items():
            (top / name).write_text(note)
    except OSError as error:
        sys.exit(f"folders.py: {error.filename}: {error.strerror}")
    print(f"{len(folders)} implementation folders are in {top}")


if __name__ == "__main__":
    main()

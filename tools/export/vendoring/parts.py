"""The parts that can be asked for. Each is a set of public names; its files follow from those."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from .. import PROJECT, Refusal
from ..preprocessor import COMMENT

HEADERS = (PROJECT / "include/qkern.h", PROJECT / "include/hashstream.h", PROJECT / "include/qkern-nacl/qkern_nacl.h")
IN_EVERY_COPY = ("qk_backend", "qk_features", "qk_wipe", "qk_verify")


class Part(NamedTuple):
    name: str
    pattern: str  # of its functions, types and macros
    summary: str
    brings: tuple[str, ...] = ()  # parts without which it is of no use


PARTS = (
    Part("chacha20", r"qk_(x?chacha\d+_\w+|hchacha20)", "ChaCha20, 12 and 8, the IETF form, XChaCha20 and HChaCha20"),
    Part("salsa20", r"qk_(x?salsa\d+_\w+|hsalsa20)", "Salsa20, /12 and /8, XSalsa20 and HSalsa20"),
    Part("poly1305", r"qk_poly1305\w*", "the one-time authenticator"),
    Part("chacha20poly1305", r"qk_x?chacha20poly1305_\w+", "the AEAD of RFC 8439, and XChaCha20-Poly1305"),
    Part("secretbox", r"qk_secretbox\w*", "NaCl's XSalsa20-Poly1305"),
    Part("x25519", r"qk_x25519\w*", "key exchange"),
    Part("box", r"qk_box_\w+", "NaCl's box; brings x25519 and secretbox", ("x25519", "secretbox")),
    Part("ed25519", r"qk_ed25519_\w+", "signatures"),
    Part("sha256", r"qk_sha256\w*", "SHA-256, of one message or many"),
    Part("sha512", r"qk_sha512\w*", "SHA-512"),
    Part("hmac", r"qk_hmac_\w+", "HMAC with SHA-256 and SHA-512; brings those", ("sha256", "sha512")),
    Part("hkdf", r"qk_hkdf_\w+", "HKDF with the same; brings hmac", ("hmac", "sha256", "sha512")),
    Part("slhdsa", r"qk_slhdsa\w*", "SLH-DSA-SHA2-128s and -128f"),
    Part("xmss", r"qk_xmss\w*", "XMSS-SHA2_10_256, _16_256 and _20_256"),
    Part("sthash", r"qk_sthash\w*", "a keyed hash for large inputs"),
    Part("hashstream", r"hs_\w+", "Hashstream/PC and its constructions"),
    Part("hashstream_ga", r"hsga_\w+", "Hashstream/GA and its constructions"),
    Part("nacl", r"qk_nacl_\w+", "NaCl's C interface, in a header of its own; you supply randombytes"),
)


def part_of(name: str) -> Part | None:
    return next((part for part in PARTS if re.fullmatch(part.pattern, name, re.I)), None)


@cache
def public_functions() -> list[str]:
    text = "".join(header.read_text(encoding="utf-8") for header in sorted(PROJECT.glob("include/**/*.h")))
    return re.findall(r"\b((?:qk|hs|hsga)_\w+)\(", COMMENT.sub("", text))


def functions_of(parts: Iterable[Part]) -> list[str]:
    wanted = set(parts)
    return [name for name in public_functions() if part_of(name) in wanted]


def available() -> dict[str, Part]:
    return {part.name: part for part in PARTS if functions_of([part])}


def _nearest(word: str) -> str:
    """A part is also known by its functions, so that xchacha20 leads to chacha20 and not to a likelier spelling."""
    spellings = {name: name for name in available()}
    for part in available().values():
        for function in functions_of([part]):
            bare = function.removeprefix("qk_")
            spellings = {function: part.name, bare: part.name, bare.partition("_")[0]: part.name, **spellings}
    return spellings[difflib.get_close_matches(word.lower(), spellings, n=1, cutoff=0)[0]]


def choose(words: Iterable[str]) -> list[Part]:
    known = available()
    names = set()
    for word in words:
        if word not in known:
            raise Refusal(f"there is no part '{word}'; the nearest is '{_nearest(word)}', and --list names them all")
        names |= {word, *known[word].brings}
    return [part for part in known.values() if part.name in names]

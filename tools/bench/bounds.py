"""What the Cortex-A8's figures are held against: the floor of each method, and the best earlier code."""

from dataclasses import dataclass
from fnmatch import fnmatch


@dataclass(frozen=True)
class Method:
    title: str
    limit: str  # with a {} for each of the counts
    counts: tuple[float, ...]
    cycles: float
    unit: str


METHODS: list[Method] = []


def _method(title: str, limit: str, counts: tuple[float, ...], weights: tuple[float, ...], unit: str = "byte") -> float:
    """The floor is the sum of each count times its weight."""
    cycles = sum(count * weight for count, weight in zip(counts, weights, strict=True))
    METHODS.append(Method(title, limit, counts, cycles, unit))
    return cycles


_CHACHA = _method(
    "ChaCha20, three NEON blocks and one ARM block", "{} instructions a round, two a cycle", (90,), (20 / 2 / 256,)
)
_SALSA = _method("Salsa20, likewise", "{} instructions a round", (97,), (20 / 2 / 256,))
_POLY1305 = _method(
    "Poly1305, 32-bit words times tables of 26-bit limbs", "{} products a block, one a cycle", (20,), (1 / 16,)
)
_NH = _method("NH, an eighth on the ARM unit", "{} cycles of NEON for 256 bytes", (168,), (1 / 256,))
_GHASH = _method(
    "GHASH, matrices of bytes by `vmull.p8`", "{} arithmetic instructions for two blocks", (110,), (1 / 32,)
)
_AES = _method("AES-128, eight blocks bitsliced", "{} arithmetic instructions", (1495,), (1 / 128,))
_SHA256 = _method(
    "SHA-256, rounds on the ARM unit and schedule in NEON", "{} instructions a block, two a cycle", (1502,), (1 / 128,)
)
_MANY32 = _method(
    "SHA-256 of four messages of 32 bytes",
    "{} cycles: 28 a round, 27 with a constant word, 8 for each of 32 schedule words",
    (2040,),
    (1 / 128,),
)
_MANY64 = _method("The same, of 64 bytes", "{} cycles", (3776,), (1 / 256,))
_SHA512 = _method(
    "SHA-512, the halves of a round side by side",
    "{} arithmetic instructions a round, {} a schedule word",
    (16.5, 7.5),
    (80 / 128, 64 / 128),
)
_LADDER = _method("X25519, two products side by side", "255 steps of {} arithmetic cycles", (964,), (255,), "call")
_DOUBLING = 711
_BASE = _method(
    "A multiple of the base point",
    "51 additions of {}, each with a look-up of {}, and 2 doublings of {}",
    (908, 180, _DOUBLING),
    (51, 51, 2),
    "call",
)
_COMBINATION = _method(
    "Verification by half-size scalars",
    "about 128 doublings of {} and 80 additions of {}, and 251 two-way squarings of {}",
    (_DOUBLING, 1002, 148),
    (128, 80, 251),
    "call",
)
_CHAIN = _method("SLH-DSA, four chains side by side", "{} cycles a step", (1902,), (1 / 4,), "compression")
_BLOCK = _method("XMSS, four blocks side by side", "{} cycles", (2048,), (1 / 4,), "compression")

# The first pattern that matches counts. Cycles a byte, or cycles a call for key exchange and signatures.
_BOUNDS = {
    "hsalsa20": 0,
    "hchacha20": 0,
    "chacha20poly1305_check": _POLY1305,
    "*chacha20poly1305*": _CHACHA + _POLY1305,
    "*chacha20*": _CHACHA,
    "chacha12": _CHACHA * 12 / 20,
    "chacha8": _CHACHA * 8 / 20,
    "*salsa20": _SALSA,
    "salsa20_stream": _SALSA,
    "salsa2012": _SALSA * 12 / 20,
    "salsa208": _SALSA * 8 / 20,
    "poly1305": _POLY1305,
    "hs_hash": _POLY1305,
    "hs_stream": _CHACHA,
    "hs_siv_*": _CHACHA + _POLY1305,
    "hsga_hash": _GHASH,
    "hsga_stream*": _AES,
    "hsga_siv_*": _GHASH + _AES,
    "secretbox*": _SALSA + _POLY1305,
    "sha256": _SHA256,
    "hmac_sha256": _SHA256,
    "sha256_many32": _MANY32,
    "sha256_many64": _MANY64,
    "sha512": _SHA512,
    "hmac_sha512": _SHA512,
    "sthash": _NH + _POLY1305 / 32,
    "x25519": _LADDER,
    "x25519_many": 64 * _LADDER,
    "x25519_base": _BASE,
    "ed25519_sign": _BASE + 4 * 128 * _SHA512,
    "ed25519_verify": _COMBINATION + 2 * 128 * _SHA512,
    "slhdsa_128s_sign": 2186000 * _CHAIN,
    "slhdsa_128s_verify": 2063 * _CHAIN,
    "slhdsa_128f_sign": 106600 * _CHAIN,
    "slhdsa_128f_verify": 6098 * _CHAIN,
    "xmss_10_keypair": 4665340 * _BLOCK,
    "xmss_10_sign": 2121 * _BLOCK,
    "xmss_10_verify": 2800 * _BLOCK,
}

# Under tools/a8cycles, in the same units. 16384 bytes stand for long messages. docs/speed.md names each implementation.
LATER_CODE_TITLE = "Bernstein and Schwabe's code in SUPERCOP 20260330, which is faster than that of their paper"
LATER_CODE = {
    ("salsa20", 16384): 5.42,
    ("poly1305", 16384): 2.20,
    ("x25519", 32): 448980,
    ("ed25519_sign", 59): 199146,
    ("ed25519_verify", 59): 585921,
}


def bound(primitive: str) -> float:
    """0 if none is known."""
    return next((cycles for pattern, cycles in _BOUNDS.items() if fnmatch(primitive, pattern)), 0)

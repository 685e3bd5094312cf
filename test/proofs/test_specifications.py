"""The specifications, run on numbers, give what the standards print and what other libraries give."""

import hashlib
import math

from prover.specs import chacha, curve25519, poly1305, salsa, sha2
from prover.specs.bits import Bits, constants, regroup
from prover.specs.curve25519 import P25519


def as_bytes(items):
    return bytes(each.value for each in regroup(items, 8))


def test_chacha():
    key, nonce = constants(bytes(range(32))), constants(bytes.fromhex("000000090000004a0000000031415927"))
    assert as_bytes(chacha.block(key, [Bits(1), nonce[0]], nonce[1:3], 20)).hex().startswith("10f1e7e4d13b5915500fdd1f")
    assert as_bytes(chacha.subkey(key, nonce)).hex().startswith("82413b4227b27bfed30e42508a877d73a0f9e4d5")


def test_salsa():
    key = constants(bytes([*range(1, 17), *range(201, 217)]))
    middle = constants(bytes(range(101, 117)))
    assert list(as_bytes(salsa.block(key, middle[2:], middle[:2], 20))[:8]) == [69, 37, 68, 39, 41, 15, 107, 193]
    shared = constants(bytes.fromhex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"))
    assert as_bytes(salsa.subkey(shared, constants(bytes(16)))).hex().startswith("1b27556473e985d462cd51197a9a46c76009")


def test_sha2():
    message = bytes(range(100))
    words = sha2.big_endian(constants(message))
    assert as_bytes(sha2.big_endian(sha2.sha256(words))) == hashlib.sha256(message).digest()
    start = [sha2.fraction_of_root(prime, 2, 64) for prime in sha2.PRIMES[:8]]
    block = sha2.big_endian(constants(message + b"\x80" + (800).to_bytes(27, "big")), 64)
    assert as_bytes(sha2.big_endian(sha2.absorb(start, block), 64)) == hashlib.sha512(message).digest()


def test_poly1305():
    key = bytes.fromhex("85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b")
    message = b"Cryptographic Forum Research Group"
    r, s = (int.from_bytes(half, "little") for half in (key[:16], key[16:]))
    pieces = [(int.from_bytes(message[at : at + 16], "little"), len(message[at : at + 16])) for at in (0, 16, 32)]
    tag = poly1305.tag(poly1305.polynomial(0, r & poly1305.CLAMP, pieces), s)
    assert tag.to_bytes(16, "little").hex() == "a8061dc1305136c6c22b8baf0c0127a9"


def test_the_ladder_and_the_base_point():
    secret = bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")
    public = bytes.fromhex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a")
    scalar = int.from_bytes(secret, "little") % 2**254 & -8 | 2**254
    points = (1, 0, 9, 1)
    for place in reversed(range(255)):
        swap = (scalar ^ scalar >> 1) >> place & 1
        points = tuple(each % P25519 for each in curve25519.ladder_step(9, curve25519.swapped(swap, points)))
    y = curve25519.base_multiple(scalar)[1]
    for above, below in (points[:2], (1 + y, 1 - y)):
        assert above * pow(below, -1, P25519) % P25519 == int.from_bytes(public, "little")


def test_division_steps_find_the_common_divisor():
    for start in [(P25519, 2**255 - 20), (P25519, 3**160), (3**100, 6**70)]:
        zeta, (f, g) = -1, start
        for _ in range(curve25519.LEAST_STEPS):
            zeta, f, g = curve25519.halved(curve25519.division_step(zeta, g % 2, f, g))
        assert (abs(f), g) == (math.gcd(*start), 0)

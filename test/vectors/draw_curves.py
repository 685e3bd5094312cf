"""The cases of draw.py for SHA-512, X25519 and Ed25519. Whether a signature is good follows from how it was made."""

import ctypes
import hashlib
import itertools
from ctypes import c_size_t, c_uint64, c_void_p, create_string_buffer

from libraries import little, openssl, output, sodium

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
X25519, ED25519 = 1034, 1087  # OpenSSL's numbers
draws = itertools.count()

for name in ("EVP_PKEY_new_raw_private_key", "EVP_PKEY_new_raw_public_key", "EVP_PKEY_CTX_new", "EVP_MD_CTX_new"):
    getattr(openssl, name).restype = c_void_p
sodium.sodium_version_string.restype = ctypes.c_char_p


def fresh(size):
    return hashlib.shake_128(b"qkern curve vectors %d" % next(draws)).digest(size)


def number(data):
    return int.from_bytes(data, "little")


def openssl_key(half, kind, data):
    return c_void_p(getattr(openssl, f"EVP_PKEY_new_raw_{half}_key")(kind, None, data, c_size_t(32)))


def sha512s():
    for size in [0, 1, 110, 111, 112, 113, 127, 128, 129, 239, 240, 255, 256, 257, 383, 384, 640, 1151, 70000]:
        msg = fresh(min(size, 131))
        whole = (msg * size)[:size]
        digest = output("crypto_hash_sha512", 64, whole, c_uint64(size))
        assert digest == hashlib.sha512(whole).digest()
        yield {"msg": msg, "length": size, "digest": digest}


# X25519


def x25519(scalar, u):
    """All zero where the libraries refuse."""
    ours, theirs = create_string_buffer(32), create_string_buffer(32)
    good = sodium.crypto_scalarmult(ours, scalar, u) == 0
    context = c_void_p(openssl.EVP_PKEY_CTX_new(openssl_key("private", X25519, scalar), None))
    assert openssl.EVP_PKEY_derive_init(context) == 1
    assert openssl.EVP_PKEY_derive_set_peer(context, openssl_key("public", X25519, u)) == 1
    assert (openssl.EVP_PKEY_derive(context, theirs, ctypes.byref(c_size_t(32))) == 1) == good
    assert not good or ours.raw == theirs.raw
    return ours.raw if good else bytes(32)


def on_the_twist(u):
    return pow(u**3 + 486662 * u * u + u, (P - 1) // 2, P) == P - 1


def leading_to(target):
    """A scalar and a u whose result is the first u of prime order from `target` towards the middle of the field."""
    while True:
        scalar = fresh(32)
        clamped = number(scalar) % 2**254 // 8 * 8 + 2**254
        undoing = pow(8 * clamped, -1, L) * 8
        if undoing >> 254 == 1:
            break
    while True:
        u = x25519(little(undoing, 32), little(target, 32))
        if x25519(scalar, u) == little(target, 32):
            return scalar, u
        target += 1 if target < P // 2 else -1


def exchanges():
    small = [0, 1, P - 1, P, P + 1, *((1 + y) * pow(1 - y, -1, P) % P for _, y in (TORSION[1], TORSION[3]))]
    drawn = [number(fresh(32)) % P for _ in range(12)]
    twisted = [u for u in drawn if on_the_twist(u)][:3] + [u for u in drawn if not on_the_twist(u)][:3]
    unreduced = [P + 2, P + 9, 2**255 - 1, 2**255 + 9, 2**256 - 1]
    limbs = [2**26 - 1, 2**51, 2**204 - 1, 2**230, 2**254, P - 2]
    inputs = [(fresh(32), little(u, 32)) for u in [*small, 2**255, 2**255 + P + 1, *twisted, *unreduced, *limbs]]
    inputs += [
        (scalar, little(9, 32)) for scalar in (bytes(32), *(bytes([b]) * 32 for b in b"\x77\x88\xff"), fresh(32))
    ]
    inputs += [leading_to(target) for target in (2, 2**51 - 8, P - 2)]
    for scalar, u in inputs:
        out = x25519(scalar, u)
        yield {"scalar": scalar, "u": u, "out": out, "ok": int(any(out))}


def boxes():
    for size, peer in [(0, fresh(32)), (70, fresh(32)), (0, little(1, 32))]:
        sk, nonce, msg, tag = fresh(32), fresh(24), fresh(size), create_string_buffer(16)
        shared = output("crypto_core_hsalsa20", 32, bytes(16), x25519(sk, peer), None)
        ct = output("crypto_secretbox_detached", size, tag, msg, c_uint64(size), nonce, shared)
        opened = create_string_buffer(size)
        ok = sodium.crypto_box_open_detached(opened, ct, tag, c_uint64(size), nonce, peer, sk) == 0
        keys = {"sk": sk, "pk": peer, "shared": shared if ok else b""}
        yield keys | {"nonce": nonce, "msg": msg, "ct": ct, "tag": tag.raw, "ok": int(ok)}


# Ed25519


def add(p, q):
    (x1, y1), (x2, y2) = p, q
    t = D * x1 * x2 * y1 * y2
    return (x1 * y2 + x2 * y1) * pow(1 + t, -1, P) % P, (y1 * y2 + x1 * x2) * pow(1 - t, -1, P) % P


def decode(encoded):
    y = encoded % 2**255
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    for x in (root, root * pow(2, (P - 1) // 4, P) % P):
        if x * x % P == square:
            return (x if x % 2 == encoded >> 255 else -x % P), y % P
    return None


def encode(point):
    return point[1] | point[0] % 2 << 255


def point(scalar, torsion):
    """scalar B, plus `torsion` times a point of order 8."""
    if scalar == 0:
        return encode(TORSION[torsion])
    multiple = output("crypto_scalarmult_ed25519_base_noclamp", 32, little(scalar, 32))
    return encode(add(decode(number(multiple)), TORSION[torsion]))


ORDER_8 = decode(2707385501144840649318225287225658788936804267575313519463743609750303402022)
TORSION = list(itertools.accumulate([ORDER_8] * 7, add, initial=(0, 1)))


def signatures():
    for size in [0, 1, 47, 48, 59, 79, 80, 96, 300]:  # the two hashes change their number of blocks at 48 and 80
        seed, msg, secret = fresh(32), fresh(size), create_string_buffer(64)
        pk = output("crypto_sign_seed_keypair", 32, secret, seed)
        sig = output("crypto_sign_detached", 64, None, msg, c_uint64(size), secret)
        context, theirs = c_void_p(openssl.EVP_MD_CTX_new()), create_string_buffer(64)
        assert openssl.EVP_DigestSignInit(context, None, None, None, openssl_key("private", ED25519, seed)) == 1
        assert openssl.EVP_DigestSign(context, theirs, ctypes.byref(c_size_t(64)), msg, c_size_t(size)) == 1
        assert theirs.raw == sig
        yield {"seed": seed, "pk": pk, "msg": msg, "sig": sig}


def crafted(ok, a, r, *, a_torsion=0, r_torsion=0, holds=True, a_plus=0, r_plus=0, s_plus=0, wanted=None):
    """A signature by the scalar a with the nonce r. Without the cofactor, the equation holds or does not, as asked.

    The three numbers `_plus` are added to the encodings; the hash covers those of A and R as they then are. If `wanted`
    is given, it must accept the challenge.
    """
    pk, big_r = little(point(a, a_torsion) + a_plus, 32), little(point(r, r_torsion) + r_plus, 32)
    while True:
        msg = fresh(9)
        k = number(hashlib.sha512(big_r + pk + msg).digest()) % L
        if ((k * a_torsion + r_torsion) % 8 == 0) == holds and (not wanted or wanted(k)):
            break
    sig = big_r + little((r + k * a) % L + s_plus, 32)
    if sodium.sodium_version_string() == b"1.0.18":  # later versions accept more
        assert (sodium.crypto_sign_verify_detached(sig, msg, c_uint64(len(msg)), pk) == 0) == ok
    return {"pk": pk, "msg": msg, "sig": sig, "ok": int(ok)}


def has_huge_quotient(k):
    """Whether Euclid's algorithm on 8 L and k meets a quotient of 17 bits in its first half."""
    longer, shorter = 8 * L, k
    while shorter >> 130 and longer // shorter < 2**17:
        longer, shorter = shorter, longer % shorter
    return shorter >> 130 > 0


def has_no_short_odd_multiple(k):
    """Whether some even d gives a pair (d k mod 8 L, d) so short that every pair with an odd d has 133 bits or more."""
    longer, shorter, d0, d1 = 8 * L, k, 0, 1
    while shorter >> 122:
        longer, shorter, d0, d1 = shorter, longer % shorter, d1, d0 + longer // shorter * d1
    return d1 % 2 == 0 and d1 < 2**122


def verifications():
    a, r = number(fresh(64)) % L, number(fresh(64)) % L
    yield from (crafted(True, *scalars) for scalars in [(a, r), (1, 1), (L - 1, L - 1)])

    # S must be right, and below L.
    yield from (crafted(False, a, r, s_plus=n) for n in (1, L, 2 * L, 14 * L, 2**253, 2**254, 2**255))

    # Neither A nor R may have small order, in any encoding.
    encodings = [(t, 0) for t in range(8)] + [(0, 2**255), (4, 2**255), (0, P), (0, P + 2**255), (2, P), (6, P)]
    yield from (crafted(False, 0, r, a_torsion=t, a_plus=n) for t, n in encodings)
    yield from (crafted(False, a, 0, a_torsion=1, r_torsion=t, r_plus=n) for t, n in encodings)

    # Mixed order is allowed, but the cofactor does not help.
    for a_torsion, r_torsion in [(1, 0), (3, 5), (2, 6), (4, 4)]:
        yield crafted(True, a, r, a_torsion=a_torsion, r_torsion=r_torsion)
        yield crafted(False, a, r, a_torsion=a_torsion, r_torsion=r_torsion, holds=False)
    yield crafted(False, a, r, r_torsion=4, holds=False)

    # A must be on the curve with y below p, and R's sign counts.
    off_the_curve = next(n for n in itertools.count() if decode(point(a, 0) + n) is None)
    yield crafted(False, a, r, a_plus=off_the_curve)
    yield crafted(False, a, r, a_plus=P + next(y for y in range(2, 19) if decode(y)) - point(a, 0))
    yield crafted(False, a, r, r_plus=(point(r, 0) ^ 2**255) - point(r, 0))
    yield crafted(False, a, r, r_plus=next(n for n in itertools.count() if decode(point(r, 0) + n) is None))
    yield crafted(False, a, r, r_plus=P + next(y for y in range(2, 19) if decode(y)) - point(r, 0))

    # A verifier may multiply the equation by some d that shortens k. It must not lose or gain a point of small order,
    # nor fail where no good d is at hand.
    for a_torsion, r_torsion, holds in itertools.product([1, 7], [0, 1, 2, 4], [True, False]):
        yield crafted(holds, a, r, a_torsion=a_torsion, r_torsion=r_torsion, holds=holds)
    for _ in range(6):
        yield crafted(False, a, r, r_torsion=4, holds=False)
    for wanted, holds in itertools.product([has_huge_quotient, has_no_short_odd_multiple], [True, False]):
        yield crafted(holds, a, r, a_torsion=4, r_torsion=4, holds=holds, wanted=wanted)


SETS = {"sha512": sha512s, "x25519": exchanges, "box": boxes, "ed25519": signatures, "ed25519_verify": verifications}

#!/usr/bin/env python3
"""Writes the vectors of test/vectors/drawn into a folder, from libsodium; OpenSSL must agree where it has the function.

    test/vectors/draw.py test/vectors/drawn

The inputs come from SHAKE128 of fixed labels, so every run gives the same files. No code of qkern takes part.
"""

import ctypes
import hashlib
import hmac
import itertools
import sys
from ctypes import c_size_t, c_uint32, c_uint64, c_void_p, create_string_buffer
from pathlib import Path

import draw_curves
import draw_ga
import draw_slhdsa
import draw_sthash
import draw_xmss
from libraries import little, openssl, output

LENGTHS = [0, 1, 15, 16, 17, 32, 33, 63, 64, 65, 128, 192, 193, 224, 225, 256, 257, 577, 1100]
P = 2**130 - 5
draws = itertools.count()
openssl.EVP_CIPHER_CTX_new.restype = openssl.EVP_chacha20.restype = c_void_p


def fresh(size):
    return hashlib.shake_128(b"qkern vectors %d" % next(draws)).digest(size)


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def keystream(cipher, key, nonce, counter, size):
    start = c_uint32(counter) if cipher == "chacha20_ietf" else c_uint64(counter)
    return output(f"crypto_stream_{cipher}_xor_ic", size, bytes(size), c_uint64(size), nonce, start, key)


def chacha20(key, nonce, counter, size):
    stream = keystream("chacha20_ietf", key, nonce, counter, size)
    context, out, written = c_void_p(openssl.EVP_CIPHER_CTX_new()), create_string_buffer(size), ctypes.c_int()
    assert openssl.EVP_EncryptInit_ex(context, c_void_p(openssl.EVP_chacha20()), None, key, little(counter, 4) + nonce)
    assert openssl.EVP_EncryptUpdate(context, out, ctypes.byref(written), bytes(size), size) and out.raw == stream
    openssl.EVP_CIPHER_CTX_free(context)
    return stream


def poly1305(key, msg):
    tag = output("crypto_onetimeauth_poly1305", 16, msg, c_uint64(len(msg)), key)
    out = create_string_buffer(16)
    arguments = key, c_size_t(32), msg, c_size_t(len(msg)), out, c_size_t(16), None
    assert openssl.EVP_Q_mac(None, b"POLY1305", None, None, None, *arguments) and out.raw == tag
    return tag


def places(bits):
    """(counter, length): each length from a small counter, then across 2^32, and up to the last block."""
    yield from ((size % 3, size) for size in LENGTHS[1:])
    if bits == 64:
        yield from ((2**32 - blocks, 64 * blocks + 70) for blocks in (1, 3, 7))
    yield 2**bits - 5, 320


def streams(cipher, nonce_size, **rounds):
    for counter, size in places(32 if nonce_size == 12 else 64):
        key, nonce = fresh(32), fresh(nonce_size)
        arguments = key, nonce, counter, size
        stream = chacha20(*arguments) if nonce_size == 12 else keystream(cipher, *arguments)
        yield {"key": key, "nonce": nonce, **rounds, "counter": counter, "stream": stream}


def reduced_salsa(rounds):
    for counter, size in list(places(64))[::3]:
        key, nonce = fresh(32), fresh(8)
        positions = (nonce + little(counter + i, 8) for i in range((size + 63) // 64))
        stream = b"".join(output(f"crypto_core_salsa20{rounds}", 64, at, key, None) for at in positions)
        yield {"key": key, "nonce": nonce, "rounds": rounds, "counter": counter, "stream": stream[:size]}


def subkeys(function):
    for key, given in [(fresh(32), fresh(16)), (fresh(32), fresh(16)), (b"\xff" * 32, b"\xff" * 16)]:
        yield {"key": key, "in": given, "out": output(f"crypto_core_{function}", 32, given, key, None)}


def ending_at(target, size):
    """A key and a message of whole blocks whose polynomial is `target` modulo P."""
    while True:
        key, start = fresh(32), fresh(size - 16)
        r = int.from_bytes(key[:16], "little") & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF
        h = 0
        for i in range(0, len(start), 16):
            h = (h + int.from_bytes(start[i : i + 16] + b"\1", "little")) * r % P
        last = (target * pow(r, -1, P) - h) % P
        if last >> 128 == 1:
            return key, start + little(last - 2**128, 16)


def macs():
    inputs = [(fresh(32), fresh(size)) for size in LENGTHS]
    inputs += [(b"\xff" * 32, b"\xff" * size) for size in (16, 64, 255, 1024, 2100)]
    inputs += [ending_at(target, size) for size in (32, 64, 512) for target in (P - 1, 0, 1, 4, 5, 2**128)]
    return ({"key": key, "msg": msg, "tag": poly1305(key, msg)} for key, msg in inputs)


def secretbox(key, nonce, _, msg):
    tag = create_string_buffer(16)
    return output("crypto_secretbox_detached", len(msg), tag, msg, c_uint64(len(msg)), nonce, key), tag.raw


def aead(key, nonce, ad, msg):
    function = f"crypto_aead_{'x' * (len(nonce) == 24)}chacha20poly1305_ietf_encrypt_detached"
    tag = create_string_buffer(16)
    ct = output(function, len(msg), tag, None, msg, c_uint64(len(msg)), ad, c_uint64(len(ad)), None, nonce, key)
    return ct, tag.raw


def hashstream(key, msg, nonce, size):
    """The hash of msg, and `size` bytes of output."""
    if not key:
        key = bytes.fromhex("243f6a8885a308d313198a2e03707344") + bytes(32)
    elif len(key) < 48:
        key = chacha20(key[:32].ljust(32, b"\0"), bytes(12), 0, 48)
    hashed = poly1305(key[:16] + bytes(16), msg)
    return hashed, chacha20(key[16:32] + xor(key[32:48], hashed), nonce, 0, size)


def siv(key, nonce, ad, msg):
    pair = ad + bytes(-len(ad) % 16) + msg + bytes(-len(msg) % 16) + little(len(ad), 8) + little(len(msg), 8)
    tag = hashstream(key, pair, nonce, 32)[1][16:] if ad else hashstream(key, msg, nonce, 16)[1]
    return xor(msg, hashstream(key, tag, nonce, 64 + len(msg))[1][64:]), tag


def hashstreams():
    for size, key_size in zip(LENGTHS, itertools.cycle([48, 32, 0, 1, 16, 47, 60])):
        key, nonce, msg = fresh(key_size), fresh(12 - size % 10) + b"\xff" * (size % 10), fresh(size)
        nonce2 = nonce[:4] + ((int.from_bytes(nonce[4:], "big") + 1) % 2**64).to_bytes(8, "big")
        (hashed, out), (_, out2) = hashstream(key, msg, nonce, size % 200), hashstream(key, msg, nonce2, 16)
        yield {"key": key, "nonce": nonce, "msg": msg, "hash": hashed, "out": out, "nonce2": nonce2, "out2": out2}


def boxes(seal, nonce_size):
    for size, ad_size in zip(LENGTHS, itertools.cycle([0, 13, 16, 70])):
        key, nonce, ad, msg = fresh(32), fresh(nonce_size), fresh(ad_size), fresh(size)
        ct, tag = seal(key, nonce, ad, msg)
        case = {"key": key, "nonce": nonce} | ({} if seal is secretbox else {"ad": ad})
        yield case | {"msg": msg, "ct": ct, "tag": tag, "ok": 1}
        if size in (0, 65):
            yield case | {"msg": b"", "ct": ct, "tag": xor(tag, little(1 << size, 16)), "ok": 0}


def sha256_digests():
    """Lengths at the edges of the padding, and the two that have kernels of their own."""
    for size in (0, 1, 31, 32, 33, 55, 56, 63, 64, 65, 119, 120, 128, 1000):
        msg = hashlib.shake_128(b"qkern sha256 %d" % size).digest(size)
        digest = output("crypto_hash_sha256", 32, msg, c_uint64(size))
        assert digest == hashlib.sha256(msg).digest()
        yield {"msg": msg, "length": size, "digest": digest}


def hmac_tags(name):
    """Keys on both sides of each block size."""
    for keylen, size in ((0, 0), (1, 55), (32, 56), (64, 111), (65, 112), (128, 1), (129, 300)):
        key, msg = (hashlib.shake_128(b"qkern hmac %d" % n).digest(n) for n in (keylen, size))
        yield {"key": key, "msg": msg, "tag": hmac.digest(key, msg, name)}


def hkdf_keys(name):
    """RFC 5869, section 2, on OpenSSL's HMAC."""
    for sizes in ((32, 0, 0, 32), (0, 1, 2, 1), (80, 129, 80, 65), (32, 32, 7, 200)):
        secret, salt, info = (hashlib.shake_128(b"qkern hkdf %d" % n).digest(size) for n, size in enumerate(sizes[:3]))
        key, blocks = hmac.digest(salt, secret, name), [b""]
        for number in range(1, 8):
            blocks.append(hmac.digest(key, blocks[-1] + info + bytes([number]), name))
        yield {"secret": secret, "salt": salt, "info": info, "out": b"".join(blocks)[: sizes[3]]}


SETS = {
    "salsa20": lambda: [*streams("salsa20", 8, rounds=20), *reduced_salsa(12), *reduced_salsa(8)],
    "chacha": lambda: streams("chacha20", 8, rounds=20),
    "xsalsa20": lambda: streams("xsalsa20", 24),
    "xchacha20": lambda: streams("xchacha20", 24),
    "chacha20_ietf": lambda: streams("chacha20_ietf", 12),
    "hsalsa20": lambda: subkeys("hsalsa20"),
    "hchacha20": lambda: subkeys("hchacha20"),
    "poly1305": macs,
    "secretbox": lambda: boxes(secretbox, 24),
    "chacha20poly1305": lambda: boxes(aead, 12),
    "xchacha20poly1305": lambda: boxes(aead, 24),
    "hashstream_pc": hashstreams,
    "hashstream_pc_siv": lambda: boxes(siv, 12),
    "sha256": sha256_digests,
    "hmac_sha256": lambda: hmac_tags("sha256"),
    "hmac_sha512": lambda: hmac_tags("sha512"),
    "hkdf_sha256": lambda: hkdf_keys("sha256"),
    "hkdf_sha512": lambda: hkdf_keys("sha512"),
    **draw_curves.SETS,
    **draw_ga.SETS,
    **draw_slhdsa.SETS,
    **draw_sthash.SETS,
    **draw_xmss.SETS,
}


def line(case):
    return " ".join(f"{name}={value.hex() if isinstance(value, bytes) else value}" for name, value in case.items())


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit("usage: draw.py FOLDER")
    for name, make in SETS.items():
        cases = list(make())
        head = ["# Written by test/vectors/draw.py, from libsodium and OpenSSL.", f"# Fields: {' '.join(cases[0])}"]
        (Path(sys.argv[1]) / f"{name}.txt").write_text("\n".join([*head, *map(line, cases), ""]))

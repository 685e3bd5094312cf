"""Vectors for STHash: NH and Poly1305 on Python's integers, and the Keccak sponge from OpenSSL.

OpenSSL offers no cSHAKE128 as such, but the digest under its KMAC is the sponge with cSHAKE's suffix.
"""

import hashlib
import struct
from ctypes import c_size_t, c_void_p, create_string_buffer

from libraries import little, openssl

LENGTHS = [0, 1, 15, 16, 17, 48, 64, 80, 1008, 1009, 1023, 1024, 1025, 2048, 3100, 65536, 66560, 140001]
openssl.EVP_MD_fetch.restype = openssl.EVP_MD_CTX_new.restype = c_void_p


def fresh(label, size):
    return hashlib.shake_128(f"qkern sthash {label}".encode()).digest(size)


def number(value):
    return value.to_bytes(max(1, (value.bit_length() + 7) // 8), "big")


def block(*strings):
    data = b"\x01\xa8" + b"".join(bytes([len(number(8 * len(s)))]) + number(8 * len(s)) + s for s in strings)
    return data + bytes(-len(data) % 168)


def cshake(name, custom, msg, size):
    if not name and not custom:
        return hashlib.shake_128(msg).digest(size)
    data, out, context = block(name, custom) + msg, create_string_buffer(size), c_void_p(openssl.EVP_MD_CTX_new())
    assert openssl.EVP_DigestInit_ex(context, c_void_p(openssl.EVP_MD_fetch(None, b"KECCAK-KMAC-128", None)), None)
    assert openssl.EVP_DigestUpdate(context, data, c_size_t(len(data)))
    assert openssl.EVP_DigestFinalXOF(context, out, c_size_t(size))
    openssl.EVP_MD_CTX_free(context)
    return out.raw


def kmac(key, custom, msg, size):
    return cshake(b"KMAC", custom, block(key) + msg + number(8 * size) + bytes([len(number(8 * size))]), size)


def nh(key, chunk):
    chunk += bytes(-len(chunk) % 16)
    m, sums = struct.unpack(f"<{len(chunk) // 4}I", chunk), b""
    for first in range(0, 16, 4):
        x = [(a + b) % 2**32 for a, b in zip(m, key[first:], strict=False)]
        sums += little(sum(x[i] * x[i + 2] + x[i + 1] * x[i + 3] for i in range(0, len(x), 4)) % 2**64, 8)
    return sums


def sthash(seed, app, ctx, msg):
    keys = cshake(b"sthash key", app, seed, 1120)
    r, nh_key = int.from_bytes(keys[32:48], "little") & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF, keys[48:]
    sums = b"".join(nh(struct.unpack("<268I", nh_key), msg[i : i + 1024]) for i in range(0, len(msg), 1024))
    total, twisted = 0, 2**0 + 2**44 + 2**88
    for i in range(0, len(sums), 16):
        total = (total + int.from_bytes(sums[i : i + 16] + b"\x01", "little")) * r % (2**130 - 5)
    poly = little((total & ~twisted | (total + 5) & twisted) % 2**128, 16)
    return {"poly": poly, "hash": kmac(keys[:32], ctx, little(len(msg), 8) + poly, 32)}


def hashes():
    for i, length in enumerate(LENGTHS):
        sizes = [32, 16, 200][i % 3], [0, 10, 150, 0][i % 4], [0, 0, 7, 150, 31][i % 5], min(length, 37)
        seed, app, ctx, msg = (fresh((i, part), size) for part, size in enumerate(sizes))
        whole = (msg * (length // 37 + 1))[:length]
        yield {"seed": seed, "app": app, "ctx": ctx, "msg": msg, "length": length, **sthash(seed, app, ctx, whole)}


def sponges(function, first, all_sizes):
    for sizes in all_sizes:
        a, custom, msg = (fresh((sizes, part), size) for part, size in enumerate(sizes[:3]))
        yield {first: a, "custom": custom, "msg": msg, "out": function(a, custom, msg, sizes[3])}


SETS = {
    "sthash": hashes,
    "cshake128": lambda: sponges(cshake, "name", [(0, 0, 167, 32), (10, 151, 168, 169), (0, 1, 0, 340)]),
    "kmac128": lambda: sponges(kmac, "key", [(32, 0, 24, 32), (163, 157, 164, 31), (16, 3, 165, 200)]),
}

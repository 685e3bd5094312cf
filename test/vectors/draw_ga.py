"""Vectors of Hashstream/GA for draw.py, from OpenSSL's AES and a GHASH on Python's integers."""

import ctypes
import hashlib
import itertools

from libraries import little, openssl

LENGTHS = [0, 1, 15, 16, 17, 33, 63, 64, 129, 255, 256, 479, 480, 497, 1000]


def drawn(label, size, *lengths):
    return [hashlib.shake_128(f"qkern {label} {size} {i}".encode()).digest(n) for i, n in enumerate(lengths)]


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def aes(key, block):
    schedule, out = ctypes.create_string_buffer(256), ctypes.create_string_buffer(16)
    assert openssl.AES_set_encrypt_key(key, 128, schedule) == 0
    openssl.AES_encrypt(block, out, schedule)
    return out.raw


def pad(data):
    return data + bytes(-len(data) % 16)


def polynomial(block):
    return int(f"{int.from_bytes(block, 'big'):0128b}"[::-1], 2)


def ghash(key, blocks):
    h, y = polynomial(key), 0
    for at in range(0, len(blocks), 16):
        x, y = y ^ polynomial(blocks[at : at + 16]), 0
        for bit in reversed(range(128)):
            y = y << 1 ^ (y >> 127) * (1 << 128 | 0x87) ^ (x >> bit & 1) * h
    return polynomial(y.to_bytes(16, "big")).to_bytes(16, "big")


def hashstream(key, msg, nonce, size):
    """The hash of msg, and `size` bytes of output."""
    if not key:
        key = bytes.fromhex("243f6a8885a308d313198a2e03707344") + bytes(16)
    elif len(key) < 32:
        key = b"".join(aes(pad(key)[:16], i.to_bytes(16, "big")) for i in range(2))
    hashed = ghash(key[:16], pad(msg) + (8 * len(msg)).to_bytes(8, "big") + bytes(8))
    derived = aes(key[16:32], nonce[:15] + b"\1")
    counters = (nonce[15:] + i.to_bytes(15, "big") for i in range(size // 16 + 1))
    return hashed, b"".join(xor(aes(derived, xor(block, hashed)), hashed) for block in counters)[:size]


def hashstreams():
    for size, key_size in zip(LENGTHS, itertools.cycle([32, 16, 0, 1, 17, 31, 40])):
        key, nonce, msg = drawn("hashstream_ga", size, key_size, 16 - size % 10, size)
        nonce += b"\xff" * (size % 10)
        nonce2 = nonce[:8] + ((int.from_bytes(nonce[8:], "big") + 1) % 2**64).to_bytes(8, "big")
        (hashed, out), (_, out2) = hashstream(key, msg, nonce, size % 200), hashstream(key, msg, nonce2, 16)
        yield {"key": key, "nonce": nonce, "msg": msg, "hash": hashed, "out": out, "nonce2": nonce2, "out2": out2}


def boxes():
    for size, ad_size in zip(LENGTHS, itertools.cycle([0, 13, 16, 70])):
        key, nonce, ad, msg = drawn("hashstream_ga_siv", size, 16 << size % 2, 16, ad_size, size)
        pair = pad(ad) + pad(msg) + little(len(ad), 8) + little(len(msg), 8)
        tag = hashstream(key, pair, nonce, 32)[1][16:] if ad else hashstream(key, msg, nonce, 16)[1]
        ct = xor(msg, hashstream(key, tag, nonce, 64 + size)[1][64:])
        case = {"key": key, "nonce": nonce, "ad": ad}
        yield case | {"msg": msg, "ct": ct, "tag": tag, "ok": 1}
        if size in (0, 33):
            yield case | {"msg": b"", "ct": ct, "tag": xor(tag, little(1 << size, 16)), "ok": 0}


SETS = {"hashstream_ga": hashstreams, "hashstream_ga_siv": boxes}

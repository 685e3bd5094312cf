"""libsodium and OpenSSL, for the scripts that draw vectors."""

import ctypes
import ctypes.util
import sys


def load(name):
    path = ctypes.util.find_library(name)
    return ctypes.CDLL(path) if path else sys.exit(f"draw.py: lib{name} is not installed")


sodium, openssl = load("sodium"), load("crypto")
assert sodium.sodium_init() >= 0


def little(number, size):
    return number.to_bytes(size, "little")


def output(function, size, *arguments):
    """What a libsodium function writes to its first argument."""
    out = ctypes.create_string_buffer(size)
    assert getattr(sodium, function)(out, *arguments) == 0
    return out.raw

"""SHA-256 and SHA-512: FIPS 180-4, sections 4.1, 4.2, 5 and 6. The width of the words tells which."""

from functools import cache

from .bits import Bits, constants, regroup

PRIMES = [n for n in range(2, 410) if all(n % d for d in range(2, n))]
ROUNDS = {32: 64, 64: 80}
# The rotations of the two capital sigmas; and of the small ones, whose last is a shift.
SIGMAS = {
    32: ((2, 13, 22), (6, 11, 25), (7, 18, 3), (17, 19, 10)),
    64: ((28, 34, 39), (14, 18, 41), (1, 8, 7), (19, 61, 6)),
}


@cache
def fraction_of_root(prime: int, degree: int, width: int) -> Bits:
    root = 0
    for bit in reversed(range(width + 4)):
        root |= ((root | 1 << bit) ** degree <= prime << degree * width) << bit
    return Bits(root % 2**width, width)


def capital_sigma(which: int, x: Bits) -> Bits:
    i, j, k = SIGMAS[x.width][which]
    return x.rotr(i) ^ x.rotr(j) ^ x.rotr(k)


def sigma(which: int, x: Bits) -> Bits:
    i, j, k = SIGMAS[x.width][2 + which]
    return x.rotr(i) ^ x.rotr(j) ^ x >> k


def compress(state: list[Bits], block: list[Bits]) -> list[Bits]:
    w, width = list(block), block[0].width
    for t in range(16, ROUNDS[width]):
        w.append(sigma(1, w[t - 2]) + w[t - 7] + sigma(0, w[t - 15]) + w[t - 16])
    a, b, c, d, e, f, g, h = state
    for word, prime in zip(w, PRIMES, strict=False):
        t1 = h + capital_sigma(1, e) + (e & f ^ ~e & g) + fraction_of_root(prime, 3, width) + word
        t2 = capital_sigma(0, a) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = t1 + t2, a, b, c, d + t1, e, f, g
    return [old + new for old, new in zip(state, (a, b, c, d, e, f, g, h), strict=True)]


def big_endian(items: list[Bits], width: int = 32) -> list[Bits]:
    return [each.byte_swapped() for each in regroup(items, width)]


def absorb(state: list[Bits], message: list[Bits]) -> list[Bits]:
    for at in range(0, len(message), 16):
        state = compress(state, message[at : at + 16])
    return state


def padding(length: int) -> list[Bits]:
    """The bytes that SHA-256 puts after so many."""
    return constants(b"\x80" + bytes((55 - length) % 64) + (8 * length).to_bytes(8, "big"), 8)


def sha256(message: list[Bits]) -> list[Bits]:
    """From words to words."""
    start = [fraction_of_root(prime, 2, 32) for prime in PRIMES[:8]]
    return absorb(start, message + big_endian(padding(4 * len(message))))


def chain_step(start: list[Bits], chain: list[Bits]) -> list[Bits]:
    """F of FIPS 205, section 11.2.1, after its first block, on a chain as ref/sha256.h lays it out."""
    text = regroup(big_endian(chain), 8)
    block = big_endian(text[:22] + text[32:] + padding(64 + 22 + 16))
    return [*chain[:5], chain[5] + Bits(1 << 16), *chain[6:8], *compress(start, block)[:4]]

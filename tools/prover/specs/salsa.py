"""Salsa20: Bernstein's "Salsa20 specification", sections 3 to 9. HSalsa20: his "Extending the Salsa20 nonce"."""

from .bits import Bits, constants

SIGMA = constants(b"expand 32-byte k")
COLUMNS = [(0, 4, 8, 12), (5, 9, 13, 1), (10, 14, 2, 6), (15, 3, 7, 11)]
ROWS = [(0, 1, 2, 3), (5, 6, 7, 4), (10, 11, 8, 9), (15, 12, 13, 14)]


def permuted(state: list[Bits], rounds: int) -> list[Bits]:
    x = list(state)
    for a, b, c, d in (COLUMNS + ROWS) * (rounds // 2):
        x[b] ^= (x[a] + x[d]).rotl(7)
        x[c] ^= (x[b] + x[a]).rotl(9)
        x[d] ^= (x[c] + x[b]).rotl(13)
        x[a] ^= (x[d] + x[c]).rotl(18)
    return x


def expanded(key: list[Bits], middle: list[Bits]) -> list[Bits]:
    return [SIGMA[0], *key[:4], SIGMA[1], *middle, SIGMA[2], *key[4:], SIGMA[3]]


def block(key: list[Bits], counter: list[Bits], nonce: list[Bits], rounds: int) -> list[Bits]:
    state = expanded(key, nonce + counter)
    return [new + old for new, old in zip(permuted(state, rounds), state, strict=True)]


def subkey(key: list[Bits], nonce: list[Bits]) -> list[Bits]:
    x = permuted(expanded(key, nonce), 20)
    return [x[i] for i in (0, 5, 10, 15, 6, 7, 8, 9)]

"""ChaCha: RFC 8439, sections 2.1 to 2.3. HChaCha20: draft-irtf-cfrg-xchacha, section 2.2."""

from .bits import Bits, constants

SIGMA = constants(b"expand 32-byte k")
COLUMNS = [(0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)]
DIAGONALS = [(0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)]


def quarter_round(a: Bits, b: Bits, c: Bits, d: Bits) -> tuple[Bits, Bits, Bits, Bits]:
    for first, second in ((16, 12), (8, 7)):
        a += b
        d = (d ^ a).rotl(first)
        c += d
        b = (b ^ c).rotl(second)
    return a, b, c, d


def permuted(state: list[Bits], rounds: int) -> list[Bits]:
    x = list(state)
    for a, b, c, d in (COLUMNS + DIAGONALS) * (rounds // 2):
        x[a], x[b], x[c], x[d] = quarter_round(x[a], x[b], x[c], x[d])
    return x


def block(key: list[Bits], counter: list[Bits], nonce: list[Bits], rounds: int) -> list[Bits]:
    state = SIGMA + key + counter + nonce
    return [new + old for new, old in zip(permuted(state, rounds), state, strict=True)]


def subkey(key: list[Bits], nonce: list[Bits]) -> list[Bits]:
    x = permuted(SIGMA + key + nonce, 20)
    return x[:4] + x[12:]

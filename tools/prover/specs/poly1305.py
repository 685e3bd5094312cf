"""Poly1305: RFC 8439, section 2.5. A piece of a message is its little-endian number and its length in bytes."""

from ..integers import Integer

P1305 = 2**130 - 5
CLAMP = 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF


def polynomial(h: Integer, r: Integer, pieces: list[tuple[Integer, int]]) -> Integer:
    """Modulo p. r is clamped."""
    for number, length in pieces:
        h = (h + number + 256**length) * r
    return h


def tag(h: Integer, s: Integer) -> Integer:
    return (h % P1305 + s) % 2**128


def padded_with_lengths(ad: list[tuple[Integer, int]], c: list[tuple[Integer, int]]) -> list[tuple[Integer, int]]:
    """Section 2.8."""
    adlen, clen = (sum(length for _, length in each) for each in (ad, c))
    return [(number, 16) for number, _ in ad + c] + [(adlen + 2**64 * clen, 16)]

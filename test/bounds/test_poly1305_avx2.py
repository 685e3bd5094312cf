"""Recomputes the bounds that kernels/poly1305/amd64-scalar.qi and avx2-*.qi state, from the largest possible operands.

Every value here is an inclusive upper bound. The steps follow the macros of the same names.
"""

import re
from pathlib import Path

import pytest

KERNELS = Path(__file__).parents[2] / "kernels" / "poly1305"
P = 2**130 - 5
WORD, QUADWORD = 2**32 - 1, 2**64 - 1
R0, R1 = 0x0FFFFFFC0FFFFFFF, 0x0FFFFFFC0FFFFFFC
S1 = R1 + R1 // 4


def stated(name, pattern):
    """The number that a source file gives at this place."""
    return int(re.search(pattern, (KERNELS / name).read_text()).group(1))


def fits(value, bits):
    if value >> bits:
        raise OverflowError(f"{value:#x} does not fit in {bits} bits")
    return value


def scalar_columns(h2):
    def high(factor):
        return QUADWORD * factor >> 64

    small = fits(high(R0) + high(S1) + h2 * S1, 64)
    top = fits(high(R1) + high(R0) + h2 * R0 + 2, 64)  # two carry chains end in it
    return small, top, fits(5 * (top >> 2), 64)


def times_2_32(limb):
    limb = [*limb[:4], fits(5 * limb[4], 32)]
    low, high = 2**26 - 2**6, [x >> 20 for x in limb]
    high[3] *= 5
    return [low + high[(j + 3) % 5] for j in range(5)]


def weights():
    """The limbs of the weights of a block's four words. A power of r is below 2^130 + 2^64."""
    words = [[2**26 - 1] * 4 + [(2**130 + 2**64) >> 104]]
    for _ in range(3):
        words.append(times_2_32(words[-1]))
    return words


def fold(column):
    """Takes each column's total over its lanes, which also bounds every single lane."""
    fits(column[4], 64)
    low_words, high_words = 4 * WORD, column[4] >> 32
    return [column[0] + high_words * (5 << 6), column[1], column[2], column[3] + (low_words << 26)]


def chunk(before, blocks):
    words = weights()
    last_words = [2 * fits(blocks // 2 * limb, 32) for limb in words[3]]
    pad_bits = fold([last_words[4] * (5 << 6)] + [limb << 6 for limb in last_words[:4]])
    column = [blocks * sum(WORD * limbs[j] for limbs in words) for j in range(5)]
    for j in range(5):
        for lane in range(4):
            even, odd = (fits(limbs[j - lane] * (5 if lane > j else 1), 32) for limbs in words[:2])
            column[j] += WORD * even + (before[lane] >> 32) * odd
    return [fits(lane + pad, 64) for lane, pad in zip(fold(column), pad_bits, strict=True)]


def largest_sum(blocks):
    """The least bound that holds for the sum made from h, and that a chunk preserves."""
    bound = [QUADWORD, 0, 0x3FFF << 12, (5 << 50) - 1]
    while (wider := list(map(max, bound, chunk(bound, blocks)))) != bound:
        bound = wider
    return chunk(bound, blocks)


def test_scalar_columns_never_carry():
    after_multiply = (2**130 + 2**64) >> 128
    h2 = stated("amd64-scalar.qi", r"h2 <= (\d+) before")
    assert after_multiply + 2 <= h2  # a block's top bit and a carry come on top
    small, top, wrapped = scalar_columns(h2)
    assert small < 10 * 2**60
    assert top <= 8 * 2**60
    assert wrapped <= 10 * 2**60
    assert (2**130 - 1) + wrapped < 2**130 + 2**64 < 2 * P
    after_step = (2**130 - 1) + (2**128 - 1) + 2**128 + wrapped + (small << 64)  # the block's top bit is the 2^128
    assert after_step >> 128 == stated("amd64-scalar.qi", r"leaves h2 <= (\d+)") <= h2


def test_weight_limbs():
    assert max(map(max, weights())) == 2**26 + stated("avx2-weights.qi", r"at most 2\^26 \+ (\d+)")


def test_the_sum_never_overflows():
    blocks = 2 * stated("avx2-weights.qi", r"const PAIRS = (\d+)")
    units = stated("avx2-chunks.qi", r"passes (\d+) units")
    assert (units - 1) << 58 < max(largest_sum(blocks)) <= units << 58


def test_a_longer_chunk_or_a_larger_h2_would_overflow():
    with pytest.raises(OverflowError):
        largest_sum(10)
    with pytest.raises(OverflowError):
        scalar_columns(11)

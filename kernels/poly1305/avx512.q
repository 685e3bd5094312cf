# SPDX-License-Identifier: 0BSD
# Poly1305 for AVX-512 with IFMA: eight lanes, and few carries.
#
# The idea. Each lane runs Horner's rule on every eighth block, with r^8, and at the end the lanes are weighed by r^8
# down to r and added up. A long message takes four groups of eight blocks in one step,
#
#   h = h r^32 + m0 r^24 + m1 r^16 + m2 r^8 + m3   (mod p = 2^130 - 5)
#
# and carries only after it. A shorter one takes two groups or one, which saves making the higher powers.
#
# Layout. Three limbs of 44 bits (avx512-limbs.qi), and a table of powers (avx512-powers.qi). Blocks that fill no group
# go first, through the integer unit, while the powers are being made. So no vector access needs a mask.
#
# Registers. Two sets of six sums, the accumulator, a group and r^32; the lower powers are memory operands.
#
# Bound. A group is 18 IFMA instructions, which two pipes of Zen 5 take in 9 cycles: 0.07 a byte.

target amd64
macros closed

include "amd64-scalar.qi"
include "avx512-limbs.qi"
include "avx512-powers.qi"
include "avx512-groups.qi"

# From these lengths it pays to use a table, and to make one.
const USE_TABLE = 128
const MAKE_TABLE = 192

stack4096 own_table
assert 8 * TABLE_BYTES == 4096

macro make_table(bytes)
  longest = bytes
  call make_weights
end

include "amd64-calls.qi"

# The Poly1305 tag of m under a one-time key.
function void qk_poly1305_mac_avx512(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
  needs avx512vl avx512bw avx512dq avx512ifma bmi2
  reads m[len]

  mac(0, tag, m, len, key)
when len >= MAKE_TABLE
  mac(1, tag, m, len, key)
end

# The tag of ad and c, each filled up to whole blocks and followed by their lengths, as in RFC 8439, section 2.8.
function void qk_poly1305_aead_avx512(uint8_t tag[16], const uint8_t *ad, size_t adlen, const uint8_t *c, size_t len,
                                    const uint8_t key[32])
  needs avx512vl avx512bw avx512dq avx512ifma bmi2
  reads ad[adlen]
  reads c[len]

  aead(tag, ad, adlen, c, len, key)
end

# Clamps r and stores what qk_poly1305_absorb_avx512 wants of it.
function void qk_poly1305_expand_avx512(uint64_t powers[92], const uint8_t r[16])
  needs avx512vl avx512bw avx512dq avx512ifma bmi2

  reg256 zero
  reg128 clamped
  clamped = mem128[r]
  clamped &= mem128[clamp_masks]
  clamp_r(r)
  weights = powers
  make_table(BY_FOUR)
  zero = 0
  for at in range(R_AT, 8 * 92, 32)
    mem256[weights + at] = zero
  end
  mem128[weights + R_AT] = clamped
  return
end

# Adds each block of m to h and multiplies by r; a partial last block gets its 1 byte. h is in radix 2^32, and comes
# back fully reduced.
function void qk_poly1305_absorb_avx512(uint32_t h[5], const uint8_t *m, size_t len, const uint64_t powers[92])
  needs avx512vl avx512bw avx512dq avx512ifma bmi2
  updates h[5]
  reads m[len]
  requires h[4] < 4
  opaque powers from qk_poly1305_expand

  absorb(h, m, len, powers, 0)
when len >= USE_TABLE
  absorb(h, m, len, powers, 1)
end

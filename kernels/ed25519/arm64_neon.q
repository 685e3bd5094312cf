# SPDX-License-Identifier: 0BSD
# The curve of Ed25519 (RFC 8032) for 64-bit ARM: multiples of the base point B, and the sum that verifies.
#
# The idea. NEON makes two field products side by side, and the integer unit a third in its shadow. An addition is three
# pairs beside two single products; a doubling is a pair and two pairs of squares beside one. A secret multiple of B
# takes 51 additions and 2 doublings, with signed combs. Verification takes 253 doublings and about 77 additions, with
# sliding windows. Each ends in one inversion, by division steps.
#
# Layout. Pairs of signed limbs in radix 2^25.5: see ../field25519/arm64-pairs.qi. The tables are those of ARMv7, and
# hold plain 32-byte numbers: 26,112 bytes of combs and 6,144 of odd multiples.
#
# Registers. NEON: the factors of a product 20, columns 4, finished limbs 4 and constants 4. The point takes the place of
# the factors from one operation to the next. A single product takes all the integer registers, so counts are in the frame.
#
# Schedule. A point operation is one region. What the integer unit makes is needed only by NEON's last product.
#
# Bound. NEON is busy for 384 cycles in a doubling and 468 in an addition on the Cortex-A53, and the slots of the A72 for
# 323 and 440. Reading a comb takes 226 cycles of the A53's loads.

target arm64
macros closed
include "../field25519/arm64.qi"
include "curve.qi"
include "neon-tables.qi"
include "arm64-points.qi"
include "arm64-comb.qi"
include "arm64-decode.qi"
include "arm64-windows.qi"

# The encoding of scalar B. Bit 255 of the scalar is ignored.
function void qk_ed25519_base_neon(uint8_t point[32], const uint8_t scalar[32])
  needs neon
  inplace point scalar

  out_address = point
  scalar_at = scalar
  call multiply_base
  call encode_point
  return
end

# The u coordinate on Curve25519 of scalar B, which is (1 + y) / (1 - y). Bit 255 of the scalar is ignored.
function void qk_ed25519_montgomery_neon(uint8_t u[32], const uint8_t scalar[32])
  needs neon
  inplace u scalar

  reg128 h_e[5], sum[5]
  const above, below = spare[:2]
  out_address = u
  scalar_at = scalar
  call multiply_base
  step "Divide F + H by F - H"
  exchange(h_e, e_h)
  limbwise(sum, f_g, +, h_e)            # size 6 at most
  store(above, sum)
  limbwise(sum, f_g, -, h_e)
  store(below, sum)
  invert_element(below, FIRST)
  times(above, above, inverse)
  pack_element(above, FIRST)
  u = out_address
  write_words(u, packed)
  return
end

# The encoding of s B - h A, in variable time, where a encodes A. Bits 253 and up of s and h are ignored. Returns 0, or
# -1 with nothing written if a is not on the curve.
function int qk_ed25519_combine_neon(uint8_t point[32], const uint8_t s[32], const uint8_t h[32], const uint8_t a[32])
  needs neon
  inplace point s
  inplace point h
  inplace point a
  public point
  public s
  public h
  public a

  int32 verdict
  int64 top
  stack2048 s_digits, h_digits
  stack10240 multiples
  assert 8 * ADDEND * POINT_MULTIPLES == 10240
  out_address = point
  start_field()
  recode_scalar(s_digits, s, 253, BASE_WIDTH)
  recode_scalar(h_digits, h, 253, POINT_WIDTH)
  decode_negatives([a, a], refuse)
  make_multiples(multiples, POINT_MULTIPLES, FIRST)
  step "Double and add"
  top = 253
  start_walk(top)
again:
  add_point_digit(h_digits, multiples, POINT_MULTIPLES, FIRST)
  add_base_digit(s_digits, odd_multiples)
  next_place(again)
  call encode_point
  verdict = 0
  return verdict
refuse:
  verdict = -1
  return verdict
end

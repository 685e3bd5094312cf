# SPDX-License-Identifier: 0BSD
# The curve of Ed25519 (RFC 8032) for the Cortex-A8: multiples of the base point B, and the sum that verifies.
#
# The idea. NEON makes two field multiplications side by side, and the formulas for this curve fall into pairs: an
# addition is four, or three and a single product if the addend is affine; a doubling is a pair, a single product and
# two pairs of squares. A secret multiple of B takes 51 additions and 2 doublings, with signed combs. Verification takes
# 253 doublings and about 77 additions, with sliding windows. Each ends in one inversion, by division steps.
#
# Layout. Signed limbs in radix 2^25.5: see ../field25519/radix.qi, which also defines sizes. The point and the
# addend are in the frame. The tables hold plain 32-byte numbers: 26,112 bytes of combs and 6,144 of odd multiples.
#
# Registers, in d registers: one factor 10, the other as it streams past 4, columns 8 to 12, finished limbs up to 8,
# and the constants 19 and 38. Only those last from one point operation to the next.
#
# Schedule. A point operation is one region. Its products are ordered so that what goes through memory is stored a
# whole product ahead of its use.
#
# Bound. The arithmetic pipe is busy for 711 cycles in a doubling, 1002 in an addition and 908 in an affine one, and
# for 180 in reading a comb.

target arm

include "../field25519/neon.qi"
include "curve.qi"
include "neon-tables.qi"
include "neon-points.qi"
include "neon-comb.qi"
include "neon-decode.qi"
include "neon-windows.qi"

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

  reg128 f[3], h[3], above[3], below[3]
  out_address = u
  scalar_at = scalar
  call multiply_base
  step "(1 + y) / (1 - y)"
  load(f, point_f)
  load(h, point_h)
  butterfly(above, below, f, h)         # size 6 at most
  store(spare[0], above)
  store(spare[1], below)
  invert_element(spare[1])
  times(spare[0], spare[0], inverse)
  pack_element(spare[0])
  u = out_address
  write_packed(u)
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
  out_address = point
  start_field()
  recode_scalar(base_digits, s, BASE_WIDTH)
  recode_scalar(point_digits, h, POINT_WIDTH)
  decode_negative(a, refuse)
  make_multiples()
  walk_digits()
  call encode_point
  verdict = 0
  return verdict
refuse:
  verdict = -1
  return verdict
end

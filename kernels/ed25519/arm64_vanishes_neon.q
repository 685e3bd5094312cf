# SPDX-License-Identifier: 0BSD
# Whether s B - c A - d R vanishes on Ed25519, for short c and d, on 64-bit ARM: verification with half the doublings.
# All inputs are public, and the time depends on them.
#
# The idea. The halves of s, c and d are four scalars of about 128 bits that share one chain of doublings. The digits
# of c and d choose among four odd multiples that are made on the spot, and those of s in fixed tables for B and
# 2^128 B. The square roots of A and R are the two sides of one pair. Nothing is inverted.
#
# Layout, registers, schedule and bound: see arm64_neon.q. A call takes about 129 doublings and 88 additions.

target arm64
macros closed
include "../field25519/arm64.qi"
include "curve.qi"
include "neon-halves-table.qi"
include "arm64-points.qi"
include "arm64-decode.qi"
include "arm64-windows.qi"

const SHORT_BITS, HALF_BITS = [160, 128]
const SHORT_WIDTH = 4
const SHORT_MULTIPLES = 1 << SHORT_WIDTH - 2

# top = the highest place at which c or d has a digit, or else that of a half of s
macro find_top(top, c_digits, d_digits)
  int64 c_at, d_at, c, d
  c_at = &c_digits
  d_at = &d_digits
  top = SHORT_BITS
again:
  c = mem8[c_at + top]
  d = mem8[d_at + top]
  c |= d
  goto found if c != 0
  top -= 1
  unsigned<? top - HALF_BITS
  goto again if !unsigned<
found:
end

# 0 if s B = c A + d R, where a and r encode A and R; -1 if not, or if either has no point. Bits 253 and up of s are
# ignored, and each y is taken modulo p.
function int qk_ed25519_vanishes_neon(const uint8_t s[32], const uint8_t c[20], const uint8_t d[20],
                                      const uint8_t a[32], const uint8_t r[32])
  needs neon
  public s
  public c
  public d
  public a
  public r

  int32 verdict
  int64 top
  reg128 difference[5]
  stack2048 s_digits, c_digits, d_digits
  stack5120 a_multiples, r_multiples
  assert 8 * ADDEND * SHORT_MULTIPLES == 5120
  start_field()
  recode_scalar(s_digits, s, 253, BASE_WIDTH)
  recode_scalar(c_digits, c, SHORT_BITS, SHORT_WIDTH)
  recode_scalar(d_digits, d, SHORT_BITS, SHORT_WIDTH)
  decode_negatives([a, r], decided)
  make_multiples(a_multiples, SHORT_MULTIPLES, FIRST)
  make_multiples(r_multiples, SHORT_MULTIPLES, SECOND)

  step "Double and add"
  find_top(top, c_digits, d_digits)
  start_walk(top)
again:
  add_point_digit(c_digits, a_multiples, SHORT_MULTIPLES, FIRST)
  add_point_digit(d_digits, r_multiples, SHORT_MULTIPLES, SECOND)
  top = place
  unsigned<? top - HALF_BITS
  goto above_s if !unsigned<
  add_base_digit(s_digits, halves_multiples)
  add_base_digit(s_digits, halves_multiples, HALF_BITS, 1 << BASE_WIDTH - 2)
above_s:
  next_place(again)

  step "Compare with the neutral point: H = F, which on the curve means x = 0"
  exchange(difference, e_h)
  limbwise(difference, f_g, -, difference)          # size 6 at most
  store(spare[0], difference)
  test_zero(spare[0], FIRST)
decided:
  verdict = -1 or 0 if !=
  return verdict
end

# SPDX-License-Identifier: 0BSD
# X25519 (RFC 7748) for 64-bit ARM: 255 steps of the Montgomery ladder, and one inversion.
#
# The idea. Each cycle NEON makes two 32 x 32-bit products and the integer unit a third. So, as Emil Lenngren proposed,
# a step is three pairs of field products on NEON beside three single ones:
#
#     (A, C) = (x2, z3) + (z2, x3)          (B, -D) = (x2, z3) - (z2, x3)
#
#     NEON                                  integer unit
#     (-DA, CB) = (A, C) (-D, B)            AA = A^2
#     (W, x3) = (CB - DA, CB + DA)^2        BB = B^2        E = AA - BB        F = AA + 121665 E
#     (x2, z3) = (AA, W) (BB, u)            z2 = E F
#
# The two points change places by exchanging the sides of (A, C) and (B, -D). Only squares see the signs that this moves.
#
# Layout. Pairs of signed limbs in radix 2^25.5: see ../field25519/arm64-pairs.qi. The two units meet in the frame.
#
# Registers. NEON: the factors of a product 20, columns 4, finished limbs 4 and constants 4. Integer unit: the factors
# 21, columns and finished limbs 7, and the constant 19. The count of steps is in the frame.
#
# Schedule. A step is one region. It ends with the sums for the next one, which fill the waits of its last carries.
#
# Bound. A step is 897 instructions: 449 cycles of the Cortex-A53's two slots, and 442 of the A72's three, where one on
# 128 bits takes two. On the Neoverse N1 the vector multiplier is busy for 294.

target arm64
macros closed
include "../field25519/arm64.qi"

const A24 = 121665

stack640 kept_a_c, kept_d_b, kept_aa, kept_bb_u, kept_z2_x3
stack256 choices                        # bit i is set if bits i and i - 1 of the scalar differ
stack64 position

# Indices of bytes that leave a pair as it is, and that exchange its sides
table uint8 sides = range(16) + [i ^ 4 for i in range(16)]

macro keep_choices(scalar)
  int64 word[4], below
  read_words(word, scalar)
  word[0] &= ~7
  word[3] &= {(1 << 62) - 1}
  word[3] |= {1 << 62}
  for i in range(4)
    if i
      below = (word[i] word[i - 1]) >> 63
    else
      below = word[0] << 1
    end
    below ^= word[i]
    mem64[&choices + {8 * i}] = below
  end
end

# a_c = (A, C) and d_b = (-D, B), also in memory. If bit 0 of `choice` is set, the points change places.
macro prepare_step(a_c, d_b, x2_z3, choice)
  reg128 z2_x3[5], flip, straight, crossed
  int64 at
  int32 four
  at = &sides
  straight crossed = mem256[at]
  four = choice.lo in bits 2 to 2
  prove
    cases swap = [[four, 2, 1, 0, 0, 1]]
  end
  16x flip = four
  straight ^= flip
  crossed ^= flip
  load(z2_x3, kept_z2_x3)
  limbwise(a_c, x2_z3, +, z2_x3)        # size 3
  limbwise(d_b, x2_z3, -, z2_x3)        # size 3
  for k in range(5)
    16x a_c[k] = a_c[k][straight]
    16x d_b[k] = d_b[k][crossed]
  end
  store(kept_a_c, a_c)
  store(kept_d_b, d_b)
end

# e = AA - BB and f = AA + 121665 e. The columns of f are below 2^43, so each is carried once, and not in a chain.
macro scale_difference(e, f)
  int64 aa[10], bb[10], sum[10], factor, over
  load_single(aa, kept_aa, WHOLE)
  load_single(bb, kept_bb_u, WHOLE)
  factor = A24
  for i in range(10)
    e[i] = aa[i] - bb[i]                # size 2
    sum[i] = aa[i] + e[i].lo signed* factor.lo
    f[i] = sum[i] & {(1 << WIDTH[i]) - 1}
    if i
      f[i] += (sum[i - 1] signed>> {WIDTH[i - 1]})
    end
  end
  over = sum[9] signed>> 25
  factor = 19
  f[0] += over.lo signed* factor.lo     # size 3 at most
end

macro ladder_step(a_c, d_b)
  reg128 da_cb[5], sums[5], w_x3[5], aa_w[5], bb_u[5], x2_z3[5]
  int64 a[10], b[10], e[10], f[10], at, index, choice
  step "(-DA, CB)"
  multiply(da_cb, a_c, d_b)
  step "AA"
  load_single(a, kept_a_c, WHOLE)
  square_single(kept_aa, WHOLE, a)
  step "(W, x3)"
  butterfly(sums, +=, da_cb)            # size 2
  square(w_x3, sums)
  store(kept_z2_x3, w_x3)
  step "BB"
  load_single(b, kept_d_b, SECOND)
  square_single(kept_bb_u, FIRST, b)
  step "(x2, z3)"
  load(aa_w, kept_aa)
  firsts(aa_w, aa_w, w_x3)
  load(bb_u, kept_bb_u)
  multiply(x2_z3, aa_w, bb_u)
  step "E and F"
  scale_difference(e, f)
  step "z2"
  multiply_single(kept_z2_x3, FIRST, e, f)
  step "The sums for the next step"
  index = position
  at = &choices
  choice = index unsigned>> 6
  choice = mem64[at + (choice << 3)]
  choice unsigned>>= index
  prepare_step(a_c, d_b, x2_z3, choice)
  negative? index -= 1
  position = index
end

# A change of places also negates B and D.
macro cut_points(a_c, d_b)
  cut A = in_registers(a_c, FIRST, 3)
  cut C = in_registers(a_c, SECOND, 3)
  cut minus_D = in_registers(d_b, FIRST, 3)
  cut B = in_registers(d_b, SECOND, 3)
  same A = in_memory(kept_a_c, FIRST, 3)
  same C = in_memory(kept_a_c, SECOND, 3)
  same minus_D = in_memory(kept_d_b, FIRST, 3)
  same B = in_memory(kept_d_b, SECOND, 3)
  let sign = 1 - 2 * swap
  let points = swapped(swap, from_sums(A, sign * B, C, -sign * minus_D))
  join
end

# The u coordinate of the clamped scalar times the point whose u coordinate is u, less its top bit.
function void qk_x25519_scalarmult_neon(uint8_t out[32], const uint8_t scalar[32], const uint8_t u[32])
  needs neon
  inplace out scalar
  inplace out u

  reg128 x2_z3[5], a_c[5], d_b[5]
  int64 words[4], n
  stack64 out_address
  step "Start from (1 : 0) and (u : 1)"
  out_address = out
  start_field()
  keep_choices(scalar)
  set(x2_z3, 0, 0)
  store(kept_z2_x3, x2_z3)
  read_words(words, u)
  unpack(kept_z2_x3, SECOND, words)
  load(a_c, kept_z2_x3)
  store(kept_bb_u, a_c)
  prove
    read x1 = in_memory(kept_bb_u, SECOND, 2)
  end
  set(x2_z3, 1, 1)
  n = 1                                 # bit 254 of the scalar is 1
  prepare_step(a_c, d_b, x2_z3, n)
  n = 254
  position = n
  prove
    cut_points(a_c, d_b)
    claim points == (1, 0, x1, 1) mod P25519
  end

  step "The ladder"
next:
  schedule arm64
    ladder_step(a_c, d_b)
  end
  prove
    cut_points(a_c, d_b)
    claim points == ladder_step(x1, from_sums(old.A, old.B, old.C, -old.minus_D)) mod P25519
  end
  goto next if !negative

  step "Divide x2 = A - z2 by z2"       # bit 0 of the scalar is 0, so the points are in their own places
  load(d_b, kept_z2_x3)
  limbwise(x2_z3, a_c, -, d_b)
  store(kept_aa, x2_z3)
  invert_element(kept_z2_x3, FIRST)
  times(kept_aa, kept_aa, inverse)
  pack_element(kept_aa, FIRST)
  out = out_address
  write_words(out, packed)
  return
end

# SPDX-License-Identifier: 0BSD
# X25519 (RFC 7748) for the Cortex-A8: 255 steps of the Montgomery ladder, and one inversion.
#
# The idea. NEON makes one 32 x 32-bit product a cycle, two at a time, so a step is arranged as five pairs:
#
#     A = x2 + z2    B = x2 - z2    C = x3 + z3    D = x3 - z3
#     DA = D A                CB = C B
#     AA = A^2                BB = B^2                  E = AA - BB
#     x3 = (DA + CB)^2        W = (DA - CB)^2
#     z3 = u W                F = AA + 121665 E
#     x2 = AA BB              z2 = E F
#
# The sum of the two points is the same in either order, so nothing is swapped: the scalar only chooses whether (A, B)
# or (C, D) is doubled. u never changes, so its rows are made once. u W and F share one chain of carries.
#
# Layout. Signed limbs in radix 2^25.5: see ../field25519/radix.qi, which also defines sizes.
#
# Registers, in d registers: one factor 10, the other as it streams past 4, columns 8 to 12, finished limbs up to 8,
# and the constants 19 and 38. x2 and z2 stay in registers from step to step.
#
# Schedule. A step is one region. Wherever a pair needs the one just before it, only one of its factors does, and the
# other is prepared while the last carries run. Everything else goes through memory a whole pair ahead of its use.
#
# Bound. A step keeps the arithmetic pipe busy for 2 x 246 + 2 x 149 + 143 + 31 = 964 cycles; 255 take 245,820.

target arm
macros closed

include "../field25519/neon.qi"

const A24 = 121665

stack384 kept_a, kept_b, kept_c, kept_d, kept_plus, kept_minus, kept_aa, kept_bb, kept_e, kept_x3
stack1152 rows_of_u                     # from row 4 down to row -4
stack256 choices                        # bit i is set if bits i and i + 1 of the scalar differ

macro keep_rows(g)
  step "The rows of u"
  reg64 wrapped[5], doubling
  reg128 row
  int32 to
  const even = halves(g) + wrapped
  set_doubling(doubling)
  for k in range(5)
    2x wrapped[k] = even[k] * wrap[0]
  end
  to = &rows_of_u
  for k in reversed(range(-4, 5))
    row.lo = even[k]
    odd_vector(row.hi, even[k], even[k - 1], doubling)
    mem128[to] aligned= row; to += 16
  end
end

macro keep_choices(scalar)
  step "Clamp the scalar, and find where its bits change"
  int32 word[8], to
  for i in range(8)
    word[i] = mem32[scalar + {4 * i}]
  end
  word[0] &= ~7
  word[7] &= ~0x80000000
  word[7] |= 0x40000000
  to = &choices
  for i in range(8)
    word[i] ^= (word[i] unsigned>> 1)
    if i < 7
      word[i] ^= (word[i + 1] << 31)
    end
    mem32[to + {4 * i}] = word[i]
  end
end

macro choose(mask, position)
  int32 at, index, word
  at = &choices
  index = position unsigned>> 5
  word = mem32[at + (index << 2)]
  word = word >>> position
  word = signed bits 0 to 0 of word
  prove
    cases swap = as_mask(word, 32)
  end
  4x mask = word
end

# h[0] = u w and h[1] = AA + 121665 E. Each is made with two columns in its lanes; then they trade halves.
macro multiply_by_constants(h, w)
  const x = halves(w)
  reg128 sum[10], row
  reg64 a24, two
  int32 from
  from = A24
  2x a24 = from
  for m in [4, 0, 1, 2, 3]
    const ours, theirs = sum[2 * m : 2 * m + 2]
    from = &rows_of_u + {16 * (4 - m)}
    for a in range(5)
      row aligned= mem128[from]; from += 16
      row_terms(ours, a == 0, x[a], row.lo, row.hi)
    end
    from = &kept_aa
    two = mem64[from + {8 * m}]
    2x theirs = (signed) two
    from = &kept_e
    two = mem64[from + {8 * m}]
    2x theirs += two signed* a24        # below 2^43
    ours.hi >=< theirs.lo
    carry(h, sum, 2 * m)
    carry(h, sum, 2 * m + 1)
  end
end

# x2 and z2 have size 1; C and D, which are kept in place of x3 and z3, have size 3 at most.
macro ladder_step(x2, z2, position)
  reg128 a[3], b[3], c[3], d[3], da[3], cb[3], aa[3], bb[3], e[3], x3[3], z3[3], w[3], f[3], mask
  step "DA and CB"
  butterfly(a, b, x2, z2)               # size 2
  store(kept_a, a)
  store(kept_b, b)
  load(d, kept_d)
  load(c, kept_c)
  multiply([da, cb], [a, b], [d, c])
  butterfly(a, b, da, cb)               # size 2
  store(kept_plus, a)
  store(kept_minus, b)

  step "AA, BB and E"
  choose(mask, position)
  load(a, kept_a)
  load(c, kept_c)
  replace(a, c, mask)
  load(b, kept_b)
  load(d, kept_d)
  replace(b, d, mask)
  square([aa, bb], [a, b])
  subtract(e, aa, bb)                   # size 2
  store(kept_aa, aa)
  store(kept_bb, bb)
  store(kept_e, e)

  step "x3 and W"
  load(a, kept_plus)
  load(b, kept_minus)
  square([x3, w], [a, b])
  store(kept_x3, x3)

  step "z3 and F"
  multiply_by_constants([z3, f], w)
  load(x3, kept_x3)
  butterfly(c, d, x3, z3)               # size 2
  store(kept_c, c)
  store(kept_d, d)

  step "x2 and z2"
  load(bb, kept_bb)
  load(e, kept_e)
  load(aa, kept_aa)
  multiply([x2, z2], [aa, f], [bb, e])
end

macro cut_points(x2, z2)
  cut x2 = in_registers(x2, 1)
  cut z2 = in_registers(z2, 1)
  cut C = in_memory(kept_c, 3)
  cut D = in_memory(kept_d, 3)
  let points = (x2, z2) + from_sums(C, D)
end

# The u coordinate of the clamped scalar times the point whose u coordinate is u, less its top bit.
function void qk_x25519_scalarmult_neon(uint8_t out[32], const uint8_t scalar[32], const uint8_t u[32])
  needs neon
  inplace out scalar
  inplace out u

  reg128 bytes[2], x2[3], z2[3], x3[3], c[3], d[3]
  int32 position
  stack32 out_address
  step "Start"
  out_address = out
  start_field()
  keep_choices(scalar)
  bytes[0] bytes[1] = mem256[u]
  unpack(x3, bytes)
  prove
    read x1 = in_registers(x3, 2)
  end
  keep_rows(x3)
  set(x2, 1)
  set(z2, 0)
  butterfly(c, d, x3, x2)               # z3 is 1 too; size 3
  store(kept_c, c)
  store(kept_d, d)

  position = 254
  prove
    cut_points(x2, z2)
    claim points == (1, 0, x1, 1) mod P25519
  end
  step "A ladder step"
step:
  schedule cortex-a8 vector=30
    ladder_step(x2, z2, position)
  end
  prove
    cut_points(x2, z2)
    claim points == ladder_step(x1, swapped(swap, (old.x2, old.z2) + from_sums(old.C, old.D))) mod P25519
    join
  end
  negative? position -= 1
  goto step if !negative

  step "x2 / z2"
  store(kept_a, x2)                     # bit 0 of the scalar is 0, so the result is the point that was doubled last
  store(kept_b, z2)
  invert_element(kept_b)
  times(kept_a, kept_a, inverse)
  pack_element(kept_a)
  out = out_address
  write_packed(out)
  return
end

# SPDX-License-Identifier: 0BSD
# Multiples of the Ed25519 base point B for AVX2, in constant time and without a doubling.
#
# The idea. Write the scalar in 64 digits of base 16 and add up one table entry for each. The scalar's four words go to
# the four lanes, and each lane sums its 16 entries alone. So the products are full, and no data crosses lanes until
# the four sums are added at the end.
#
# Digits. A nibble n stands for n - 7.5, which is never 0 and needs only eight entries and a sign. Taking 7.5 off every
# nibble takes (2^256 - 1) / 2 off the scalar, so that much, modulo the order of B, is added first.
#
# Layout. X, Y, Z and T are five vectors each, in the frame. An entry is ((y + x) / 2, (y - x) / 2, d x y); the halves
# spare the sum its doubling of Z. The table has 16 rounds of 15 vectors in 8 versions, 60 KiB, and all of it is read.
#
# Registers: see ../field25519/avx2-field.qi. Sizes are in its units.
#
# Bound. A round is 7 products and 178 other operations for four pipes, 501 cycles. With the last three sums that is
# 8,500 cycles, then a division.

target amd64
macros closed

include "avx2-points.qi"
include "avx2-base-table.qi"

const ORDER = (1 << 252) + 27742317777372353535851937790883648493
const OFFSET = ((1 << 256) - 1) * ((ORDER + 1) / 2) % ORDER
table uint64 offset = [(OFFSET >> 64 * k) % (1 << 64) for k in range(4)]

# BASE_MULTIPLES in the order round, coordinate, pair, entry, lane
const ROUND_BYTES = 3 * 5 * 8 * 32
table uint64 entries = [((n >> shift) % (1 << 26)) + ((n >> shift + 26) % (1 << 25) << 32)
                        for n, shift in [[BASE_MULTIPLES[j % 4 * 128 + j / 480 * 8 + j / 4 % 8][j / 160 % 3],
                                          j / 32 % 5 * 51]
                                         for j in range(16 * 480)]]

stack256 X[5], Y[5], Z[5], T[5], digits

# out = one of the `count` vectors at round + at, by the top bits of the choices. A 1 takes the lower half.
macro choose(out, round, at, choices, count = 8)
  if count == 1
    out = mem256[round + at]
  else
    reg256 upper
    choose(out, round, at, choices[1:], count / 2)
    choose(upper, round, at + 16 * count, choices[1:], count / 2)
    4x out = out if choices[0]<0 else upper
  end
end

# Looks up the entry for the lowest digit in each lane. Nibbles 8 to 15 take entries 0 to 7, and 7 to 0 their negatives.
macro look_up(entry, round)
  step "Look up the entries"
  reg256 nibbles, positive, choices[3], a, b, t
  nibbles = digits
  prove
    cases nibbles = [[nibbles, 64 * n, 4, 0, 0, 15] for n in range(4)]
  end
  4x positive = nibbles << 60
  for n in range(3)
    4x choices[n] = nibbles << {61 + n}
    choices[n] ^= positive
  end
  4x nibbles unsigned>>= 4
  digits = nibbles
  for k in range(5)
    choose(a, round, 256 * k, choices)
    choose(b, round, 256 * (k + 5), choices)
    4x t = a if positive<0 else b
    entry[0][k] = t
    4x t = b if positive<0 else a
    entry[1][k] = t
    choose(a, round, 256 * (k + 10), choices)
    b = mem256[two_p + {32 * min(k, 1)}]
    8x b -= a
    4x t = a if positive<0 else b
    entry[2][k] = t
  end
  prove
    for n in range(4)
      cut plus{n} = in_lane(entry[0], n, 1)
      cut minus{n} = in_lane(entry[1], n, 1)
      cut t{n} = in_lane(entry[2], n, 2)
      claim scaled(2, (minus{n}, plus{n}, t{n})) == signed_comb(nibbles[{n}], 4, 1, {64 * n} + 4 * turn)[:3] mod P25519
    end
    let turn = turn + 1
    join
  end
end

macro cut_sums(n)
  cut X{n} = in_lane(X, n, 1)
  cut Y{n} = in_lane(Y, n, 1)
  cut Z{n} = in_lane(Z, n, 1)
  cut T{n} = in_lane(T, n, 1)
end

macro product_of(out, f, g)
  copy(left, f)
  copy(right, g)
  call product
  copy(out, left)
end

# (X, Y, Z, T) += an entry, in each lane. The numbers are sizes.
macro add_entry(entry)
  step "Add the entries"
  stack256 B[5], E[5], F[5], G[5], H[5]
  copy(left, Y)
  add(left, left, X)
  copy(right, entry[0])
  call product                          # B = (Y + X) (y + x) / 2       2 * 1
  copy(B, left)
  subtract(left, Y, X)
  copy(right, entry[1])
  call product                          # A = (Y - X) (y - x) / 2       3 * 1
  add(right, left, B)
  copy(H, right)                        # H = B + A                     2
  subtract(right, B, left)
  copy(E, right)                        # E = B - A                     3
  copy(left, T)
  copy(right, entry[2])
  call product                          # C = T d x y                   1 * 2
  add(right, left, Z)
  copy(G, right)                        # G = Z + C                     2
  subtract(right, Z, left)
  copy(F, right)                        # F = Z - C                     3
  product_of(X, E, F)
  product_of(Y, G, H)
  product_of(T, E, H)
  product_of(Z, F, G)
  prove
    for n in range(4)
      cut_sums(n)
      let before = (old.X{n}, old.Y{n}, old.Z{n}, old.T{n})
      claim (X{n}, Y{n}, Z{n}, T{n}) == point_sum(before, (minus{n}, plus{n}, t{n}, 1)) mod P25519
    end
  end
end

# The four lanes of `out` = one lane of each of the four elements.
macro gather(out, elements, lane)
  for k in range(5)
    reg256 t
    for n, element in enumerate(elements)
      4x {t if n else out[k]} = mem64[&element[k] + {8 * lane}]
      if n
        out[k] = blend dwords of out[k] t by {3 << 2 * n}
      end
    end
  end
end

# final = the point whose digits are given
subroutine sum_entries
  int64 round, stop
  stack256 entry[3][5]
  for coordinate, start in zip([X, Y, Z, T], [0, 1, 1, 0])
    load_constants(left, [start] * 4)
    copy(coordinate, left)
  end
  prove
    for n in range(4)
      cut_sums(n)
    end
    let turn = 0
  end
  round = &entries
  stop = round + {16 * ROUND_BYTES}
next_round:
  look_up(entry, round)
  add_entry(entry)
  round += ROUND_BYTES
  =? round - stop
  goto next_round if !=

  # All four sums in cached form, at sizes (2, 3, 1, 2), and then one after another onto the first
  stack256 cached[4][5]
  step "Add the four lanes"
  copy(left, T)
  load_constants(right, [2 * D % P] * 4)
  call product
  prove
    for n in range(4)
      read t{n} = in_lane(left, n, 1)
      claim t{n} == 2 * D * T{n} mod P25519
    end
  end
  copy(cached[2], left)
  copy(left, Y)
  add(right, left, X)
  copy(cached[0], right)
  subtract(right, X, left)
  copy(cached[1], right)
  copy(left, Z)
  add(right, left, left)
  copy(cached[3], right)
  gather(left, [X, Y, Z, T], 0)
  for lane in range(1, 4)
    gather(right, cached, lane)
    add_cached()
    extend()
  end
  copy(final, left)
end

# final = scalar * B. Without bit 255 the scalar leaves room for the offset, which is below 2^253.
macro multiply_base(scalar)
  step "The digits of the scalar"
  int64 word[4]
  reg128 half[2]
  reg256 t
  for k in range(4)
    word[k] = mem64[scalar + {8 * k}]
  end
  word[3] <<= 1
  word[3] unsigned>>= 1
  carry? word[0] += mem64[offset]
  for k in range(1, 4)
    carry? word[k] += mem64[offset + {8 * k}] + carry
  end
  for k in range(2)
    half[k] = word[2 * k]
    half[k][1] = word[2 * k + 1]
  end
  t = half[0], half[1]
  digits = t
  call sum_entries
end

# The encoding of scalar * B. Bit 255 of the scalar is ignored.
function void qk_ed25519_base_avx2(uint8_t point[32], const uint8_t scalar[32])
  needs avx2 bmi2
  inplace point scalar

  stack64 saved_point
  saved_point = point
  multiply_base(scalar)
  encode(saved_point)
  return
end

# The Montgomery coordinate u = (1 + y) / (1 - y) of scalar * B, or 0 for the neutral point. Bit 255 is ignored.
function void qk_ed25519_montgomery_avx2(uint8_t u[32], const uint8_t scalar[32])
  needs avx2 bmi2
  inplace u scalar

  int64 y[5]
  stack64 saved_u
  saved_u = u
  multiply_base(scalar)
  from_lane(y, final, 1)
  from_lane(value, final, 2)
  for k in range(5)                     # Z + Y, below 3p, over Z + 2p - Y; all limbs below 2^53
    int64 t
    t = value[k] + y[k]
    numerator[k] = t
    t = {2 * P_LIMBS[k]}
    t -= y[k]
    value[k] += t
  end
  call divide_numerator
  u = saved_u
  store_limbs(u, value)
  return
end

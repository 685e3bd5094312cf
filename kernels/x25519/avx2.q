# SPDX-License-Identifier: 0BSD
# X25519 for AVX2: the Montgomery ladder with its four coordinates in the four lanes.
#
# The idea. A ladder step has nine products and a multiplication by 121666. Here it has two products of four lanes:
#
#   (A, B, C, D)      = (x2 + z2, x2 - z2, x3 + z3, x3 - z3)
#   (AA, BB, -DA, CB) = (A, B, -D, C) * (A, B, A, B)
#   (E, S, T)         = (AA - BB, CB + DA, CB - DA)
#   (x2, z2, x3, z3)  = (AA, BB + 121666 E, S, x1 T) * (BB, E, S, T)
#
# That leaves x1 T, which would waste three lanes. But x1 never changes, so multiplying by it is a fixed 10 x 10 matrix,
# and the lanes can share out its columns: 30 multiplications. The result and 121666 E then share one carry chain.
# The conditional swap is part of the blends that arrange the first product.
#
# Layout and registers: see ../field25519/avx2-field.qi. Sizes are in its units.
#
# Schedule. T goes through memory to reach all lanes, and x1 T to get back into one. The other lanes of the left factor
# fill the first wait, and the 19-folds of the right factor the second. Then the carry chain runs one limb ahead of the
# rows that use it.
#
# Bound. A step is 710 vector operations for four pipes, 178 cycles: 45,300 for 255 steps, then a division.

target amd64
macros closed

include "../field25519/avx2-field.qi"
include "../field25519/amd64-limbs.qi"
include "../field25519/amd64-divide.qi"

# Row i has what limb i of T contributes to each column of x1 T, four columns to a vector. The last two lanes are spare.
stack256 matrix[10][3]

# The left factor of the second product, before its carries: three lanes of each column, and the fourth lanes apart.
stack256 three_lanes[10], x1_t[3]

# Fills the matrix from x1, whose limbs are exact. No entry reaches 19 * 2^26.
#
# The matrix is constant along its diagonals, but for the doubling in odd rows. So row i is a window, from word 10 - i
# on, into one of two strips that hold 19 x1, x1 and two zeros.
macro make_matrix(x1)
  step "The matrix of x1"
  stack1408 strip[2]
  for j in range(10)
    int64 limb, wrapped
    limb = x1[j / 2]
    if j % 2
      limb unsigned>>= 26
    else
      limb &= {(1 << 26) - 1}
    end
    wrapped = limb * 19
    for parity in range(2)
      if parity and j % 2
        limb += limb
        wrapped += wrapped
      end
      mem64[&strip[parity] + {8 * j}] = wrapped
      mem64[&strip[parity] + {8 * j + 80}] = limb
    end
  end
  for parity in range(2)
    mem64[&strip[parity] + 160] = 0
    mem64[&strip[parity] + 168] = 0
  end
  for i in range(10)
    for part in range(3)
      reg256 t
      t = mem256[&strip[i % 2] + {8 * (10 - i) + 32 * part}]
      matrix[i][part] = t
    end
  end
end

# products = (A, B, -D, C) * (A, B, A, B), at sizes (2, 3, 3, 2) and (2, 3, 2, 3). `swap` is all ones to exchange the
# two points first, and otherwise 0. The point that is to be doubled gets its sum first, the other its difference.
macro first_product(products, state, swap)
  step "First product"
  table uint32 unswapped = [1, 1, -1, -1, -1, -1, 1, 1]
  table uint64 upper_half = [0, 0, -1, -1]
  reg256 left[5], right[5], signs, bias[2], from_other, sums, other
  signs = swap ^ mem256[unswapped]
  8x signs -= swap
  8x bias[1] = signs signed>> 31
  bias[0] = bias[1] & mem256[two_p]
  bias[1] &= mem256[two_p + 32]
  from_other = swap ^ mem256[upper_half]
  for k in range(5)
    2x 4x other = state[k][2,3,0,1]
    8x sums = times_sign(state[k], signs)
    8x other += bias[min(k, 1)]
    8x sums += other
    other = sums[2,3],sums[0,1]
    4x left[k] = other if swap<0 else sums
    4x right[k] = other if from_other<0 else sums
  end
  multiply(products, left, right)
end

# Keeps the right factor (BB, E, S, T), at sizes (1, 3, 3, 2). The three lanes are (AA, BB + 121666 E, S), below 2^45.
macro prepare_factors(products)
  step "The factors of the second product"
  const ZERO = 0x80
  table uint64 multiples = [0, 121666, 1, 0]
  table uint8 two_lanes = [4 * (b / 32) + b % 16 if b % 32 < 16 and b % 8 < 4 else ZERO for b in range(64)]
  reg256 right[5], sum, t
  butterfly(right, products, [0, -1, -1, 1])
  for k in range(5)
    factor[2 * k] = right[k]
  end
  for i in range(10)
    if i % 2
      4x right[i / 2] unsigned>>= 32
      factor[i] = right[i / 2]
    end
    4x sum = right[i / 2] * mem256[multiples]
    t = shuffle bytes of products[i / 2] by mem256[two_lanes + {32 * (i % 2)}]          # limb i of (AA, BB, 0, 0)
    4x sum += t
    three_lanes[i] = sum
  end
end

# The columns of x1 T. They are below 124.5 * 2.01 * 2^52 < 2^60, and column 9 is below 21 * 2^51.
macro times_x1()
  step "x1 T"
  reg256 limb[10], sum[2], t
  for part in range(3)
    for i in range(10)
      if part == 0
        8x limb[i] = mem32[&factor[i / 2 * 2] + {24 + i % 2 * 4}]
      end
      if i < 2
        4x sum[i] = limb[i] * matrix[i][part]
      else
        4x t = limb[i] * matrix[i][part]
        4x sum[i % 2] += t
      end
    end
    4x t = sum[0] + sum[1]
    x1_t[part] = t
  end
end

# Limb i of the left factor, exact, by one more step of its carry chain.
macro left_limb(limb, i, excess)
  4x limb = mem64[&x1_t[i / 4] + {8 * (i % 4)}]
  limb = blend dwords of limb three_lanes[i] by 0x3f
  if i
    4x limb += excess
  end
  4x excess = limb unsigned>> WIDTH[i]
  limb &= mem256[limb_masks + {32 * (i % 2)}]
end

# state = the left factor, at size 1, times the right one.
#
# The chain's last carry is below 2^31. It wraps into limb 0, which passes less than 2^10 to limb 1, so those two rows
# come last.
macro second_product(state)
  step "Second product"
  reg256 limb[10], excess, t
  stack256 early[2]
  for j in reversed(range(1, 10))
    t = factor[j]
    keep_19_fold(j, t)
  end
  for i in range(10)
    left_limb(limb[i], i, excess)
    if i < 2
      early[i] = limb[i]
    elif i == 3
      for j in range(10)
        4x column[(2 + j) % 10] = limb[2] * {factor[j] if 2 + j < 10 else factor_19[j]}
      end
    elif i > 3
      add_row(i - 1, limb[i - 1])
    end
  end
  4x limb[0] = excess * mem256[nineteen]
  4x limb[0] += early[0]
  4x limb[1] = limb[0] unsigned>> 26
  limb[0] &= mem256[limb_masks]
  4x limb[1] += early[1]
  for i in [9, 0, 1]
    add_row(i, limb[i])
  end
  carry_columns(state)
end

# bits = the scalar, clamped
macro clamp(bits, scalar)
  step "Clamp the scalar"
  table uint64 top_word = [(1 << 63) - 1, 1 << 62]
  for k in range(4)
    bits[k] = mem64[scalar + {8 * k}]
  end
  bits[0] &= -8
  bits[3] &= mem64[top_word]
  bits[3] |= mem64[top_word + 8]
end

# Shifts the next bit to the top. The points change places if it differs from the one before; since the last bit is 0,
# they end where they began.
macro next_swap(swap, bits)
  step "The next bit"
  int64 differ
  reg128 t
  differ = bits[3]
  carry? bits[0] += bits[0]
  for word in bits[1:]
    carry? word += word + carry
  end
  differ ^= bits[3]
  differ signed>>= 63
  prove
    cases swap = as_mask(differ, 64)
  end
  t = differ
  8x swap = t[0]
end

macro cut_points(state)
  cut x2 = in_lane(state, 0, 1)
  cut z2 = in_lane(state, 1, 1)
  cut x3 = in_lane(state, 2, 1)
  cut z3 = in_lane(state, 3, 1)
end

# The u coordinate of scalar * (u, ...), as in RFC 7748: the scalar is clamped, and bit 255 of u is ignored.
function void qk_x25519_scalarmult_avx2(uint8_t out[32], const uint8_t scalar[32], const uint8_t u[32])
  needs avx2 bmi2
  inplace out scalar
  inplace out u

  table uint64 ones = [1, 0, 0, 1] + [0] * 4
  int64 x[5], bits[4], steps
  reg256 state[5], products[5], swap
  stack256 result[5]
  stack64 saved_out, x2[5]
  saved_out = out
  clamp(bits, scalar)
  load_limbs(x, u)
  for k in range(5)                     # (x2, z2, x3, z3) = (1, 0, x1, 1)
    to_lanes(state[k], x[k])
    state[k] = blend dwords of state[k] mem256[ones + {32 * min(k, 1)}] by 0xcf
  end
  prove
    read x1 = in_limbs(x, LOW_51)
    cut_points(state)
    claim (x2, z2, x3, z3) == (1, 0, x1, 1) mod P25519
  end
  make_matrix(x)

  steps = 255
next_step:
  next_swap(swap, bits)
  first_product(products, state, swap)
  prepare_factors(products)
  times_x1()
  second_product(state)
  prove
    cut_points(state)
    claim (x2, z2, x3, z3) == ladder_step(x1, swapped(swap, (old.x2, old.z2, old.x3, old.z3))) mod P25519
    join
  end
  =? steps -= 1
  goto next_step if !=

  copy(result, state)
  from_lane(x, result, 0)
  move(x2, x)
  from_lane(x, result, 1)
  divide(x, x2)
  out = saved_out
  store_limbs(out, x)
  return
end

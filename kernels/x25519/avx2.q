# X25519 for AVX2: the Montgomery ladder with its four coordinates in the four lanes.
#
# The idea. A ladder step has nine products and a multiplication by 121666. Here it has two products of four lanes:
#
#   (A, B, C, D)     = (x2 + z2, x2 - z2, x3 + z3, x3 - z3)
#   (AA, BB, CB, DA) = (A, B, C, D) * (A, B, B, A)
#   (E, S, T)        = (AA - BB, CB + DA, CB - DA)
#   (x2, z2, x3, z3) = (AA, BB + 121666 E, S, x1 T) * (BB, E, S, T)
#
# That leaves x1 T, which would waste three lanes. But x1 never changes, so multiplying by it is a fixed 10 x 10 matrix,
# and the lanes can share out the columns: 30 multiplications. The result and 121666 E then share one carry chain.
# The conditional swap is part of the two permutations that the first product needs anyway.
#
# Layout and registers: see ../field25519/avx2-field.qi. Sizes are in its units.
#
# Schedule. The second product goes row by row, and its carry chain hands over each limb of the left factor just
# before the row that needs it.
#
# Bound. A step is about 700 vector operations for four pipes, 175 cycles: 44,600 for 255 steps, then a division.

include "../field25519/avx2-field.qi"
include "../field25519/amd64-limbs.qi"
include "../field25519/amd64-divide.qi"

# The matrix of x1 is constant along its diagonals, but for the doubling in odd rows. Row i is therefore a window,
# from word 10 - i on, into one of two strips: 19 x1, then x1, then two words that fill the last vector.
const STRIP = 22
stack1408 strip[2]

table uint32 lane_pairs = [0, 1, 2, 3, 4, 5, 6, 7] + [0, 1, 2, 3, 2, 3, 0, 1]
table uint64 a24 = [0, 121666, 1, 0]

# Fills the strips from x1, whose limbs are exact. No entry reaches 19 * 2^26.
macro make_strips(x1)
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
end

# The columns of x1 T, four to a vector, for T in lane 3 of the kept factor. They are below 124.5 * 3.01 * 2^52 < 2^61.
macro times_x1(columns)
  reg256 sum[3], limb, t
  for n, i in enumerate([2 * READY[n / 2] + n % 2 for n in range(10)])
    8x limb = mem32[&factor[i] + 24]
    for part in range(3)
      4x {t if n else sum[part]} = limb * mem256[&strip[i % 2] + {8 * (10 - i) + 32 * part}]
      if n
        4x sum[part] += t
      end
    end
  end
  for part in range(3)
    columns[part] = sum[part]
  end
end

# Column i of (AA, BB + 121666 E, S, x1 T), before carries. In lane 1 it is below 2^45.
macro left_column(out, i, squares, x1_t)
  reg256 t
  table uint8 pick = [4 * (i % 2) + b % 4 + b / 8 * 8 if b < 16 and b % 8 < 4 else 0x80 for b in range(32)]
  out = factor[i]
  4x out *= mem256[a24]
  t = squares[i / 2]
  shuffle bytes of t by mem256[pick]
  4x out += t
  4x t = mem64[&x1_t[i / 4] + {8 * (i % 4)}]
  out = blend dwords of out t by 0xc0
end

# `swap` has 4 in every word to exchange the two points first, and otherwise 0.
macro ladder_step(state, swap)
  reg256 left[5], right[5], products[5], order[2]
  stack256 squares[5], x1_t[3]

  # (A, B, C, D) * (A, B, B, A), at sizes (2, 3, 2, 3) and (2, 3, 3, 2)
  for side in range(2)
    order[side] = swap ^ mem256[lane_pairs + {32 * side}]
  end
  for k in READY
    reg256 sums
    butterfly(sums, state[k], [1, -1, 1, -1], k)
    8x left[k] = sums[order[0]]
    8x right[k] = sums[order[1]]
  end
  multiply(products, left, right)

  # The right factor (BB, E, S, T), at sizes (1, 3, 2, 3)
  for k in READY
    reg256 odd
    squares[k] = products[k]
    butterfly(right[k], products[k], [0, -1, 1, -1], k)
    4x odd = right[k] unsigned>> 32
    keep_limb(2 * k, right[k], 1)
    keep_limb(2 * k + 1, odd, 1)
  end
  times_x1(x1_t)

  # The left factor, limb by limb
  reg256 limb, excess
  stack256 late[2]
  for i in range(10)
    left_column(limb, i, squares, x1_t)
    if i
      4x limb += excess
    end
    4x excess = limb unsigned>> WIDTH[i]
    limb &= mem256[limb_masks + {32 * (i % 2)}]
    if i < 2
      late[i] = limb
    elif i == 2
      for j in range(10)
        4x column[(2 + j) % 10] = limb * {factor[j] if j < 8 else factor_19[j]}
      end
    else
      add_row(i, limb)
    end
  end
  4x limb = excess * mem256[nineteen]
  4x limb += late[0]
  4x excess = limb unsigned>> 26
  limb &= mem256[limb_masks]
  add_row(0, limb)
  4x limb = excess + late[1]
  add_row(1, limb)
  carry_columns(state)
end

# The u coordinate of scalar * (u, ...), as in RFC 7748: the scalar is clamped, and bit 255 of u is ignored.
function void qk_x25519_scalarmult_avx2(uint8_t out[32], const uint8_t scalar[32], const uint8_t u[32])
  needs avx2 bmi2

  int64 x[5], bits[4], steps
  reg256 state[5]
  stack256 result[5]
  stack64 saved_out, x2[5]
  saved_out = out

  # (x2, z2, x3, z3) = (1, 0, x1, 1)
  load_limbs(x, u)
  for k in range(5)
    table uint64 ones = [k == 0, 0, 0, k == 0]
    to_lanes(state[k], x[k])
    state[k] = blend dwords of state[k] mem256[ones] by 0xcf
  end
  make_strips(x)

  # The points change places wherever a bit differs from the one before. The last bit is 0, which puts them back.
  for k in range(4)
    bits[k] = mem64[scalar + {8 * k}]
  end
  bits[0] &= -8
  bits[3] <<= 2
  bits[3] unsigned>>= 2
  int64 top, before
  top = {1 << 62}
  bits[3] |= top
  steps = 255
next_step:
  int64 differ
  reg128 t
  reg256 swap
  before = bits[3]
  carry? bits[0] += bits[0]
  for word in bits[1:]
    carry? word += word + carry
  end
  before ^= bits[3]
  before signed>>= 63
  before &= 4
  t = before
  8x swap = t[0]
  ladder_step(state, swap)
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

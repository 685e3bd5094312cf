# SPDX-License-Identifier: 0BSD
# X25519 for AVX-512 IFMA: a ladder step in two products of eight lanes.
#
# The idea. The ladder is one chain, so what counts is how many products follow each other. (A, B) are x + z and x - z
# of the last double, and (C, D) those of the last sum. A prime marks a multiple by x1, and c is 121665. Keeping
# (C', D') as well makes the product with x1 a matter of two more lanes:
#
#   (AA, BB, BB, AA, CB, DA, CB', DA')  = (A, B, B, A, C, D, C', D') * (A, B, B, A, B, A, B, A)
#   (AA, E, BB, -E, S, T, S', T')       = sums and differences of neighbours
#   (.., x3, z3, x3', z3')              = that * (AA, c E, BB, -(c + 1) E, S, T', S, T')
#   (A, -, -, B, C, D, C', D')          = sums and differences of neighbours
#
# The double's x2 and z2 never appear: their sum is AA^2 + c E^2, and their difference BB^2 - (c + 1) E^2. The sum of two
# points does not depend on their order, so the conditional swap only chooses what the first four lanes square.
#
# Layout and bounds: see ../field25519/avx512-field.qi. Everything stays in registers.
#
# Bound. A step has 123 multiplications, 62 cycles on the two pipes of a Zen 5. But each product waits for the sums,
# carries and permutations of the one before, and they add about as much again. A division ends the work.

target amd64
macros closed

include "../field25519/avx512-field.qi"
include "../field25519/amd64-divide.qi"
include "avx512-step.qi"

# bits = the scalar, clamped
macro clamp(bits, scalar)
  table uint64 top_word = [(1 << 63) - 1, 1 << 62]
  for k in range(4)
    bits[k] = mem64[scalar + {8 * k}]
  end
  bits[0] &= -8
  bits[3] &= mem64[top_word]
  bits[3] |= mem64[top_word + 8]
end

# Shifts the next bit to the top. `swap` = all ones if it differs from the one before, and otherwise 0.
macro next_swap(swap, bits)
  int64 differ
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
  8x swap = differ
end

macro cut_points(state)
  cut A = in_limbs_of_lane(state, TIGHT, 0)
  cut B = in_limbs_of_lane(state, TIGHT, 3)
  cut C = in_limbs_of_lane(state, TIGHT, 4)
  cut D = in_limbs_of_lane(state, TIGHT, 5)
  cut x1_C = in_limbs_of_lane(state, TIGHT, 6)
  cut x1_D = in_limbs_of_lane(state, TIGHT, 7)
  keep x1_C == x1 * C mod P25519
  keep x1_D == x1 * D mod P25519
end

# The u coordinate of scalar * (u, ...), as in RFC 7748: the scalar is clamped, and bit 255 of u is ignored.
function void qk_x25519_scalarmult_avx512(uint8_t out[32], const uint8_t scalar[32], const uint8_t u[32])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  inplace out scalar
  inplace out u

  int64 x[5], bits[4], steps
  reg512 state[5], left[5], right[5], swap
  mask64 x1_left, x1_right
  stack512 result[5]
  stack64 saved_out, numerator[5]
  step "Load the scalar and x1"
  saved_out = out
  clamp(bits, scalar)
  load_limbs(x, u)
  prove
    read x1 = in_limbs(x, LOW_51)
  end
  load_step_constants()
  step "Start from (1 : 0) and (x1 : 1), by a product that gives x1^2 too"
  load_elements(left, [1, 0, 1, 0, 0, 1, 0, 0])
  load_elements(right, [1, 0, 1, 0, 1, 1, 0, 1])
  load_mask(x1_left, 0xd0)
  load_mask(x1_right, 0x40)
  for k in range(5)
    8x left[k] = x[k] where x1_left
    8x right[k] = x[k] where x1_right
  end
  second_product(state, left, right)
  prove
    cut_points(state)
    claim from_sums(A, B, C, D) == (1, 0, x1, 1) mod P25519
  end

  step "The ladder"
  steps = 255
  align 32
next_step:
  next_swap(swap, bits)
  ladder_step(state, swap)
  prove
    cut_points(state)
    claim from_sums(A, B, C, D) == ladder_step(x1, swapped(swap, from_sums(old.A, old.B, old.C, old.D))) mod P25519
    join
  end
  =? steps -= 1
  goto next_step if !=

  step "x / z = (A + B) / (A - B)"
  copy(result, state)
  lanes_to_fraction(numerator, x, result, 0, 3)
  divide(x, numerator)
  out = saved_out
  store_limbs(out, x)
  return
end

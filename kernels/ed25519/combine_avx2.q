# SPDX-License-Identifier: 0BSD
# s B - h A on Ed25519 for AVX2: the heart of verification. All inputs are public, and the time depends on them.
#
# The idea. One chain of doublings serves both scalars. Each is written in sparse signed digits, odd or 0: h with one
# in six places on average, from a table of A, 3 A, ... 15 A made on the spot, and s with one in nine places, from a
# fixed table of B, 3 B, ... 127 B. The chain is serial, so the four lanes hold the coordinates of a single point.
#
# Layout and registers: see avx2-points.qi. The square root that decodes A is serial too, and runs in the integer unit.
#
# Bound. A doubling is 513 vector operations for four pipes and a sum 572: 44,000 cycles for 253 of the one and about
# 80 of the other. The root's 251 squarings take 15 multiplications each, and a division ends the work.

target amd64
macros closed

include "avx2-points.qi"
include "avx2-odd-table.qi"

const ROOT_OF_MINUS_1 = 0x2b8324804fc1df0b2b4d00993dfbd7a72f431806ad2fe478c4ee1b274a0ea0b0
assert (ROOT_OF_MINUS_1 * ROOT_OF_MINUS_1 + 1) % P == 0

# Digits lie between -2^(window - 1) and 2^(window - 1). A scalar of 253 bits may need a digit in place 253.
const A_WINDOW = 5
const B_WINDOW = 8
const PLACES = 254
const POINT_BYTES = 160

# ODD_MULTIPLES[entry][lane], in the order entry, pair, lane
table uint64 b_multiples = [((n >> shift) % (1 << 26)) + ((n >> shift + 26) % (1 << 25) << 32)
                            for n, shift in [[ODD_MULTIPLES[j / 20][j % 4], j / 4 % 5 * 51]
                                             for j in range(20 << B_WINDOW - 2)]]

stack10240 a_multiples
assert 8 * POINT_BYTES << A_WINDOW - 2 == 10240

# ---- Decoding

macro times_constant(number)
  times([(number >> 51 * k) & LOW_51 for k in range(5)])
end

# value = 2p - value, for limbs up to 2^52 - 38. The result's are below 2^52.
macro negate_value()
  for limb, p_limb in zip(value, P_LIMBS)
    int64 t
    t = {2 * p_limb}
    t -= limb
    limb = t
  end
end

# Sets `=` if value + other = 0 (mod p), for limbs below 2^61. Uses up the value.
macro test_sum(other)
  for limb, term in zip(value, other)
    limb += term
  end
  freeze(value)
  for limb in value[1:]
    =? value[0] |= limb
  end
end

# left = the point that is encoded at `address`, extended. Jumps to `failure` if there is none.
#
# x^2 = u / v, where u = y^2 - 1 and v = d y^2 + 1. Try x = u (u v)^((p - 5) / 8), for which v x^2 is u times a fourth
# root of unity. If that is 1, x is right; if it is -1, x lacks a factor sqrt(-1); otherwise u / v is no square.
macro decode(address, failure)
  step "Decode"
  stack64 x[5], y[5], u[5], v[5], check[5], last_byte
  int64 t
  t = mem8[address + 31]
  last_byte = t
  load_limbs(value, address)
  move(y, value)
  square()
  move(v, value)
  for limb, minus_one in zip(value, [P_LIMBS[0] - 1] + P_LIMBS[1:])
    t = minus_one
    limb += t
  end
  move(u, value)                        # limbs below 2^52 + 2^16
  move(value, v)
  times_constant(D)
  value[0] += 1
  move(v, value)
  times(u)
  power_for_root()
  times(u)
  move(x, value)
  square()
  times(v)
  move(check, value)
  negate_value()
  test_sum(u)
  goto root if =
  move(value, check)
  test_sum(u)
  goto failure if !=
  move(value, x)
  times_constant(ROOT_OF_MINUS_1)
  move(x, value)
root:
  move(value, x)
  freeze(value)
  t = last_byte
  t unsigned>>= 7
  t ^= value[0]
  =? t & 1
  goto signed if =
  negate_value()
  freeze(value)
signed:
  move(x, value)
  times(y)                              # limbs below 2^51 + 2^16, which is size 1
  load_constants(left, [0, 0, 1, 0])
  for k in range(5)
    for lane, element in [[0, x], [1, y], [3, value]]
      reg256 pair
      t = element[k]
      to_lanes(pair, t)
      left[k] = blend dwords of left[k] pair by {3 << 2 * lane}
    end
  end
end

# ---- Digits

# Writes a byte for each place of the scalar at `address`, without its bits from 253 up.
#
# After a digit, what is left to write is the higher bits plus a carry. The next digit stands at the first bit that
# differs from the carry, and takes a whole window.
macro recode(digits, address, window)
  step "Recode {digits}"
  stack512 bits
  reg256 t
  int64 from, to, place, borrowed, word, skip
  table uint64 low_253 = [-1, -1, -1, (1 << 61) - 1]
  t = mem256[address]
  t &= mem256[low_253]
  mem256[&bits] = t
  t = 0
  mem256[&bits + 32] = t
  for at in range(0, 256, 32)
    mem256[&digits + at] = t
  end
  from = &bits
  to = &digits
  place = 0
  borrowed = 0                          # -1 while there is a carry
search:
  skip = place
  skip unsigned>>= 3
  word = mem64[from + skip]
  skip = place
  skip &= 7
  word = word unsigned>> skip           # 57 bits at least
  skip = word
  skip ^= borrowed
  =? (uint32) skip & skip
  goto found if !=
  place += 32
  goto next
found:
  skip = trailing_zeros(skip)
  place += skip
  word = word unsigned>> skip
  word |= 1                             # the bit and the carry add up to 1
  word <<= {64 - window}
  borrowed = word
  borrowed signed>>= 63
  word signed>>= {64 - window}
  mem8[to + place] = word
  place += window
next:
  unsigned<? place - PLACES
  goto search if unsigned<
end

# ---- The chain

# a_multiples = A, 3 A, ... in cached form, for the extended point A in `left`.
macro make_multiples()
  step "The multiples of A"
  int64 entry, stop
  stack256 point[5], twice[5]
  copy(point, left)
  double()
  extend()
  cache()
  copy(twice, left)
  copy(left, point)
  prove
    let multiples = ()
  end
  entry = &a_multiples
  stop = entry + {POINT_BYTES << A_WINDOW - 2}
next_entry:
  cache()
  prove
    let multiples = multiples + ((-negated_minus, plus, t, z),)
  end
  for k in range(5)
    mem256[entry + {32 * k}] = left[k]
  end
  entry += POINT_BYTES
  =? entry - stop
  goto done if =
  copy(left, point)
  copy(right, twice)
  add_cached()
  extend()
  copy(point, left)
  goto next_entry
done:
end

# Adds `sign` times the digit at `place` times a point to the extended point in hand, from that point's odd multiples.
macro add_digit(digits, place, multiples, window, sign)
  step "Add a digit of {digits}"
  int64 digit, entry, start
  start = &digits
  digit = *(int8 *) (start + place)
  =? digit & digit
  goto done if =
  prove
    cases n = odd_digit(digit, 64, 1 << window - 2)
    let digit = {sign} * (2 * n + 1)
  end
  entry = digit
  negative? entry = -entry
  entry = digit if negative
  entry *= {POINT_BYTES / 2}            # the entry for an odd n starts n - 1 half points in
  start = &multiples
  entry += start
  for k in range(5)
    right[k] = mem256[entry + {32 * k - POINT_BYTES / 2}]
  end
  negative? digit & digit
  if sign > 0
    goto chosen if !negative
  else
    goto chosen if negative
  end
  for k in range(5)                     # the negative, with all four coordinates negated: sizes (1, 1, 1, 2)
    right[k] = right[k][1,0,2,3]
  end
  weigh(right, right, [1, 1, 1, -1])
chosen:
  prove
    cut_cached(right, 3)
    let entry = scaled(1 + 2 * (digit // 256), cached)
    if sign > 0
      claim entry == addend(base_multiple(digit)) mod P25519
    else
      claim entry == signed_entry(multiples, digit, 2) mod P25519
    end
    join
  end
  add_cached()
  extend()
done:
end

# The encoding of s B - h A, where `a` encodes A. Bits 253 and up of s and h are ignored, and y is taken modulo p.
# Returns 0, or else -1 without writing if the curve has no point with this y.
function int qk_ed25519_combine_avx2(uint8_t point[32], const uint8_t s[32], const uint8_t h[32], const uint8_t a[32])
  needs avx2 bmi2
  inplace point s
  inplace point h
  inplace point a
  public point
  public s
  public h
  public a

  int64 place, status
  stack64 saved_point
  stack2048 s_digits, h_digits
  saved_point = point
  recode(s_digits, s, B_WINDOW)
  recode(h_digits, h, A_WINDOW)
  decode(a, no_point)
  make_multiples()

  load_constants(left, [0, 1, 1, 0])
  place = {PLACES - 1}
  goto add_digits
next_place:
  double()
  extend()
add_digits:
  add_digit(h_digits, place, a_multiples, A_WINDOW, -1)
  add_digit(s_digits, place, b_multiples, B_WINDOW, 1)
  negative? place -= 1
  goto next_place if !negative

  copy(final, left)
  encode(saved_point)
  status = 0
  return status
no_point:
  status = -1
  return status
end

# SPDX-License-Identifier: 0BSD
# Eight X25519 exchanges for AVX-512 IFMA, one in each lane.
#
# The idea. Each lane runs the ladder of RFC 7748 alone. The sum of two points does not depend on their order, so they
# never change places: the first is always the last double and the second the last sum, and a mask picks the one to
# double. The lanes meet only at the end, where one division in the integer unit serves them all.
#
# Layout and bounds: see ../field25519/avx512-field.qi. Between steps the points are (A, B) and (C, D), the tight sums
# and differences of their x and z.
#
# Registers. A product takes up to 23 beside the constants, so all but one waiting element are in the frame.
#
# Schedule. Each result is carried after the next product has been issued, so that the two overlap.
#
# Bound. A step has 5 products of 55 multiplications, 4 squares of 35, and 22 more: 219 cycles on the two pipes of a
# Zen 5, and 7,000 for the 255 steps of one exchange.

target amd64
macros closed

include "../field25519/avx512-field.qi"
include "../field25519/amd64-divide.qi"
include "avx512-lanes.qi"

# words[k] = word k of each of the eight strings of 32 bytes
macro load_words(words, address)
  table uint64 lanes = [4 * (j % 4) + j / 4 for j in range(16)]
  reg512 rows[4], halves[2][2]
  for n in range(4)
    rows[n] = mem512[address + {64 * n}]
  end
  for n in range(2)
    for k in range(2)
      halves[n][k] = mem512[lanes + {64 * k}]
      8x halves[n][k] = (rows[2 * n + 1] rows[2 * n])[halves[n][k]]
    end
  end
  for k in range(4)
    4x words[k] = halves[0][k / 2][{2 * (k % 2)},{2 * (k % 2) + 1}]halves[1][k / 2][{2 * (k % 2)},{2 * (k % 2) + 1}]
  end
end

macro store_words(address, words)
  table uint64 lanes = [4 * (j % 4) + j / 4 for j in range(16)]
  reg512 row, halves[2]
  for n in range(2)
    for k in range(2)
      4x halves[k] = words[2 * k][{2 * n},{2 * n + 1}]words[2 * k + 1][{2 * n},{2 * n + 1}]
    end
    for k in range(2)
      row = mem512[lanes + {64 * k}]
      8x row = (halves[1] halves[0])[row]
      mem512[address + {128 * n + 64 * k}] = row
    end
  end
end

# x = the eight numbers at `address`, without bit 255
macro load_lanes(x, address)
  reg512 words[4], t
  load_words(words, address)
  x[0] = words[0] & limb_mask
  for k in range(1, 5)
    8x x[k] = words[k - 1] unsigned>> {64 - 13 * k}
    if k < 4
      8x t = words[k] << {13 * k}
      x[k] |= t
    end
    x[k] &= limb_mask
  end
end

# Writes a frozen x, and uses it up.
macro store_lanes(address, x)
  reg512 t
  for k in range(4)
    8x t = x[k + 1] << {51 - 13 * k}
    if k
      8x x[k] unsigned>>= {13 * k}
    end
    x[k] |= t
  end
  store_words(address, x[:4])
end

# Bit n of `changes` says whether bits n and n + 1 of the clamped scalar differ.
macro find_changes(changes, scalars)
  table uint64 clamping = [(1 << 64) - 8, (1 << 62) - 1, 1 << 62]
  reg512 words[4], t, above
  load_words(words, scalars)
  8x words[0] &= mem64[clamping]
  8x words[3] &= mem64[clamping + 8]
  8x words[3] |= mem64[clamping + 16]
  for k in range(4)
    8x t = words[k] unsigned>> 1
    t ^= words[k]
    if k < 3
      8x above = words[k + 1] << 63
      t ^= above
    end
    mem512[&changes + {64 * k}] = t
  end
end

# Eight times qk_x25519_scalarmult, on strings of 32 bytes that lie one after the other.
function void qk_x25519_eight_avx512(uint8_t out[256], const uint8_t scalars[256], const uint8_t u[256])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  inplace out scalars
  inplace out u

  int64 word, first_word, bit
  reg512 x[5], z[5], t, wanted
  mask64 swap
  stack2048 changes
  stack64 saved_out
  step "Load the scalars and the points"
  saved_out = out
  load_field_constants()
  find_changes(changes, scalars)
  load_lanes(x, u)
  start_ladder(x)

  step "The ladder"
  first_word = &changes
  word = first_word + 192
  bit = {1 << 62}
next_step:
  t = mem512[word]
  8x wanted = bit
  8x swap = (t & wanted != 0)
  step_lanes(swap)
  bit >>>= 1
  negative? bit & bit
  goto next_step if !negative
  word -= 64
  unsigned<? word - first_word
  goto next_step if !unsigned<

  step "Divide and store"
  finish_ladder(x, z)
  divide_lanes(x, z)
  out = saved_out
  store_lanes(out, x)
  return
end

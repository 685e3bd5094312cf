# SPDX-License-Identifier: 0BSD
#
# One stream of SHA-256 on the Cortex-A8. The rounds are a serial chain, and run on the ARM unit, which rotates for
# free. NEON works out the message schedule 16 words ahead, and hands over W[t] + K[t] through the frame.
#
# Registers   ARM: 8 for the state, 1 for a XOR that two rounds share, 2 pointers for NEON, 3 to work in.
#             NEON: 4 for the last 16 words of the schedule, and a few to work in.
# Schedule    A block is unrolled. Its last 16 rounds need no new words, so NEON fetches the next block under them.
# Bound       Issue slots: 17 for a round, 30 for four words of the schedule, 20 to fetch a block, and 34 to add to the
#             state and loop. That is 1502 slots or 751 cycles a block, 11.7 a byte.

target arm
macros closed

include "constants.qi"

table uint32 constants = K

int32 state_word[8], difference[2], next_sum, next_constant
reg128 w[4]
stack2048 sums

# A big sigma is three rotations, of which the smallest is taken out and applied in the addition. Maj(a, b, c) is
# b ^ ((a ^ b) & (b ^ c)), and this round's a ^ b is the next one's b ^ c. The next round adds Maj.
# In this order no instruction needs its neighbour, and a rotated operand is always two cycles old.
macro round(t)
  step "Round {t}"
  const a, b, c, d, e, f, g, h = [state_word[(i - t) % 8] for i in range(8)]
  const a_b, b_c = [difference[t % 2], difference[1 - t % 2]]
  int32 sum, choice, sigma

  sigma = e ^ (e >>> 5)
  if t > 0
    a += a_b                                    # which still holds the last round's Maj
  end
  choice = f ^ g
  sigma ^= (e >>> 19)
  choice &= e
  sum = mem32[&sums + {4 * t}]
  choice ^= g
  h += (sigma >>> 6)
  sigma = a ^ (a >>> 11)
  h += choice
  sigma ^= (a >>> 20)
  h += sum
  a_b = a ^ b
  d += h
  b_c &= a_b
  h += (sigma >>> 2)
  b_c ^= b
  if t == 63
    h += b_c
  end
end

# r[0] = a small sigma of x, in registers of either size. A rotation is a shift and a shift-and-add.
macro small_sigma(lanes, r, x, amounts)
  lanes r[1] = x << {32 - amounts[0]}
  lanes r[2] = x << {32 - amounts[1]}
  lanes r[1] += x unsigned>> amounts[0]
  lanes r[2] += x unsigned>> amounts[1]
  lanes r[0] = x unsigned>> amounts[2]
  r[0] ^= r[1]
  r[0] ^= r[2]
end

macro hand_over(x)
  reg128 k
  k aligned= mem128[next_constant]; next_constant += 16
  4x k += x
  mem128[next_sum] aligned= k; next_sum += 16
end

# Four more words replace the oldest. The upper two depend on the lower two, so sigma1 is taken half by half.
macro four_words(n)
  step "Words {16 + 4 * n} to {19 + 4 * n}"
  const w16, w12, w8, w4 = [w[(n + i) % 4] for i in range(4)]
  reg128 w15, w7, wide[3]
  reg64 narrow[3]

  w15 = w16[1,2,3]w12[0]
  w7 = w8[1,2,3]w4[0]
  interleave
    small_sigma(4x, wide, w15, [7, 18, 3])
  with
    small_sigma(2x, narrow, w4.hi, [17, 19, 10])
  with
    4x w16 += w7
  end
  4x w16 += wide[0]
  2x w16.lo += narrow[0]
  small_sigma(2x, narrow, w16.lo, [17, 19, 10])
  2x w16.hi += narrow[0]
  hand_over(w16)
end

macro fetch(p)
  for x in w
    x = mem128[p]; p += 16
    16x x = reverse32(x)
  end
end

macro hand_over_block()
  next_sum = &sums
  for x in w
    hand_over(x)
  end
end

macro four_rounds(n)
  for t in range(4 * n, 4 * n + 4)
    round(t)
  end
end

# Compresses 64-byte blocks into the state.
function void qk_sha256_blocks_neon(uint32_t state[8], const uint8_t *m, size_t blocks)
  needs neon
  updates state[8]
  reads m[64 * blocks]
  requires blocks > 0

  stack32 kept_state, kept_m, kept_blocks
  int32 before[8]

  step "Load the first block and the state"
  next_constant = &constants
  fetch(m)
  hand_over_block()
  kept_state = state
  kept_m = m
  kept_blocks = blocks
  for i in range(8)
    state_word[i] = mem32[state + {4 * i}]
  end

  step "A block"
  align 8
again:
  schedule cortex-a8 vector=24
    next_sum = &sums + 64
    difference[1] = state_word[1] ^ state_word[2]
    for n in range(12)
      interleave
        four_rounds(n)
      with
        four_words(n)
      end
    end

    interleave
      four_rounds(12)
      four_rounds(13)
      four_rounds(14)
    with
      step "Fetch the next block"
      blocks = kept_blocks
      =? blocks -= 1
      kept_blocks = blocks
      m = kept_m
      next_constant -= 256
      m -= 64 if =                              # after the last block there is none to fetch, so it is fetched again
      fetch(m)
      kept_m = m
      hand_over_block()
    end
    state = kept_state
    four_rounds(15)

    for i in range(8 + 3)                       # each load is three words ahead of its use
      step "Add to the state"
      if i >= 3
        state_word[i - 3] += before[i - 3]
        mem32[state + {4 * (i - 3)}] = state_word[i - 3]
      end
      if i < 8
        before[i] = mem32[state + {4 * i}]
      end
    end
  end
  goto again if !=
  return
end

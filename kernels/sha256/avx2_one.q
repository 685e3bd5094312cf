# SPDX-License-Identifier: 0BSD
#
# One stream of SHA-256, for processors without the SHA extensions. The rounds run in the integer registers, with
# BMI2's rotation into a fresh register. The vector unit works out the message schedule 16 words ahead, and hands over
# W[t] + K[t] through the frame.
#
# Registers   8 for the state, 2 for a XOR that two rounds share, 2 to work in; 4 xmm for the last 16 words.
# Schedule    Three turns of 16 rounds that also make 16 words, then 16 rounds alone.
# Bound       A round is 22 operations and two copies. On four ALUs that is 352 cycles a block, 5.5 a byte.

target amd64
macros closed

include "constants.qi"

table uint32 constants = K
table uint8 byte_swap = [i ^ 3 for i in range(16)]

int64 state_word[8], difference[2], next_constant
reg128 w[4]
stack512 sums

macro add_big_sigma(sum, x, amounts)
  int64 sigma, part
  (uint32) sigma = x >>> amounts[0]
  for n in amounts[1:]
    (uint32) part = x >>> n
    (uint32) sigma ^= part
  end
  (uint32) sum += sigma
end

# The two terms of Ch have no bit in common, and are added one by one. Maj(a, b, c) = b ^ ((a ^ b) & (b ^ c)), and this
# round's a ^ b is the next one's b ^ c.
macro round(t)
  step "Round {t} of 16"
  const a, b, c, d, e, f, g, h = [state_word[(i - t) % 8] for i in range(8)]
  const a_b, b_c = [difference[t % 2], difference[1 - t % 2]]
  int64 term

  (uint32) h += mem32[&sums + {4 * t}]
  (uint32) term = ~e & g
  (uint32) h += term
  (uint32) term = f
  (uint32) term &= e
  (uint32) h += term
  add_big_sigma(h, e, [6, 11, 25])
  (uint32) d += h

  (uint32) a_b = a
  (uint32) a_b ^= b
  (uint32) b_c &= a_b
  (uint32) b_c ^= b
  (uint32) h += b_c
  add_big_sigma(h, a, [2, 13, 22])
end

macro four_rounds(n)
  for t in range(4 * n, 4 * n + 4)
    round(t)
  end
end

macro add_small_sigma(sum, x, amounts)
  reg128 sigma, part
  4x sigma = x unsigned>> amounts[2]
  for n in amounts[:2]
    4x part = x unsigned>> n
    sigma ^= part
    4x part = x << {32 - n}
    sigma ^= part
  end
  4x sum += sigma
end

# Four more words replace the oldest. The upper two depend on the lower two, so sigma1 is taken half by half.
macro four_words(n)
  step "Four more words"
  const w16, w12, w8, w4 = [w[(n + i) % 4] for i in range(4)]
  reg128 w15, w7, w2
  w15 = (w12 w16) >> 32
  w7 = (w4 w8) >> 32
  4x w16 += w7
  add_small_sigma(w16, w15, [7, 18, 3])
  w2 = w4 unsigned>> 64
  add_small_sigma(w16, w2, [17, 19, 10])
  w2 = w16 << 64
  add_small_sigma(w16, w2, [17, 19, 10])
end

macro hand_over(n)
  reg128 x
  4x x = w[n] + mem128[next_constant + {16 * n}]
  mem128[&sums + {16 * n}] = x
end

# Compresses 64-byte blocks into the state.
function void qk_sha256_blocks_avx2(uint32_t state[8], const uint8_t *m, size_t blocks)
  needs avx2 bmi2
  updates state[8]
  reads m[64 * blocks]
  requires blocks > 0

  stack64 kept_state, kept_blocks
  int64 last

  step "Load the state"
  kept_state = state
  kept_blocks = blocks
  for i, x in enumerate(state_word)
    x = mem32[state + {4 * i}]
  end
  step "Load a block"
block:
  next_constant = &constants
  for n, x in enumerate(w)
    x = mem128[m + {16 * n}]
    shuffle bytes of x by mem128[byte_swap]
    hand_over(n)
  end
  (uint32) difference[1] = state_word[1]
  (uint32) difference[1] ^= state_word[2]

  step "Rounds 0 to 47"
sixteen_words:
  next_constant += 64
  for n in range(4)
    interleave
      four_rounds(n)
    with
      four_words(n)
    end
    hand_over(n)
  end
  last = &constants + 192
  =? next_constant - last
  goto sixteen_words if !=

  step "Rounds 48 to 63"
  for n in range(4)
    four_rounds(n)
  end
  step "Add to the state"
  state = kept_state
  for i, x in enumerate(state_word)
    (uint32) x += mem32[state + {4 * i}]
    mem32[state + {4 * i}] = x
  end
  m += 64
  blocks = kept_blocks
  =? blocks -= 1
  kept_blocks = blocks
  goto block if !=
  return
end

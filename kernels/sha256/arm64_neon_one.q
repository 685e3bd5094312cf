# SPDX-License-Identifier: 0BSD
#
# One stream of SHA-256 on 64-bit ARM without the SHA-2 instructions. The rounds are a serial chain, and run on the
# integer unit. NEON works out the message schedule 16 words ahead, and hands over W[t] + K[t] through the frame.
#
# Registers   Integer: 8 for the state, 1 for a XOR that two rounds share, a few to work in.
#             NEON: 4 for the last 16 words of the schedule, a zero, and a few to work in.
# Schedule    Three turns of sixteen rounds, each of which makes the next sixteen words. The last sixteen rounds need no
#             new words, so NEON fetches the next block under them.
# Bound       Issue slots: 18.5 for a round, 30 for four words of the schedule, 20 to fetch a block. That is 782 cycles a
#             block on the Cortex-A53. On the A72, where a vector instruction takes two slots of three, it is 648.

target arm64
macros closed

include "constants.qi"
include "arm64-round.qi"

table uint32 constants = K

int32 words[8], differences[2]
int64 next_constant
reg128 w[4], zero
stack512 sums

macro hand_over(n)
  reg128 k
  k = mem128[next_constant + {16 * n}]
  4x k += w[n]
  mem128[&sums + {16 * n}] = k
end

macro fetch(n, p)
  w[n] = mem128[p + {16 * n}]
  16x w[n] = reverse32(w[n])
  hand_over(n)
end

# Sigma1 of two words, into lanes 0 and 2. Each word stands twice in x, so a 64-bit shift rotates it.
macro small_sigma1(r, x)
  reg128 second, third
  2x r = x unsigned>> 17
  2x second = x unsigned>> 19
  4x third = x unsigned>> 10
  r ^= second
  r ^= third
end

# Four more words replace the oldest. The upper two depend on the lower two, so sigma1 is taken half by half.
macro four_words(n)
  const w16, w12, w8, w4 = [w[(n + i) % 4] for i in range(4)]
  reg128 w15, w7, twice, sigma, part[2]

  w15 = w16[1,2,3]w12[0]
  w7 = w8[1,2,3]w4[0]
  4x sigma = w15 unsigned>> 3
  for r, amount in zip(part, [7, 18])
    4x r = w15 << {32 - amount}
    4x r += w15 unsigned>> amount
    sigma ^= r
  end
  4x w16 += w7
  4x w16 += sigma

  4x twice = zip_high(w4, w4)
  small_sigma1(sigma, twice)
  4x sigma = even(sigma, zero)
  4x w16 += sigma
  4x twice = zip_low(w16, w16)
  small_sigma1(sigma, twice)
  4x sigma = even(zero, sigma)
  4x w16 += sigma
  hand_over(n)
end

macro four_rounds(n)
  int32 sum[4]
  sum[0] sum[1] = mem64[&sums + {16 * n}]
  sum[2] sum[3] = mem64[&sums + {16 * n + 8}]
  for t in range(4 * n, 4 * n + 4)
    words[(7 - t) % 8] += sum[t % 4]
    round(int32, t, words, differences, [2, 13, 22], [6, 11, 25])
  end
end

# Compresses 64-byte blocks into the state.
function void qk_sha256_blocks_neon(uint32_t state[8], const uint8_t *m, size_t blocks)
  needs neon
  updates state[8]
  reads m[64 * blocks]
  requires blocks > 0

  int32 before[8]
  int64 turns, next_block

  step "Fetch the first block"
  next_constant = &constants
  schedule arm64 vector=24
    for n in range(4)
      fetch(n, m)
    end
    for i in range(0, 8, 2)
      words[i] words[i + 1] = mem64[state + {4 * i}]
    end
    zero = 0
  end

one_block:
  differences[0] = words[1] ^ words[2]
  turns = 3
sixteen_rounds:
  schedule arm64 core=18 vector=24
    next_constant += 64
    for n in range(4)
      step "Rounds 16 n + {4 * n} to {4 * n + 3}, and the words of those 16 later"
      four_rounds(n)
      four_words(n)
    end
    =? turns -= 1
  end
  goto sixteen_rounds if !=

  schedule arm64 core=18 vector=24
    step "Choose the next block: after the last, that one again"
    next_constant -= 192
    next_block = m + 64
    =? blocks -= 1
    m = next_block or m if !=
    for n in range(4)
      step "Rounds {48 + 4 * n} to {51 + 4 * n}, and four words of the next block"
      four_rounds(n)
      fetch(n, m)
    end
    step "Add to the state"
    for i in range(0, 8, 2)
      before[i] before[i + 1] = mem64[state + {4 * i}]
    end
    for i in range(0, 8, 2)
      words[i] += before[i]
      words[i + 1] += before[i + 1]
      mem64[state + {4 * i}] = words[i] words[i + 1]
    end
  end
  goto one_block if !=
  return
end

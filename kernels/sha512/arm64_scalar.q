# SPDX-License-Identifier: 0BSD
#
# SHA-512's compression function on 64-bit ARM, with the names of FIPS 180-4. It is all on the integer unit, where a
# XOR rotates for free: in NEON two words of the message schedule take 42 of the Cortex-A72's issue slots, and here 18.
#
# Registers   All 29: 8 for the state, 16 for the message schedule, 1 for a XOR that two rounds share, 1 that points at
#             K[t], and 3 to work in. The arguments wait in the frame.
# Schedule    Sixteen rounds that load their words, then four turns of sixteen that make them.
# Bound       A round is 20 instructions and a new word 9: 2176 a block. That is 1088 cycles on the Cortex-A53. On the
#             A72, 1520 of them share two pipes: 760. On the Neoverse N1, 2096 share three: 699.

target arm64
macros closed

include "constants.qi"
include "../sha256/arm64-round.qi"

int64 words[8], differences[2], w[16], next_constant

macro add_small_sigma(sum, x, amounts)
  int64 sigma
  sigma = x unsigned>> amounts[2]
  sigma ^= (x >>> amounts[0])
  sigma ^= (x >>> amounts[1])
  sum += sigma
end

# W[t] takes the place of W[t - 16].
macro next_word(t)
  w[t] += w[(t - 7) % 16]
  add_small_sigma(w[t], w[(t - 15) % 16], [1, 8, 7])
  add_small_sigma(w[t], w[(t - 2) % 16], [19, 61, 6])
end

macro round_with_word(t)
  const h = words[(7 - t) % 8]
  int64 k
  k = mem64[next_constant + {8 * t}]
  h += w[t]
  h += k
  round(int64, t, words, differences, [28, 34, 39], [14, 18, 41])
end

# Compresses 128-byte blocks into the state.
function void qk_sha512_blocks_scalar(uint64_t state[8], const uint8_t *m, size_t blocks)
  updates state[8]
  reads m[128 * blocks]

  stack64 kept_state, kept_m, kept_blocks, last_constants
  int64 x

  goto done if blocks == 0
  kept_state = state
  for i in range(0, 8, 2)
    words[i] words[i + 1] = mem128[state + {8 * i}]
  end
  x = &round_constants + {8 * 64}
  last_constants = x

one_block:
  next_constant = &round_constants
  schedule arm64
    step "Load the block"
    kept_blocks = blocks
    x = m + 128
    kept_m = x
    for t in range(0, 16, 2)
      w[t] w[t + 1] = mem128[m + {8 * t}]
    end
    differences[0] = words[1] ^ words[2]
    for t in range(16)
      step "Round {t}"
      w[t] = bswap(w[t])
      round_with_word(t)
    end
  end

sixteen_rounds:
  schedule arm64
    next_constant += 128
    for t in range(16)
      step "Round 16 n + {t}"
      next_word(t)
      round_with_word(t)
    end
    x = last_constants
    =? next_constant - x
  end
  goto sixteen_rounds if !=

  schedule arm64
    step "Add to the state"
    int64 before[8]
    state = kept_state
    m = kept_m
    blocks = kept_blocks
    for i in range(0, 8, 2)
      before[i] before[i + 1] = mem128[state + {8 * i}]
    end
    for i in range(0, 8, 2)
      words[i] += before[i]
      words[i + 1] += before[i + 1]
      mem128[state + {8 * i}] = words[i] words[i + 1]
    end
    =? blocks -= 1
  end
  goto one_block if !=
done:
  return
end

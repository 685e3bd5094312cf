# SPDX-License-Identifier: 0BSD
# SHA-512's compression function for AVX2 and BMI2, with the names of FIPS 180-4.
#
# The idea. The rounds are serial and need rotations, so they run in the integer unit, and nothing else does. The
# message schedule of a block depends on no other block, so the vector unit makes those of two blocks at once, during
# the rounds of the first. It leaves the sums K[t] + W[t] on the stack, and the second block is rounds alone.
#
# Layout. A vector holds W[t] and W[t + 1] of the first block, then the same of the second; eight of them hold the
# last 16 words. An odd block at the end is paired with itself.
#
# Registers. Integer: a to h, b ^ c, four temporaries, two pointers. Vector: the schedule 8, temporaries 4.
#
# Schedule. The order within a round matters even out of order, since only some of the integer pipes can rotate and an
# instruction gets its pipe early. This one was chosen by timing on Zen 3. The vector work is spread evenly over it.
#
# Bound. A round has 22 operations for four integer pipes: 80 * 5.5 = 440 cycles a block, 3.44 a byte.

target amd64
macros closed

include "constants.qi"

const ROUND_BYTES = 16                  # of `sums`, which has each round's word for both blocks

table uint8 big_endian = [i ^ 7 for i in range(16)] * 2
table uint8 rotate_by_8 = [(i & 8) + (i + 1) % 8 for i in range(16)] * 2

int64 working[8]
int64 differences[2]                    # a round's a ^ b is the next one's b ^ c
int64 kw, stop                          # walk through `sums`
reg256 w[8]
stack10240 sums
stack64 saved_state

# Round t. No word moves: the new a takes the place of h, and the new e that of d. The two columns are T1 and T2.
macro round(t)
  step "Round {t} of a turn"
  const a, b, c, d, e, f, g, h = [working[(i - t) % 8] for i in range(8)]
  const majority, a_xor_b = [differences[t % 2], differences[1 - t % 2]]
  int64 sigma1, e18, e41, from_f, from_g, sigma0, a34, a39

  h += mem64[kw + {t / 2 * 32 + t % 2 * 8}]
  sigma1 = e >>> 14
  e18 = e >>> 18
  from_g = ~e & g                       # Ch's two parts share no bit, so each is simply added
  sigma1 ^= e18
  e41 = e >>> 41
  from_f = f
  from_f &= e
  h += from_g
                        a_xor_b = a
  sigma1 ^= e41
  h += from_f
  h += sigma1
                        sigma0 = a >>> 28
                        a34 = a >>> 34
                        a39 = a >>> 39
                        a_xor_b ^= b
                        sigma0 ^= a34
  d += h
                        majority &= a_xor_b     # it was b ^ c: Maj differs from b where both a and c do
                        majority ^= b
                        sigma0 ^= a39
                        majority += sigma0
  h += majority
end

macro store_sums(to, constants, words)
  reg256 sum
  2x sum = constants
  4x sum += words
  to = sum
end

macro xor_rotation(sigma, x, n)
  reg256 part
  4x part = x unsigned>> n
  sigma ^= part
  4x part = x << {64 - n}
  sigma ^= part
end

# W[t + 16] = W[t] + sigma0(W[t + 1]) + W[t + 9] + sigma1(W[t + 14]), and the word after it, in the place of W[t].
macro two_words(i, k)
  step "Two more words"
  const w0, w2, w8, w10, w14 = [w[(i + ahead / 2) % 8] for ahead in [0, 2, 8, 10, 14]]
  reg256 w1, w9, sigma0, sigma1, part
  2x w1 = (w2 w0) >> 64
  2x w9 = (w10 w8) >> 64
  4x w0 += w9

  4x sigma0 = w1 unsigned>> 7
  xor_rotation(sigma0, w1, 1)
  part = shuffle bytes of w1 by mem256[rotate_by_8]
  sigma0 ^= part
  4x w0 += sigma0

  4x sigma1 = w14 unsigned>> 6
  xor_rotation(sigma1, w14, 19)
  xor_rotation(sigma1, w14, 61)
  4x w0 += sigma1
  store_sums(mem256[kw + {(16 + 2 * i) * ROUND_BYTES}], mem128[k + {16 * i}], w0)
end

# W[0] to W[15] are the blocks' big-endian words.
macro take_blocks(first, second)
  step "Load two blocks"
  for i in range(8)
    reg128 words
    words = mem128[first + {16 * i}]
    w[i] = words, mem128[second + {16 * i}]
    w[i] = shuffle bytes of w[i] by mem256[big_endian]
    store_sums(mem256[kw + {2 * i * ROUND_BYTES}], mem128[round_constants + {16 * i}], w[i])
  end
end

macro start_block(which)
  kw = &sums + {16 * which}
  differences[0] = working[1]
  differences[0] ^= working[2]
end

# Rounds 0 to 63 of the first block, and with them the rest of both schedules.
macro rounds_with_schedule()
  step "Rounds 0 to 63 of the first block"
  int64 k
  k = &round_constants
  align 64
again:
  k += 128
  for i in range(8)
    interleave
      round(2 * i)
      round(2 * i + 1)
    with
      two_words(i, k)
    end
  end
  kw += {16 * ROUND_BYTES}
  stop = &sums + {64 * ROUND_BYTES}
  =? kw - stop
  goto again if !=
end

# The rounds from kw on, and the addition to the state.
subroutine finish_block
  int64 to
  stop = &sums + {80 * ROUND_BYTES}
  align 64
again:
  for t in range(8)
    round(t)
  end
  kw += {8 * ROUND_BYTES}
  unsigned<? kw - stop
  goto again if unsigned<
  step "Add to the state"
  to = saved_state
  for i, word in enumerate(working)
    word += mem64[to + {8 * i}]
    mem64[to + {8 * i}] = word
  end
end

# Updates the state with each of `blocks` blocks of 128 bytes.
function void qk_sha512_blocks_avx2(uint64_t state[8], const uint8_t *m, size_t blocks)
  needs avx2 bmi2
  updates state[8]
  reads m[128 * blocks]

  int64 second
  stack64 next, left
  =? blocks - 0
  goto done if =
  saved_state = state
  left = blocks
  for i, word in enumerate(working)
    word = mem64[state + {8 * i}]
  end

next_pair:
  second = m + 128
  =? left - 1
  second = m if =
  start_block(0)
  take_blocks(m, second)
  m += 256
  next = m
  rounds_with_schedule()
  call finish_block
  =? left -= 1
  goto done if =

  start_block(1)
  call finish_block
  m = next
  =? left -= 1
  goto next_pair if !=
done:
  return
end

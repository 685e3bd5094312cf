# SPDX-License-Identifier: 0BSD
# SHA-512's compression function for the Cortex-A8, with the names of FIPS 180-4.
#
# The idea. NEON cannot rotate, and a round has six rotations, each usually a shift and an insertion. Here each is one
# instruction. Put x beside a copy with its 32-bit halves exchanged, shift both right by n, and keep the low 32 bits of
# each: those are the two halves of x >>> n, for n up to 32. vshrn does just that. The exchange is a permutation, which
# costs nothing beside arithmetic, and a second one turns a rotation by n into one by n + 32.
#
# Layout. The two halves of a round run side by side: Sigma1(e) and Ch in the low lane, Sigma0(a) and Maj in the high
# one, so that they share two XORs and an addition. The message schedule makes two words at a time, 16 rounds ahead,
# in an array on the stack; a load from an odd index does the work of moving words between lanes.
#
# Registers. Each of a to h has a q register, whose other half takes the exchanged copy in the word's first round.
#
# Schedule. A round is a chain of about 20 cycles with gaps, into which the message schedule fits. The last 16 rounds
# have nothing to fill them with.
#
# Bound. The arithmetic pipe has 16 instructions a round, 1 for two sums K + W, and 15 for two new words:
# 80 * 16.5 + 32 * 15 = 1800 cycles a block, 14.1 a byte.

target arm
macros closed

include "constants.qi"

const UNROLLED = 8                      # rounds in a turn of a loop

reg128 upper[4], lower[4]               # a to d in the high halves, e to h in the low halves
reg128 newest                           # the last two words of the message schedule
int32 w, k                              # the addresses of W[t] and K[t]

# Round t, given K[t] + W[t]. No word moves: the new a takes the place of d, and the new e that of h.
macro round(t, kw)
  step "Round {t} of a turn"
  const a, b, c, d = [upper[(i - t) % 4] for i in range(4)]
  const e, f, g, h = [lower[(i - t) % 4] for i in range(4)]
  reg128 sigma, second, third, logic
  reg64 t1

  # (Sigma1(e), Sigma0(a)). Narrowing e gives rotations by n, and narrowing a, which lies the other way round, n + 32.
  e.hi = e.lo[1]e.lo[0]
  a.lo = a.hi[1]a.hi[0]
  2x third.lo = narrow(e >> {41 - 32})
  2x third.hi = narrow(a >> 28)
  third = third[1,0,3,2]
  2x sigma.lo = narrow(e >> 14)
  2x sigma.hi = narrow(a >> {34 - 32})
  2x second.lo = narrow(e >> 18)
  2x second.hi = narrow(a >> {39 - 32})
  sigma ^= second
  sigma ^= third

  # (Ch(e, f, g), Maj(a, b, c)). Where b and c differ, a decides.
  logic.lo = (g.lo g.lo) >> 0           # a copy, in the permute pipe
  logic.lo = (e.lo & f.lo) | (~e.lo & logic.lo)
  logic.hi = b.hi ^ c.hi
  logic.hi = (logic.hi & a.hi) | (~logic.hi & b.hi)

  2x sigma += logic
  1x t1 = h.lo + kw
  1x t1 += sigma.lo
  1x h.lo = d.hi + t1
  1x d.hi = sigma.hi + t1
end

# Rounds t and t + 1. Leaves their two words of the schedule in `oldest`.
macro two_rounds(t, oldest)
  reg128 kw
  oldest aligned= mem128[w]; w += 16
  kw aligned= mem128[k]; k += 16
  2x kw += oldest
  round(t, kw.lo)
  round(t + 1, kw.hi)
end

# The two parts do not overlap, so adding them is as good as OR.
macro rotate(out, x, n)
  2x out = x << {64 - n}
  2x out += x unsigned>> n
end

# W[t + 16] = W[t] + sigma0(W[t + 1]) + W[t + 9] + sigma1(W[t + 14]), and the word after it. w is already at W[t + 2].
macro two_words(oldest)
  step "Two more words"
  reg128 x, y, sigma0, sigma1, part
  int32 at
  at = w - 8
  x = mem128[at]
  at = w + {8 * 7}
  y = mem128[at]
  2x y += oldest

  2x sigma0 = x unsigned>> 7
  rotate(part, x, 1)
  sigma0 ^= part
  part.lo = (x.lo x.lo) >> 8
  part.hi = (x.hi x.hi) >> 8
  sigma0 ^= part
  2x y += sigma0

  2x sigma1 = newest unsigned>> 6
  rotate(part, newest, 19)
  sigma1 ^= part
  rotate(part, newest, 61)
  sigma1 ^= part
  2x newest = y + sigma1
  at = w + {8 * 14}
  mem128[at] aligned= newest
end

macro rounds(count, with_schedule)
  int32 turns
  turns = {count / UNROLLED}
again:
  schedule cortex-a8 vector=26
    for t in range(0, UNROLLED, 2)
      reg128 oldest
      two_rounds(t, oldest)
      if with_schedule
        two_words(oldest)
      end
    end
  end
  =? turns -= 1
  goto again if !=
end

# W[0] to W[15] are the block's big-endian words.
macro take_block(words, m)
  step "Load a block"
  int32 to
  to = &words
  for i in range(4)
    reg128 x, y
    x y = mem256[m]; m += 32
    16x x = reverse64(x)
    16x newest = reverse64(y)
    mem128[to] aligned= x; to += 16
    mem128[to] aligned= newest; to += 16
  end
end

# Updates the state with each of `blocks` blocks of 128 bytes.
function void qk_sha512_blocks_neon(uint64_t state[8], const uint8_t *m, size_t blocks)
  needs neon
  updates state[8]
  reads m[128 * blocks]

  const working = [x.hi for x in upper] + [x.lo for x in lower]
  stack5120 words
  =? blocks - 0
  goto done if =
  for i, word in enumerate(working)
    word = mem64[state + {8 * i}]
  end
next_block:
  take_block(words, m)
  w = &words
  k = &round_constants
  step "Rounds 0 to 63"
  rounds(64, 1)
  step "Rounds 64 to 79"
  rounds(16, 0)
  step "Add to the state"
  reg64 before[8]                       # all loads come first: one that follows a store to the same 16 bytes is slow
  for i in range(8)
    before[i] = mem64[state + {8 * i}]
    if i >= 2
      1x working[i - 2] += before[i - 2]
    end
  end
  for i, word in enumerate(working)
    if i < 2
      1x working[i + 6] += before[i + 6]
    end
    mem64[state + {8 * i}] = word
  end
  =? blocks -= 1
  goto next_block if !=
done:
  return
end

# SPDX-License-Identifier: 0BSD
# ChaCha for amd64 with AVX2: eight blocks in the vector registers and a ninth in the integer registers, at once.
#
# Layout. Three forms of the same rounds, shared with Salsa (../stream/avx2-*.qi):
#   lanes   8 blocks, a register for each word. No shuffles in the rounds, a transposition at the end.
#   rows    2, 4 or 6 blocks, a register for each row of two blocks. For short messages and tails.
#   block   1 block in integer registers, beside either of the others.
# avx2-walk.qi chooses among them, and avx2-cipher.qi has the rounds.
#
# Registers. Lanes: 15 words and a temporary for the rotations by 12 and 7; the other two rotations are shuffles whose
# masks stay in memory. Block: 15 words, with the pointers and the count of rounds on the stack. In both, some word of
# the third row is always in memory, for four stores a double round in the lanes and two in the block.
#
# Schedule. The four quarter rounds of the lanes are staggered, and the block goes between them, six instructions after
# every eight. Columns 2 and 3 do not see the counter, so a long message takes them through the first round only once.
#
# Bound, on a core with four vector pipes that issues six instructions a cycle (Zen 3). A double round of nine blocks is
# 128 vector operations, 32 cycles, among 234 instructions, 39 cycles; with the output that makes 0.74 cycles a byte.
# Vectors alone do not reach their 32, because operations find their pipe taken, so the ninth block is free unless
# another thread shares the core's issue slots. One or two blocks are a chain of 20 x 14 steps, 280 cycles.

target amd64

include "avx2-cipher.qi"
include "../stream/avx2-walk.qi"

# out = in XOR the ChaCha stream of this key. The position is a 64-bit little-endian block counter, and then 8 bytes of
# nonce. The counter wraps modulo 2^64.
function void qk_chacha_xor_avx2(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                                 const uint8_t position[16], unsigned rounds)
  needs avx2 bmi2
  writes out[len]
  reads in[len]
  inplace out in
  requires rounds % 2 == 0 && rounds >= 2 && rounds <= 20

  short_walk(out, in, len, key, position, rounds)
when len > 128
  walk(out, in, len, key, position, rounds)
end

# HChaCha20: 20 rounds with `in` as the position, and then the first and the last row with no feed-forward.
function void qk_chacha_subkey_avx2(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
  needs avx2 bmi2

  step "Load the rows"
  rounds_left = 20
  load_rows(row[:1], key, in)
  step "Twenty rounds"
  align 32
double_round:
  rows_double_round(1)
  repeat_from(double_round)
  step "Store the first and the last row"
  mem128[out] = row[0][0]
  mem128[out + 16] = row[0][3]
  return
end

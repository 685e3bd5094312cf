# ChaCha for amd64 with AVX2: eight blocks in the vector registers and a ninth in the integer registers, at once.
#
# Layout. Three forms of the same rounds, shared with Salsa (../stream/avx2-*.qi):
#   lanes   8 blocks, a register for each word. No shuffles in the rounds, a transposition at the end.
#   rows    2, 4 or 6 blocks, a register for each row of two blocks. For short messages and tails.
#   block   1 block in integer registers, alone or beside either of the others.
# avx2-walk.qi chooses among them, and avx2-cipher.qi has the quarter round.
#
# Registers. Lanes: 15 words and a temporary for the rotations by 12 and 7; the other two rotations are shuffles whose
# masks stay in memory. Block: 15 words, with the pointers and the count of rounds on the stack. In both, words 9 and 11
# take turns in one register, for two stores and two loads a double round.
#
# Schedule. Two quarter rounds go side by side, a step of each in turn, and the integer block is spread evenly through
# them. Columns 2 and 3 do not see the counter, so a long message runs their first round once and enters the loop after.
#
# Bound, on a core with four vector pipes that issues six instructions a cycle (Zen 3). A double round of nine blocks is
# 128 vector operations, 32 cycles, among 234 instructions, 39 cycles; with the output that makes 0.74 cycles a byte.
# Four chains of 28 steps leave little slack for an operation that finds its pipe taken, so the vectors set the pace and
# the ninth block is free. One block alone is a chain of 240 cycles in integer registers, against 280 in vectors.

include "avx2-cipher.qi"
include "../stream/avx2-walk.qi"

# out = in XOR the ChaCha stream of this key. The position is a 64-bit little-endian block counter, which wraps, and then
# 8 bytes of nonce.
function void qk_chacha_xor_avx2(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                                const uint8_t position[16], unsigned rounds)
  needs avx2 bmi2
  writes out[len]
  reads in[len]
  inplace out in
  requires rounds % 2 == 0 && rounds >= 2 && rounds <= 20

  short_walk()
when len > 128
  walk()
end

# HChaCha20: 20 rounds with `in` as the position, and then the first and the last row with no feed-forward.
function void qk_chacha_subkey_avx2(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
  needs avx2 bmi2

  rounds_left = 20
  load_rows(row[:1], key, in)
  align 32
double_round:
  rows_double_round(1)
  repeat_from(double_round)
  mem128[out] = row[0][0]
  mem128[out + 16] = row[0][3]
  return
end

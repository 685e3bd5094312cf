# SPDX-License-Identifier: 0BSD
# Salsa for amd64 with AVX2: eight blocks in the vector registers and a ninth in the integer registers, at once.
#
# Layout. Three forms of the same rounds, shared with ChaCha (../stream/avx2-*.qi):
#   lanes   8 blocks, a register for each word. No shuffles in the rounds, a transposition at the end.
#   rows    2, 4 or 6 blocks, a register for each diagonal of two blocks. For short messages and tails.
#   block   1 block in integer registers, beside either of the others, and alone for a subkey.
# avx2-walk.qi chooses among them, and avx2-cipher.qi has the rounds.
#
# Registers. Lanes: 14 words and the two halves of a rotated sum. Block: 14 words and a sum, with the pointers and the
# count of rounds on the stack. In both, words 2 and 7 take turns with 8 and 13, for four stores and four loads a double
# round.
#
# Schedule. Two quarter rounds go side by side, a step of each in turn, and the block goes between them. Columns 2 and 3
# do not see the counter, so a long message takes them through the first round only once.
#
# Bound, on a core with four vector pipes that issues six instructions a cycle (Zen 3). A double round of nine blocks is
# 160 vector operations, 40 cycles, among 274 instructions, 46 cycles; with the output that makes 0.85 cycles a byte.
# Vectors alone do not reach their 40, because operations find their pipe taken, so the ninth block is free unless
# another thread shares the core's issue slots. One or two blocks are a chain of 20 x 16 steps, 320 cycles; in integer
# registers a rotation is one step, and the chain has 240.

target amd64

include "avx2-cipher.qi"
include "../stream/avx2-walk.qi"

# out = in XOR the Salsa stream of this key. The position is a 64-bit little-endian block counter, and then 8 bytes of
# nonce. The counter wraps modulo 2^64.
function void qk_salsa_xor_avx2(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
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

# HSalsa20: 20 rounds with `in` as words 6 to 9, and then words 0, 5, 10, 15 and 6 to 9 with no feed-forward.
function void qk_salsa_subkey_avx2(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
  needs avx2 bmi2

  const source = SOURCE[:6] + [12, 13, 14, 15] + SOURCE[10:]
  const constants = [0, 5, 10, 15]      # come last, into the pointers' registers
  step "Load the words"
  parked_out = out
  rounds_left = 20
  for i in LATE + [i for i in range(16) if i not in LATE + constants] + constants
    load_word(i, 4 * source[i], key, in)
    set_word_aside(i, LATE)
  end
  step "Twenty rounds"
  align 32
double_round:
  block_double_round()
  repeat_from(double_round)
  step "Store eight of the words"
  word[8] = word_aside[8]
  out = parked_out
  for i, words in enumerate([[0, 5], [10, 15], [6, 7], [8, 9]])
    pack(words[0], words[1])
    mem64[out + {8 * i}] = word[words[0]]
  end
  return
end

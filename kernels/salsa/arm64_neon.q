# SPDX-License-Identifier: 0BSD
#
# Salsa20 for 64-bit ARM: four blocks in NEON, and three on the integer unit in the issue slots that they leave. This
# file has the two texts of a round. ../stream/arm64-batch.qi interleaves them, and arm64-walk.qi there covers a message
# with batches of seven blocks, or six, and takes up to four blocks on the integer unit alone.
#
# Layout      Four blocks lie across 16 vector registers, a block to a lane. Blocks in rows would not pay: XOR rotates
#             an integer operand for free, so a scalar block is quicker than the latency of a vector one.
# Registers   Vector: 16 for the blocks, 8 for sums on their way through a rotation. Integer: 16 for the block at hand,
#             4 for sums, 6 for pointers and counts.
# Schedule    A scalar block runs three times as fast as the vector blocks, so that three follow each other. Two would
#             suit the Cortex-A53 better, but would leave the Neoverse N1 no slack: the vector blocks' chain has as many
#             cycles of latency there as of issue, and a real core then falls behind. The rounds are interleaved by
#             hand; only the ways into and out of them are searched.
# Bound       A round is 16 instructions for a lane block and 32 for a scalar one. The A53 issues two a cycle, of which
#             one for NEON. The A72 has three slots, of which NEON takes two. The N1 has four.
#
#                 scalar, lane    cycles a round: A53, A72, N1      cycles a byte in 20 rounds
#                 3 + 4           80    74.7  40                    3.57   3.33   1.79
#                 2 + 4           64    64    32                    3.33   3.33   1.67
#                 1 + 0           16    16    10.7                  5.00   5.00   3.33
target arm64
macros closed

const SIGMA_WORDS, KEY_WORDS, POSITION_WORDS = [[0, 5, 10, 15], [1, 2, 3, 4, 11, 12, 13, 14], [8, 9, 6, 7]]
const QUARTERS = [[[0, 4, 8, 12], [5, 9, 13, 1], [10, 14, 2, 6], [15, 3, 7, 11]],       # columns
                  [[0, 1, 2, 3], [5, 6, 7, 4], [10, 11, 8, 9], [15, 12, 13, 14]]]       # rows
const MAC_KEY_SPAN = 32

# Eleven or twelve blocks are quicker in two batches of six.
const SHAPES = [[3, 0, 4, 7, [11, 12]], [2, 0, 4, 5, []]]

# Step n of a quarter round changes word n + 1, by the sum of the two words before it.
const ROTATIONS = [7, 9, 13, 18]

macro scalar_quarter(word)
  for n in range(4)
    int32 sum
    sum = word[n] + word[n - 1]
    word[(n + 1) % 4] ^= (sum <<< ROTATIONS[n])
  end
end

# ---- The vector blocks

macro vector_step(word_and_n)
  const word, n = [word_and_n[:4], word_and_n[4]]
  reg128 sum, rotated
  4x sum = word[n] + word[n - 1]
  4x rotated = sum << ROTATIONS[n]
  4x rotated insert= sum >> {32 - ROTATIONS[n]}
  word[(n + 1) % 4] ^= rotated
end

const STAGES = 8

macro vector_stage(n, rows, lanes)
  four_quarters(vector_step, in_lanes, n / 4, [n % 4])
end

macro vector_constants()
end

# The comments give the words that each result holds.
macro load_input(key, position)
  reg128 k[2], constant
  int64 p
  p = &sigma
  k[0] k[1] = mem256[key]                               # 1 2 3 4, 11 12 13 14
  constant = mem128[p]                                  # 0 5 10 15
  input_row[1] = mem128[position]                       # 8 9 6 7
  constant = constant[3]constant[0,1,2]                 # 15 0 5 10
  input_row[2] = input_row[1]
  input_row[3] = k[1][1,2,3]constant[0]                 # 12 13 14 15
  input_row[0] = k[0][3]k[0][0,1,2]
  4x input_row[1][0] = k[0][3]
  4x input_row[2][3] = k[1][0]
  4x input_row[0][0] = constant[1]                      # 0 1 2 3
  4x input_row[1][1] = constant[2]                      # 4 5 6 7
  4x input_row[2][2] = constant[3]                      # 8 9 10 11
end

# ---- The functions

include "../stream/arm64-walk.qi"

# out = in XOR the Salsa20 stream. position is a 64-bit little-endian block counter, then 8 bytes of nonce.
function void qk_salsa_xor_neon(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                                const uint8_t position[16], unsigned rounds)
  needs neon
  writes out[len]
  reads in[len]
  inplace out in
  requires rounds % 4 == 0 && rounds >= 4 && rounds <= 20

  xor_one_block(out, in, len, key, position, rounds)
when len > 64
  xor_blocks(out, in, len, key, position, rounds)
end

# For authenticated encryption: mac_key = the first 32 bytes of the Salsa20 stream, and out = in XOR the stream from
# there on.
function void qk_salsa_packet_neon(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                                   const uint8_t position[16], uint8_t mac_key[32])
  needs neon
  writes out[len]
  reads in[len]
  inplace out in

  packet_blocks(out, in, len, key, position, mac_key)
end

# HSalsa20.
function void qk_salsa_subkey_neon(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
  needs neon

  derive_subkey(out, in, key, [6, 7, 8, 9], SIGMA_WORDS + [6, 7, 8, 9])
end

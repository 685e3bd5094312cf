# SPDX-License-Identifier: 0BSD
#
# ChaCha for 64-bit ARM: six blocks in NEON, and two on the integer unit in the issue slots that they leave. This file
# has the texts of a round. ../stream/arm64-batch.qi interleaves them, and arm64-walk.qi there covers a message with
# batches of eight blocks and a smaller last one.
#
# Layout      Four blocks lie across 16 vector registers, a block to a lane, and need no permutation between rounds.
#             Alone they are one chain of 14 instructions, four wide, as long in latency as the Neoverse N1 needs to
#             issue it, and a real core then falls behind. So two more blocks lie in rows, four registers each.
# Registers   Vector: 24 for six blocks, 6 for words on their way into a rotation, one for a table. Integer: 16 for
#             the block at hand, 6 for pointers and counts.
# Schedule    A scalar block runs twice as fast as the vector blocks, so that the second follows the first. The three
#             kinds are spread evenly over each other, by hand; only the ways into and out of the rounds are searched.
# Bound       A round is 14 instructions for a lane block, 17 for a row block and 48 for a scalar one. The Cortex-A53
#             issues two a cycle, of which one for NEON. The A72 has three slots, of which NEON takes two. The N1 has four.
#
#                 scalar, row, lane    cycles a round: A53, A72, N1      cycles a byte in 20 rounds
#                 2 + 2 + 4            93    92    46.5                  3.63   3.59   1.82
#                 1 + 0 + 4            56    53.3  28                    3.50   3.33   1.75
#                 1 + 3 + 0            51    50    28                    3.98   3.91   2.19
#                 1 + 0 + 0            24    24    16                    7.50   7.50   5.00
target arm64
macros closed

const SIGMA_WORDS, KEY_WORDS, POSITION_WORDS = [range(4), range(4, 12), range(12, 16)]
const QUARTERS = [[[0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15]],       # columns
                  [[0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13], [3, 4, 9, 14]]]       # diagonals
const MAC_KEY_SPAN = 64

# Nine or ten blocks are quicker in two batches of five.
const SHAPES = [[2, 2, 4, 7, [9, 10]], [1, 0, 4, 5, []], [1, 3, 0, 4, []], [1, 2, 0, 3, []], [1, 1, 0, 2, []]]

macro scalar_quarter(words)
  const a, b, c, d = words
  for first, second in [[16, 12], [8, 7]]
    a += b
    d ^= a
    d <<<= first
    c += d
    b ^= c
    b <<<= second
  end
end

# ---- The vector blocks

table uint8 left_by_8 = [4 * (i / 4) + (i - 1) % 4 for i in range(16)]
reg128 by_8

macro vector_constants()
  int64 p
  p = &left_by_8
  by_8 = mem128[p]
end

# Moves lane n of a row to lane 0.
macro turn(row, n)
  if n == 1
    row = row[1,2,3]row[0]
  elif n == 2
    row = row[1]row[0]
  elif n == 3
    row = row[3]row[0,1,2]
  end
end

# In a row block this is a whole round, and three rows then turn, so that the diagonals become columns or back. Each
# turns after its last use. Row b is finished last, so it is the one that stays.
macro vector_quarter(words, turns = [0, 0, 0])
  const a, b, c, d = words
  reg128 t
  4x a += b
  d ^= a
  8x d = reverse32(d)                           # d <<<= 16
  4x c += d
  t = b ^ c
  4x b = t << 12                                # b = t <<< 12
  4x b insert= t >> 20
  4x a += b
  d ^= a
  16x d = d[by_8]                               # d <<<= 8
  turn(a, turns[0])
  4x c += d
  turn(d, turns[2])
  t = b ^ c
  4x b = t << 7                                 # b = t <<< 7
  turn(c, turns[1])
  4x b insert= t >> 25
end

macro two_quarters(places)
  interleave
    vector_quarter([in_lanes[i] for i in places[0]])
  with
    vector_quarter([in_lanes[i] for i in places[1]])
  end
end

const STAGES = 2

# The lane blocks go two quarter rounds at a time, and half way each. That spreads the shifts, which have one pipe.
macro vector_stage(round, rows, lanes)
  const turns = [1, 3, 2] if round else [3, 1, 2]
  interleave
    if lanes
      interleave 14:14
        two_quarters(QUARTERS[round][:2])
      with
        two_quarters(QUARTERS[round][2:])
      end
    end
  with
    if rows > 0
      vector_quarter(in_rows[0], turns)
    end
  with
    if rows > 1
      vector_quarter(in_rows[1], turns)
    end
  with
    if rows > 2
      vector_quarter(in_rows[2], turns)
    end
  end
end

macro load_input(key, position)
  int64 p
  p = &sigma
  input_row[1] input_row[2] = mem256[key]
  input_row[3] = mem128[position]
  input_row[0] = mem128[p]
end

# ---- The functions

include "../stream/arm64-walk.qi"

# out = in XOR the ChaCha stream. position is a 64-bit little-endian block counter, then 8 bytes of nonce.
function void qk_chacha_xor_neon(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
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

# For authenticated encryption: mac_key = the first 32 bytes of the ChaCha20 stream, and out = in XOR the stream from
# its next block on.
function void qk_chacha_packet_neon(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                                    const uint8_t position[16], uint8_t mac_key[32])
  needs neon
  writes out[len]
  reads in[len]
  inplace out in

  packet_blocks(out, in, len, key, position, mac_key)
end

# HChaCha20.
function void qk_chacha_subkey_neon(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
  needs neon

  derive_subkey(out, in, key, POSITION_WORDS, [0, 1, 2, 3, 12, 13, 14, 15])
end

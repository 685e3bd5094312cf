# SPDX-License-Identifier: 0BSD
#
# ChaCha for the Cortex-A8: three blocks in NEON, and a fourth on the ARM integer unit in the issue slots that they
# leave. Running both units at once is the idea of Bernstein and Schwabe's "NEON crypto", which does it with 2 + 1
# blocks of Salsa20. This file has the two texts of a round. ../stream/neon-batch.qi interleaves them, and
# neon-walk.qi there covers a message with batches of 3 + 1 blocks and a last one of 2 + 1, 1 + 1 or 0 + 1.
#
# Layout      A NEON block is four q registers, the rows a, b, c and d. A round is one quarter round on whole rows,
#             after which three rows turn so that the diagonals become columns, or back.
# Registers   NEON: 12 for three blocks, at most 3 for words on their way into a rotation, and half of one for a
#             table. ARM: all 14, for 14 of the 16 words; pointers and counts wait in the frame.
# Schedule    A round of a NEON block is a chain of 36 cycles of latency, with only 12 of arithmetic: the rotations by
#             16 and 8 are permutations, which have a pipe of their own, and the others are a shift and a shift-and-add.
#             Three blocks, 14 cycles apart, fall into each other's gaps. The ARM block is spread evenly over them.
# Bound       The core issues two instructions a cycle. A round is 18 for a NEON block and 32 + 4 for the ARM block.
#
#                 blocks   cycles a round                               cycles a byte in 20 rounds
#                 3 + 1    45 of issue slots                            3.52
#                 2 + 1    36 of issue slots, and of latency            3.75
#                 1 + 1    32 of latency                                5.00
#                 0 + 1    18 of issue slots                            5.63

target arm
macros closed

const SIGMA_WORDS, KEY_WORDS, POSITION_WORDS = [range(4), range(4, 12), range(12, 16)]
const COUNTER_ROW = 3
const MAC_KEY_SPAN = 64

# ---- The ARM block

const PAIRS = [[[0, 4, 8, 12], [2, 6, 10, 14]], [[1, 5, 9, 13], [3, 7, 11, 15]],        # columns
               [[3, 4, 9, 14], [1, 6, 11, 12]], [[0, 5, 10, 15], [2, 7, 8, 13]]]        # diagonals
const OUTER, INNER = [[0, 8], [1, 11]]

# ARM rotates an operand for free. So b and d are left unrotated, and each use makes up for the rotation that is owed.
const OWED = [0] * 4 + [7] * 4 + [0] * 4 + [8] * 4

macro scalar_quarter(a, b, c, d)
  a += (b <<< 7)
  d = a ^ (d <<< 8)
  c += (d <<< 16)
  b = c ^ (b <<< 7)
  a += (b <<< 12)
  d = a ^ (d <<< 16)
  c += (d <<< 8)
  b = c ^ (b <<< 12)
end

# ---- The NEON blocks

# By the number of NEON blocks. A timetable only fixes an order: two blocks run through theirs ahead of time.
const PERIOD = [0, 32, 42, 42]
const LAG = [0, 0, 19, 14]
const LENGTH = [0, 32, 38, 38]

table uint8 left_by_8 = [3, 0, 1, 2, 7, 4, 5, 6]
reg64 by_8
reg128 unrotated[3]

# From columns to diagonals, or back. Row b is finished last, so it is the one that stays.
macro turn(odd, a, c, d, a_cycle, c_cycle, d_cycle) uses now
  if odd
    beside(a_cycle, a = a[1,2,3,0])
    beside(c_cycle, c = c[3,0,1,2])
  else
    beside(a_cycle, a = a[3,0,1,2])
    beside(c_cycle, c = c[1,2,3,0])
  end
  beside(d_cycle, d = d[2,3,0,1])
end

# No two lines want the same pipe in the same cycle modulo 14.
macro round_among_others(odd, a, b, c, d, t) uses now
  at(0, 4x a += b)
  at(2, d ^= a)
  beside(5, 8x d = reverse32(d))                # d <<<= 16
  at(6, 4x c += d)
  at(8, t = b ^ c)
  at(11, 4x b = t << 12)                        # b = t <<< 12: the parts have no bit in common, so + is |
  at(12, 4x b += t unsigned>> 20)
  at(18, 4x a += b)
  at(21, d ^= a)
  beside(23, 8x d.lo = d.lo[by_8])              # d <<<= 8
  beside(25, 8x d.hi = d.hi[by_8])
  at(27, 4x c += d)
  at(29, t = b ^ c)
  at(33, 4x b = t << 7)                         # b = t <<< 7
  at(37, 4x b += t unsigned>> 25)
  turn(odd, a, c, d, 31, 35, 30)
end

# A block alone mostly waits, so it spends instructions to save latency: the two parts of a rotated b are added to a
# one by one, and joined meanwhile. Between rounds b is those two parts.
reg128 high_bits, low_bits

macro round_alone(odd, a, b, c, d, t) uses now
  at(0, 4x a += high_bits)
  at(1, b = high_bits | low_bits)
  at(2, 4x a += low_bits)
  at(4, d ^= a)
  beside(7, 8x d = reverse32(d))
  at(8, 4x c += d)
  at(10, t = b ^ c)
  at(13, 4x high_bits = t << 12)
  at(14, 4x low_bits = t unsigned>> 20)
  at(15, 4x a += high_bits)
  at(16, b = high_bits | low_bits)
  at(17, 4x a += low_bits)
  at(19, d ^= a)
  beside(21, 8x d.lo = d.lo[by_8])
  beside(23, 8x d.hi = d.hi[by_8])
  at(25, 4x c += d)
  at(27, t = b ^ c)
  at(30, 4x high_bits = t << 7)
  at(31, 4x low_bits = t unsigned>> 25)
  turn(odd, a, c, d, 27, 30, 26)
end

macro vector_round(width, block, odd) uses now
  const a, b, c, d = row[block]
  if width == 1
    round_alone(odd, a, b, c, d, unrotated[block])
  else
    round_among_others(odd, a, b, c, d, unrotated[block])
  end
end

# ---- Into the rounds and out of them

macro vector_input(key, position)
  step "Read the input block"
  int32 p
  p = &sigma
  input[3] = mem128[position]
  input[1] input[2] = mem256[key]
  input[0] aligned= mem128[p]
end

macro vector_start(width)
  step "Start the NEON blocks"
  reg128 minus_one                              # in the counter's place
  int32 p
  p = &left_by_8
  row[0][0] = input[0]
  if width == 1
    high_bits = input[1]
    low_bits = 0
  else
    row[0][1] = input[1]
    1x minus_one.lo = 0xffffffffffffffff
    minus_one.hi = 0
  end
  row[0][3] = input[3]
  row[0][2] = input[2]
  by_8 aligned= mem64[p]
  for block in range(1, width)
    for i in range(3)
      row[block][i] = row[0][i]
    end
    2x row[block][3] = row[block - 1][3] - minus_one
  end
end

macro vector_finish(width, block)
  if width == 1
    row[0][1] = high_bits | low_bits
  end
end

# ---- The functions

include "../stream/neon-functions.qi"

table uint32 sigma = SIGMA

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

  packet_one_block(out, in, len, key, position, mac_key)
when len > 64
  packet_blocks(out, in, len, key, position, mac_key)
when len > 0
  packet_two_blocks(out, in, len, key, position, mac_key)
end

# HChaCha20.
function void qk_chacha_subkey_neon(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
  needs neon

  derive_subkey(out, in, key, POSITION_WORDS, [0, 1, 2, 3, 12, 13, 14, 15])
end

# SPDX-License-Identifier: 0BSD
#
# Salsa20 for the Cortex-A8: three blocks in NEON, and a fourth on the ARM integer unit in the issue slots that they
# leave. Bernstein and Schwabe's "NEON crypto" has 2 + 1 blocks, and five instructions for an add-rotate-XOR. With a
# shift-and-add it takes four, and a third block hides that instruction's latency. This file has the two texts of a
# round. ../stream/neon-batch.qi interleaves them, and neon-walk.qi there covers a message with batches of 3 + 1
# blocks and a last one of 2 + 1, 1 + 1 or 0 + 1.
#
# Layout      A NEON block is four q registers that hold diagonals, so that a round is one quarter round on whole
#             registers. Before each round three of them turn, and two of those swap roles. The words are
#
#                             row[0]        row[1]        row[2]        row[3]
#                 columns     a 0 5 10 15   b 4 9 14 3    c 8 13 2 7    d 12 1 6 11
#                 rows        a 0 5 10 15   d 3 4 9 14    c 2 7 8 13    b 1 6 11 12       (also before and after)
#
# Registers   NEON: 12 for three blocks, and the rest for sums on their way through a rotation. ARM: all 14, for 12 of
#             the 16 words and two sums; pointers and counts wait in the frame.
# Schedule    An add-rotate-XOR is spread over 12 cycles, with its instructions in different cycles modulo 4. So three
#             blocks, 4 cycles apart, fill the arithmetic pipe. The ARM block is spread evenly over them.
# Bound       The core issues two instructions a cycle. A round is 32 + 8 for the ARM block. For a NEON block it is 16
#             of arithmetic and 3 permutations, or 20 and 3 without the shift-and-add.
#
#                 blocks   cycles a round                               cycles a byte in 20 rounds
#                 3 + 1    48.5 of issue slots, 48 of arithmetic        3.79
#                 2 + 1    43 of issue slots, in a timetable of 44      4.48
#                 1 + 1    36 of latency                                5.63
#                 0 + 1    20 of issue slots                            6.25

target arm
macros closed

const SIGMA_WORDS, KEY_WORDS, POSITION_WORDS = [[0, 5, 10, 15], [1, 2, 3, 4, 11, 12, 13, 14], [8, 9, 6, 7]]
const COUNTER_ROW = 2
const MAC_KEY_SPAN = 32

# ---- The ARM block

const PAIRS = [[[0, 4, 8, 12], [5, 9, 13, 1]], [[10, 14, 2, 6], [15, 3, 7, 11]],        # columns
               [[0, 1, 2, 3], [5, 6, 7, 4]], [[10, 11, 8, 9], [15, 12, 13, 14]]]        # rows
const OUTER, INNER = [[9, 8, 12, 13], [6, 3, 2, 7]]
const OWED = [0] * 16

macro scalar_step(word, y, z, rotation)
  int32 sum
  sum = y + z
  word ^= (sum <<< rotation)
end

macro scalar_quarter(a, b, c, d)
  scalar_step(b, a, d, 7)
  scalar_step(c, b, a, 9)
  scalar_step(d, c, b, 13)
  scalar_step(a, d, c, 18)
end

# ---- The NEON blocks

# By the number of NEON blocks. A timetable only fixes an order: a block alone gets through a step in 9 cycles.
const STEP = [0, 11, 11, 12]
const PERIOD = [4 * cycles for cycles in STEP]
const LAG = [4] * 4
const LENGTH = [cycles + 2 for cycles in PERIOD]

reg128 sums[3], parts[3]

# word ^= (y + z) <<< rotation. The two parts of a rotated sum have no bit in common, so adding them joins them. That
# saves an instruction, but only three blocks can afford the wait.
macro vector_step(width, block, start, word, y, z, rotation) uses now
  const sum, part = [sums[block], parts[block]]
  at(start, 4x sum = y + z)
  at(start + 3, 4x part = sum << rotation)
  if width == 3
    at(start + 5, 4x part += sum unsigned>> {32 - rotation})
    at(start + 10, word ^= part)
  else
    at(start + 5, 4x sum unsigned>>= {32 - rotation})
    at(start + 6, word ^= part)
    at(start + 8, word ^= sum)
  end
end

macro vector_round(width, block, odd) uses now
  const a, b, c, d = [row[block][i] for i in ([0, 3, 2, 1] if odd else [0, 1, 2, 3])]
  beside(0, d = d[3,0,1,2])
  beside(6, b = b[1,2,3,0])
  beside(18, c = c[2,3,0,1])
  vector_step(width, block, 3, b, a, d, 7)
  vector_step(width, block, 3 + STEP[width], c, b, a, 9)
  vector_step(width, block, 3 + 2 * STEP[width], d, c, b, 13)
  vector_step(width, block, 3 + 3 * STEP[width], a, d, c, 18)
end

# ---- Into the rounds and out of them. The comments give the words that each result holds.

macro vector_input(key, position)
  step "Read the input block"
  reg128 k[2], constant
  int32 p
  p = &sigma_reversed
  k[0] k[1] = mem256[key]                               # 1 2 3 4, 11 12 13 14
  input[2] = mem128[position]                           # 8 9 6 7
  constant aligned= mem128[p]                           # 15 10 5 0
  input[0] = constant[3]k[0][0,1,2]                     # 0 1 2 3
  input[1].lo = k[0].hi[1]constant.hi[0]                # 4 5
  input[1].hi = input[2].hi                             # 6 7
  input[2].hi = constant.lo[1]k[1].lo[0]                # 10 11
  input[3] = k[1][1,2,3]constant[0]                     # 12 13 14 15
end

# The blocks part ways while the counter's two words are still one 64-bit lane.
macro vector_start(width)
  step "Start the NEON blocks"
  const a, d, c, b = row[0]
  reg128 minus_one                                      # in the counter's place
  a.lo = input[0].lo                                    # 0 1
  a.hi = input[2].hi                                    # 10 11
  b.lo = input[1].lo[1]input[1].hi[0]                   # 5 6
  b.hi = input[3].hi[1]input[3].lo[0]                   # 15 12
  c.lo = input[0].hi                                    # 2 3
  c.hi = input[2].lo                                    # 8 9
  d.lo = input[1].hi[1]input[1].lo[0]                   # 7 4
  d.hi = input[3].lo[1]input[3].hi[0]                   # 13 14
  if width > 1
    minus_one.lo = 0
    1x minus_one.hi = 0xffffffffffffffff
  end
  4x transpose a b                                      # 0 5 10 15, 1 6 11 12
  for block in range(1, width)
    row[block][1] = d
    2x row[block][2] = row[block - 1][2] - minus_one
  end
  for block in range(width)
    4x transpose row[block][2] row[block][1]            # 2 7 8 13, 3 4 9 14
    if block > 0
      row[block][3] = b
      row[block][0] = a
    end
  end
end

macro vector_finish(width, block)
  step "Put block {block} in order"
  const a, d, c, b = row[block]
  reg128 second
  4x transpose a b                                      # 0 1 10 11, 5 6 15 12
  4x transpose c d                                      # 2 3 8 9, 7 4 13 14
  second.lo = d.lo[1]b.lo[0]                            # 4 5
  second.hi = b.lo[1]d.lo[0]                            # 6 7
  b.lo = b.hi[1]d.hi[0]                                 # 12 13
  b.hi = d.hi[1]b.hi[0]                                 # 14 15
  a.hi >=< c.lo                                         # 0 1 2 3, 10 11 8 9
  c.lo >=< c.hi                                         # 8 9 10 11
  d = second
end

# ---- The functions

include "../stream/neon-functions.qi"

table uint32 sigma_reversed = reversed(SIGMA)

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

  packet_one_block(out, in, len, key, position, mac_key)
when len > 96
  packet_blocks(out, in, len, key, position, mac_key)
when len > 32
  packet_two_blocks(out, in, len, key, position, mac_key)
end

# HSalsa20.
function void qk_salsa_subkey_neon(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
  needs neon

  derive_subkey(out, in, key, [6, 7, 8, 9], SIGMA_WORDS + [6, 7, 8, 9])
end

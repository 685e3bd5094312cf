# SPDX-License-Identifier: 0BSD
#
# Salsa20 for the Cortex-A8.

const SIGMA_WORDS, KEY_WORDS, POSITION_WORDS = [[0, 5, 10, 15], [1, 2, 3, 4, 11, 12, 13, 14], [8, 9, 6, 7]]
const COUNTER_ROW = 2
const MAC_KEY_SPAN = 32

# ---- The ARM block

const PAIRS = [[[0, 4, 8, 12], [5, 9, 13, 1]], [[10, 14, 2, 6], [15, 3, 7, 11]],
               [[0, 1, 2, 3], [5, 6, 7, 4]], [[10, 11, 8, 9], [15, 12, 13, 14]]]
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

const STEP = [0, 11, 11, 12]
const PERIOD, LAG, LENGTH = [[4 * cycles for cycles in STEP], [4] * 4, [4 * cycles + 2 for cycles in STEP]]

table uint32 sigma_reversed = [0x6b206574, 0x79622d32, 0x3320646e, 0x61707865]
reg128 sums[3], parts[3]

macro vector_step(start, word, y, z, rotation)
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

macro vector_round(width, block, odd)
  const a, b, c, d = [row[block][i] for i in ([0, 3, 2, 1] if odd else [0, 1, 2, 3])]
  beside(0, d = d[3,0,1,2])
  beside(6, b = b[1,2,3,0])
  beside(18, c = c[2,3,0,1])
  vector_step(3, b, a, d, 7)
  vector_step(3 + STEP[width], c, b, a, 9)
  vector_step(3 + 2 * STEP[width], d, c, b, 13)
  vector_step(3 + 3 * STEP[width], a, d, c, 18)
end

macro vector_input(key_at, position_at)
  reg128 key[2], constant
  int32 p, nonce_at
  p = &sigma_reversed
  nonce_at = position_at + 8
  key[0] key[1] = mem256[key_at]
  constant aligned= mem128[p]
  input[0] = constant[3]key[0][0,1,2]
  input[1].lo = key[0].hi[1]constant.hi[0]
  input[1].hi = mem64[nonce_at]
  input[2].lo = mem64[position_at]
  input[2].hi = constant.lo[1]key[1].lo[0]
  input[3] = key[1][1,2,3]constant[0]
end

# Between rounds the registers are (0 5 10 15) (3 4 9 14) (2 7 8 13) (1 6 11 12).
macro vector_start(width)
  const a, b, c, d = row[0]
  reg128 minus_one
  a.lo = input[0].lo                                    # 0 1 10 11
  a.hi = input[2].hi
  d.lo = input[1].lo[1]input[1].hi[0]                   # 5 6 15 12
  d.hi = input[3].hi[1]input[3].lo[0]
  c.lo = input[0].hi                                    # 2 3 8 9
  c.hi = input[2].lo
  b.lo = input[1].hi[1]input[1].lo[0]                   # 7 4 13 14
  b.hi = input[3].lo[1]input[3].hi[0]
  if width > 1
    minus_one.lo = 0
    1x minus_one.hi = 0xffffffffffffffff
  end
  4x transpose a d
  for block in range(1, width)
    row[block][1] = b
    2x row[block][2] = row[block - 1][2] - minus_one
  end
  for block in range(width)
    4x transpose row[block][2] row[block][1]
    if block > 0
      row[block][3] = d
      row[block][0] = a
    end
  end
end

macro vector_finish(width, block)
  const a, b, c, d = row[block]
  reg128 t
  4x transpose a d                                      # 0 1 10 11, 5 6 15 12
  4x transpose c b                                      # 2 3 8 9, 7 4 13 14
  t.lo = b.lo[1]d.lo[0]                                 # 4 5
  t.hi = d.lo[1]b.lo[0]                                 # 6 7
  d.lo = d.hi[1]b.hi[0]                                 # 12 13
  d.hi = b.hi[1]d.hi[0]                                 # 14 15
  a.hi >=< c.lo
  c.lo >=< c.hi
  b = t
end

include "../stream/neon-walk.qi"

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

  xor_packet(out, in, len, key, position, mac_key)
end

# HSalsa20.
function void qk_salsa_subkey_neon(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
  needs neon

  derive_subkey(out, in, key, [6, 7, 8, 9], SIGMA_WORDS + [6, 7, 8, 9])
end

# SPDX-License-Identifier: 0BSD
#
# ChaCha for the Cortex-A8.

const SIGMA_WORDS, KEY_WORDS, POSITION_WORDS = [range(4), range(4, 12), range(12, 16)]
const COUNTER_ROW = 3
const MAC_KEY_SPAN = 64

# ---- The ARM block

const PAIRS = [[[0, 4, 8, 12], [2, 6, 10, 14]], [[1, 5, 9, 13], [3, 7, 11, 15]],
               [[3, 4, 9, 14], [1, 6, 11, 12]], [[0, 5, 10, 15], [2, 7, 8, 13]]]
const OUTER, INNER = [[0, 8], [1, 11]]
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

const PERIOD, LAG, LENGTH = [[0, 32, 42, 42], [0, 0, 19, 14], [0, 32, 38, 38]]

table uint8 left_by_8 = [3, 0, 1, 2, 7, 4, 5, 6]
table uint32 sigma = [0x61707865, 0x3320646e, 0x79622d32, 0x6b206574]
reg64 by_8
reg128 unrotated[3], high_bits, low_bits

# From columns to diagonals, or back. Row b is finished last, so it stays where it is.
macro turn(a_cycle, c_cycle, d_cycle)
  if odd
    beside(a_cycle, a = a[1,2,3,0])
    beside(c_cycle, c = c[3,0,1,2])
  else
    beside(a_cycle, a = a[3,0,1,2])
    beside(c_cycle, c = c[1,2,3,0])
  end
  beside(d_cycle, d = d[2,3,0,1])
end

macro round_among_others(a, b, c, d, t)
  at(0, 4x a += b)
  at(2, d ^= a)
  beside(5, 8x d = reverse32(d))
  at(6, 4x c += d)
  at(8, t = b ^ c)
  at(11, 4x b = t << 12)
  at(12, 4x b += t unsigned>> 20)
  at(18, 4x a += b)
  at(21, d ^= a)
  beside(23, 8x d.lo = d.lo[by_8])
  beside(25, 8x d.hi = d.hi[by_8])
  at(27, 4x c += d)
  at(29, t = b ^ c)
  at(33, 4x b = t << 7)
  at(37, 4x b += t unsigned>> 25)
  turn(31, 35, 30)
end

# A block alone only waits, so it spends instructions on latency: the two parts of a rotated b join a one by one.
macro round_alone(a, b, c, d, t)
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
  turn(27, 30, 26)
end

macro vector_round(width, block, odd)
  const a, b, c, d = row[block]
  if width == 1
    round_alone(a, b, c, d, unrotated[block])
  else
    round_among_others(a, b, c, d, unrotated[block])
  end
end

macro vector_input(key_at, position_at)
  int32 p
  p = &sigma
  input[3] = mem128[position_at]
  input[1] input[2] = mem256[key_at]
  input[0] aligned= mem128[p]
end

macro vector_start(width)
  reg128 minus_one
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

include "../stream/neon-walk.qi"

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

  xor_packet(out, in, len, key, position, mac_key)
end

# HChaCha20.
function void qk_chacha_subkey_neon(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
  needs neon

  derive_subkey(out, in, key, POSITION_WORDS, [0, 1, 2, 3, 12, 13, 14, 15])
end

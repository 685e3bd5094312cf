# SPDX-License-Identifier: 0BSD
# ChaCha for amd64 with AVX-512: 32 blocks at once.
#
# The idea. On Zen 5 a vector instruction takes two cycles and there are four pipes, so eight chains must run side by
# side to fill them. Sixteen blocks in columns are only four. ../stream/avx512-walk.qi has the passes.
#
# Registers. A rotation is one instruction and needs no temporary, so 32 blocks are just the 32 registers. Two words
# wait on the stack while the first sixteen blocks are put out.
#
# Schedule. The chains take turns of six instructions, or of twelve in rows. That mixes the rotations, which only two of
# the pipes can do, with the rest; turns of one instruction are 5% slower.
#
# Bound. Sixteen blocks are 960 operations in the rounds and 96 in the output, 264 cycles: 0.26 a byte.

target amd64
macros closed

table uint32 sigma = [0x61707865, 0x3320646e, 0x79622d32, 0x6b206574]      # "expand 32-byte k"

const SOURCE = range(16)
const COUNTED_ROW = 3
const MAC_KEY_SKIP = 64
const ROTATIONS = [16, 12, 8, 7]

# Half of a quarter round: twice x += y; z ^= x; z <<<= n.
macro half_quarter_round(half, a, b, c, d)
  for x, y, z, n in [[a, b, d, ROTATIONS[2 * half]], [c, d, b, ROTATIONS[2 * half + 1]]]
    16x x += y
    z ^= x
    16x z <<<= n
  end
end

# ---- Columns

const QUARTERS = [[[i, 4 + (i + turn) % 4, 8 + (i + 2 * turn) % 4, 12 + (i + 3 * turn) % 4] for i in range(4)]
                  for turn in range(2)]
stack512 waiting[2]

macro columns_begin(sets)
end

macro columns_double_round(sets)
  for quarters in QUARTERS
    for half in range(2)
      for a, b, c, d in [[words[i] for i in quarter] for quarter in quarters for words in sets]
        half_quarter_round(half, a, b, c, d)
      end
    end
  end
end

macro columns_end(sets)
  for slot, word in zip(waiting, sets[1][-2:])
    slot = word
  end
end

macro columns_return(sets)
  for slot, word in zip(waiting, sets[1][-2:])
    word = slot
  end
end

# ---- Rows: those of the specification's matrix.

macro load_rows(rows, key, position)
  4x rows[0] = mem128[sigma]
  4x rows[1] = mem128[key]
  4x rows[2] = mem128[key + 16]
  4x rows[3] = mem128[position]
end

macro arrange(rows, input)
  for r in range(3)
    rows[r] = input[r]
  end
end

macro straighten(rows)
end

macro turn(x, lanes)
  4x 4x x = x[{[(i + lanes) % 4 for i in range(4)]}]
end

# After a round the diagonals are lined up, or the columns again. Row b is finished last, so the others come to it.
macro rows_double_round(groups)
  for lanes in [3, 1]
    for a, b, c, d in groups
      half_quarter_round(0, a, b, c, d)
      half_quarter_round(1, a, b, c, d)
      turn(a, lanes)
      turn(d, 2)
      turn(c, 4 - lanes)
    end
  end
end

include "../stream/avx512-walk.qi"

# out = in XOR the ChaCha stream of this key. The position is a 64-bit little-endian block counter, and then 8 bytes of
# nonce. The counter wraps modulo 2^64.
function void qk_chacha_xor_avx512(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                                   const uint8_t position[16], unsigned rounds)
  needs avx512vl avx512bw avx512dq avx512vbmi bmi2
  writes out[len]
  reads in[len]
  inplace out in
  requires rounds % 2 == 0 && rounds >= 2 && rounds <= 20

  xor(out, in, len, key, position, rounds)
end

# The same with 20 rounds, but the first 32 bytes of the stream go to mac_key, and the message meets the second block.
function void qk_chacha_packet_avx512(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                                      const uint8_t position[16], uint8_t mac_key[32])
  needs avx512vl avx512bw avx512dq avx512vbmi bmi2
  writes out[len]
  reads in[len]
  inplace out in

  xor(out, in, len, key, position, 20, mac_key)
end

# SPDX-License-Identifier: 0BSD
# Salsa for amd64 with AVX-512: 32 blocks at once.
#
# The idea. On Zen 5 a vector instruction takes two cycles and there are four pipes, so eight chains must run side by
# side to fill them. Sixteen blocks in columns are only four. ../stream/avx512-walk.qi has the passes.
#
# Registers. The 32 blocks would fill all 32, but a step needs one more for its sum. In a quarter round (a, b, c, d),
# the sum b + a is the last use of a before its own XOR, and d + c the last of c before its next. So a and c can share
# a register, if each is stored when it is made and its XOR takes it from memory, long after. Two quarter rounds do so.
#
# Schedule. The chains take turns of two steps, which mixes the rotations, for two of the pipes only, with the rest.
#
# Bound. Sixteen blocks are 960 operations in the rounds and 96 in the output, 264 cycles on Zen 5: 0.26 a byte.

target amd64
macros closed

table uint32 sigma = [0x61707865, 0x3320646e, 0x79622d32, 0x6b206574]      # "expand 32-byte k"

const SOURCE = [0, 4, 5, 6, 7, 1, 14, 15, 12, 13, 2, 8, 9, 10, 11, 3]
const COUNTED_ROW = 2
const MAC_KEY_SKIP = 32
const ROTATIONS = [7, 9, 13, 18]

stack512 stored[16]

# A step is z ^= (x + y) <<< n, where z is b, c, d and a in turn and x and y come before it.
macro quarter_round_steps(steps, quarter, words, sharing = [])
  reg512 sum
  for i in steps
    const x, y, z = [quarter[(i + k) % 4] for k in [-1, 0, 1]]
    16x sum = words[x] + words[y]
    16x sum <<<= ROTATIONS[i]
    if z in sharing
      words[z] = sum ^ stored[z]
      stored[z] = words[z]
    else
      words[z] ^= sum
    end
  end
end

# ---- Columns

const QUARTERS = [[[0, 4, 8, 12], [10, 14, 2, 6], [5, 9, 13, 1], [15, 3, 7, 11]],
                  [[0, 1, 2, 3], [10, 11, 8, 9], [5, 6, 7, 4], [15, 12, 13, 14]]]
const SHARING, OUT_BETWEEN_ROUNDS = [[0, 10, 2, 8], [2, 8]]     # words of the second set

macro columns_begin(sets)
  for i in SHARING
    stored[i] = sets[1][i]
  end
end

macro columns_double_round(sets)
  for quarters in QUARTERS
    for steps in [[0, 1], [2, 3]]
      for quarter in quarters
        quarter_round_steps(steps, quarter, sets[0])
        quarter_round_steps(steps, quarter, sets[1], SHARING)
      end
    end
  end
end

macro columns_end(sets)
end

macro columns_return(sets)
  for i in OUT_BETWEEN_ROUNDS
    sets[1][i] = stored[i]
  end
end

# ---- Rows: the diagonals of the specification's matrix, so that a lane is a column.
#
#   a =  0  5 10 15
#   b =  4  9 14  3
#   c =  8 13  2  7
#   d = 12  1  6 11

# Where each word stands in the key, the position and the constant, if those are laid end to end as 16, 4 and 4 words.
define gathered(word) = word + 20 if word < 4 else word - 4 if word < 12 else word + 4
table uint32 row_sources = [gathered(SOURCE[4 * r + i % 4]) for r in range(4) for i in range(16)]

mask64 odd_lanes, upper_lanes

macro load_rows(rows, key, position)
  reg512 keys, others
  int64 lanes
  2x keys = mem256[key]
  4x others = mem128[position]
  others[1] = mem128[sigma]
  for r, row in enumerate(rows)
    row = mem512[row_sources + {64 * r}]
    16x row = (others keys)[row]
  end
  for mask, bits in [[odd_lanes, 0xaaaa], [upper_lanes, 0xcccc]]
    lanes = bits
    mask = lanes
  end
end

# Every word keeps its lane, and lane i of row r comes from row r + i * step: two rounds of blends.
macro shear(rows, input, step)
  reg512 mixed[4]
  for r in range(4)
    16x mixed[r] = input[(r + step) % 4] where odd_lanes else input[r]
  end
  for r in range(4)
    16x rows[r] = mixed[r - 2] where upper_lanes else mixed[r]
  end
end

macro arrange(rows, input)
  shear(rows, input, 1)
end

macro straighten(rows)
  shear(rows, rows, -1)
end

macro turn(x, lanes)
  4x 4x x = x[{[(i + lanes) % 4 for i in range(4)]}]
end

# After a round the matrix's rows are lined up, or its columns again, and b and d change places. Row a is finished last,
# so the others come to it.
macro rows_double_round(groups)
  for half in range(2)
    for steps in [[0, 1], [2, 3]]
      for rows in groups
        const quarter = [0, 3, 2, 1] if half else [0, 1, 2, 3]
        quarter_round_steps(steps, quarter, rows)
        for r in range(1, 4) if 3 in steps else []
          turn(rows[quarter[r]], 4 - r)
        end
      end
    end
  end
end

include "../stream/avx512-walk.qi"

# out = in XOR the Salsa stream of this key. The position is a 64-bit little-endian block counter, and then 8 bytes of
# nonce. The counter wraps modulo 2^64.
function void qk_salsa_xor_avx512(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                                  const uint8_t position[16], unsigned rounds)
  needs avx512vl avx512bw avx512dq avx512vbmi bmi2
  writes out[len]
  reads in[len]
  inplace out in
  requires rounds % 2 == 0 && rounds >= 2 && rounds <= 20

  xor(out, in, len, key, position, rounds)
end

# The same with 20 rounds, but the first 32 bytes of the stream go to mac_key, and the message meets the rest.
function void qk_salsa_packet_avx512(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                                     const uint8_t position[16], uint8_t mac_key[32])
  needs avx512vl avx512bw avx512dq avx512vbmi bmi2
  writes out[len]
  reads in[len]
  inplace out in

  xor(out, in, len, key, position, 20, mac_key)
end

# SPDX-License-Identifier: 0BSD
#
# Four SHA-256 hashes at once on 64-bit ARM without the SHA-2 instructions.
#
# Layout      A register holds one word of each of four hashes.
# Registers   9 for the state, 16 for the message schedule, 2 for adding constants, 5 for rotations on their way.
# Schedule    Each round stands beside the word of the round 16 later, which fills its gaps. The first 16 are unrolled
#             once for each pattern of padding, so that constant words cost nothing. All share the other 48.
# Bound       A rotation is a shift and a shift-and-add. So a round is 8 + 8 instructions for the big sigmas, 1 for Ch,
#             2 for Maj and 7 for sums: 26, or 24 where multiplications add. A new word is 17. That is 2384 for four
#             blocks. The Cortex-A53 takes one a cycle, 596 cycles a block, and the A72 three in two cycles, 397.

target arm64
macros closed

include "constants.qi"
include "arm64-lanes.qi"

const BYTES, WORDS = [1, 0]                     # whether memory holds big-endian bytes, or numbers

table uint32 initial = INITIAL
stack1024 saved

subroutine first_rounds_of_any_block
  first_rounds([VARIES] * 16)
end

subroutine first_rounds_of_32_bytes
  first_rounds([VARIES] * 8 + [0x80000000] + [0] * 6 + [256])
end

# ---- Between rows in memory and lanes in registers

macro transpose(r, x)
  reg128 t[4]
  for i in [0, 2]
    4x t[i] = transpose_even(x[i], x[i + 1])
    4x t[i + 1] = transpose_odd(x[i], x[i + 1])
  end
  for i in [0, 1]
    2x r[i] = zip_low(t[i], t[i + 2])
    2x r[i + 2] = zip_high(t[i], t[i + 2])
  end
end

# The four rows of `size` bytes each that start at p, as a pointer and an offset for each.
define rows_at(p, size, offset) = [[p, offset + size * lane] for lane in range(4)]

macro load_rows(columns, rows, form)
  for i in range(0, len(columns), 4)
    reg128 row[4]
    for x, place in zip(row, rows)
      x = mem128[place[0] + {place[1] + 4 * i}]
      if form == BYTES
        16x x = reverse32(x)
      end
    end
    transpose(columns[i:i + 4], row)
  end
end

macro store_rows(rows, columns, form)
  for i in range(0, len(columns), 4)
    reg128 row[4]
    transpose(row, columns[i:i + 4])
    for x, place in zip(row, rows)
      if form == BYTES
        16x x = reverse32(x)
      end
      mem128[place[0] + {place[1] + 4 * i}] = x
    end
  end
end

# Each of the words at p, in every lane.
macro spread(columns, p)
  for i in range(0, len(columns), 4)
    reg128 four
    four = mem128[p + {4 * i}]
    for n in range(4)
      4x columns[i + n] = four[n]
    end
  end
end

macro add_spread(columns, p)
  reg128 x[len(columns)]
  spread(x, p)
  for column, y in zip(columns, x)
    4x column += y
  end
end

macro save(columns)
  for i in range(0, 8, 2)
    mem256[&saved + {16 * i}] = columns[i] columns[i + 1]
  end
end

macro restore(columns)
  for i in range(0, 8, 2)
    columns[i] columns[i + 1] = mem256[&saved + {16 * i}]
  end
end

macro add_saved_state()
  reg128 before[8]
  restore(before)
  for x, y in zip(STATE, before)
    4x x += y
  end
end

# Compresses the block that is in w.
macro compress()
  save(STATE)
  call first_rounds_of_any_block
  call other_rounds
  add_saved_state()
end

# ---- The functions

macro hash_each(size) uses digests, m, count
  int64 start
  start = &initial
again:
  schedule arm64
    step "Load four messages"
    load_rows(w[:size / 4], rows_at(m, size, 0), BYTES)
    spread(STATE, start)
    m += {4 * size}
  end
  if size == 32
    call first_rounds_of_32_bytes
    call other_rounds
  else
    call first_rounds_of_any_block
    call other_rounds
    add_spread(STATE, start)
    save(STATE)
    call padding_rounds
  end
  schedule arm64
    step "Store four digests"
    if size == 32
      add_spread(STATE, start)
    else
      add_saved_state()
    end
    store_rows(rows_at(digests, 32, 0), STATE, BYTES)
    digests += 128
    =? count -= 4
  end
  goto again if !=
end

# Hashes messages of 32 bytes.
function void qk_sha256_hash32_neon(uint8_t *digests, const uint8_t *m, size_t count)
  needs neon
  writes digests[32 * count]
  reads m[32 * count]
  inplace digests m
  requires count % 4 == 0 && count > 0

  hash_each(32)
  return
end

# Hashes messages of 64 bytes.
function void qk_sha256_hash64_neon(uint8_t *digests, const uint8_t *m, size_t count)
  needs neon
  writes digests[32 * count]
  reads m[64 * count]
  inplace digests m
  requires count % 4 == 0 && count > 0

  hash_each(64)
  return
end

# Compresses block i into state i.
function void qk_sha256_compress_neon(uint32_t *states, const uint32_t *blocks, size_t count)
  needs neon
  updates states[8 * count]
  reads blocks[16 * count]
  requires count % 4 == 0 && count > 0

again:
  schedule arm64
    load_rows(STATE, rows_at(states, 32, 0), WORDS)
    load_rows(w, rows_at(blocks, 64, 0), WORDS)
  end
  compress()
  store_rows(rows_at(states, 32, 0), STATE, WORDS)
  blocks += 256
  states += 128
  =? count -= 4
  goto again if !=
  return
end

# Compresses the blocks at m + i * stride into state i.
function void qk_sha256_abreast_neon(uint32_t *states, const uint8_t *m, size_t stride, size_t blocks, size_t count)
  needs neon
  updates states[8 * count]
  reads m[stride * (count - 1) + 64 * blocks]
  requires count == 4 && blocks > 0

  int64 second, third, fourth
  load_rows(STATE, rows_at(states, 32, 0), WORDS)
again:
  schedule arm64
    second = m + stride
    third = m + (stride << 1)
    fourth = third + stride
    load_rows(w, [[p, 0] for p in [m, second, third, fourth]], BYTES)
  end
  compress()
  m += 64
  =? blocks -= 1
  goto again if !=
  store_rows(rows_at(states, 32, 0), STATE, WORDS)
  return
end

# Takes each Winternitz chain `steps` further. Words 0 to 4 of a chain's block never change, so their rounds are run
# once. The value follows 22 bytes of address, and so straddles words 5 to 9.
function void qk_sha256_chains_neon(uint32_t *chains, size_t count, const uint32_t start[8], unsigned steps)
  needs neon
  updates chains[12 * count]
  requires count % 4 == 0 && count > 0 && steps > 0

  table uint32 first_constants = K[:6]
  const AFTER_FIVE = top + bottom[:2] + [bottom[3], h[1]]
  const value = top
  stack768 address
  reg128 counter
  int64 left
  int32 word

four_chains:
  next_constant = &first_constants
  schedule arm64
    step "Rounds 0 to 4, once"
    load_rows(w[:8], rows_at(chains, 48, 0), WORDS)
    spread(STATE, start)
    load_factors()
    begin_round(0, h[0], 1)
    for t in range(5)
      round(t, add_soon, 1, t == 4)
    end
    save(AFTER_FIVE)
    for i in range(0, 6, 2)
      mem256[&address + {16 * i}] = w[i] w[i + 1]
    end
    load_rows(value, rows_at(chains, 48, 32), WORDS)
  end
  left = steps

one_step:
  schedule arm64
    step "Make the blocks from the values"
    for i in range(0, 6, 2)
      w[i] w[i + 1] = mem256[&address + {16 * i}]
    end
    4x counter = 0x10000
    4x counter += w[5]
    mem128[&address + 80] = counter
    for i in range(4)
      4x w[6 + i] = value[i] << 16
      4x w[5 + i] insert= value[i] >> 16
    end
    4x w[9] |= 0x8000
    restore(AFTER_FIVE)
  end
  first_rounds([VARIES] * 10 + [0] * 5 + [8 * (64 + 22 + 16)], 5)
  call other_rounds
  add_spread(value, start)
  =? left -= 1
  goto one_step if !=

  step "Store the values and the counters"
  store_rows(rows_at(chains, 48, 32), value, WORDS)
  for lane in range(4)
    word = mem32[&address + {80 + 4 * lane}]
    mem32[chains + {48 * lane + 20}] = word
  end
  chains += 192
  =? count -= 4
  goto four_chains if !=
  return
end

# SPDX-License-Identifier: 0BSD
# NH with four passes, the first layer of STHash, for AVX-512.
#
# The idea. A pass adds four key words to a block of four message words, and sums the products of words 0 and 2 and of
# words 1 and 3. With the words in the order 0, 2, 1, 3, each 64-bit lane holds two factors, and one shift brings them
# face to face. That order is paid for once a call for the key, and once for all four passes as the message is loaded.
#
# Layout. A register holds four blocks. Pass j takes its key 16 j bytes further on, so three key loads in four straddle
# two cache lines. Two chunks go side by side and share them.
# A chunk that is alone or short goes block by block: a register holds one block four times, once for each pass.
#
# Bound. 64 bytes take a shuffle, and in each pass two additions, a shift and a multiplication: 17 instructions, or
# 0.066 cycles a byte on four pipes. Block by block they take 20.

target amd64
macros closed

const CHUNK = 1024
const KEY_BYTES = 1072

table uint64 even_lanes = [0, 2, 4, 6] * 2

macro load_paired(x, place)
  4x 4x x = place[0,2,1,3]
end

# Stage by stage, so that no instruction stands right behind the one that it waits for.
macro four_passes(totals, message, keys, starting)
  reg512 x[4], y[4]
  for j in range(4)
    16x x[j] = message + keys[j]
  end
  for j in range(4)
    8x y[j] = x[j] unsigned>> 32
  end
  for j in range(4)
    const product = totals[j] if starting else x[j]
    8x product = x[j] * y[j]
  end
  for j in range(0 if starting else 4)
    8x totals[j] += x[j]
  end
end

# Each of these halves the lanes that a sum is spread over, and puts two registers into one.
macro add_neighbours(to, a, b)
  reg512 odd
  odd = unpack high qwords of a and b
  to = unpack low qwords of a and b
  8x to += odd
end

macro add_quarters(to, a, b)
  reg512 odd
  4x odd = a[1,3]b[1,3]
  4x to = a[0,2]b[0,2]
  8x to += odd
end

macro two_chunks(sums, m, paired_key)
  reg512 total[2][4], keys[4], x, pairs[2], both[2]
  for at in range(0, CHUNK, 64)
    step "Blocks {at / 16} to {at / 16 + 3} of both chunks"
    for j in range(4)
      keys[j] = mem512[&paired_key + {at + 16 * j}]
    end
    for c in range(2)
      load_paired(x, mem512[m + {CHUNK * c + at}])
      four_passes(total[c], x, keys, at == 0)
    end
  end
  step "Add the lanes"
  for c in range(2)
    for i in range(2)
      add_neighbours(pairs[i], total[c][2 * i], total[c][2 * i + 1])
    end
    add_quarters(both[c], pairs[0], pairs[1])
  end
  add_quarters(x, both[0], both[1])
  mem512[sums] = x
end

macro add_block(total, at) uses m, key
  reg512 x, y
  4x x = mem128[m + at]
  16x x += mem512[key + at]
  4x 4x y = x[2,2,3,3]
  4x 4x x = x[0,0,1,1]
  8x x *= y
  8x total += x
end

macro block_by_block(blocks, any_number) uses sums, m, key
  reg512 total, other
  reg256 four_sums
  total = 0
  other = 0
  unsigned<? blocks -= 2
  if any_number
    goto last if unsigned<
  end
two_blocks:
  add_block(total, 0)
  add_block(other, 16)
  m += 32
  key += 32
  unsigned<? blocks -= 2
  goto two_blocks if !unsigned<
  8x total += other
last:
  if any_number
    =? blocks & 1
    goto done if =
    add_block(total, 0)
  done:
  end
  4x 4x other = total[2,3,0,1]
  8x total += other
  other = mem512[even_lanes]
  8x total = total[other]
  mem256[sums] = total[0]
end

macro one_chunk() uses sums, m, key
  int64 blocks
  blocks = {CHUNK / 16}
  block_by_block(blocks, 0)
end

# Writes the four 64-bit sums of each chunk of 1024 bytes.
function void qk_nh_chunks_avx512(uint8_t *sums, const uint8_t *m, size_t chunks, const uint32_t key[268])
  needs avx512f avx512vl
  writes sums[32 * chunks]
  reads m[1024 * chunks]
  requires chunks > 0

  one_chunk()
  return

when chunks >= 2
  stack8704 paired_key                  # KEY_BYTES, rounded up to whole registers
  reg512 x
  step "Pair the words of the key"
  for at in range(0, KEY_BYTES, 64)
    const inside = min(at, KEY_BYTES - 64)
    load_paired(x, mem512[key + inside])
    mem512[&paired_key + inside] = x
  end
  step "Two chunks at a time"
  chunks -= 2
  align 32
again:
  two_chunks(sums, m, paired_key)
  m += {2 * CHUNK}
  sums += 64
  unsigned<? chunks -= 2
  goto again if !unsigned<
  step "An odd chunk"
  =? chunks & 1
  goto done if =
  one_chunk()
done:
  return
end

# The same for one short chunk, in blocks of 16 bytes.
function void qk_nh_blocks_avx512(uint8_t sums[32], const uint8_t *m, size_t blocks, const uint32_t key[268])
  needs avx512f avx512vl
  reads m[16 * blocks]
  requires blocks > 0 && blocks <= 64

  block_by_block(blocks, 1)
  return
end

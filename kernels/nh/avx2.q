# SPDX-License-Identifier: 0BSD
# NH with four passes, the first layer of STHash, for AVX2.
#
# The idea. A pass adds four key words to a block of four message words, and sums the products of words 0 and 2 and of
# words 1 and 3. With the words in the order 0, 2, 1, 3, each 64-bit lane holds two factors, and one shift brings them
# face to face. The order does not matter to the addition, so it is paid for early: once a call for the key, and once
# for all four passes as a message block is loaded.
#
# Layout. A register holds two blocks. Pass j adds key blocks i + j and i + j + 1 to message blocks i and i + 1, so the
# keys of passes 2 and 3 serve passes 0 and 1 of the next two blocks, and only two are loaded.
#
# Bound. 32 bytes take a shuffle, and in each pass two additions, a shift and a multiplication: 17 instructions. With
# four vector pipes that is 0.133 cycles a byte, and with three 0.177.

target amd64
macros closed

const TURN = 4                          # pairs of blocks in a turn of the loop
const KEY_BYTES = 1072

reg256 sum[4]                           # for each pass, four partial sums

macro load_paired(x, place)
  2x 4x x = place[0,2,1,3]
end

# Several passes, stage by stage, so that no instruction stands right behind the one that it waits for.
macro passes(totals, message, keys)
  const count = len(totals)
  reg256 x[count], y[count]
  for j in range(count)
    8x x[j] = message + keys[j]
  end
  for j in range(count)
    4x y[j] = x[j] unsigned>> 32
  end
  for j in range(count)
    4x x[j] *= y[j]
  end
  for j in range(count)
    4x totals[j] += x[j]
  end
end

macro clear_sums()
  for s in sum
    s = 0
  end
end

# Adds neighbouring lanes, two passes to a register, and then the registers' halves.
macro store_sums(out)
  step "Add the lanes and store the sums"
  reg256 both[2], left, right
  for i in range(2)
    left = unpack low qwords of sum[2 * i] and sum[2 * i + 1]
    right = unpack high qwords of sum[2 * i] and sum[2 * i + 1]
    4x both[i] = left + right
  end
  const first, second = both
  left = first[0,1],second[0,1]
  right = first[2,3],second[2,3]
  4x left += right
  mem256[out] = left
end

# Writes the four 64-bit sums of each chunk of 1024 bytes.
function void qk_nh_chunks_avx2(uint8_t *sums, const uint8_t *m, size_t chunks, const uint32_t key[268])
  needs avx2
  writes sums[32 * chunks]
  reads m[1024 * chunks]
  requires chunks > 0

  stack8704 paired_key                  # KEY_BYTES, rounded up to whole registers
  reg256 ring[4], x                     # key blocks i and i + 1 are in ring[i % 4]
  int64 first_key, k, last_turn
  step "Put the key's words in pairs"
  first_key = &paired_key
  for at in range(0, KEY_BYTES, 32)
    const inside = min(at, KEY_BYTES - 32)
    load_paired(x, mem256[key + inside])
    mem256[first_key + inside] = x
  end
  last_turn = first_key + 1024

  step "Start a chunk"
next_chunk:
  k = first_key
  ring[0] = mem256[k]
  ring[1] = mem256[k + 16]
  clear_sums()
  step "Four passes"
  align 32
next_turn:
  for i in range(0, 2 * TURN, 2)
    load_paired(x, mem256[m + {16 * i}])
    ring[(i + 2) % 4] = mem256[k + {16 * (i + 2)}]
    ring[(i + 3) % 4] = mem256[k + {16 * (i + 3)}]
    passes(sum, x, [ring[(i + j) % 4] for j in range(4)])
  end
  m += {32 * TURN}
  k += {32 * TURN}
  =? k - last_turn
  goto next_turn if !=

  step "End the chunk"
  store_sums(sums)
  sums += 32
  =? chunks -= 1
  goto next_chunk if !=
  return
end

# The same for one short chunk, in blocks of 16 bytes. Here a register holds one block twice, for two passes.
function void qk_nh_blocks_avx2(uint8_t sums[32], const uint8_t *m, size_t blocks, const uint32_t key[268])
  needs avx2
  reads m[16 * blocks]
  requires blocks > 0 && blocks <= 64

  reg256 early, late, block, keys[2], left, right
  early = 0
  late = 0
  step "Four passes over a block"
next_block:
  2x block = mem128[m]
  load_paired(block, block)
  load_paired(keys[0], mem256[key])
  load_paired(keys[1], mem256[key + 32])
  passes([early, late], block, keys)
  m += 16
  key += 16
  =? blocks -= 1
  goto next_block if !=

  step "Add the lanes and store the sums"
  left = unpack low qwords of early and late
  right = unpack high qwords of early and late
  4x left += right
  left = left[0,2,1,3]
  mem256[sums] = left
  return
end

# SPDX-License-Identifier: 0BSD
# NH with four passes, the first layer of STHash, for the Cortex-A8.
#
# The idea. A pass adds four key words to a block of four message words, and sums the products of words 0 and 2 and of
# words 1 and 3. The low half of a q register times its high half is just that, so a block takes one addition and one
# multiplication in each pass, and nothing is ever permuted. That keeps NEON busy for 12 cycles a block while the ARM
# unit only counts. So the ARM unit takes over the last pass for some of the blocks.
#
# Layout. Pass j adds key block i + j to message block i. Four key blocks stay in a ring of registers, and each message
# block brings in one more.
#
# Schedule. Many orders meet the bound. The kept one is also among the best if a load holds up the instructions behind it.
#
# Bound. Of the 64 block passes in a turn, NEON has 56 at 3 cycles each: 168 cycles for 256 bytes, 0.66 a byte.

target arm
macros closed

const TURN = 16                         # blocks in a turn of the loop
const ARM_SHARE = 2                     # the ARM unit has the last pass of one block in so many

reg128 sum[4]                           # for each pass, the sums of the even and of the odd products
reg128 ring[4]                          # key block i is in ring[i % 4]
int32 k                                 # the next key block for the ring

macro start_chunk(key)
  step "Start a chunk"
  k = key
  for j in range(3)
    ring[j] = mem128[k]; k += 16
  end
  for s in sum
    s = 0
  end
end

macro vector_passes(m, i, passes)
  step "Block {i} in NEON"
  reg128 block
  block = mem128[m]; m += 16
  ring[(i + 3) % 4] = mem128[k]; k += 16
  for j in range(passes)
    reg128 x
    4x x = block + ring[(i + j) % 4]
    2x sum[j] += x.lo unsigned* x.hi
  end
end

# One pass over the block at words + offset, with the key block at key_words + offset.
macro integer_pass(high, low, words, key_words, offset)
  step "Last pass of block {offset / 16} in the ARM unit"
  for at in [offset, offset + 4]
    int32 x, y, a, b
    x = mem32[words + at]
    a = mem32[key_words + at]
    y = mem32[words + {at + 8}]
    b = mem32[key_words + {at + 8}]
    x += a
    y += b
    high low += x unsigned* y
  end
end

macro store_sums(out)
  step "Add the lanes and store the sums"
  for pair in [sum[:2], sum[2:]]
    reg128 both
    const first, second = pair
    1x both.lo = first.lo + first.hi
    1x both.hi = second.lo + second.hi
    mem128[out] = both; out += 16
  end
end

# Writes the four 64-bit sums of each chunk of 1024 bytes.
function void qk_nh_chunks_neon(uint8_t *sums, const uint8_t *m, size_t chunks, const uint32_t key[268])
  needs neon
  writes sums[32 * chunks]
  reads m[1024 * chunks]
  requires chunks > 0

  int32 high, low, turns, words, key_words
  reg64 integer_sum
next_chunk:
  start_chunk(key)
  high = 0
  low = 0
  turns = {64 / TURN}
next_turn:
  words = m                             # the ARM unit's own pointers stand still, so it need not keep step with NEON
  key_words = k
  schedule cortex-a8 vector=24
    for i in range(TURN)
      if i % ARM_SHARE == 0
        vector_passes(m, i, 3)
        integer_pass(high, low, words, key_words, 16 * i)
      else
        vector_passes(m, i, 4)
      end
    end
  end
  =? turns -= 1
  goto next_turn if !=

  const last = sum[3]
  integer_sum = low, high
  1x last.lo += integer_sum
  store_sums(sums)
  =? chunks -= 1
  goto next_chunk if !=
  return
end

# The same for one short chunk, in blocks of 16 bytes.
function void qk_nh_blocks_neon(uint8_t sums[32], const uint8_t *m, size_t blocks, const uint32_t key[268])
  needs neon
  reads m[16 * blocks]
  requires blocks > 0 && blocks <= 64

  start_chunk(key)
next_four:
  for i in range(4)
    schedule cortex-a8 vector=24
      vector_passes(m, i, 4)
    end
    =? blocks -= 1
    if i < 3
      goto done if =
    end
  end
  goto next_four if !=
done:
  store_sums(sums)
  return
end

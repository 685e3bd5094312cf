# SPDX-License-Identifier: 0BSD
#
# NH with four passes, the first layer of STHash, on 64-bit ARM.
#
# A pass adds four key words to a block of four message words, and sums the products of words 0 and 2 and of words 1 and
# 3. Here a multiplication cannot pair the low half of a register with its high half, so each half of a block has a
# register of its own, and nothing is ever permuted. Two 64-bit additions cost the Cortex-A53 and A72 no more than one
# of 128 bits, and a 64-bit load does not hold the A53's NEON up.
#
# Layout      Pass j adds key block i + j to message block i.
# Registers   4 for the sums, 8 for a ring of four key blocks, 2 for the message block, and a few to work in.
# Bound       8 additions and 4 multiplications a block. That is 8 cycles on the A53, and 6 on the two pipes of the A72
#             and the Neoverse N1: 0.5 and 0.38 a byte.

target arm64
macros closed

const TURN = 16                         # blocks in a turn of the loop

reg128 sum[4]                           # for each pass, the sums of the even and of the odd products
reg64 ring[4][2]                        # key block i is in ring[i % 4]
int64 k                                 # the next key block for the ring

macro start_chunk(key)
  step "Start a chunk"
  for j in range(3)
    {ring[j]} = mem128[key + {16 * j}]
  end
  k = key + 48
  for s in sum
    s = 0
  end
end

macro four_passes(m, i)
  step "Block {i}"
  reg64 block[2]
  {block} = mem128[m + {16 * i}]
  {ring[(i + 3) % 4]} = mem128[k + {16 * i}]
  for j in range(4)
    reg64 x[2]
    for half in range(2)
      2x x[half] = block[half] + ring[(i + j) % 4][half]
    end
    2x sum[j] += x[0] unsigned* x[1]
  end
end

macro store_sums(out)
  step "Store the sums"
  2x sum[0] = pair_sums(sum[0], sum[1])
  2x sum[2] = pair_sums(sum[2], sum[3])
  mem256[out] = sum[0] sum[2]; out += 32
end

# Writes the four 64-bit sums of each chunk of 1024 bytes.
function void qk_nh_chunks_neon(uint8_t *sums, const uint8_t *m, size_t chunks, const uint32_t key[268])
  needs neon
  writes sums[32 * chunks]
  reads m[1024 * chunks]
  requires chunks > 0

  int64 turns
next_chunk:
  start_chunk(key)
  turns = {64 / TURN}
next_turn:
  schedule arm64 vector=24
    for i in range(TURN)
      four_passes(m, i)
    end
    m += {16 * TURN}
    k += {16 * TURN}
    =? turns -= 1
  end
  goto next_turn if !=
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
    schedule arm64 vector=24
      four_passes(m, i)
      =? blocks -= 1
    end
    goto done if =
  end
  m += 64
  k += 64
  goto next_four
done:
  store_sums(sums)
  return
end

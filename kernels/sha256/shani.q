# SPDX-License-Identifier: 0BSD
#
# SHA-256 with the SHA extensions. sha256rnds2 does two rounds, can start every cycle and takes four. So one stream
# waits three cycles out of four, and it takes four streams to fill the unit.
#
# Layout      A state is two registers, abef and cdgh, named from the top word down. Two rounds make the old abef the
#             new cdgh, so the two swap roles. A group is four words of the schedule, and serves four rounds.
# Registers   One stream: 2 for the state and 4 for the schedule. Four streams: 8 for the states and 4 for each one's
#             newest group; the groups wait in a ring in the frame. sha256rnds2 takes W + K from xmm0.
#             Nothing here touches a ymm register: next to these instructions one costs hundreds of cycles.
# Schedule    The streams take turns, group by group. A group is made one turn before its rounds need it.
# Bound       One stream: 32 times 4 cycles of latency, 2 cycles a byte. Four streams: 32 cycles a block for the rounds,
#             which is all that a padding block needs, and about 20 more for the 12 groups of the schedule.

target amd64
macros closed

include "constants.qi"

table uint32 constants = K
table uint8 byte_swap = [i ^ 3 for i in range(16)]
table uint32 initial = [INITIAL[i] for i in [5, 4, 1, 0, 7, 6, 3, 2]]

const BYTES, WORDS = [1, 0]                     # whether memory holds big-endian bytes, or numbers

macro load_state(abef, cdgh, p, offset)
  step "Load a state"
  reg128 abcd, efgh
  abcd = mem128[p + offset]
  efgh = mem128[p + {offset + 16}]
  4x abef = efgh[1,0]abcd[1,0]
  4x cdgh = efgh[3,2]abcd[3,2]
end

macro store_state(p, offset, abef, cdgh, form)
  step "Store a state"
  reg128 half
  for n, i, j in [[0, 3, 2], [16, 1, 0]]
    4x half = abef[i,j]cdgh[i,j]
    if form == BYTES
      shuffle bytes of half by mem128[byte_swap]
    end
    mem128[p + {offset + n}] = half
  end
end

macro four_rounds(abef, cdgh, group, n)
  reg128 sums
  4x sums = group + mem128[constants + {16 * n}]
  cdgh = sha256_rounds(cdgh, abef, sums)
  sums = sums[2,3,2,3]
  abef = sha256_rounds(abef, cdgh, sums)
end

# w16 becomes the group that follows w4.
macro next_group(w16, w12, w8, w4)
  reg128 w7
  w16 = sha256_message1(w16, w12)
  w7 = (w4 w8) >> 32
  4x w16 += w7
  w16 = sha256_message2(w16, w4)
end

# Compresses 64-byte blocks into the state.
function void qk_sha256_blocks_shani(uint32_t state[8], const uint8_t *m, size_t blocks)
  needs avx sha
  updates state[8]
  reads m[64 * blocks]
  requires blocks > 0

  reg128 abef, cdgh, before[2], w[4]
  load_state(abef, cdgh, state, 0)
  align 32
again:
  before[0] = abef
  before[1] = cdgh
  for n in range(16)
    step "Rounds {4 * n} to {4 * n + 3}"
    if n < 4
      w[n] = mem128[m + {16 * n}]
      shuffle bytes of w[n] by mem128[byte_swap]
    else
      next_group(w[n % 4], w[(n + 1) % 4], w[(n + 2) % 4], w[(n + 3) % 4])
    end
    four_rounds(abef, cdgh, w[n % 4], n)
  end
  step "Add to the state"
  4x abef += before[0]
  4x cdgh += before[1]
  m += 64
  =? blocks -= 1
  goto again if !=
  store_state(state, 0, abef, cdgh, WORDS)
  return
end

# ---- Four streams

reg128 abef[4], cdgh[4]
reg128 newest[4][2]                             # the newest group of stream s is in newest[s][n % 2]
stack128 ring[4][4]                             # group n of stream s is in ring[s][n % 4]
stack128 saved[4][2]

# Group n < 4 has arrived. The rounds of the last one are left to the subroutine.
macro take_group(s, n)
  ring[s][n] = newest[s][n % 2]
  if n < 3
    four_rounds(abef[s], cdgh[s], newest[s][n % 2], n)
  end
end

macro load_group(s, n, p, offset, form)
  step "Stream {s}, group {n}"
  newest[s][n % 2] = mem128[p + {offset + 16 * n}]
  if form == BYTES
    shuffle bytes of newest[s][n % 2] by mem128[byte_swap]
  end
  take_group(s, n)
end

macro make_group(s, n)
  const w = newest[s][n % 2]
  reg128 w8
  w = ring[s][n % 4]
  w8 = ring[s][(n + 2) % 4]
  next_group(w, ring[s][(n + 1) % 4], w8, newest[s][1 - n % 2])
  if n < 14
    ring[s][n % 4] = w
  end
end

subroutine rounds_12_to_63
  for n in range(3, 16)
    step "Rounds {4 * n} to {4 * n + 3}"
    for s in range(4)
      four_rounds(abef[s], cdgh[s], newest[s][n % 2], n)
      if n < 15
        make_group(s, n + 1)
      end
    end
  end
end

macro save_states()
  step "Save the states"
  for s in range(4)
    saved[s][0] = abef[s]
    saved[s][1] = cdgh[s]
  end
end

macro add_saved_states()
  step "Add the saved states"
  for s in range(4)
    4x abef[s] += saved[s][0]
    4x cdgh[s] += saved[s][1]
  end
end

# The block that pads 64 bytes has a constant schedule, so the streams share each pair of sums.
macro padding_block()
  step "The padding block"
  table uint32 sums = [(k + w) % 2 ** 32 for k, w in zip(K, PADDING)]
  reg128 pair
  save_states()
  for t in range(0, 64, 2)
    const old, new = [cdgh, abef] if t % 4 == 0 else [abef, cdgh]
    pair = mem64[sums + {4 * t}]
    for s in range(4)
      old[s] = sha256_rounds(old[s], new[s], pair)
    end
  end
  add_saved_states()
end

table uint32 padding_of_32 = [0x80000000] + [0] * 6 + [256]

macro hash_each(size, digests, m, count)
again:
  for s in range(4)
    abef[s] = mem128[initial]
    cdgh[s] = mem128[initial + 16]
  end
  for n in range(4)
    for s in range(4)
      if 16 * n < size
        load_group(s, n, m, size * s, BYTES)
      else
        newest[s][n % 2] = mem128[padding_of_32 + {16 * (n - 2)}]
        take_group(s, n)
      end
    end
  end
  call rounds_12_to_63
  for s in range(4)
    4x abef[s] += mem128[initial]
    4x cdgh[s] += mem128[initial + 16]
  end
  if size == 64
    padding_block()
  end
  for s in range(4)
    store_state(digests, 32 * s, abef[s], cdgh[s], BYTES)
  end
  m += {4 * size}
  digests += 128
  =? count -= 4
  goto again if !=
end

# Hashes messages of 32 bytes.
function void qk_sha256_hash32_shani(uint8_t *digests, const uint8_t *m, size_t count)
  needs avx sha
  writes digests[32 * count]
  reads m[32 * count]
  inplace digests m
  requires count % 4 == 0 && count > 0

  hash_each(32, digests, m, count)
  return
end

# Hashes messages of 64 bytes.
function void qk_sha256_hash64_shani(uint8_t *digests, const uint8_t *m, size_t count)
  needs avx sha
  writes digests[32 * count]
  reads m[64 * count]
  inplace digests m
  requires count % 4 == 0 && count > 0

  hash_each(64, digests, m, count)
  return
end

# Compresses into each state the block at its pointer and offset.
macro compress(states, pointers, offsets, form)
  for s in range(4)
    load_state(abef[s], cdgh[s], states, 32 * s)
  end
  save_states()
  for n in range(4)
    for s in range(4)
      load_group(s, n, pointers[s], offsets[s], form)
    end
  end
  call rounds_12_to_63
  add_saved_states()
  for s in range(4)
    store_state(states, 32 * s, abef[s], cdgh[s], WORDS)
  end
end

# Compresses block i into state i.
function void qk_sha256_compress_shani(uint32_t *states, const uint32_t *blocks, size_t count)
  needs avx sha
  updates states[8 * count]
  reads blocks[16 * count]
  requires count % 4 == 0 && count > 0

again:
  compress(states, [blocks] * 4, [0, 64, 128, 192], WORDS)
  blocks += 256
  states += 128
  =? count -= 4
  goto again if !=
  return
end

# Compresses the blocks at m + i * stride into state i.
function void qk_sha256_abreast_shani(uint32_t *states, const uint8_t *m, size_t stride, size_t blocks, size_t count)
  needs avx sha
  updates states[8 * count]
  reads m[stride * (count - 1) + 64 * blocks]
  requires count == 4 && blocks > 0

  int64 second, third, fourth
again:
  second = m + stride
  third = second + stride
  fourth = third + stride
  compress(states, [m, second, third, fourth], [0] * 4, BYTES)
  m += 64
  =? blocks -= 1
  goto again if !=
  return
end

# Takes each Winternitz chain `steps` further. Group 0 of a chain's block never changes, so its rounds are run once.
# The value follows 22 bytes of address, and so straddles groups 1 and 2: a shuffle of bytes gives each its part.
function void qk_sha256_chains_shani(uint32_t *chains, size_t count, const uint32_t start[8], unsigned steps)
  needs avx sha
  updates chains[12 * count]
  requires count % 4 == 0 && count > 0 && steps > 0

  # While it is in a register the value is d c b a, the order in which the states yield it.
  const NONE = [128] * 2
  table uint8 parts = (NONE + NONE + [14, 15] + NONE + [10, 11, 12, 13, 6, 7, 8, 9]
                       + [2, 3, 4, 5] + NONE + [0, 1] + NONE * 4)
  table uint32 address_bits = [0xffffffff, 0xffff0000, 0, 0]
  table uint32 one_step = [0, 0x10000, 0, 0]
  table uint32 padding = [0, 0x8000, 0, 0, 0, 0, 0, 8 * (64 + 22 + 16)]
  reg128 value[4], x
  stack128 address[4], start_dcba
  int64 left

  4x x = mem128[start][3,2,1,0]
  start_dcba = x
  step "Load four chains, and run their first rounds"
four_chains:
  for s in range(4)
    load_state(abef[s], cdgh[s], start, 0)
    x = mem128[chains + {48 * s}]
    four_rounds(abef[s], cdgh[s], x, 0)
    x = mem128[chains + {48 * s + 16}]
    x &= mem128[address_bits]
    address[s] = x
    4x value[s] = mem128[chains + {48 * s + 32}][3,2,1,0]
  end
  save_states()
  left = steps

  step "One step"
step:
  for s in range(4)
    abef[s] = saved[s][0]
    cdgh[s] = saved[s][1]
    x = mem128[chains + {48 * s}]
    ring[s][0] = x
    x = shuffle bytes of value[s] by mem128[parts]
    x |= address[s]
    ring[s][1] = x
    four_rounds(abef[s], cdgh[s], x, 1)
    x = address[s]
    4x x += mem128[one_step]
    address[s] = x
  end
  for s in range(4)
    newest[s][0] = shuffle bytes of value[s] by mem128[parts + 16]
    newest[s][0] |= mem128[padding]
    take_group(s, 2)
  end
  for s in range(4)
    newest[s][1] = mem128[padding + 16]
    take_group(s, 3)
  end
  call rounds_12_to_63
  for s in range(4)
    value[s] = cdgh[s][1]abef[s][1]
    4x value[s] += start_dcba
  end
  =? left -= 1
  goto step if !=

  step "Store the chains"
  left = steps
  left <<= 16
  for s in range(4)
    int64 counter
    x = value[s][3,2,1,0]
    mem128[chains + {48 * s + 32}] = x
    counter = mem32[chains + {48 * s + 20}]
    counter += left
    mem32[chains + {48 * s + 20}] = counter
  end
  chains += 192
  =? count -= 4
  goto four_chains if !=
  return
end

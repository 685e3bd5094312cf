# SPDX-License-Identifier: 0BSD
#
# SHA-256 with the SHA-2 instructions of 64-bit ARM. A pair of them does four rounds in five cycles, and keeps the unit
# busy for two. So one stream waits, and two streams with their message schedules fill the unit.
#
# Layout      A state is two registers, abcd and efgh. A group is four words of the schedule, and serves four rounds.
# Registers   For each stream, 2 for the state, 2 for the state before the block, and 4 for the last four groups.
#             Nothing goes to the frame.
# Schedule    The streams take turns, group by group. A group is made as soon as the one that it replaces has been used.
# Bound       On the Neoverse N1, one stream: 16 times 5 cycles of latency, 80 a block. Two streams: 32 instructions for
#             the rounds and 24 for the schedule share one pipe, 56 cycles a block; 32 for a block of padding.

target arm64
macros closed

include "constants.qi"

table uint32 constants = K
table uint32 initial = INITIAL

const STREAMS = range(2)
const BYTES, WORDS = [1, 0]                     # whether memory holds big-endian bytes, or numbers

reg128 state_of[2][2], before[2][2], w[2][4]    # group n of stream s is in w[s][n % 4]

# `sums` is K + W. Each instruction wants the other's half of the state as it was.
macro four_rounds(halves, sums)
  const abcd, efgh = halves
  reg128 old
  old = abcd
  abcd = sha256_abcd(abcd, efgh, sums)
  efgh = sha256_efgh(efgh, old, sums)
end

macro next_group(s, n)
  const w16, w12, w8, w4 = [w[s][(n + i) % 4] for i in range(4)]
  w16 = sha256_schedule0(w16, w12)
  w16 = sha256_schedule1(w16, w8, w4)
end

macro load_groups(groups, p, offset, form)
  for n in range(0, len(groups), 2)
    groups[n] groups[n + 1] = mem256[p + {offset + 16 * n}]
  end
  for x in groups if form == BYTES else []
    16x x = reverse32(x)
  end
end

macro copy(these, those)
  for x, y in zip(these, those)
    x = y
  end
end

macro add(these, those)
  for x, y in zip(these, those)
    4x x += y
  end
end

# Rounds 4 * first to 63 of these streams. `k` points at K.
macro rounds(streams, k, first = 0)
  schedule arm64 vector=24
    for n in range(first, 16)
      step "Rounds {4 * n} to {4 * n + 3}"
      reg128 four_constants
      four_constants = mem128[k + {16 * n}]
      for s in streams
        reg128 sums
        4x sums = w[s][n % 4] + four_constants
        if n < 12
          next_group(s, n)
        end
        four_rounds(state_of[s], sums)
      end
    end
  end
end

# Compresses the blocks that are in w.
macro compress(streams, k)
  for s in streams
    copy(before[s], state_of[s])
  end
  rounds(streams, k)
  step "Add the state before the block"
  for s in streams
    add(state_of[s], before[s])
  end
end

# Compresses 64-byte blocks into the state.
function void qk_sha256_blocks_sha2(uint32_t state[8], const uint8_t *m, size_t blocks)
  needs sha2
  updates state[8]
  reads m[64 * blocks]
  requires blocks > 0

  int64 k
  k = &constants
  {state_of[0]} = mem256[state]
again:
  load_groups(w[0], m, 0, BYTES)
  m += 64
  compress([0], k)
  =? blocks -= 1
  goto again if !=
  mem256[state] = {state_of[0]}
  return
end

# ---- Two streams

# The block that pads 64 bytes has a constant schedule, so the streams share each group of sums.
macro padding_block(padding)
  for s in STREAMS
    copy(before[s], state_of[s])
  end
  schedule arm64 vector=24
    for n in range(16)
      reg128 sums
      sums = mem128[padding + {16 * n}]
      for s in STREAMS
        four_rounds(state_of[s], sums)
      end
    end
  end
  for s in STREAMS
    add(state_of[s], before[s])
  end
end

# `padding` points at the last two groups of a message of 32 bytes, or at the sums of the block that pads 64.
macro hash_each(size, padding) uses digests, m, count
  reg128 start[2]
  int64 k
  k = &initial
  {start} = mem256[k]
  k = &constants
again:
  step "Load two messages"
  for s in STREAMS
    load_groups(w[s][:size / 16], m, size * s, BYTES)
    if size == 32
      load_groups(w[s][2:], padding, 0, WORDS)
    end
    copy(state_of[s], start)
  end
  m += {2 * size}
  rounds(STREAMS, k)
  step "Add the initial state"
  for s in STREAMS
    add(state_of[s], start)
  end
  if size == 64
    step "The block of padding"
    padding_block(padding)
  end
  step "Store two digests"
  for s in STREAMS
    for x in state_of[s]
      16x x = reverse32(x)
    end
    mem256[digests] = {state_of[s]}; digests += 32
  end
  =? count -= 2
  goto again if !=
end

# Hashes messages of 32 bytes.
function void qk_sha256_hash32_sha2(uint8_t *digests, const uint8_t *m, size_t count)
  needs sha2
  writes digests[32 * count]
  reads m[32 * count]
  inplace digests m
  requires count % 2 == 0 && count > 0

  table uint32 padding_of_32 = [0x80000000] + [0] * 6 + [256]
  int64 padding
  padding = &padding_of_32
  hash_each(32, padding)
  return
end

# Hashes messages of 64 bytes.
function void qk_sha256_hash64_sha2(uint8_t *digests, const uint8_t *m, size_t count)
  needs sha2
  writes digests[32 * count]
  reads m[64 * count]
  inplace digests m
  requires count % 2 == 0 && count > 0

  table uint32 padding_of_64 = [(constant + word) % 2 ** 32 for constant, word in zip(K, PADDING)]
  int64 padding
  padding = &padding_of_64
  hash_each(64, padding)
  return
end

# Compresses block i into state i.
function void qk_sha256_compress_sha2(uint32_t *states, const uint32_t *blocks, size_t count)
  needs sha2
  updates states[8 * count]
  reads blocks[16 * count]
  requires count % 2 == 0 && count > 0

  int64 k
  k = &constants
again:
  for s in STREAMS
    {state_of[s]} = mem256[states + {32 * s}]
    load_groups(w[s], blocks, 64 * s, WORDS)
  end
  blocks += 128
  compress(STREAMS, k)
  for s in STREAMS
    mem256[states] = {state_of[s]}; states += 32
  end
  =? count -= 2
  goto again if !=
  return
end

# Compresses the blocks at m + i * stride into state i.
function void qk_sha256_abreast_sha2(uint32_t *states, const uint8_t *m, size_t stride, size_t blocks, size_t count)
  needs sha2
  updates states[8 * count]
  reads m[stride * (count - 1) + 64 * blocks]
  requires count == 2 && blocks > 0

  int64 k, second
  k = &constants
  for s in STREAMS
    {state_of[s]} = mem256[states + {32 * s}]
  end
again:
  second = m + stride
  load_groups(w[0], m, 0, BYTES)
  load_groups(w[1], second, 0, BYTES)
  m += 64
  compress(STREAMS, k)
  =? blocks -= 1
  goto again if !=
  for s in STREAMS
    mem256[states + {32 * s}] = {state_of[s]}
  end
  return
end

# Takes each Winternitz chain `steps` further. Group 0 of a chain's block never changes, so its rounds are run once.
# The value follows 22 bytes of address, and so straddles groups 1 and 2: a look-up of bytes gives each its part.
function void qk_sha256_chains_sha2(uint32_t *chains, size_t count, const uint32_t start[8], unsigned steps)
  needs sha2
  updates chains[12 * count]
  requires count % 2 == 0 && count > 0 && steps > 0

  const KEEP = [255] * 2
  table uint8 parts = (KEEP + KEEP + [2, 3] + KEEP + [6, 7, 0, 1, 10, 11, 4, 5]
                       + [14, 15, 8, 9] + KEEP + [12, 13] + KEEP * 4)
  table uint32 fixed = [0, 0x8000, 0, 0, 0, 0, 0, 8 * (64 + 22 + 16)] + [0, 0x10000, 0, 0]
  reg128 start_abcd, address[2], part[2], one_step, x
  int64 k, p, padding, left
  int32 counter

  k = &constants
  p = &parts
  {part} = mem256[p]
  padding = &fixed
  one_step = mem128[padding + 32]
  start_abcd = mem128[start]
two_chains:
  step "Rounds 0 to 3, once"
  for s in STREAMS
    {before[s]} = mem256[start]
    w[s][0] address[s] = mem256[chains + {48 * s}]
    x = mem128[k]
    4x x += w[s][0]
    four_rounds(before[s], x)
    state_of[s][0] = mem128[chains + {48 * s + 32}]
  end
  left = steps

one_more:
  step "Make the blocks from the values"
  for s in STREAMS
    const value = state_of[s][0]
    w[s][0] = mem128[chains + {48 * s}]
    w[s][1] = address[s]
    w[s][2] w[s][3] = mem256[padding]
    16x w[s][1] = value[part[0]] else w[s][1]
    16x w[s][2] = value[part[1]] else w[s][2]
    4x address[s] += one_step
    copy(state_of[s], before[s])
    next_group(s, 0)
  end
  rounds(STREAMS, k, 1)
  for s in STREAMS
    4x state_of[s][0] += start_abcd
  end
  =? left -= 1
  goto one_more if !=

  step "Store the values and the counters"
  for s in STREAMS
    counter = address[s][1]
    mem32[chains + {48 * s + 20}] = counter
    mem128[chains + {48 * s + 32}] = state_of[s][0]
  end
  chains += 96
  =? count -= 2
  goto two_chains if !=
  return
end

# SPDX-License-Identifier: 0BSD
#
# Four SHA-256 hashes at once on the Cortex-A8. A round on four lanes fills NEON's arithmetic pipe, but only half of
# the core's issue slots. The ARM unit, which rotates for free, uses the others to work out the message schedule.
#
# Layout      A q register holds one word of each of four hashes. The schedule is an array of such columns in the
#             frame, where the ARM unit reaches single lanes.
# Registers   NEON: 8 for the state, 2 for the last words of the schedule, 5 for rotations on their way.
#             ARM: two pointers for NEON's loads, and a few words of one lane at a time.
# Schedule    The ARM unit needs 50 slots for a column, and a round leaves 28. It starts 16 words ahead, and that lead
#             lasts for half of the block. In the second half it still supplies W[t-16] + sigma0(W[t-15]) + W[t-7],
#             which depend on old words only, and NEON adds sigma1(W[t-2]). The first half is unrolled, once for each
#             pattern of padding, so that constant words cost nothing. The second half is a loop that all share.
# Bound       A rotation is a shift and a shift-and-add. So a round is 8 + 8 cycles for the big sigmas, 2 for Ch, 3 for
#             Maj and 7 for sums: 28, or 27 if its word is constant. Finishing a word takes 8.
#
#                 four of                       cycles of the arithmetic pipe
#                 any block                     64 * 28 + 32 * 8                 2048
#                 32-byte messages              2048 - 8                         2040
#                 64-byte messages              2048 + 64 * 27                   3776
#                 steps of a Winternitz chain   2048 - 5 * 28 - 6                1902

target arm
macros closed

include "constants.qi"
include "neon-lanes.qi"
include "neon-moves.qi"

subroutine first_half_of_any_block
  first_half([UNKNOWN] * 16)
end

subroutine first_half_of_32_bytes
  first_half([UNKNOWN] * 8 + [0x80000000] + [0] * 6 + [256])
end

# The ARM unit wants all its registers, so a function's own variables wait in the frame.
stack32 parked[4]

macro park(variables)
  for place, x in zip(parked[:len(variables)], variables)
    place = x
  end
end

macro unpark(variables)
  for place, x in zip(parked[:len(variables)], variables)
    x = place
  end
end

# Compresses the block that is in `words`.
macro compress(variables)
  park(variables)
  save(STATE)
  call first_half_of_any_block
  call second_half
  add_saved_state()
  unpark(variables)
end

# The whole hash of a message of 32 or 64 bytes that is in `words`.
macro hash(size, variables)
  park(variables)
  initial_state()
  if size == 32
    call first_half_of_32_bytes
  else
    call first_half_of_any_block
  end
  call second_half
  add_initial_state()
  if size == 64
    save(STATE)
    call padding_rounds
    add_saved_state()
  end
  unpark(variables)
end

# ---- On interleaved words: word i of hash j is at index 4 i + j. A digest is the next message as it stands.

# Compresses four blocks into four states.
function void qk_sha256x4_compress_neon(uint32_t state[32], const uint32_t block[64])
  needs neon
  updates state[32]

  int32 p
  block_from_columns(block, 16)
  p = state
  for x in STATE
    x = mem128[p]; p += 16
  end
  compress([state])
  state_to_columns(state)
  return
end

# Hashes four messages of 32 bytes.
function void qk_sha256x4_hash32_neon(uint32_t digests[32], const uint32_t m[32])
  needs neon
  inplace digests m

  block_from_columns(m, 8)
  hash(32, [digests])
  state_to_columns(digests)
  return
end

# Hashes four messages of 64 bytes.
function void qk_sha256x4_hash64_neon(uint32_t digests[32], const uint32_t m[64])
  needs neon
  inplace digests m

  block_from_columns(m, 16)
  hash(64, [digests])
  state_to_columns(digests)
  return
end

# Turns four messages of len bytes each into interleaved words.
function void qk_sha256x4_interleave_neon(uint32_t *columns, const uint8_t *m, size_t len)
  needs neon
  writes columns[len]
  reads m[4 * len]
  requires len % 16 == 0 && len > 0

  reg128 r[4]
  int32 left
  left = len
again:
  load_rows(r, m, 0, len)
  swap_bytes(r, BYTES)
  for half in range(2)
    mem256[columns] = zip32 r[0][half] r[1][half] r[2][half] r[3][half]; columns += 32
  end
  m += 16
  =? left -= 16
  goto again if !=
  return
end

# Turns interleaved words into four messages, or digests, of len bytes each.
function void qk_sha256x4_deinterleave_neon(uint8_t *m, const uint32_t *columns, size_t len)
  needs neon
  writes m[4 * len]
  reads columns[len]
  requires len % 16 == 0 && len > 0

  reg128 r[4]
  int32 left
  left = len
again:
  for half in range(2)
    r[0][half] r[1][half] r[2][half] r[3][half] = unzip32 mem256[columns]; columns += 32
  end
  swap_bytes(r, BYTES)
  store_rows(m, 0, len, r)
  m += 16
  =? left -= 16
  goto again if !=
  return
end

# ---- On items that lie one after the other, four at a time

macro hash_each(size, digests, m, count)
  int32 stride
again:
  stride = size
  block_from_rows(m, stride, size / 4, BYTES)
  hash(size, [digests, m, count])
  state_to_rows(digests, BYTES)
  m += {4 * size}
  digests += 128
  =? count -= 4
  goto again if !=
end

# Hashes messages of 32 bytes.
function void qk_sha256_hash32_neon(uint8_t *digests, const uint8_t *m, size_t count)
  needs neon
  writes digests[32 * count]
  reads m[32 * count]
  inplace digests m
  requires count % 4 == 0 && count > 0

  hash_each(32, digests, m, count)
  return
end

# Hashes messages of 64 bytes.
function void qk_sha256_hash64_neon(uint8_t *digests, const uint8_t *m, size_t count)
  needs neon
  writes digests[32 * count]
  reads m[64 * count]
  inplace digests m
  requires count % 4 == 0 && count > 0

  hash_each(64, digests, m, count)
  return
end

# Compresses block i into state i.
function void qk_sha256_compress_neon(uint32_t *states, const uint32_t *blocks, size_t count)
  needs neon
  updates states[8 * count]
  reads blocks[16 * count]
  requires count % 4 == 0 && count > 0

  int32 stride
again:
  stride = 64
  block_from_rows(blocks, stride, 16, WORDS)
  state_from_rows(states)
  compress([states, blocks, count])
  state_to_rows(states, WORDS)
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

  state_from_rows(states)
again:
  block_from_rows(m, stride, 16, BYTES)
  compress([states, m, stride, blocks])
  m += 64
  =? blocks -= 1
  goto again if !=
  state_to_rows(states, WORDS)
  return
end

# Takes each Winternitz chain `steps` further. Words 0 to 4 of a chain's block never change, so their rounds are run
# once. The value follows 22 bytes of address, and so straddles words 5 to 9.
function void qk_sha256_chains_neon(uint32_t *chains, size_t count, const uint32_t start[8], unsigned steps)
  needs neon
  updates chains[12 * count]
  requires count % 4 == 0 && count > 0 && steps > 0

  table uint32 first_constants = K[:5] + [0]
  const AFTER_FIVE = top + bottom[:2] + [bottom[3], h[1]]
  reg128 value[4], address[4], w[5]
  int32 p, stride, left, counter
  stack32 kept_count, kept_steps

  kept_steps = steps
  step "Load four chains, and run their first five rounds"
four_chains:
  kept_count = count
  stride = 48
  load_rows(address, chains, 0, stride)
  transpose(address)
  next_word = &words
  next_constant = &first_constants
  p = start
  schedule cortex-a8 vector=30
    for x in STATE
      4x x aligned= mem32[p]; p += 4
    end
    add_constant(h[0], h[0])
    for t in range(5)
      if t == 4
        load_rows(address, chains, 16, stride)
        transpose(address)
      end
      recent[t % 2] = address[t % 4]
      mem128[next_word] aligned= address[t % 4]; next_word += 16
      vector_round(t)
    end
    save(AFTER_FIVE)
    load_rows(value, chains, 32, stride)
    transpose(value)
  end
  w[0] = address[1]
  left = kept_steps

  step "One step"
one_step:
  4x w[0] insert= value[0] >> 16
  for i in range(4)
    4x w[i + 1] = value[i] << 16
  end
  for i in range(1, 4)
    4x w[i] insert= value[i] >> 16
  end
  4x w[4] |= 0x8000
  p = &words + 80
  for x in w
    mem128[p] aligned= x; p += 16
  end
  park([chains, start, left])
  restore(AFTER_FIVE)
  first_half([UNKNOWN] * 10 + [0] * 5 + [8 * (64 + 22 + 16)], 5)
  call second_half
  unpark([chains, start, left])
  p = start
  for i in range(4)
    4x value[i] aligned= mem32[p]; p += 4
    4x value[i] += top[i]
  end
  p = &words + 80
  w[0] aligned= mem128[p]
  4x w[1] = 0x10000
  4x w[0] += w[1]
  =? left -= 1
  goto one_step if !=

  step "Store the chains"
  left = kept_steps
  for lane in range(4)
    counter = mem32[chains + {48 * lane + 20}]
    counter += (left << 16)
    mem32[chains + {48 * lane + 20}] = counter
  end
  stride = 48
  transpose(value)
  store_rows(chains, 32, stride, value)
  chains += 192
  count = kept_count
  =? count -= 4
  goto four_chains if !=
  return
end

# SPDX-License-Identifier: 0BSD
#
# SHA-256 in 16 lanes with AVX-512, two such groups at a time. A rotation is one instruction here, and so is any logic of
# three words. That leaves a round so short that one group waits for its own results; a second fills the gaps.
#
# Layout      A register holds one word of each of 16 hashes: a column. The schedule is a ring of 16 columns in the frame.
# Registers   For each group 8 for the state, 2 for the newest words of the schedule, and 5 to work in.
# Schedule    The groups take turns, instruction by instruction. Each of the first 48 rounds also makes the word that is
#             needed 16 rounds later. Where padding fixes words of a block, the first 16 rounds have code of their own
#             that leaves those terms out; all other rounds are loops that the functions share.
# Bound       A round is 17 operations and a word of the schedule 11. On four pipes that is 25.3 cycles a block, 24.2
#             for a message of 32 bytes, 22.8 for a step of a chain, and 16 for a padding block.

target amd64
macros closed

include "avx512-columns.qi"
include "avx512-rounds.qi"

table uint32 initial = INITIAL

stack512 saved[2][8]

macro copy(to, from)
  for x, y in zip(to, from)
    x = y
  end
end

macro same_states(groups, p)
  for g in groups
    for i, x in enumerate(state[g])
      16x x = mem32[p + {4 * i}]
    end
  end
end

macro add_same_state(v, p)
  for i, x in enumerate(v)
    16x x += mem32[p + {4 * i}]
  end
end

macro put_words(g, first, words)
  for i, w in enumerate(words)
    mem512[&ring[g] + slot(first + i)] = w
  end
end

macro load_blocks(groups, p, size, form)
  reg512 v[8]
  step "Blocks to columns"
  for at in range(0, size, 32)
    for g in groups
      load_eight(v, p, 16 * size * g + at, size, form)
      put_words(g, at / 4, v)
    end
  end
end

# Runs the rounds, and adds the states from before them.
macro feed_forward(groups, rounds)
  for g in groups
    copy(saved[g], state[g])
  end
  rounds(groups)
  for g in groups
    for x, before in zip(state[g], saved[g])
      16x x += before
    end
  end
end

# Gives `work` two groups of the items at a time, and then one if one is left.
macro in_groups(count, work, arguments)
  unsigned<? count -= 32
  goto last if unsigned<
again:
  step "Two groups"
  work([0, 1], arguments)
  unsigned<? count -= 32
  goto again if !unsigned<
last:
  =? count & 16
  goto done if =
  step "One group"
  work([0], arguments)
done:
end

macro hash(groups, arguments)
  const digests, m, size = arguments
  load_blocks(groups, m, size, BYTES)
  same_states(groups, initial)
  if size == 32
    rounds_knowing(groups, [ANY] * 8 + [0x80000000] + [0] * 6 + [256])
  else
    all_rounds(groups)
  end
  for g in groups
    add_same_state(state[g], initial)
  end
  if size == 64
    feed_forward(groups, padding_rounds)
  end
  step "Columns to digests"
  for g in groups
    store_eight(digests, 512 * g, state[g], BYTES)
  end
  m += {16 * size * len(groups)}
  digests += {512 * len(groups)}
end

# Hashes messages of 32 bytes.
function void qk_sha256_hash32_avx512(uint8_t *digests, const uint8_t *m, size_t count)
  needs avx512f avx512vl avx512bw
  writes digests[32 * count]
  reads m[32 * count]
  inplace digests m
  requires count % 16 == 0 && count > 0

  in_groups(count, hash, [digests, m, 32])
  return
end

# Hashes messages of 64 bytes.
function void qk_sha256_hash64_avx512(uint8_t *digests, const uint8_t *m, size_t count)
  needs avx512f avx512vl avx512bw
  writes digests[32 * count]
  reads m[64 * count]
  inplace digests m
  requires count % 16 == 0 && count > 0

  in_groups(count, hash, [digests, m, 64])
  return
end

macro load_states(groups, states)
  step "States to columns"
  for g in groups
    load_eight(state[g], states, 512 * g, 32, WORDS)
  end
end

macro store_states(groups, states)
  step "Columns to states"
  for g in groups
    store_eight(states, 512 * g, state[g], WORDS)
  end
end

macro compress(groups, arguments)
  const states, blocks = arguments
  load_blocks(groups, blocks, 64, WORDS)
  load_states(groups, states)
  feed_forward(groups, all_rounds)
  store_states(groups, states)
  blocks += {1024 * len(groups)}
  states += {512 * len(groups)}
end

# Compresses block i into state i.
function void qk_sha256_compress_avx512(uint32_t *states, const uint32_t *blocks, size_t count)
  needs avx512f avx512vl avx512bw
  updates states[8 * count]
  reads blocks[16 * count]
  requires count % 16 == 0 && count > 0

  in_groups(count, compress, [states, blocks])
  return
end

macro abreast(groups) uses states, m, stride, blocks
  reg512 v[8]
  reg256 even
  int64 p
  load_states(groups, states)
again:
  for at in [0, 32]
    p = m + at
    for g in groups
      for x in v
        even = mem256[p]
        x = even, mem256[p + stride]
        p = p + stride * 2
      end
      pairs_to_columns(v, BYTES)
      put_words(g, at / 4, v)
    end
  end
  feed_forward(groups, all_rounds)
  m += 64
  =? blocks -= 1
  goto again if !=
  store_states(groups, states)
end

# Compresses the blocks at m + i * stride into state i.
function void qk_sha256_abreast_avx512(uint32_t *states, const uint8_t *m, size_t stride, size_t blocks, size_t count)
  needs avx512f avx512vl avx512bw
  updates states[8 * count]
  reads m[stride * (count - 1) + 64 * blocks]
  requires count == 16 || count == 32
  requires blocks > 0

  abreast([0])
  return
when count == 32
  abreast([0, 1])
  return
end

# ---- Winternitz chains. The value follows 22 bytes of address, and so straddles words 5 to 9.

const CHAIN_BYTES = 48
const FIXED = 5                                 # words that no step changes

# The fixed words count as zeros in the schedule, because `head` has their terms already.
const CHAIN_BLOCK = [0] * FIXED + [ANY] * 5 + [0] * 5 + [8 * (64 + 22 + 16)]

table uint32 high_half = [0xffff0000]
table uint32 one_step = [0x10000]
table uint32 end_mark = [0x8000]

stack512 head[2][FIXED], counter[2]

# Does once what depends on the fixed words alone: their rounds, into `saved`, and their terms of the schedule.
macro start_chains(groups, chains, start)
  reg512 w[8]
  int64 words[len(groups)]
  step "What all steps share"
  for g in groups
    load_eight(w, chains, 16 * CHAIN_BYTES * g, CHAIN_BYTES, WORDS)
    16x w[5] &= mem32[high_half]
    counter[g] = w[5]
    put_words(g, 0, w[:FIXED])
    words[g] = &ring[g]
    for t in range(FIXED)
      if t + 1 < FIXED
        add_small_sigma(w[t], w[t], w[t + 1], SMALL_SIGMA[0])
      end
      head[g][t] = w[t]
    end
  end
  same_states(groups, start)
  constants = &round_constants
  for t in range(FIXED)
    side_by_side(groups, bare_round, t, words)
  end
  for g in groups
    copy(saved[g], state[g])
    load_four(state[g][:4], chains, 16 * CHAIN_BYTES * g + 32, CHAIN_BYTES)
  end
end

macro lay_out_value(g)
  const value = state[g][:4]
  reg512 w, part
  w = counter[g]
  16x part = w + mem32[one_step]
  counter[g] = part
  for i in range(5)
    if i > 0
      16x w = value[i - 1] << 16
    end
    if i < 4
      16x part = value[i] unsigned>> 16
      w |= part
    else
      16x w |= mem32[end_mark]
    end
    put_words(g, FIXED + i, [w])
  end
end

macro run_chains(groups, arguments)
  const chains, start, steps = arguments
  reg512 w
  int64 left, word
  start_chains(groups, chains, start)
  left = steps
again:
  step "A step"
  for g in groups
    lay_out_value(g)
    copy(state[g], saved[g])
  end
  for t in range(FIXED)
    for g in groups
      w = head[g][t]
      make_word(g, t, w, [ANY] * (t + 1) + CHAIN_BLOCK[t + 1:])
    end
  end
  rounds_knowing(groups, CHAIN_BLOCK, FIXED)
  for g in groups
    add_same_state(state[g][:4], start)
  end
  =? left -= 1
  goto again if !=

  step "Store the values, and count the steps"
  left = steps
  left <<= 16
  for g in groups
    store_four(chains, 16 * CHAIN_BYTES * g + 32, CHAIN_BYTES, state[g][:4])
  end
  for i in range(16 * len(groups))
    word = mem32[chains + {CHAIN_BYTES * i + 20}]
    word += left
    mem32[chains + {CHAIN_BYTES * i + 20}] = word
  end
  chains += {16 * CHAIN_BYTES * len(groups)}
end

# Takes each Winternitz chain `steps` further.
function void qk_sha256_chains_avx512(uint32_t *chains, size_t count, const uint32_t start[8], unsigned steps)
  needs avx512f avx512vl avx512bw
  updates chains[12 * count]
  requires count % 16 == 0 && count > 0 && steps > 0

  in_groups(count, run_chains, [chains, start, steps])
  return
end

# SPDX-License-Identifier: 0BSD
#
# AES-128 in tweaked counter mode with AVX-512 and VAES, four blocks an instruction. The tweak goes into the first and the
# last round key, and what is left is plain counter mode.
#
# The idea    The counter's last byte reaches one column in round 1, and its other bytes the other three. Round 2 is
#             linear behind its S-boxes, so the state after it is f(last byte) XOR g(other bytes). A long message keeps
#             those states of its first 256 blocks, and each later block starts from one of them, at round 3.
# Layout      A vector is four consecutive blocks. `count` is the next four counter blocks with their last word turned
#             round, so that an addition steps them and a shuffle turns them back.
# Registers   8 states; 11 round keys; count, its step and its shuffle; a vector of text. A long message takes 6 more,
#             for the difference of g that brings the kept states up to date.
# Schedule    Round by round across the states, which fills both units. The end of a message goes by the bits of its
#             length, in pieces that the processor overlaps. No access is masked, so none is slow beside an unmapped page.
# Bound       10 rounds at 2 a cycle for 64 bytes: 0.078 cycles a byte. With 8 rounds, 0.063.

target amd64
macros closed

include "amd64-key.qi"
include "../stream/avx2-tail.qi"

const BATCH = 8                                 # vectors: two units, and four cycles a round
const PERIOD = 256 * 16                         # bytes until the counter's last byte comes round
const LONG = 3 * PERIOD                         # from here on, the rounds saved pay for wiping the kept states

table uint8 count_swap = (range(12) + [15, 14, 13, 12]) * 2
table uint32 lane_numbers = [i / 4 if i % 4 == 3 else 0 for i in range(16)]

reg512 count, swap, stride, keys[11]

macro count_in_last_word(x, n)
  table uint32 block = [0, 0, 0, n]
  4x x = mem128[block]
end

macro start(schedule, counter, tweak)
  reg512 mask
  step "Tweak the first and the last round key"
  4x swap = mem128[count_swap]
  count_in_last_word(stride, 4)
  4x count = mem128[counter]
  shuffle bytes of count by swap
  16x count += mem512[lane_numbers]
  4x mask = mem128[tweak]
  for round, key in enumerate(keys)
    4x key = mem128[schedule + {16 * round}]
  end
  keys[0] ^= mask
  keys[10] ^= mask
end

macro first_state(state, from)
  state = shuffle bytes of from by swap
  state ^= keys[0]
end

macro next_counters(states)
  step "Counters"
  for state in states
    first_state(state, count)
    16x count += stride
  end
end

macro rounds(states, first, last)
  step "Rounds {first} to {last}"
  for round in range(first, last + 1)
    for state in states
      state = aes_round(state, keys[round])
    end
  end
end

# The text joins the last round key, so it adds nothing to a block's latency.
macro last_round(states, out, in)
  reg512 text
  step "Last round and XOR"
  for i, state in enumerate(states)
    text = keys[10] ^ mem512[in + {64 * i}]
    state = aes_last_round(state, text)
    mem512[out + {64 * i}] = state
  end
  step_over(out, in, 64 * len(states))
end

macro xor_vectors(n) uses out, in
  reg512 states[n]
  step "{64 * n} bytes"
  next_counters(states)
  rounds(states, 1, 9)
  last_round(states, out, in)
end

# Less than a batch, which the low bits of len count.
macro xor_rest() uses out, in, len
  reg512 state
  reg256 piece
  for n in [4, 2, 1]
    =? len & {64 * n}
    goto skip if =
    xor_vectors(n)
  skip:
  end
  step "The last bytes"
  =? len & 63
  goto done if =
  first_state(state, count)
  rounds([state], 1, 9)
  state = aes_last_round(state, keys[10])
  piece = state[0]
  =? len & 32
  goto below32 if =
  xor_piece(out, in, 0, piece)
  =? len & 31
  goto done if =
  step_over(out, in, 32)
  piece = state[1]
below32:
  xor_part_of_piece(out, in, len, piece)
done:
end

# ---- Long messages

macro first_period(kept, kept_end) uses out, in
  reg512 states[BATCH]
  int64 p
  step "The first 256 blocks, whose states after round 2 are kept"
  p = &kept
  align 32
batch:
  next_counters(states)
  rounds(states, 1, 2)
  for i, state in enumerate(states)
    mem512[p + {64 * i}] = state
  end
  rounds(states, 3, 9)
  last_round(states, out, in)
  p += {64 * BATCH}
  =? p - kept_end
  goto batch if !=
end

# g for the next value of the counter's upper bytes, but for a term that never changes.
macro next_upper(state, probe)
  reg512 period
  first_state(state, probe)
  rounds([state], 1, 2)
  count_in_last_word(period, 256)
  16x probe += period
end

# In each period the last byte wraps in the same batch, the one kept at `wrap`. That one takes all ten rounds.
macro later_periods(kept, kept_end, wrap, probe) uses out, in, len
  reg512 states[BATCH], upper, first_upper[2], correction, batch_stride
  int64 p
  count_in_last_word(batch_stride, 4 * BATCH)
  for x in first_upper
    next_upper(x, probe)
  end
  upper = first_upper[1]

period:
  correction = upper ^ first_upper[0]
  next_upper(upper, probe)
  p = &kept
  align 32
batch:
  =? p - wrap
  goto wrapping if =
  step "A batch from its kept states"
  for i, state in enumerate(states)
    state = correction ^ mem512[p + {64 * i}]
  end
  16x count += batch_stride
round_3:
  rounds(states, 3, 9)
  last_round(states, out, in)
  unsigned<? len -= {64 * BATCH}
  goto done if unsigned<
  p += {64 * BATCH}
  =? p - kept_end
  goto batch if !=
  goto period
wrapping:
  next_counters(states)
  rounds(states, 1, 2)
  correction = upper ^ first_upper[1]
  goto round_3
done:
end

# The eleven round keys of AES-128.
function void qk_aes128_expand_avx512(uint64_t schedule[176], const uint8_t key[16])
  needs avx aes

  expand_key(schedule, key)
  return
end

# out = in XOR the blocks AES((counter + i) XOR tweak) XOR tweak. The last four bytes count, big-endian.
function void qk_aes128_xor_avx512(uint8_t *out, const uint8_t *in, size_t len, const uint64_t schedule[176],
    const uint8_t counter[16], const uint8_t tweak[16])
  needs avx2 aes avx512f avx512vl avx512bw vaes
  writes out[len]
  reads in[len]
  inplace out in
  public counter
  opaque schedule from qk_aes128_expand

  start(schedule, counter, tweak)
  unsigned<? len -= {64 * BATCH}
  goto rest if unsigned<
  align 32
batch:
  xor_vectors(BATCH)
  unsigned<? len -= {64 * BATCH}
  goto batch if !unsigned<
rest:
  xor_rest()
  return

when len == 16                                  # a tag or a key, which the caller waits for
  reg128 state, mask
  mask = mem128[tweak]
  state = mem128[counter]
  state ^= mem128[schedule]
  state ^= mask
  for round in range(1, 10)
    state = aes_round(state, mem128[schedule + {16 * round}])
  end
  mask ^= mem128[schedule + 160]
  mask ^= mem128[in]
  state = aes_last_round(state, mask)
  mem128[out] = state
  return

when len <= 32                                  # too short to pay for the wide registers
  reg256 state, key, mask
  =? len - 0
  goto done if =
  2x mask = mem128[tweak]
  2x state = mem128[counter]
  shuffle bytes of state by mem256[count_swap]
  8x state += mem256[lane_numbers]
  shuffle bytes of state by mem256[count_swap]
  2x key = mem128[schedule]
  state = state ^ key ^ mask
  for round in range(1, 10)
    2x key = mem128[schedule + {16 * round}]
    state = aes_round(state, key)
  end
  2x key = mem128[schedule + 160]
  key ^= mask
  =? len - 32
  goto part if !=
  key ^= mem256[in]
  state = aes_last_round(state, key)
  mem256[out] = state
done:
  return
part:
  state = aes_last_round(state, key)
  xor_part_of_piece(out, in, len, state)
  return

when len >= LONG
  stack32768 kept
  reg512 probe
  int64 kept_end, wrap, before
  start(schedule, counter, tweak)
  4x probe = count[0,0]count[0,0]
  before = mem8[counter + 15]                   # the blocks before the last one that has not wrapped, in whole batches
  before = ~before
  before &= {256 - 4 * BATCH}
  before <<= 4
  wrap = &kept
  kept_end = wrap + PERIOD
  wrap += before
  first_period(kept, kept_end)
  len -= {PERIOD + 64 * BATCH}
  later_periods(kept, kept_end, wrap, probe)
  xor_rest()
  return
end

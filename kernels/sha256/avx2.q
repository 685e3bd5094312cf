# SPDX-License-Identifier: 0BSD
#
# Eight SHA-256 hashes at once with AVX2, for processors without the SHA extensions.
#
# Layout      A ymm register holds one word of each of eight hashes: a column. The schedule is an array of columns in
#             the frame. A row is 16 bytes of hash i in the low half, and of hash i + 4 in the high half, so four rows
#             become four columns without crossing halves.
# Registers   8 for the state, 1 for a XOR that two rounds share, and the rest to work in.
# Schedule    Loops of eight rounds, after which the state is back in its registers. Each of the first 48 rounds also
#             makes the word that is needed 16 rounds later, which fills the gaps in its chain of dependences.
# Bound       There is no rotation, so a big sigma is 6 shifts and 5 XORs. A round is 35 operations and a word of the
#             schedule 21. On four pipes that is 812 cycles for eight blocks, and 544 for eight padding blocks.

target amd64
macros closed

include "constants.qi"

table uint32 initial = INITIAL
table uint8 byte_swap = [i ^ 3 for i in range(16)] * 2

reg256 state[8], difference[2]
stack16384 words                                # W[t] is at 32 t
stack256 saved[8]
int64 here, next_constant, last

const BYTES, WORDS = [1, 0]                     # whether memory holds big-endian bytes, or numbers

# ---- Rounds

# sum += the XOR of x shifted right by each of the amounts, and left by what makes a rotation of some.
macro add_sigma(sum, x, amounts, rotations)
  reg256 sigma, part
  8x sigma = x unsigned>> amounts[0]
  for n in amounts[1:]
    8x part = x unsigned>> n
    sigma ^= part
  end
  for n in amounts[:rotations]
    8x part = x << {32 - n}
    sigma ^= part
  end
  8x sum += sigma
end

# Maj(a, b, c) = b ^ ((a ^ b) & (b ^ c)), and this round's a ^ b is the next one's b ^ c.
macro round(t, with_word)
  step "Round {t} of a turn"
  const a, b, c, d, e, f, g, h = [state[(i - t) % 8] for i in range(8)]
  const a_b, b_c = [difference[t % 2], difference[1 - t % 2]]
  reg256 k, choice

  8x k = mem32[next_constant + {4 * t}]
  if with_word
    8x k += mem256[here + {32 * t}]
  end
  8x h += k
  choice = f ^ g
  choice &= e
  choice ^= g
  8x h += choice
  add_sigma(h, e, [6, 11, 25], 3)
  8x d += h

  a_b = a ^ b
  b_c &= a_b
  b_c ^= b
  8x h += b_c
  add_sigma(h, a, [2, 13, 22], 3)
end

macro make_word(t)
  step "W[t + {t}]"
  reg256 w, w15, w2
  w = mem256[here + {32 * (t - 16)}]
  8x w += mem256[here + {32 * (t - 7)}]
  w15 = mem256[here + {32 * (t - 15)}]
  add_sigma(w, w15, [7, 18, 3], 2)
  w2 = mem256[here + {32 * (t - 2)}]
  add_sigma(w, w2, [17, 19, 10], 2)
  mem256[here + {32 * t}] = w
end

macro rounds(count, with_words, making_words)
  last = next_constant + {4 * count}
again:
  for t in range(8)
    if making_words
      interleave
        round(t, with_words)
      with
        make_word(t + 16)
      end
    else
      round(t, with_words)
    end
  end
  if with_words
    here += 256
  end
  next_constant += 32
  =? next_constant - last
  goto again if !=
end

macro begin_block(constants)
  step "Save the state"
  for x, place in zip(state, saved)
    place = x
  end
  difference[1] = state[1] ^ state[2]
  next_constant = &constants
end

macro end_block()
  step "Add the saved state"
  for x, place in zip(state, saved)
    8x x += place
  end
end

# Compresses the block that is in `words`.
subroutine compress
  table uint32 round_constants = K
  begin_block(round_constants)
  here = &words
  rounds(48, 1, 1)
  rounds(16, 1, 0)
  end_block()
end

# The block that pads 64 bytes has a constant schedule.
macro compress_padding()
  step "The padding block"
  table uint32 sums = [(k + w) % 2 ** 32 for k, w in zip(K, PADDING)]
  begin_block(sums)
  rounds(64, 0, 0)
  end_block()
end

# ---- Rows and columns

macro transpose(v)
  reg256 pairs[4]
  for i in [0, 2]
    pairs[i] = unpack low dwords of v[i] and v[i + 1]
    pairs[i + 1] = unpack high dwords of v[i] and v[i + 1]
  end
  for i in range(2)
    v[2 * i] = unpack low qwords of pairs[i] and pairs[i + 2]
    v[2 * i + 1] = unpack high qwords of pairs[i] and pairs[i + 2]
  end
end

macro swap_bytes(x, form)
  if form == BYTES
    shuffle bytes of x by mem256[byte_swap]
  end
end

# Four columns from the 16 bytes at p + offset of each item. Items have a constant size.
macro load_columns(v, p, offset, size, form)
  for i, x in enumerate(v)
    x = mem128[p + {offset + size * i}],0
    x[1] = mem128[p + {offset + size * (i + 4)}]
    swap_bytes(x, form)
  end
  transpose(v)
end

macro store_columns(p, offset, size, v, form)
  transpose(v)
  for i, x in enumerate(v)
    swap_bytes(x, form)
    mem128[p + {offset + size * i}] = x[0]
    mem128[p + {offset + size * (i + 4)}] = x[1]
  end
end

macro put_words(first, v)
  for t, x in enumerate(v)
    mem256[&words + {32 * (first + t)}] = x
  end
end

macro load_block(p, size, form)
  step "Load the blocks"
  reg256 v[4]
  for offset in range(0, size, 16)
    load_columns(v, p, offset, size, form)
    put_words(offset / 4, v)
  end
end

# The last words of a block, from `first` on, are these.
macro put_constants(first, values)
  step "The constant words"
  table uint32 listed = values
  reg256 x
  for i in range(len(values))
    8x x = mem32[listed + {4 * i}]
    put_words(first + i, [x])
  end
end

macro load_states(p)
  step "Load the states"
  load_columns(state[:4], p, 0, 32, WORDS)
  load_columns(state[4:], p, 16, 32, WORDS)
end

macro store_states(p, form)
  step "Store the states"
  store_columns(p, 0, 32, state[:4], form)
  store_columns(p, 16, 32, state[4:], form)
end

macro same_state(p)
  step "Start every lane from one state"
  for i, x in enumerate(state)
    8x x = mem32[p + {4 * i}]
  end
end

# ---- The functions

macro hash_each(size, digests, m, count)
  if size == 32
    put_constants(8, [0x80000000] + [0] * 6 + [256])
  end
again:
  load_block(m, size, BYTES)
  same_state(initial)
  call compress
  if size == 64
    compress_padding()
  end
  store_states(digests, BYTES)
  m += {8 * size}
  digests += 256
  =? count -= 8
  goto again if !=
end

# Hashes messages of 32 bytes.
function void qk_sha256_hash32_avx2(uint8_t *digests, const uint8_t *m, size_t count)
  needs avx2
  writes digests[32 * count]
  reads m[32 * count]
  inplace digests m
  requires count % 8 == 0 && count > 0

  hash_each(32, digests, m, count)
  return
end

# Hashes messages of 64 bytes.
function void qk_sha256_hash64_avx2(uint8_t *digests, const uint8_t *m, size_t count)
  needs avx2
  writes digests[32 * count]
  reads m[64 * count]
  inplace digests m
  requires count % 8 == 0 && count > 0

  hash_each(64, digests, m, count)
  return
end

# Compresses block i into state i.
function void qk_sha256_compress_avx2(uint32_t *states, const uint32_t *blocks, size_t count)
  needs avx2
  updates states[8 * count]
  reads blocks[16 * count]
  requires count % 8 == 0 && count > 0

again:
  load_block(blocks, 64, WORDS)
  load_states(states)
  call compress
  store_states(states, WORDS)
  blocks += 512
  states += 256
  =? count -= 8
  goto again if !=
  return
end

# Compresses the blocks at m + i * stride into state i.
function void qk_sha256_abreast_avx2(uint32_t *states, const uint8_t *m, size_t stride, size_t blocks, size_t count)
  needs avx2
  updates states[8 * count]
  reads m[stride * (count - 1) + 64 * blocks]
  requires count == 8 && blocks > 0

  reg256 v[4]
  int64 low, high
  load_states(states)
again:
  for offset in range(0, 64, 16)
    step "Load words {offset / 4} to {offset / 4 + 3}"
    low = m + offset
    for x in v
      high = low + stride * 4
      x = mem128[low],0
      x[1] = mem128[high]
      swap_bytes(x, BYTES)
      low += stride
    end
    transpose(v)
    put_words(offset / 4, v)
  end
  call compress
  m += 64
  =? blocks -= 1
  goto again if !=
  store_states(states, WORDS)
  return
end

# Takes each Winternitz chain `steps` further. The value follows 22 bytes of address, and so straddles words 5 to 9.
function void qk_sha256_chains_avx2(uint32_t *chains, size_t count, const uint32_t start[8], unsigned steps)
  needs avx2
  updates chains[12 * count]
  requires count % 8 == 0 && count > 0 && steps > 0

  table uint32 halves = [0x8000, 0x10000]
  const value = state[:4]
  reg256 v[4], w[5], part, counter
  stack256 kept_counter
  int64 left

  put_constants(10, [0] * 5 + [8 * (64 + 22 + 16)])
  step "Load eight chains"
eight_chains:
  load_columns(v, chains, 0, 48, WORDS)
  put_words(0, v)
  load_columns(v, chains, 16, 48, WORDS)
  put_words(4, v[:1])
  counter = v[1]
  load_columns(value, chains, 32, 48, WORDS)
  left = steps

  step "One step"
step:
  kept_counter = counter
  8x part = value[0] unsigned>> 16
  w[0] = blend words of counter part by 0x55
  for i in range(1, 5)
    8x w[i] = value[i - 1] << 16
    if i < 4
      8x part = value[i] unsigned>> 16
    else
      8x part = mem32[halves]
    end
    w[i] |= part
  end
  put_words(5, w)
  same_state(start)
  call compress
  8x counter = mem32[halves + 4]
  8x counter += kept_counter
  =? left -= 1
  goto step if !=

  step "Store the chains"
  store_columns(chains, 32, 48, value, WORDS)
  load_columns(v, chains, 16, 48, WORDS)
  store_columns(chains, 16, 48, [v[0], counter, v[2], v[3]], WORDS)
  chains += 384
  =? count -= 8
  goto eight_chains if !=
  return
end

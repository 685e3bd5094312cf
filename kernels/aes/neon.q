# SPDX-License-Identifier: 0BSD
# AES-128 in tweaked counter mode for the Cortex-A8: eight blocks at a time, bitsliced, so that no secret picks an
# address or a table entry.
#
# The idea. Eight q registers hold one bit of every byte each, as in Kaesper and Schwabe's AES, and the S-box is a
# circuit. ShiftRows is never done (Adomnicai and Peyrin's fixslicing): after n rounds, row r lags by n r columns, and
# MixColumns and the round keys follow it there. The counters are made in sliced form, so only the output is transposed.
#
# Layout. Bit j of each byte of a plane belongs to block j. The words of a plane are columns 0, 2, 1 and 3. In that
# order the byte two rows down is always one vrev away, and only the byte one row down takes a vtbl.
#
# Registers. The S-box has 18 values that wait from its first products to its last. Eleven wait on the stack, which
# is cheap: the load and permute pipe has no other work then.
#
# Schedule. A turn of the loop is an odd and an even round. The vtbl of MixColumns hide under the S-box's last
# XORs. A short message costs a whole batch.
#
# Bound. A round has 105 + 27 + 8 instructions in the arithmetic pipe. With 39 for the counters and 91 for the output,
# 128 bytes take 9 * 140 + 105 + 130 = 1495 cycles, 11.7 a byte.

target arm
macros closed

include "neon-bytes.qi"
include "neon-sbox.qi"
include "../stream/neon-xor.qi"

macro permute(out, x, order)
  8x out.lo = x[order.lo]
  8x out.hi = x[order.hi]
end

# ---- A round

reg128 state[8]
int32 round_key, order_at
stack128 parking[11]

macro sub_bytes()
  step "SubBytes"
  reg128 sums[8], b[9], n[4], e[9]
  const a = sums[:2] + [state[0]] + sums[2:]
  const parked = [a[i] for i in [0, 3, 6, 7, 8, 2]] + [b[i] for i in [0, 3, 6, 7, 8]]     # the first to be made
  int32 at
  norm(reg128, n, a, b, state)
  for value, slot in zip(parked, parking)
    at = &slot
    mem128[at] aligned= value
  end
  invert(reg128, e, n)
  for value, slot in zip(parked, parking)
    at = &slot
    value aligned= mem128[at]
  end
  multiply_out(reg128, state, a, b, e)
end

# With s' for the byte one row down and t = s + s', MixColumns gives 2 t + s' + t''. Then AddRoundKey.
macro mix_columns_and_add_key(odd)
  step "MixColumns and AddRoundKey"
  reg128 order, t[8]
  int32 at
  order aligned= mem128[order_at]; order_at += 16
  for i in range(8)
    reg128 below, across, key
    permute(below, state[i], order)
    t[i] = state[i] ^ below
    if odd
      8x across = reverse64(t[i])       # two rows down and two columns on
    else
      8x across = reverse32(t[i])
    end
    at = round_key + {16 * i}
    key = mem128[at]
    state[i] = below ^ key
    state[i] ^= across
  end
  round_key += 128
  for i in range(8)
    state[i] ^= t[(i - 1) % 8]
    if 0x1a >> i & 1                    # X^8 = X^4 + X^3 + X + 1
      state[i] ^= t[7]
    end
  end
end

# ---- Counters in, keystream out

# A batch's counters are base + s to base + s + 7, where 8 divides base and s is the same in every batch. So their low
# three bits never change, and the others are those of base in the early blocks and of base + 8 in the late ones.
int32 base
stack128 whitened, last_key             # the counter's fixed bytes XOR tweak XOR key 0; tweak XOR key 10
stack256 patterns                       # the low three bits, as last bytes of planes; a mask of the late blocks

macro prepare(schedule, counter, tweak)
  step "Tweak the keys, and find the counters' patterns"
  reg128 block, mask, key
  int32 at, s, bits, zero
  mask = mem128[tweak]
  block = mem128[counter]
  base = mem32[counter + 12]
  zero = 0
  block[3] = zero
  key = mem128[schedule]; schedule += 16
  key ^= mask
  block ^= key
  block = block[0,2,1,3]
  at = &whitened
  mem128[at] aligned= block
  key = mem128[schedule]; schedule += 16
  key ^= mask
  at = &last_key
  mem128[at] aligned= key

  base = base[3]base[2]base[1]base[0]
  s = base & 7
  base &= ~7
  for i, pattern in enumerate([0xaaaa, 0xcccc, 0xf0f0, 0xff00])
    bits = pattern
    bits unsigned>>= s
    bits <<= 24
    if i == 3
      bits |= (bits unsigned>> 8)
      bits |= (bits unsigned>> 16)
    end
    mem32[&patterns + {8 * i}] = zero
    mem32[&patterns + {8 * i + 4}] = bits
  end
end

macro slice_counters()
  step "Slice the counters"
  reg128 early, counts
  reg64 late, low_bits[3], is_late
  int32 at, word
  at = &whitened
  early aligned= mem128[at]
  at = &patterns
  for i in range(3)
    low_bits[i] aligned= mem64[at]; at += 8
  end
  is_late aligned= mem64[at]
  for count in [counts.lo, counts.hi]
    word = base[3]base[2]base[1]base[0]
    2x count = word
    1x count <<= 32
    base += 8
  end
  base -= 8
  late = early.hi ^ counts.hi
  early.hi ^= counts.lo
  for i in range(8)
    reg128 bit
    reg64 late_plane
    16x bit = {1 << i}
    16x state[i] = (early & bit != 0)
    8x late_plane = (late & bit.lo != 0)
    state[i].hi = (is_late & late_plane) | (~is_late & state[i].hi)
    if i < 3
      state[i].hi ^= low_bits[i]
    end
  end
end

# Transposes the 8 by 8 bits at each byte's place, so that planes become blocks.
macro unslice()
  step "From planes to blocks"
  for distance, bits in [[1, 0x55], [2, 0x33], [4, 0x0f]]
    reg128 mask
    16x mask = bits
    for i in [i for i in range(8) if not i & distance]
      reg128 difference
      2x difference = state[i] unsigned>> distance
      difference ^= state[i + distance]
      difference &= mask
      state[i + distance] ^= difference
      2x difference <<= distance
      state[i] ^= difference
    end
  end
end

macro finish_blocks()
  step "Output"
  reg128 order, key
  int32 at
  unslice()
  at = &output_order
  order aligned= mem128[at]
  at = &last_key
  key aligned= mem128[at]
  for block in state
    reg128 ordered
    permute(ordered, block, order)
    block = ordered ^ key
  end
end

# out = in XOR stream, where block i of the stream is AES((counter + i) XOR tweak) XOR tweak. Only the counter's last
# four bytes count, big-endian and modulo 2^32.
function void qk_aes128_xor_neon(uint8_t *out, const uint8_t *in, size_t len, const uint64_t schedule[176],
                                const uint8_t counter[16], const uint8_t tweak[16])
  needs neon
  writes out[len]
  reads in[len]
  inplace out in
  opaque schedule from qk_aes128_expand

  int32 source, turns
  =? len - 0
  goto done if =
  source = in
  prepare(schedule, counter, tweak)
batch:
  schedule cortex-a8
    slice_counters()
    round_key = schedule
    order_at = &row_below
    turns = 4
  end
two_rounds:
  schedule cortex-a8
    for odd in [1, 0]
      step "Round {2 - odd} of a turn"
      sub_bytes()
      mix_columns_and_add_key(odd)
    end
  end
  =? turns -= 1
  goto two_rounds if !=
  schedule cortex-a8
    step "Round 9"
    sub_bytes()
    mix_columns_and_add_key(1)
    step "Round 10"
    sub_bytes()
    finish_blocks()
  end
  =? unsigned<? len -= 128
  goto partial if unsigned<
  xor_rows(out, source, state)
  goto batch if !=
  goto done
partial:
  step "The last bytes"
  =? len & 64
  goto last_bytes if =
  xor_rows(out, source, state[:4])
  for i in range(4)
    state[i] = state[i + 4]
  end
last_bytes:
  for size in [32, 16, 8, 4, 2, 1]
    =? len & size
    goto next if =
    xor_piece(out, source, state, size)
  next:
  end
done:
  return
end

# ---- The key schedule

# SubWord on all eight bytes of `word`, without the constant. Only the low bit of each byte of a plane counts here.
macro sub_word(word)
  step "SubWord"
  reg64 x[8], sums[8], b[9], n[4], e[9]
  const a = sums[:2] + [x[0]] + sums[2:]
  x[0] = word
  for i in range(1, 8)
    8x x[i] = word unsigned>> i
  end
  norm(reg64, n, a, b, x)
  invert(reg64, e, n)
  multiply_out(reg64, x, a, b, e)
  for width in [1, 2, 4]
    for i in range(0, 8, 2 * width)
      8x x[i] insert= x[i + width] << width
    end
  end
  word = x[0]
end

# With the S-box's constant.
table uint32 round_constants = [0x63636363 ^ c for c in [1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36]]

# Each word becomes the sum of itself, the words before it, and SubWord(RotWord(word 3)) + the round constant.
macro next_key(key, constant_at)
  step "The next round key"
  reg128 zero, shifted, added
  reg64 word
  2x word = key[3]
  word = (word word) >> 8
  sub_word(word)
  zero = 0
  shifted = (key zero) >> 96
  key ^= shifted
  key.hi ^= key.lo
  4x added aligned= mem32[constant_at]; constant_at += 4
  key ^= added
  key.lo ^= word
  key.hi ^= word
end

# Stores the round keys, in the first 1184 bytes of the schedule.
function void qk_aes128_expand_neon(uint64_t schedule[176], const uint8_t key[16])
  needs neon

  reg128 current, folded, order, ordered
  int32 constant_at, to, rounds
  current = mem128[key]
  mem128[schedule] = current
  to = schedule + MIDDLE_KEYS
  constant_at = &round_constants
  order_at = &key_order
  rounds = 10
again:
  schedule cortex-a8
    next_key(current, constant_at)
    16x folded = 0x63
    folded ^= current
  end
  =? rounds -= 1
  goto last if =
  schedule cortex-a8
    step "Slice the round key"
    order aligned= mem128[order_at]; order_at += 16
    permute(ordered, folded, order)
    for i in range(8)
      reg128 bit, plane
      16x bit = {1 << i}
      16x plane = (ordered & bit != 0)
      mem128[to] = plane; to += 16
    end
  end
  goto again
last:
  to = schedule + LAST_KEY
  mem128[to] = folded
  return
end

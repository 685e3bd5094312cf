# SPDX-License-Identifier: 0BSD
#
# AES-128 in tweaked counter mode on 64-bit ARM without the AES instructions. No secret picks an address.
#
# Eight blocks at a time are bitsliced, with the circuit and the layout that neon.q explains: bit j of each byte of a
# plane belongs to block j, and ShiftRows is never done. A batch costs as much as two to four blocks by look-ups in
# registers, so those serve messages of one or two blocks, and the key schedule.
#
# Registers   The 18 values that wait from the S-box's first products to its last all stay in registers.
# Schedule    A turn of the loop is an odd and an even round.
# Bound       A round has 105 + 27 + 8 gates and 16 permutations. With 35 for the counters and 72 for the output, 128
#             bytes take 9 * 156 + 105 + 107 = 1616 instructions: 12.6 cycles a byte on the Cortex-A53, whose loads of
#             the keys add 1.5, and 8.4 on the A72.

target arm64
macros closed

include "neon-bytes.qi"
include "neon-sbox.qi"
include "arm64-key.qi"
include "arm64-lookup.qi"
include "arm64-xor.qi"

const PLAIN_KEYS = MIDDLE_KEYS + 9 * 128        # keys 1 to 9 once more, as bytes

# ---- A round of eight blocks

reg128 state[8]
int64 round_key, order_at

macro sub_bytes()
  step "SubBytes"
  reg128 sums[8], b[9], n[4], e[9]
  const a = sums[:2] + [state[0]] + sums[2:]
  norm(reg128, n, a, b, state)
  invert(reg128, e, n)
  multiply_out(reg128, state, a, b, e)
end

# With s' for the byte one row down and t = s + s', MixColumns gives 2 t + s' + t''.
macro mix_columns_and_add_key(odd)
  step "MixColumns and AddRoundKey"
  reg128 order, t[8]
  order = mem128[order_at]; order_at += 16
  for i in range(8)
    reg128 below, across, key
    16x below = state[i][order]
    t[i] = state[i] ^ below
    if odd
      8x across = reverse64(t[i])               # two rows down and two columns on
    else
      8x across = reverse32(t[i])
    end
    key = mem128[round_key + {16 * i}]
    state[i] = below ^ key
    state[i] ^= across
  end
  round_key += 128
  for i in range(8)
    state[i] ^= t[(i - 1) % 8]
    if 0x1a >> i & 1                            # X^8 = X^4 + X^3 + X + 1
      state[i] ^= t[7]
    end
  end
end

# ---- Counters in, keystream out

# A batch's counters are base + s to base + s + 7, where 8 divides base and s is the same in every batch. So their low
# three bits never change, and the others are those of base in the early blocks and of base + 8 in the late ones.
int32 base, whitened_count                      # the latter is the last word of tweak XOR key 0
stack128 whitened, last_key                     # counter XOR tweak XOR key 0; tweak XOR key 10
stack128 patterns[4]                            # the low three bits, as last bytes of planes; a mask of the late blocks

macro prepare(schedule, counter, tweak)
  step "Prepare the first key, the last, and the counters"
  reg128 block, mask, keys[2], upper
  int32 s, bits
  mask = mem128[tweak]
  block = mem128[counter]
  base = mem32[counter + 12]
  {keys} = mem256[schedule]
  keys[0] ^= mask
  keys[1] ^= mask
  last_key = keys[1]
  whitened_count = keys[0][3]
  block ^= keys[0]
  upper = block[1]block[0]
  4x block = zip_low(block, upper)              # columns 0, 2, 1 and 3
  whitened = block

  base = bswap(base)
  s = base & 7
  base &= ~7
  for i, pattern in enumerate([0xaaaa, 0xcccc, 0xf0f0, 0xff00])
    bits = pattern
    bits unsigned>>= s
    if i < 3
      bits <<= 24
      mask = 0
      mask[3] = bits
    else
      16x mask = bits
    end
    patterns[i] = mask
  end
end

macro count_into(block)
  int32 word
  word = bswap(base)
  word ^= whitened_count
  block = whitened
  block[3] = word
end

macro slice_counters()
  step "Slice eight counters"
  reg128 early, late, is_late
  count_into(early)
  base += 8
  count_into(late)
  is_late = patterns[3]
  for i in range(8)
    reg128 bit, late_plane, low_bits
    16x bit = {1 << i}
    16x state[i] = (early & bit != 0)
    16x late_plane = (late & bit != 0)
    state[i] = (is_late & late_plane) | (~is_late & state[i])
    if i < 3
      low_bits = patterns[i]
      state[i] ^= low_bits
    end
  end
end

# Transposes the 8 by 8 bits at each byte's place, so that planes become blocks.
macro unslice()
  step "From planes to blocks"
  for distance, bits in [[1, 0x55], [2, 0x33], [4, 0x0f]]
    reg128 mask
    16x mask = bits
    for low, high in [[state[i], state[i + distance]] for i in range(8) if not i & distance]
      reg128 down, up
      16x down = low unsigned>> distance
      16x up = high << distance
      high = (mask & down) | (~mask & high)
      low = (mask & low) | (~mask & up)
    end
  end
end

macro finish_blocks()
  unslice()
  step "Ten ShiftRows, and the last key"
  reg128 order, key
  int64 p
  p = &output_order
  order = mem128[p]
  key = last_key
  for block in state
    16x block = block[order]
    block ^= key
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

  table uint8 shift_rows = [(i + 4 * ROW[i]) % 16 for i in range(16)]
  reg128 block, next, keys[2], key, order, modulus
  int64 p, rounds
  int32 count, word

  goto done if len == 0
  next = mem128[counter]
  count = mem32[counter + 12]
  key = mem128[tweak]
  {keys} = mem256[schedule]
  keys[0] ^= key
  keys[1] ^= key
  p = &shift_rows
  order = mem128[p]
  16x modulus = 0x1b
  load_sbox()
one_block:
  block = next ^ keys[0]
  p = schedule + PLAIN_KEYS
  rounds = 9
one_round:
  schedule arm64
    step "A round of one block"
    key = mem128[p]; p += 16
    16x block = block[order]
    substitute(block)
    mix_one_block(block, key, modulus)
    =? rounds -= 1
  end
  goto one_round if !=
  step "The last round"
  16x block = block[order]
  substitute(block)
  block ^= keys[1]
  =? unsigned<? len -= 16
  goto last_bytes if unsigned<
  xor_blocks(out, in, [block])
  word = bswap(count)
  word += 1
  count = bswap(word)
  next[3] = count
  goto one_block if !=
done:
  return
last_bytes:
  xor_last_bytes(out, in, len, [block])
  return

when len > 32
  int64 turns
  prepare(schedule, counter, tweak)
batch:
  schedule arm64
    slice_counters()
    round_key = schedule + MIDDLE_KEYS
    order_at = &row_below
    turns = 4
  end
two_rounds:
  schedule arm64
    for odd in [1, 0]
      sub_bytes()
      mix_columns_and_add_key(odd)
    end
    =? turns -= 1
  end
  goto two_rounds if !=
  schedule arm64
    sub_bytes()
    mix_columns_and_add_key(1)
    sub_bytes()
    finish_blocks()
  end
  =? unsigned<? len -= 128
  goto partial if unsigned<
  xor_blocks(out, in, state)
  goto batch if !=
  return
partial:
  xor_last_bytes(out, in, len, state)
  return
end

# ---- The key schedule

# Stores the round keys, in the first 1328 bytes of the schedule.
function void qk_aes128_expand_neon(uint64_t schedule[176], const uint8_t key[16])
  needs neon

  table uint32 round_constants = [0x63636363 ^ byte for byte in ROUND_CONSTANTS]
  reg128 current, rotation, zero, constant, sbox_constant, folded, order
  int64 p, planes, plain, rounds

  current = mem128[key]
  mem128[schedule] = current
  p = &rotated_last_word
  rotation = mem128[p]
  load_sbox()
  zero = 0
  16x sbox_constant = 0x63
  p = &round_constants
  order_at = &key_order
  planes = schedule + MIDDLE_KEYS
  plain = schedule + PLAIN_KEYS
  rounds = 10
again:
  schedule arm64
    step "The next round key"
    4x constant = mem32[p]; p += 4
    next_key(current, constant, rotation, zero, substitute)
    folded = current ^ sbox_constant
    =? rounds -= 1
  end
  goto last if =
  schedule arm64
    step "Store it as bytes and as planes"
    mem128[plain] = folded; plain += 16
    order = mem128[order_at]; order_at += 16
    16x folded = folded[order]
    for i in range(0, 8, 2)
      reg128 plane[2]
      for j in range(2)
        16x plane[j] = {1 << i + j}
        16x plane[j] = (folded & plane[j] != 0)
      end
      mem256[planes] = {plane}; planes += 32
    end
  end
  goto again
last:
  mem128[schedule + LAST_KEY] = folded
  return
end

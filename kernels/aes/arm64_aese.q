# SPDX-License-Identifier: 0BSD
#
# AES-128 in tweaked counter mode with the AES instructions of 64-bit ARM.
#
# Layout      The tweak and the counter's fixed bytes join the first round key, and the tweak the last. So a block starts
#             as twelve zeros and a count, and one look-up takes that, big-endian, from a register of four counts.
# Registers   11 for the keys, 4 for blocks, 4 for the look-ups, 2 for counting: v8 to v15 are left alone.
# Schedule    Four blocks a turn cover a round's latency on a core in order; one out of order overlaps the turns.
# Bound       10 rounds, a look-up and 2 XORs a block, on the two pipes of the Neoverse N1: 0.41 cycles a byte.

target arm64
macros closed

include "arm64-key.qi"
include "arm64-xor.qi"

macro substitute(word, zero)
  word = aes_substitute(word ^ zero)
end

# The eleven round keys of AES-128.
function void qk_aes128_expand_aese(uint64_t schedule[176], const uint8_t key[16])
  needs aes

  reg128 current, rotation, zero, constant
  int64 p
  p = &rotated_last_word
  rotation = mem128[p]
  zero = 0
  current = mem128[key]
  mem128[schedule] = current
  for n, byte in enumerate(ROUND_CONSTANTS)
    step "Round key {n + 1}"
    4x constant = byte
    next_key(current, constant, rotation, zero, substitute)
    mem128[schedule + {16 * (n + 1)}] = current
  end
  return
end

reg128 round_key[11]

macro load_keys(schedule, tweak)
  step "Load the keys, and add the tweak"
  reg128 mask
  mask = mem128[tweak]
  for i in range(0, 10, 2)
    round_key[i] round_key[i + 1] = mem256[schedule + {16 * i}]
  end
  round_key[10] = mem128[schedule + 160]
  round_key[0] ^= mask
  round_key[10] ^= mask
end

macro encrypt(blocks)
  step "Ten rounds"
  for n in range(9)
    for x in blocks
      x = aes_mix(aes_substitute(x ^ round_key[n]))
    end
  end
  for x in blocks
    x = aes_substitute(x ^ round_key[9])
  end
  for x in blocks
    x ^= round_key[10]
  end
end

# out = in XOR stream, where block i of the stream is AES((counter + i) XOR tweak) XOR tweak. Only the counter's last
# four bytes count, big-endian and modulo 2^32.
function void qk_aes128_xor_aese(uint8_t *out, const uint8_t *in, size_t len, const uint64_t schedule[176],
                                 const uint8_t counter[16], const uint8_t tweak[16])
  needs aes
  writes out[len]
  reads in[len]
  inplace out in
  opaque schedule from qk_aes128_expand

  reg128 block
  block = mem128[counter]
  load_keys(schedule, tweak)
  encrypt([block])
  goto partial if bit 4 of len == 0
  xor_blocks(out, in, [block])
  return
partial:
  xor_last_bytes(out, in, len, [block])
  return

when len > 16
  table uint8 count_to_block = [4 * (i / 16) + 15 - i % 16 if i % 16 >= 12 else 255 for i in range(64)]
  table uint32 first_counts = range(4)
  reg128 blocks[4], pick[4], counts, four, fixed
  int64 p
  int32 count

  load_keys(schedule, tweak)
  step "Split the counter"
  fixed = mem128[counter]
  count = mem32[counter + 12]
  count = bswap(count)
  4x counts = count
  p = &first_counts
  four = mem128[p]
  4x counts += four
  4x four = 4
  count = 0
  fixed[3] = count
  round_key[0] ^= fixed
  p = &count_to_block
  pick[0] pick[1] = mem256[p]
  pick[2] pick[3] = mem256[p + 32]

four_blocks:
  for x, bytes in zip(blocks, pick)
    16x x = counts[bytes]
  end
  4x counts += four
  encrypt(blocks)
  =? unsigned<? len -= 64
  goto last_bytes if unsigned<
  xor_blocks(out, in, blocks[:2])
  xor_blocks(out, in, blocks[2:])
  goto four_blocks if !=
  return
last_bytes:
  xor_last_bytes(out, in, len, blocks)
  return
end

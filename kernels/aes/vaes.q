# SPDX-License-Identifier: 0BSD
#
# AES-128 in tweaked counter mode with VAES, two blocks an instruction. The tweak goes into the first and the last round
# key, and what is left is plain counter mode.
#
# Layout      A vector is two consecutive blocks. `count` is the next two counter blocks with their last word turned
#             round, so that an addition steps them and a shuffle turns them back.
# Registers   8 states; count, its step and its shuffle; the two tweaked keys; one round key or one vector of text.
# Schedule    Round by round across the states, which fills both units. The end of a message goes by the bits of its
#             length, in pieces that do not depend on each other, so the processor overlaps them.
# Bound       10 rounds at 2 a cycle for 32 bytes: 0.156 cycles a byte. The 4 other operations fit in the other pipes.

target amd64
macros closed

const VECTOR = 32

macro broadcast(to, block)
  2x to = block
end

macro add_words(to, from)
  8x to += from
end

include "amd64.qi"

# The eleven round keys of AES-128.
function void qk_aes128_expand_vaes(uint64_t schedule[176], const uint8_t key[16])
  needs avx aes

  expand_key(schedule, key)
  return
end

# out = in XOR the blocks AES((counter + i) XOR tweak) XOR tweak. The last four bytes count, big-endian.
function void qk_aes128_xor_vaes(uint8_t *out, const uint8_t *in, size_t len, const uint64_t schedule[176],
    const uint8_t counter[16], const uint8_t tweak[16])
  needs avx2 vaes
  writes out[len]
  reads in[len]
  inplace out in
  opaque schedule from qk_aes128_expand

  xor_stream(reg256, mem256, out, in, len, schedule, counter, tweak)
end

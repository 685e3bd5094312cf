# SPDX-License-Identifier: 0BSD
#
# AES-128 in tweaked counter mode with AES-NI: the text of vaes.q, which explains it, on vectors of one block.
#
# Bound       10 rounds for 16 bytes: 0.31 cycles a byte with two AES units, and 0.63 with one.

target amd64
macros closed

const VECTOR = 16

macro broadcast(to, block)
  to = block
end

macro add_words(to, from)
  4x to += from
end

include "amd64.qi"

# The eleven round keys of AES-128.
function void qk_aes128_expand_aesni(uint64_t schedule[176], const uint8_t key[16])
  needs avx aes

  expand_key(schedule, key)
  return
end

# out = in XOR the blocks AES((counter + i) XOR tweak) XOR tweak. The last four bytes count, big-endian.
function void qk_aes128_xor_aesni(uint8_t *out, const uint8_t *in, size_t len, const uint64_t schedule[176],
    const uint8_t counter[16], const uint8_t tweak[16])
  needs avx aes
  writes out[len]
  reads in[len]
  inplace out in
  opaque schedule from qk_aes128_expand

  xor_stream(reg128, mem128, out, in, len, schedule, counter, tweak)
end

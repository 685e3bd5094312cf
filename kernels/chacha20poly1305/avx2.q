# SPDX-License-Identifier: 0BSD
# ChaCha20-Poly1305 (RFC 8439) for amd64 with AVX2: the cipher in the vector unit, and the MAC beside it in the integer
# unit, which the cipher leaves idle.
#
# Layout. Eight blocks of ChaCha, a register for each word, or two to six in rows for a short pass; Poly1305 in radix
# 2^64. Block 0 gives the MAC key and is made in one pass with the first blocks of the message.
#
# Registers. All 16 vectors for the cipher. Nine integer registers for the MAC, and six for pointers and counts.
#
# Schedule. Three blocks of Poly1305 are spread evenly through each double round, and two more follow the last.
# ../poly1305/avx2-fused.qi has the walk over the message.
#
# Bound, on a core with four vector pipes that issues six instructions a cycle (Zen 3). A double round with its three
# blocks is about 210 instructions, 35 cycles, and the MAC's chain takes 33. With the output that makes 0.74 cycles a
# byte. The cipher alone takes longer than that, so the MAC of all but one pass is free.

target amd64
macros closed

const KEY_BYTES = 64
const MARKER = 0

stack64 ad_start, ad_length

macro hash_prefix()
  step "Hash the associated data"
  next = ad_start
  limit = ad_length
  limit &= -16
  limit += next
  hash_to_end(ad_length, 0)
end

macro hash_suffix()
  step "Hash the lengths"
  step(ad_length, length)
end

include "../chacha/avx2-cipher.qi"
include "../poly1305/avx2-fused.qi"

# The nonce's first word stands where the kernel counts the high half of its blocks, and no carry reaches it.
macro chacha20poly1305(opening, out, tag, in, len, ad, adlen, nonce, key)
  int64 t, position
  stack128 block_0
  ad_start = ad
  ad_length = adlen
  t = mem32[nonce]
  t <<= 32
  block_0[0] = t
  t = mem64[nonce + 4]
  block_0[1] = t
  position = &block_0
  encrypt_and_hash(opening, out, tag, in, len, key, position)
end

# Encrypts in to out, and writes the tag of ad and the ciphertext. len is at most 2^38 - 64.
function void qk_chacha20poly1305_seal_avx2(uint8_t *out, uint8_t tag[16], const uint8_t *in, size_t len,
                                            const uint8_t *ad, size_t adlen, const uint8_t nonce[12],
                                            const uint8_t key[32])
  needs avx2 bmi2
  writes out[len]
  reads in[len]
  reads ad[adlen]
  inplace out in

  chacha20poly1305(0, out, tag, in, len, ad, adlen, nonce, key)
end

# Decrypts in to out, forged or not, and writes the tag that ad and in should have. The caller compares it in constant
# time with the one received, and must destroy out if they differ. len is at most 2^38 - 64.
function void qk_chacha20poly1305_open_avx2(uint8_t *out, uint8_t tag[16], const uint8_t *in, size_t len,
                                            const uint8_t *ad, size_t adlen, const uint8_t nonce[12],
                                            const uint8_t key[32])
  needs avx2 bmi2
  writes out[len]
  reads in[len]
  reads ad[adlen]
  inplace out in

  chacha20poly1305(1, out, tag, in, len, ad, adlen, nonce, key)
end

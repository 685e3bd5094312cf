# SPDX-License-Identifier: 0BSD
# NaCl's secretbox after its HSalsa20 step, for amd64 with AVX2: Salsa20 in the vector unit, and Poly1305 beside it in
# the integer unit, which the cipher leaves idle.
#
# Layout. Eight blocks of Salsa, a register for each word, or two to six in rows for a short pass; Poly1305 in radix
# 2^64. The first half of block 0 is the MAC key, and the message starts with the second half.
#
# Registers. All 16 vectors for the cipher. Nine integer registers for the MAC, and six for pointers and counts.
#
# Schedule. Three blocks of Poly1305 are spread evenly through each double round, and two more follow the last.
# ../poly1305/avx2-fused.qi has the walk over the message.
#
# Bound, on a core with four vector pipes that issues six instructions a cycle (Zen 3). A double round is 160 vector
# operations, 40 cycles; with its three blocks it is about 250 instructions, 42 cycles, and the MAC's chain takes 33.
# With the output that makes 0.86 cycles a byte. The vectors set the pace, so the MAC of all but one pass is free.

target amd64
macros closed

const KEY_BYTES = 32
const MARKER = 1

macro hash_prefix()
end

macro hash_suffix()
end

include "../salsa/avx2-cipher.qi"
include "../poly1305/avx2-fused.qi"

macro secretbox(opening, out, tag, in, len, nonce, key)
  int64 t, position
  stack128 block_0
  mem64[&block_0] = 0
  t = mem64[nonce]
  block_0[1] = t
  position = &block_0
  encrypt_and_hash(opening, out, tag, in, len, key, position)
end

# Encrypts in to out, and writes the tag of the ciphertext. key is the subkey from HSalsa20, and nonce the last
# 8 bytes of secretbox's 24.
function void qk_secretbox_seal_avx2(uint8_t *out, uint8_t tag[16], const uint8_t *in, size_t len,
                                     const uint8_t nonce[8], const uint8_t key[32])
  needs avx2 bmi2
  writes out[len]
  reads in[len]
  inplace out in

  secretbox(0, out, tag, in, len, nonce, key)
end

# Decrypts in to out, forged or not, and writes the tag that in should have. The caller compares it in constant time
# with the one received, and must destroy out if they differ.
function void qk_secretbox_open_avx2(uint8_t *out, uint8_t tag[16], const uint8_t *in, size_t len,
                                     const uint8_t nonce[8], const uint8_t key[32])
  needs avx2 bmi2
  writes out[len]
  reads in[len]
  inplace out in

  secretbox(1, out, tag, in, len, nonce, key)
end

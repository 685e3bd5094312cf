# SPDX-License-Identifier: 0BSD
# One block of Salsa in the integer registers of amd64, for cores like Zen 5, where an integer instruction takes one
# cycle and a vector instruction two.
#
# Registers. All 15, so with one for the sums, two words are always in memory. The rounds are those of avx2-cipher.qi.
#
# Bound. A block is a chain of 20 x 12 steps: 240 cycles.

target amd64
macros closed

include "avx2-cipher.qi"
include "../stream/scalar.qi"

# out = in XOR one block at most of the Salsa stream of this key. The position is a 64-bit little-endian block counter,
# and then 8 bytes of nonce.
function void qk_salsa_xor_scalar(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                                  const uint8_t position[16], unsigned rounds)
  needs avx2 bmi2
  writes out[len]
  reads in[len]
  inplace out in
  requires len <= 64
  requires rounds % 2 == 0 && rounds >= 2 && rounds <= 20

  lone_xor(out, in, len, key, position, rounds)
end

# Salsa for amd64 with AVX2.

include "avx2-cipher.qi"
include "../stream/avx2-walk.qi"

# out = in XOR the Salsa stream of this key. The position is a 64-bit little-endian block counter, which wraps, and then
# 8 bytes of nonce.
function void qk_salsa_xor_avx2(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                               const uint8_t position[16], unsigned rounds)
  needs avx2 bmi2
  writes out[len]
  reads in[len]
  inplace out in
  requires rounds % 2 == 0 && rounds >= 2 && rounds <= 20

  walk()
end

# HSalsa20
function void qk_salsa_subkey_avx2(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
  needs avx2 bmi2

  subkey()
end

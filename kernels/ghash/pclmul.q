# SPDX-License-Identifier: 0BSD
#
# GHASH with PCLMULQDQ: the text of vpclmul.q, which explains it, on vectors of one block.
#
# Bound       30 * 3 + 2 products for 480 bytes: 0.38 cycles a byte where one takes 2 cycles.

target amd64

include "amd64.qi"

# The powers of the key h.
function void qk_ghash_expand_pclmul(uint64_t powers[128], const uint8_t h[16])
  needs avx pclmul

  expand_key(reg128, mem128, 16, powers, h)
end

# y = (y XOR block) * h for each block of m. Zeros fill a partial last block.
function void qk_ghash_absorb_pclmul(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs avx pclmul
  updates y[16]
  reads m[len]
  opaque powers from qk_ghash_expand

  absorb(reg128, mem128, 16, 0, y, m, len, powers)
end

# The same from y = 0, and with GCM's last block for m as associated data.
function void qk_ghash_whole_pclmul(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs avx pclmul
  reads m[len]
  opaque powers from qk_ghash_expand

  absorb(reg128, mem128, 16, 1, y, m, len, powers)
end

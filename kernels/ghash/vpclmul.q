# SPDX-License-Identifier: 0BSD
#
# GHASH with VPCLMULQDQ, two blocks an instruction. The multiplier is the scarce unit, so a block takes Karatsuba's
# three products instead of four, and 30 blocks share a reduction: (y + m1) h^30 + m2 h^29 + ... + m30 h.
#
# Layout      A block with its bytes reversed is its polynomial reflected. Reflected, the modulus is x^128 + x^127 +
#             x^126 + x^121 + 1, and reducing is Montgomery's division by x^128: two products, a word each.
#             `powers` holds h^31 down to h, and then the sum of the halves of each.
# Registers   3 sums (low, middle, high), the hash, the byte order and 4 for the vector at hand.
# Schedule    In the order of the text; a batch waits for the one before only in its last vector. What is left of a
#             message, its partial block and the block of lengths make one last batch, with one reduction.
# Bound       15 * 3 + 2 products of 2 cycles for 480 bytes: 0.196 cycles a byte.

target amd64

include "amd64.qi"

# The powers of the key h.
function void qk_ghash_expand_vpclmul(uint64_t powers[128], const uint8_t h[16])
  needs avx pclmul

  expand_key(reg128, mem128, 16, powers, h)
end

# y = (y XOR block) * h for each block of m. Zeros fill a partial last block.
function void qk_ghash_absorb_vpclmul(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs avx2 vpclmulqdq
  updates y[16]
  reads m[len]
  opaque powers from qk_ghash_expand

  absorb(reg256, mem256, 32, 0, y, m, len, powers)
end

# The same from y = 0, and with GCM's last block for m as associated data.
function void qk_ghash_whole_vpclmul(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs avx2 vpclmulqdq
  reads m[len]
  opaque powers from qk_ghash_expand

  absorb(reg256, mem256, 32, 1, y, m, len, powers)
end

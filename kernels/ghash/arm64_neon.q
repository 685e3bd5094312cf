# SPDX-License-Identifier: 0BSD
#
# GHASH on 64-bit ARM without the 64-bit carry-less multiplication: there are only eight products of two bytes.
#
# As in neon.q, to multiply by h is to apply a 16 by 16 matrix of bytes, whose row j is h X^(8j), already reduced. Each
# column sums to 16 bits. Winograd's trick halves the multiplications: with a, b neighbouring bytes of x and s, t their
# entries, a s + b t = (a + t)(b + s) + a b + s t. The a b are the same in every column, and the s t depend on h alone.
#
# Layout      Lane l of sums[k] is column 8k + l. In arrangement d of x it meets bytes l XOR d of both halves, and
#             matrix[k][d] holds their entries. Arrangements d and d + 1 have neighbours in the same place.
# Registers   16 for the matrix, 2 for constants, 14 for two blocks on their way.
# Schedule    A block waits for the one before. So a long message runs as two hashes under h^2, of its even and of its
#             odd blocks, and the last two blocks join them.
# Bound       A block takes 7 permutations, 48 instructions for the matrix, 7 for the a b, 7 to reduce and 2 to add the
#             next: 71. That is 4.4 cycles a byte on the Cortex-A53 and 3.0 on the A72.

target arm64
macros closed

include "arm64-blocks.qi"
include "neon-diagonals.qi"

const OF_H, OF_H2 = [0, 272]                    # the key material: each is a matrix and the reduced sum of its s t
const LONG = 128                                # bytes from which a second matrix pays

reg128 matrix[2][8], offset, modulus, hash

macro set_modulus()
  16x modulus = 0x86
  2x modulus unsigned>>= 56
end

macro load_matrix(p, at)
  step "Load a matrix"
  for k in range(2)
    for d in range(0, 8, 2)
      matrix[k][d] matrix[k][d + 1] = mem256[p + {at + 128 * k + 16 * d}]
    end
  end
  offset = mem128[p + {at + 256}]
end

# r = x X^8. The byte that wraps round is the 1 of X^128 = 1 + X + X^2 + X^7, and lane 0 of `modulus` has the rest.
macro times_x8(r, x)
  reg128 overflow
  r = (x x) >> 120
  8x overflow = r.lo carryless* modulus.lo
  r ^= overflow
end

# Every lane of r becomes the sum of the products of neighbours. `swapped` is x with neighbours exchanged.
macro neighbours_products(r, x, swapped)
  reg128 other
  8x r = x.lo carryless* swapped.lo
  8x other = x.hi carryless* swapped.hi
  r ^= other
  other = r[1]r[0]
  r ^= other
  other = r[1,0,3,2]
  r ^= other
end

# y = y times the matrix.
macro multiply(y)
  reg128 arranged[8], sums[2], ab, low, high
  const x = [y] + arranged[1:]

  step "Arrange the bytes"
  8x x[2] = reverse32(y)
  4x x[4] = reverse64(y)
  8x x[6] = reverse64(y)
  for d in range(0, 8, 2)
    16x x[d + 1] = reverse16(x[d])
  end
  neighbours_products(ab, x[0], x[1])

  for d in range(0, 8, 2)
    step "Diagonals {d} and {d + 1}"
    for k in range(2)
      reg128 factors[2], product[2]
      factors[0] = x[d] ^ matrix[k][d + 1]
      factors[1] = x[d + 1] ^ matrix[k][d]
      8x product[0] = factors[0].lo carryless* factors[1].lo
      8x product[1] = factors[0].hi carryless* factors[1].hi
      product[0] ^= product[1]
      sums[k] = {ab if d == 0 else sums[k]} ^ product[0]
    end
  end

  step "Reduce: the high byte of a column's sum belongs to the next column"
  16x low = even(sums[0], sums[1])
  16x high = odd(sums[0], sums[1])
  low ^= offset
  times_x8(y, high)
  y ^= low
end

subroutine multiply_hash
  schedule arm64
    multiply(hash)
  end
end

# Leaves 16 to 47 bytes. The hash of the odd blocks is added to the first 16 of them, by way of `hash`.
macro absorb_pairs() uses m, len, powers
  reg128 odd_hash, x[2]
  load_matrix(powers, OF_H2)
  odd_hash = 0
  len -= 64
pair:
  schedule arm64
    {x} = mem256[m]; m += 32
    for block, y in zip(x, [hash, odd_hash])
      16x block = reverse_bits(block)
      y ^= block
      multiply(y)
    end
    unsigned<? len -= 32
  end
  goto pair if !unsigned<

  step "Join the two hashes"
  load_matrix(powers, OF_H)
  x[0] = mem128[m]; m += 16
  16x x[0] = reverse_bits(x[0])
  hash ^= x[0]
  call multiply_hash
  hash ^= odd_hash
  len += 48
end

macro absorb() uses m, len, powers
  reg128 x
  set_modulus()
  unsigned<? len - LONG
  goto short if unsigned<
  absorb_pairs()
  goto blocks
short:
  load_matrix(powers, OF_H)
blocks:
  unsigned<? len -= 16
  goto partial if unsigned<
  x = mem128[m]; m += 16
  16x x = reverse_bits(x)
  hash ^= x
  call multiply_hash
  goto blocks
partial:
  =? len & 15
  goto done if =
  load_partial_block(x, m, len)
  hash ^= x
  call multiply_hash
done:
end

# Sets y = (y XOR block) * h for each block of m. A partial last block is filled with zeros.
function void qk_ghash_absorb_neon(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs neon
  updates y[16]
  reads m[len]
  opaque powers from qk_ghash_expand

  load_block(hash, y)
  absorb()
  store_block(y, hash)
  return
end

# Sets y to the hash of m and of GCM's length block, with m as the associated data and no ciphertext.
function void qk_ghash_whole_neon(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs neon
  reads m[len]
  opaque powers from qk_ghash_expand

  reg128 x
  int64 bytes
  bytes = len
  hash = 0
  absorb()
  length_block(x, bytes)
  hash ^= x
  call multiply_hash
  store_block(y, hash)
  return
end

# Stores the matrices of h and h^2, in the first 544 bytes of powers.
function void qk_ghash_expand_neon(uint64_t powers[128], const uint8_t h[16])
  needs neon

  reg128 key, rows[16]
  int64 p
  set_modulus()
  load_block(key, h)
  p = powers
again:
  schedule arm64
    step "Sixteen rows"
    rows[0] = key
    for j in range(15)
      times_x8(rows[j + 1], rows[j])
    end
    to_diagonals(rows[:8])
    to_diagonals(rows[8:])
    step "Store the matrix"
    for d in range(8)
      2x matrix[0][d] = zip_low(rows[d], rows[8 + d])
      2x matrix[1][d] = zip_high(rows[d], rows[8 + d])
      mem128[p + {16 * d}] = matrix[0][d]
      mem128[p + {128 + 16 * d}] = matrix[1][d]
    end
  end
  step "For x = 0 the (a + t)(b + s) are just the s t"
  hash = 0
  offset = 0
  call multiply_hash
  mem128[p + 256] = hash
  =? p - powers
  goto done if !=
  step "Square the key"
  offset = hash
  hash = key
  call multiply_hash
  key = hash
  p += OF_H2
  goto again
done:
  return
end

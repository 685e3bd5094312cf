# SPDX-License-Identifier: 0BSD
# GHASH for the Cortex-A8, whose only carry-less multiplication is vmull.p8: eight products of two bytes.
#
# The idea. To multiply by a fixed h is to apply a 16 by 16 matrix of bytes: x * h is the sum of x[j] * row j, where
# row j is h X^(8j), already reduced. Each column sums to 16 bits, and only the last column's spill needs reducing.
# Winograd's trick for inner products then halves the multiplications. With a, b two bytes of x and s, t their entries,
#
#     a s + b t = (a + t)(b + s) + a b + s t.
#
# The a b are the same in every column, and the s t depend on the key alone. So one XOR and one vmull.p8 do 16 products.
#
# Layout. Lane l of sums[k] is column 8k + l. In step d it meets bytes l XOR d of both halves of x, so x goes through
# eight arrangements, each one vrev from the last, and the matrix is stored by those diagonals. No address depends on
# anything but the length. GCM puts X^0 in the top bit of a byte, which leaves a product of bytes one bit too low;
# the rows are divided by X to make up for it.
#
# Registers. Two sums, two blocks and the products in flight: q8-q15 and q0-q3 suffice, so nothing is saved.
#
# Schedule. A turn takes two blocks: y = (y + first) h^2 + second h. The sums cross into the next turn unreduced, where
# the products of `second` hide the wait for y.
#
# Bound. A turn has 32 * 3 instructions in the arithmetic pipe for the matrices, 8 for the a b, and 6 to reduce y and
# add it: 110 cycles, 3.44 a byte.

target arm
macros closed

include "neon-diagonals.qi"

const DIAGONALS = [i ^ i >> 1 for i in range(8)]        # in Gray's order

# The key material. The sums of the s t, for one block and for two, stand where a walk through the matrices meets them.
const OFFSET_ONE, MATRIX_H, MATRIX_H2, OFFSET_TWO = [0, 32, 288, 544]

reg128 sums[2], block
int32 keys, source, left

# ---- The field

# X^128 = 1 + X (1 + X + X^6). This is the second term of that, for the top byte of x, in bytes 0 and 1.
macro add_overflow(out, x)
  reg128 product
  reg64 top, factor
  1x top = x.hi unsigned>> 56
  8x factor = 0xc2
  8x product = top carryless* factor
  8x product.lo = reverse16(product.lo)
  out.lo ^= product.lo
end

# out = x X^8. The byte that wraps round is the first term.
macro times_x8(out, x)
  out = (x x) >> 120
  add_overflow(out, x)
end

# out = x / X. If x has a constant term, the modulus is added first; the bit that wraps round is its X^127.
macro over_x(out, x)
  reg128 next
  reg64 odd, low_terms
  8x odd = x.lo signed>> 7
  1x low_terms = 0xff
  odd &= low_terms
  8x low_terms = 0xc2
  odd &= low_terms
  next = (x x) >> 8
  16x out = x << 1
  16x out += next unsigned>> 7
  out.lo ^= odd
end

# The high byte of a column's sum belongs to that column, and the low byte to the next.
macro reduce(y)
  step "Reduce"
  const low, high = sums
  16x unzip low high
  times_x8(y, low)
  y ^= high
end

macro widen(y)
  8x sums[0] = (unsigned) y.lo << 8
  8x sums[1] = (unsigned) y.hi << 8
end

# ---- Products

# Exchanges the bytes of each half whose places differ by `bit`.
macro exchange(x, bit)
  if bit == 1
    16x x = reverse16(x)
  elif bit == 2
    8x x = reverse32(x)
  else
    4x x = reverse64(x)
  end
end

# Adds the (a + t)(b + s) of x and the matrix at `at` to the sums, and leaves `at` behind the matrix.
macro add_matrix_product(x, at)
  step "The matrix times {x}"
  for step in range(8)
    if step > 0
      exchange(x, DIAGONALS[step] ^ DIAGONALS[step - 1])
    end
    for sum in sums
      reg128 factors, product
      factors = mem128[at]; at += 16
      factors ^= x
      8x product = factors.lo carryless* factors.hi
      sum ^= product
    end
  end
end

# Adds the total of the eight lanes of `ab` to every column.
macro add_to_all_columns(ab)
  step "Add the a b to all columns"
  reg128 other
  other = ab[2,3]ab[0,1]
  ab ^= other
  4x other = reverse64(ab)
  ab ^= other
  8x other = reverse32(ab)
  ab ^= other
  sums[0] ^= ab
  sums[1] ^= ab
end

macro start_sums(offset)
  int32 at
  at = keys + offset
  sums[0] = mem128[at]; at += 16
  sums[1] = mem128[at]
end

# y = (y + block) h, where y is in the sums.
subroutine one_block
  schedule cortex-a8 vector=24
    reg128 y, ab
    int32 at
    reduce(y)
    y ^= block
    start_sums(OFFSET_ONE)
    8x ab = y.lo carryless* y.hi
    add_to_all_columns(ab)
    at = keys + MATRIX_H
    add_matrix_product(y, at)
  end
end

# y = (y + first) h^2 + second h, likewise.
macro two_blocks(first, second)
  reg128 y, ab[2]
  int32 at
  reduce(y)
  first ^= y
  start_sums(OFFSET_TWO)
  8x ab[0] = first.lo carryless* first.hi
  8x ab[1] = second.lo carryless* second.hi
  at = keys + MATRIX_H
  add_matrix_product(second, at)
  add_matrix_product(first, at)
  ab[0] ^= ab[1]
  add_to_all_columns(ab[0])
end

# ---- Messages

# The last 1 to 15 bytes, from the back, so that nothing behind them is read.
macro load_partial_block()
  step "Load the partial block"
  reg128 zero
  zero = 0
  block = 0
  source += left
again:
  source -= 1
  block = (block zero) >> 120
  block.lo[0] = mem8[source]
  =? left -= 1
  goto again if !=
end

# Hashes the `left` bytes at source into the sums.
macro hash_message()
  unsigned<? left -= 32
  goto rest if unsigned<
  step "Two blocks"
pair:
  schedule cortex-a8 vector=24
    reg128 first, second
    int32 at
    at = source + 16
    second = mem128[at]
    first = mem128[source]
    source += 32
    two_blocks(first, second)
  end
  unsigned<? left -= 32
  goto pair if !unsigned<
  step "The rest"
rest:
  =? left & 16
  goto partial if =
  block = mem128[source]; source += 16
  call one_block
partial:
  =? left &= 15
  goto done if =
  load_partial_block()
  call one_block
done:
end

macro store_hash(y)
  reduce(block)
  mem128[y] = block
end

# Sets y = (y XOR block) * h for each block of m. A partial last block is filled with zeros.
function void qk_ghash_absorb_neon(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs neon
  updates y[16]
  reads m[len]
  opaque powers from qk_ghash_expand

  keys = powers
  source = m
  left = len
  block = mem128[y]
  widen(block)
  hash_message()
  store_hash(y)
  return
end

# Sets y to the hash of m and of GCM's length block, with m as the associated data and no ciphertext.
function void qk_ghash_whole_neon(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs neon
  reads m[len]
  opaque powers from qk_ghash_expand

  int32 low, high
  keys = powers
  source = m
  left = len
  sums[0] = 0
  sums[1] = 0
  hash_message()
  step "The block of lengths"
  low = len << 3
  high = len unsigned>> 29
  block.lo = low, high
  8x block.lo = reverse64(block.lo)
  block.hi = 0
  call one_block
  store_hash(y)
  return
end

# ---- The key

# Writes the matrix of `block` at `matrix`. Rows 0 to 7 multiply the low half of x, so they are added to the high half,
# and rows 8 to 15 the other way round.
int32 matrix
subroutine write_matrix
  step "The matrix"
  reg128 rows[8], next
  int32 half
  over_x(next, block)
  half = matrix + 8
eight_rows:
  rows[0] = next
  for i in range(8)
    times_x8((rows + [next])[i + 1], rows[i])
  end
  to_diagonals(rows)
  for step, d in enumerate(DIAGONALS)
    mem64[half + {32 * step}] = rows[d].lo
    mem64[half + {32 * step + 16}] = rows[d].hi
  end
  =? half - matrix
  half = matrix
  goto eight_rows if !=
end

# For x = 0 the (a + t)(b + s) are just the s t. Adds those of one matrix to the sums, and stores the sums.
macro write_offset(offset)
  step "The sum of the s t"
  reg128 zero
  int32 at
  zero = 0
  add_matrix_product(zero, matrix)
  at = keys + offset
  mem128[at] = sums[0]; at += 16
  mem128[at] = sums[1]
end

# Stores the matrices of h and h^2, in the first 576 bytes of powers.
function void qk_ghash_expand_neon(uint64_t powers[128], const uint8_t h[16])
  needs neon

  reg128 key
  keys = powers
  key = mem128[h]
  block = key
  matrix = keys + MATRIX_H
  call write_matrix
  sums[0] = 0
  sums[1] = 0
  write_offset(OFFSET_ONE)

  block = key
  sums[0] = 0
  sums[1] = 0
  call one_block
  reduce(block)
  call write_matrix
  start_sums(OFFSET_ONE)
  write_offset(OFFSET_TWO)
  return
end

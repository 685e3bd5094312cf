# SPDX-License-Identifier: 0BSD
#
# GHASH with AVX-512 and VPCLMULQDQ, four blocks an instruction. The multiplier is the scarce unit, so a block takes
# Karatsuba's three products instead of four, and 64 blocks share a reduction: (y + m1) h^64 + m2 h^63 + ... + m64 h.
#
# Layout      A block with its bytes reversed is its polynomial reflected. Reflected, the modulus is x^128 + x^127 +
#             x^126 + x^121 + 1, and reducing is Montgomery's division by x^128: two products, a word each.
#             h^64 down to h fill `powers`, so the sums of their halves are made on the way, in pipes that are idle.
# Registers   3 sums (low, middle, high), the hash, the byte order and 6 for the two vectors at hand.
# Schedule    A batch waits for the one before only in its last vector. What is left of a message, its partial block and
#             the block of lengths share one more reduction. No access is masked, so none is slow beside an unmapped page.
# Bound       16 * 3 + 2 products of 2 cycles for 1024 bytes: 0.098 cycles a byte.

target amd64
macros closed

include "amd64-partial.qi"

const BATCH = 1024                              # bytes between reductions. h^n is at BATCH - 16 n
const LOW, MIDDLE, HIGH = [0, 1, 2]             # in a list of Karatsuba's sums
const PIECES, VECTORS, BATCHES = [0, 1, 2]      # the largest unit of a message that a body takes

table uint8 backwards = reversed(range(16)) * 4
table uint64 modulus = [1, 0xc200000000000000] * 4      # x^127 + x^126 + x^121 + 1, beside x^128

# The macros below serve registers of one block and of four, and `blocks` says which.

macro multiply(blocks, to, a, a_half, b, b_half)
  if blocks == 4
    4x to = a[a_half] carryless* b[b_half]
  else
    to = a[a_half] carryless* b[b_half]
  end
end

macro swap_halves(blocks, to, from)
  if blocks == 4
    4x 4x to = from[2,3,0,1]
  else
    to = from[2,3,0,1]
  end
end

# Karatsuba's three products. One register takes the sum of the halves of x, and beside it that of the power.
macro karatsuba(blocks, products, x, power)
  const low, middle, high = products
  middle = unpack low qwords of x and power
  high = unpack high qwords of x and power
  middle ^= high
  multiply(blocks, low, x, 0, power, 0)
  multiply(blocks, high, x, 1, power, 1)
  multiply(blocks, middle, middle, 0, middle, 1)
end

# The three sums as one number, divided by x^128, into the high one. Each of Montgomery's two steps adds the multiple of
# the modulus that clears the lowest word, and moves up by a word.
macro reduce(blocks, sums, multiple, the_modulus)
  const low, middle, high = sums
  middle = middle ^ low ^ high
  for from, into in [[low, middle], [middle, high]]
    multiply(blocks, multiple, from, 0, the_modulus, 1)
    swap_halves(blocks, from, from)
    into = into ^ from ^ multiple
  end
end

macro add_to(sums, products)
  for sum, product in zip(sums, products)
    sum ^= product
  end
end

# ---- The key

macro times(to, x, power)
  reg512 sums[3], multiple
  karatsuba(4, sums, x, power)
  reduce(4, sums, multiple, mem512[modulus])
  to = sums[HIGH]
end

# The powers of the key h. Each is stored times x, to make up for the bit that a product of reflected numbers lacks.
function void qk_ghash_expand_avx512(uint64_t powers[128], const uint8_t h[16])
  needs avx512f avx512vl avx512bw vpclmulqdq

  reg512 made[16], first, square, highest, top_bit, crossing
  step "h times x: a shift of 128 bits, and the modulus if one falls out"
  4x first = mem128[h]
  shuffle bytes of first by mem512[backwards]
  4x 4x top_bit = first[3,3,3,3]
  16x top_bit signed>>= 31
  top_bit &= mem512[modulus]
  4x crossing = first << 64
  8x crossing unsigned>>= 63
  8x first += first
  first = first ^ crossing ^ top_bit

  step "h^4 down to h"
  times(square, first, first)
  4x first = square[0,0]first[0,0]
  4x first = first[0,2]first[0,2]
  times(highest, first, square)
  4x made[0] = highest[0,1]first[0,1]
  mem512[powers + {BATCH - 64}] = made[0]

  for have in [1, 2, 4, 8]
    step "Up to h^{8 * have}"
    4x highest = made[have - 1][0,0]made[have - 1][0,0]
    for i in reversed(range(have))
      times(made[have + i], made[i], highest)
      mem512[powers + {BATCH - 64 * (have + i + 1)}] = made[have + i]
    end
  end
  return
end

# ---- The message

macro load_products(products, m, p, at, order, hash)
  reg512 x, power
  x = mem512[m + at]
  power = mem512[p + at]
  shuffle bytes of x by order
  for y in hash
    x ^= y
  end
  karatsuba(4, products, x, power)
end

# The sum of the first two quarters, or of all four.
macro add_quarters(to, from, quarters = 4)
  reg128 others[quarters - 1]
  for i, x in enumerate(others)
    x = from[{i + 1}]
  end
  to = from[0]
  to ^= others[0]
  if quarters == 4
    to = to ^ others[1] ^ others[2]
  end
end

# The first vector comes last, because it alone waits for the batch before.
macro absorb_batch(hash, m, powers, order)
  reg512 sums[3], products[2][3], multiple, carried
  carried = hash, 0
  load_products(sums, m, powers, BATCH - 64, order, [])
  for at in reversed(range(64, BATCH - 64, 128))
    for i in range(2)
      load_products(products[i], m, powers, at + 64 * i, order, [])
    end
    for sum, first, second in zip(sums, products[0], products[1])
      sum = sum ^ first ^ second
    end
  end
  load_products(products[0], m, powers, 0, order, [carried])
  add_to(sums, products[0])
  reduce(4, sums, multiple, mem512[modulus])
  add_quarters(hash, sums[HIGH])
end

# One more piece of the last batch, with zeros beside it. Only the first finds anything in `hash`.
macro add_piece(sums, x, size) uses hash, order, p
  reg512 power, products[3]
  load_piece(power, p, size)
  shuffle bytes of x by order
  x ^= hash
  hash = 0
  karatsuba(4, products, x, power)
  add_to(sums, products)
  p += size
end

macro load_piece(x, p, bytes)
  if bytes == 64
    x = mem512[p]
  elif bytes == 32
    x = mem256[p], 0
  else
    x = mem128[p], 0
  end
end

# The rest of the message, and the block of `bits` if that list has them. It starts at the power that lets it end on h.
macro absorb_last_batch(result, bits, quarters) uses hash, order, m, len, powers
  reg512 sums[3], products[3], x, power
  reg128 partial
  int64 p, rounded
  rounded = len + 15
  rounded &= -16
  p = powers + {BATCH - 16 * len(bits)}
  p -= rounded
  for sum in sums
    sum = 0
  end
  if quarters == 4
    step "Whole vectors"
    unsigned<? len -= 64
    goto pieces if unsigned<
  next_vector:
    x = mem512[m]
    add_piece(sums, x, 64)
    m += 64
    unsigned<? len -= 64
    goto next_vector if !unsigned<
  pieces:
  end
  step "Less than a vector, by the bits of its length"
  =? len &= 63
  goto done if =
  for bytes in [32, 16]
    =? len & bytes
    goto skip if =
    load_piece(x, m, bytes)
    add_piece(sums, x, bytes)
    m += bytes
  skip:
  end
  =? len &= 15
  goto done if =
  load_partial_block(reg128, partial, m, len)
  x = partial, 0
  add_piece(sums, x, 16)
done:
  for number in bits
    step "The block of lengths"
    x = number
    swap_halves(4, x, x)
    x ^= hash
    load_piece(power, p, 16)
    karatsuba(4, products, x, power)
    add_to(sums, products)
  end
  step "Reduce"
  reduce(4, sums, x, mem512[modulus])
  add_quarters(result, sums[HIGH], quarters)
end

# result = (result XOR the block at m) * h
macro absorb_block(result, m, powers)
  reg128 x, power, sums[3]
  x = mem128[m]
  shuffle bytes of x by mem128[backwards]
  x ^= result
  power = mem128[powers + {BATCH - 16}]
  karatsuba(1, sums, x, power)
  reduce(1, sums, x, mem128[modulus])
  result = sums[HIGH]
end

macro store_hash(y, result)
  shuffle bytes of result by mem128[backwards]
  mem128[y] = result
end

# y = the hash of m; from y on or, if `whole`, from zero on and with the block of lengths.
macro absorb(whole, reach) uses y, m, len, powers
  reg512 hash, order
  reg128 result
  int64 bits
  order = mem512[backwards]
  if whole
    result = 0
    bits = len
    bits <<= 3
  else
    result = mem128[y]
    shuffle bytes of result by mem128[backwards]
  end
  if reach == BATCHES
    step "Whole batches"
    unsigned<? len - BATCH
    goto rest if unsigned<
    align 32
  batch:
    absorb_batch(result, m, powers, order)
    m += BATCH
    len -= BATCH
    unsigned<? len - BATCH
    goto batch if !unsigned<
  rest:
  end
  if reach == BATCHES and whole
    step "Make room for the block of lengths"
    unsigned>? len - {BATCH - 16}
    goto room if !unsigned>
    absorb_block(result, m, powers)
    m += 16
    len -= 16
  room:
  end
  if reach == PIECES or reach == BATCHES and not whole  # an empty message hashes to zero, lengths and all
    =? len - 0
    goto done if =
  end
  hash = result, 0
  absorb_last_batch(result, [bits] if whole else [], 2 if reach == PIECES else 4)
done:
  store_hash(y, result)
end

# y = (y XOR block) * h for each block of m. Zeros fill a partial last block.
function void qk_ghash_absorb_avx512(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs avx512f avx512vl avx512bw avx512dq vpclmulqdq
  updates y[16]
  reads m[len]
  opaque powers from qk_ghash_expand

  absorb(0, VECTORS)
  return

when len == 16
  reg128 result
  result = mem128[y]
  shuffle bytes of result by mem128[backwards]
  absorb_block(result, m, powers)
  store_hash(y, result)
  return

when len < 64
  absorb(0, PIECES)
  return

when len >= BATCH
  absorb(0, BATCHES)
  return
end

# The same from y = 0, and with GCM's last block for m as associated data.
function void qk_ghash_whole_avx512(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs avx512f avx512vl avx512bw avx512dq vpclmulqdq
  reads m[len]
  opaque powers from qk_ghash_expand

  absorb(1, VECTORS)
  return

when len == 16                                  # as SIV hashes its tag
  table uint64 length_block = [0, 128]
  reg128 x, power, sums[3], products[3]
  x = mem128[length_block]
  power = mem128[powers + {BATCH - 16}]
  karatsuba(1, sums, x, power)
  x = mem128[m]
  shuffle bytes of x by mem128[backwards]
  power = mem128[powers + {BATCH - 32}]
  karatsuba(1, products, x, power)
  add_to(sums, products)
  reduce(1, sums, x, mem128[modulus])
  store_hash(y, sums[HIGH])
  return

when len < 64
  absorb(1, PIECES)
  return

when len > {BATCH - 16}
  absorb(1, BATCHES)
  return
end

# SPDX-License-Identifier: 0BSD
#
# GHASH with the 64-bit carry-less multiplication of 64-bit ARM.
#
# With x = x0 + x1 X^64 and g = h X^64 reduced ahead of time, x h = x0 h + x1 g. That sum has 192 bits, and one more
# multiplication reduces it. A batch of blocks is multiplied by descending powers of h, and shares that reduction.
#
# Layout      A power is two registers: the low words of h and g, and their high words. So each half of x finds its
#             factors in its own half, and nothing is permuted.
# Registers   16 for eight powers, 2 for the sums, 2 for constants, 4 to work in: v8 to v15 are left alone.
# Bound       A block is 4 multiplications, 4 XORs and a reversal, and a batch has 3 instructions more. On the two pipes
#             of the Neoverse N1 that is 0.29 cycles a byte.

target arm64
macros closed

include "arm64-blocks.qi"

const BATCH = 8
const POWERS = BATCH + 1                        # one more, as the block of lengths may join a batch
const END = 32 * POWERS                         # h^n is at END - 32 n

reg128 low, high, zero, modulus                 # the sums stand for low + high X^64

macro set_constants()
  zero = 0
  16x modulus = 0x87                            # X^128 = X^7 + X^2 + X + 1
  2x modulus unsigned>>= 56
end

# The products of x and a power join the sums, or start them.
macro add_products(x, power, starting = 0)
  for sum, factors in zip([low, high], power)
    reg128 product[2]
    if starting
      sum = x.lo carryless* factors.lo
    else
      product[0] = x.lo carryless* factors.lo
      sum ^= product[0]
    end
    product[1] = x.hi carryless* factors.hi
    sum ^= product[1]
  end
end

# r = x X^64, reduced.
macro times_x64(r, x)
  reg128 overflow
  overflow = x.hi carryless* modulus.hi
  r = zero[1]x[0]
  r ^= overflow
end

macro reduce(r)
  step "Reduce"
  times_x64(r, high)
  r ^= low
end

# Stores the powers of h, in the first 288 bytes.
function void qk_ghash_expand_pmull(uint64_t powers[128], const uint8_t h[16])
  needs pmull

  reg128 key, current, g, power[2]
  int64 p
  set_constants()
  load_block(key, h)
  p = powers + END
  current = key
again:
  step "Store a power, and make the next"
  times_x64(g, current)
  2x power[0] = zip_low(current, g)
  2x power[1] = zip_high(current, g)
  p -= 32
  mem256[p] = {power}
  add_products(key, power, 1)
  reduce(current)
  =? p - powers
  goto again if !=
  return
end

# At least one batch, and all further ones that are whole.
macro absorb_batches(hash) uses m, len, powers
  reg128 power[BATCH][2]
  for i in range(BATCH)
    {power[i]} = mem256[powers + {END - 32 * (BATCH - i)}]
  end
batch:
  schedule arm64 vector=24
    for i in reversed(range(BATCH))             # the first block comes last, as it alone waits for the batch before
      step "Block {i}"
      reg128 x
      load_block(x, m, 16 * i)
      if i == 0
        x ^= hash
      end
      add_products(x, power[i], i == BATCH - 1)
    end
    reduce(hash)
    m += {16 * BATCH}
    len -= {16 * BATCH}
    unsigned<? len - {16 * BATCH}
  end
  goto batch if !unsigned<
end

# One more block of the last batch. Only the first finds anything in `hash`.
macro absorb_next(x, hash, p)
  reg128 power[2]
  {power} = mem256[p]; p += 32
  x ^= hash
  hash = 0
  add_products(x, power)
end

# y = the hash of m; from y on or, if `whole`, from zero on and with the block of lengths.
macro absorb(whole, long) uses y, m, len, powers
  reg128 hash, x
  int64 p, blocks, bytes
  set_constants()
  if whole
    hash = 0
    bytes = len
  else
    load_block(hash, y)
  end
  if long
    absorb_batches(hash)
  end
  if not whole
    goto done if len == 0
  end

  step "The last batch starts at the power that lets it end on h"
  low = 0
  high = 0
  blocks = len + 15
  blocks unsigned>>= 4
  p = powers + {END - 32 * whole}
  p -= (blocks << 5)
  unsigned<? len -= 16
  goto no_block if unsigned<
next_block:
  x = mem128[m]; m += 16
  16x x = reverse_bits(x)
  absorb_next(x, hash, p)
  unsigned<? len -= 16
  goto next_block if !unsigned<
no_block:
  =? len & 15
  goto no_bytes if =
  load_partial_block(x, m, len)
  absorb_next(x, hash, p)
no_bytes:
  if whole
    length_block(x, bytes)
    absorb_next(x, hash, p)
  end
  reduce(hash)
done:
  store_block(y, hash)
end

# Sets y = (y XOR block) * h for each block of m. A partial last block is filled with zeros.
function void qk_ghash_absorb_pmull(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs pmull
  updates y[16]
  reads m[len]
  opaque powers from qk_ghash_expand

  absorb(0, 0)
  return
when len >= {16 * BATCH}
  absorb(0, 1)
  return
end

# Sets y to the hash of m and of GCM's length block, with m as the associated data and no ciphertext.
function void qk_ghash_whole_pmull(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
  needs pmull
  reads m[len]
  opaque powers from qk_ghash_expand

  absorb(1, 0)
  return
when len >= {16 * BATCH}
  absorb(1, 1)
  return
end

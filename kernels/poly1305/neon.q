# SPDX-License-Identifier: 0BSD
# Poly1305 for the Cortex-A8: h = (h + block + 2^128) r mod p, block after block, with p = 2^130 - 5.
#
# The idea. NEON makes one 32 x 32-bit product a cycle, with its addition, so products are what there is to count.
# Cutting a block into five limbs costs 25 of them, and the cutting. Here a block stays as it is. Its four words meet
# a table that holds each power of r times 1, 2^32, 2^64 and 2^96, in limbs of 26 bits: 20 products, summed in five
# 64-bit columns, with no carry until many blocks are in.
#
# Layout. Two lanes take the even and the odd blocks. With R = r^2, a pass over n pairs of blocks makes, in each lane,
#
#     lane R^n + m_1 R^(n-1) + ... + m_(n-1) R + m_n
#
# and then carries once. At the end h = even r^2 + odd r. n is 8, or 4 where a message is too short to repay the larger
# table. The first pass has no lanes to multiply; it takes h, and the pairs that the others leave over. What is too
# short for a table, and what follows the last pair, goes through the integer unit a block at a time.
#
# Registers, in d registers: columns 10, this pair and the next 8, table entries 4; and from one pass to the next,
# lanes 5 and R^n 9. The integer unit holds 5 sums of pad bits and the pointers.
#
# Schedule. Loads, transpositions and narrowing run in the permute pipe, between the products. The integer unit runs
# ahead and does whatever is not a product: it adds up the pad bits, shifts the last pair into place and forms 5 R^n.
# A pass is carried, column by column, while its own last products and the first ones of the next are made.
#
# Bound. A pass keeps the arithmetic pipe busy for 40 (n - 1) + 50 + 5 + 13 cycles: 348 for 256 bytes, 1.36 a byte.
# A block on the integer unit takes 126 issue slots, 63 cycles.
#
# Sizes. Table limbs are below 2^26 + 2^21, so a column of a first pass, which takes 32 words and up to 14 times 2^128,
# is below 2^63.6, and one of a later pass below 2^63.2. The other bounds stand beside the code that keeps them, and
# test/bounds/test_poly1305_neon.py recomputes them all.

include "neon-words.qi"
include "neon-limbs.qi"
include "neon-powers.qi"
include "neon-passes.qi"

const WORTH_A_TABLE = 160
const WORTH_EIGHT_ROWS = 2304

macro start(key, marker_byte)
  int32 word[4]
  load_words(word, key)
  clamp(word)
  keep_r(word)
  word[0] = marker_byte
  marker = word[0]
  clear(h)
end

subroutine long_message
  stack32 way_back
  way_back = return_address
  top_row = {3 * ROW}
  unsigned<? left - WORTH_EIGHT_ROWS
  top_row = {7 * ROW} if !unsigned<
  call make_table
  rows = &own_table
  call passes
  return_address = way_back
end

macro finish(tag_address, key_address)
  int32 pad[4], at
  at = key_address
  load_words(pad, at, 16)
  at = tag_address
  reduce_fully(4)
  carry? h[0] += pad[0]
  for i in range(1, 4)
    carry? h[i] += pad[i] + carry
  end
  store_words(at, h[:4])
  return
end

# The Poly1305 tag of m.
function void qk_poly1305_mac_neon(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
  needs neon
  reads m[len]

  stack32 tag_address, key_address
  tag_address = tag
  key_address = key
  in = m
  left = len
  start(key, 1)
  unsigned<? left - WORTH_A_TABLE
  goto long if !unsigned<
  call blocks
  finish(tag_address, key_address)
long:
  call long_message
  call blocks
  finish(tag_address, key_address)
end

# The tag of ad and c, each padded with zeros to whole blocks, and of their lengths: RFC 8439, section 2.8.
function void qk_poly1305_aead_neon(uint8_t tag[16], const uint8_t *ad, size_t adlen, const uint8_t *c, size_t len, const uint8_t key[32])
  needs neon
  reads ad[adlen]
  reads c[len]

  stack32 tag_address, key_address, c_address, length[2]
  tag_address = tag
  key_address = key
  c_address = c
  length[0] = adlen
  length[1] = len
  in = ad
  left = adlen
  start(key, 0)

  macro absorb_all(long)
    for part in range(2)
      if part == 1
        in = c_address
        left = length[1]
      end
      if long
        unsigned<? left - WORTH_A_TABLE
        goto few if unsigned<
        call long_message
      few:
      end
      call blocks
    end
    int32 word[3]
    word[0] = length[0]
    word[1] = length[1]
    word[2] = 0
    in = &block
    store_words(in, [word[0], word[2], word[1], word[2]])
    left = 16
    call blocks
    finish(tag_address, key_address)
  end

  unsigned<? left - WORTH_A_TABLE
  goto long if !unsigned<
  unsigned<? len - WORTH_A_TABLE
  goto long if !unsigned<
  absorb_all(0)
long:
  absorb_all(1)
end

# Clamps r and stores it with its table.
function void qk_poly1305_expand_neon(uint64_t powers[92], const uint8_t key[16])
  needs neon

  int32 word[4], from
  stack32 powers_address
  powers_address = powers
  load_words(word, key)
  clamp(word)
  store_words(powers, word, TABLE_BYTES)
  keep_r(word)
  top_row = {7 * ROW}
  call make_table
  powers = powers_address
  from = &own_table
  left = TABLE_BYTES
copy:
  reg128 piece
  piece aligned= mem128[from]; from += 16
  mem128[powers] = piece; powers += 16
  =? left -= 16
  goto copy if !=
  return
end

# Adds each block of m to the accumulator and multiplies by r.
function void qk_poly1305_absorb_neon(uint32_t accumulator[5], const uint8_t *m, size_t len, const uint64_t powers[92])
  needs neon
  updates accumulator[5]
  reads m[len]
  opaque powers from qk_poly1305_expand

  int32 word[4]
  stack32 address
  address = accumulator
  in = m
  left = len
  load_words(word, powers, TABLE_BYTES)
  keep_r(word)
  word[0] = 1
  marker = word[0]
  load_words(h, accumulator)
  macro put_back()
    accumulator = address
    reduce_fully(5)
    store_words(accumulator, h)
    return
  end
  unsigned<? left - 64
  goto long if !unsigned<
  call blocks
  put_back()
long:
  rows = powers
  top_row = {7 * ROW}
  call passes
  call blocks
  put_back()
end

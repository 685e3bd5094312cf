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
# short for any table goes through the integer unit, a block at a time and with no NEON register to save or wipe.
#
# Registers, in d registers: columns 10, this pair and the next 8, table entries 4; and from one pass to the next,
# lanes 5 and R^n 9. The integer unit holds 5 sums of pad bits and the pointers.
#
# Schedule. Loads, transpositions and narrowing run in the permute pipe, between the products. The integer unit runs
# ahead and does whatever is not a product: it adds up the pad bits, shifts the last pair into place and forms 5 R^n.
# A pass is carried, column by column, while its own last products and the first ones of the next are made.
#
# Bound. A pass keeps the arithmetic pipe busy for 40 (n - 1) cycles with the pairs, 50 with the lanes, 5 with the last
# pair and 9 with carries: 344 for 256 bytes, 1.34 a byte. A block on the integer unit fills 126 issue slots, 63 cycles.
#
# Sizes. Table limbs are below 2^26 + 2^21. A column of a first pass takes up to 32 words and 14 times 2^128, and one of
# a later pass 28 words, 7 times 2^128 and the lanes: both stay below 2^63.7. The other bounds stand beside the code
# that keeps them, and `make prove` checks that nothing overflows.

target arm
macros closed

include "neon-words.qi"                 # a block at a time, on the integer unit
include "neon-limbs.qi"                 # arithmetic in radix 2^26
include "neon-powers.qi"                # the table
include "neon-pairs.qi"                 # the steps of a pass
include "neon-passes.qi"                # the walk over a message

# From these lengths on, a table of few rows, and one of many, repays its making.
const MIDDLING = 145
const LONG = 2304

stack32 tag_address, key_address

macro start(tag, key)
  tag_address = tag
  key_address = key
  load_r(block, key)
end

# The tag is h plus the second half of the key, mod 2^128.
macro write_tag()
  step "Write the tag"
  int32 from, to
  name_the_sum()
  from = key_address
  load_words(block, from, 16)
  add_words(h[:4], block)
  take_back_five(h[:4])
  to = tag_address
  store_words(to, h[:4])
end

# Each size of table has its own way out, which wipes no more than was written.
macro with_a_table(length, work)
  unsigned<? length - LONG
  goto long if !unsigned<
  choose_table(small_table, FEW_ROWS)
  call work
  return
long:
  choose_table(large_table, MANY_ROWS)
  call work
  return
end

subroutine mac_in_passes
  stack32 way_back
  way_back = return_address
  call make_table
  clear(h)
  absorb_in_passes(1)
  schedule cortex-a8
    write_tag()
    return_address = way_back
  end
end

# The Poly1305 tag of m.
function void qk_poly1305_mac_neon(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
  needs neon
  reads m[len]

  schedule cortex-a8
    start(tag, key)
    keep_r(block)
    clear(h + carries)
  end
  absorb_bytes(m, len, blocks, 1)
  schedule cortex-a8
    settle_plus_five()
    write_tag()
  end
  return
when len >= MIDDLING
  start(tag, key)
  copy([in, left], [m, len])
  with_a_table(left, mac_in_passes)
end

stack32 c_address, length[2]

macro start_aead(tag, adlen, c, len, key)
  copy([c_address] + length, [c, adlen, len])
  start(tag, key)
  keep_r(block)
end

macro absorb_c_and_lengths(blocks)
  copy([in, left], [c_address, length[1]])
  absorb_bytes(in, left, blocks, 0)
  no_further_blocks()
  copy(block, [length[0], 0, length[1], 0])
  call blocks
end

# One table serves ad and c, but either may be too short for passes.
subroutine aead_in_passes
  int32 last
  stack32 way_back, kept_table[2]
  stack128 lengths
  way_back = return_address
  copy(kept_table, [table, top_row])
  call make_table
  clear(h)
  step "The associated data"
  =? left - 0
  goto ad_done if =
  unsigned<? left - 64
  goto short_ad if unsigned<
  absorb_in_passes(0)
  subtract(h, 5)
  prove
    bound h = in_words(h, 32, 5)
  end
  goto ad_done
short_ad:
  clear(carries)
  absorb_bytes(in, left, blocks_beside_table, 0)
  settle(h)
ad_done:

  step "The ciphertext and the lengths"
  copy([in, left], [c_address, length[1]])
  unsigned<? left - 32
  goto short_c if unsigned<
  find_last_block(last, 0)
  last_even = last
  last = &lengths
  last_odd = last
  copy(block, [length[0], 0, length[1], 0])
  store_words(last, block)
  left += 16
  copy([table, top_row], kept_table)
  call passes
  goto c_done
short_c:
  clear(carries)
  absorb_c_and_lengths(blocks_beside_table)
  settle_plus_five()
c_done:
  step "Finish"
  schedule cortex-a8
    write_tag()
    return_address = way_back
  end
end

macro long_aead(bytes, tag, ad, adlen, c, len, key)
  start_aead(tag, adlen, c, len, key)
  copy([in, left], [ad, adlen])
  with_a_table(bytes, aead_in_passes)
end

# The tag of ad and c, each padded with zeros to whole blocks, and of their lengths: RFC 8439, section 2.8.
function void qk_poly1305_aead_neon(uint8_t tag[16], const uint8_t *ad, size_t adlen, const uint8_t *c, size_t len,
                                    const uint8_t key[32])
  needs neon
  reads ad[adlen]
  reads c[len]

  schedule cortex-a8
    start_aead(tag, adlen, c, len, key)
    clear(h + carries)
  end
  =? adlen - 0
  goto ad_done if =
  absorb_bytes(ad, adlen, blocks, 0)
ad_done:
  absorb_c_and_lengths(blocks)
  schedule cortex-a8
    settle_plus_five()
    write_tag()
  end
  return
when len >= MIDDLING - 16               # the lengths are a block too
  long_aead(len, tag, ad, adlen, c, len, key)
when adlen >= MIDDLING
  long_aead(adlen, tag, ad, adlen, c, len, key)
end

include "neon-kept.qi"                  # the same for a key that lives long

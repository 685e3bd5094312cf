# SPDX-License-Identifier: 0BSD
# Poly1305 for 64-bit ARM: h = (h + block + 2^128) r mod p, block after block, with p = 2^130 - 5.
#
# The idea is that of neon.q. Products are what there is to count, and a block that stays as it is needs fewer than one
# that is cut into limbs. Its four words meet a table that holds each power of r times 1, 2^32, 2^64 and 2^96, in limbs
# of 26 bits: 20 products, summed in five 64-bit columns, with no carry until many blocks are in.
#
# Layout. Two lanes take the even and the odd blocks. With R = r^2, a pass over four pairs of blocks makes, in each lane,
#
#     lane R^4 + m_1 R^3 + m_2 R^2 + m_3 R + m_4
#
# and then carries once. The bits 2^128 of the four blocks add the same in every pass. Short messages, and the blocks
# that the passes leave over, go through the integer unit.
#
# Registers. The whole table stays in 20 vector registers, since a load holds up NEON on the Cortex-A53. The columns
# take 5, four blocks 4, and the lanes 3.
#
# Schedule. Each column is carried while the next is multiplied, and what comes round from the top waits for the next
# pass, so that there are products on both sides of every carry. The search orders each pass and each block.
#
# Bound. A pass has 85 instructions for the multiplier, which takes one a cycle: 0.66 cycles a byte. The A53 has no
# second pipe, and adds 24 other instructions and 20 cycles of loads: 1.01. A block on the integer unit has 20
# products: 1.25 cycles a byte.
#
# Sizes stand beside the code that keeps them, and `make prove` checks that nothing overflows.
target arm64
macros closed

include "arm64-words.qi"                # a block at a time, on the integer unit
include "arm64-powers.qi"               # the table
include "arm64-passes.qi"               # eight blocks at a time

const REPAYS_A_TABLE = 512              # bytes

stack64 result_address, key_address

macro start_with_table(tag, key)
  load_r(key)
  result_address = tag
  key_address = key
  call make_table
  clear(h)
end

macro write_tag_after_table()
  int64 tag, key
  tag = result_address
  key = key_address
  write_tag(tag, key)
end

# The Poly1305 tag of m.
function void qk_poly1305_mac_neon(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
  needs neon
  reads m[len]

  in = m
  left = len
  load_r(key)
  goto empty if left == 0
  take_first_block(h, 1)
  absorb_blocks(1)
absorbed:
  write_tag(tag, key)
  return
empty:
  clear(h)
  goto absorbed
when len >= REPAYS_A_TABLE
  stack64 message[2]
  message[0] = m
  message[1] = len
  start_with_table(tag, key)
  in = message[0]
  left = message[1]
  marker = 1
  call absorb_with_table
  write_tag_after_table()
  return
end

macro absorb_lengths(adlen, len)
  int64 block[5]
  step "The lengths"
  schedule arm64 core=25
    split_halves(block, adlen, len)
    block[4] = 1
    times_r_plus(block)
  end
end

# One table serves ad and c.
macro long_aead(tag, ad, adlen, c, len, key)
  stack64 kept[4]
  for slot, value in zip(kept, [ad, adlen, c, len])
    slot = value
  end
  start_with_table(tag, key)
  marker = 0
  for part in range(2)
    in = kept[2 * part]
    left = kept[2 * part + 1]
    call absorb_with_table
  end
  adlen = kept[1]
  len = kept[3]
  absorb_lengths(adlen, len)
  write_tag_after_table()
  return
end

# The tag of ad and c, each padded with zeros to whole blocks, and of their lengths: RFC 8439, section 2.8.
function void qk_poly1305_aead_neon(uint8_t tag[16], const uint8_t *ad, size_t adlen, const uint8_t *c, size_t len,
                                    const uint8_t key[32])
  needs neon
  reads ad[adlen]
  reads c[len]

  stack64 kept[3]
  for slot, value in zip(kept, [adlen, tag, key])
    slot = value
  end
  load_r(key)
  goto no_ad if adlen == 0
  in = ad
  left = adlen
  take_first_block(h, 0)
  absorb_blocks(0)
ad_done:
  in = c
  left = len
  absorb_blocks(0)
  adlen = kept[0]
  absorb_lengths(adlen, len)
  tag = kept[1]
  key = kept[2]
  write_tag(tag, key)
  return
no_ad:
  clear(h)
  goto ad_done
when len >= REPAYS_A_TABLE
  long_aead(tag, ad, adlen, c, len, key)
when adlen >= REPAYS_A_TABLE
  long_aead(tag, ad, adlen, c, len, key)
end

# ---- For a key that lives long. `powers` holds the 16 bytes of r, 16 zeros, the table, and more zeros.

const TABLE_AT = 32

# Clamps r and stores what qk_poly1305_absorb_neon wants of it.
function void qk_poly1305_expand_neon(uint64_t powers[92], const uint8_t key[16])
  needs neon

  reg128 zero
  load_r(key)
  mem64[powers] = r[0] r[1]
  mem64[powers + 8] = r[2] r[3]
  result_address = powers
  call make_table
  powers = result_address
  zero = 0
  mem128[powers + 16] = zero
  const stored = TABLE + [zero] * ((8 * 92 - TABLE_AT) / 16 - len(TABLE))
  for i in range(0, len(stored), 2)
    mem256[powers + {TABLE_AT + 16 * i}] = stored[i] stored[i + 1]
  end
  return
end

# Adds each block of m to the accumulator and multiplies by r. A partial last block gets its 1 byte. The accumulator
# is in radix 2^32, with its top word below 4, and comes back fully reduced.
function void qk_poly1305_absorb_neon(uint32_t accumulator[5], const uint8_t *m, size_t len, const uint64_t powers[92])
  needs neon
  updates accumulator[5]
  reads m[len]
  opaque powers from qk_poly1305_expand
  requires accumulator[4] < 4

  int64 block[5]
  in = m
  left = len
  goto empty if left == 0
  load_r(powers)
  take_first_block(block, 1)
  add_accumulator(accumulator, block)
  absorb_blocks(1)
  write_accumulator(accumulator, 1)
  return
empty:
  for i in range(5)
    h[i] = mem32[accumulator + {4 * i}]
  end
  write_accumulator(accumulator, 0)
  return
when len >= FEWEST_FOR_PASSES + 16
  int64 block[5]
  in = m
  left = len
  result_address = accumulator
  load_r(powers)
  for i in range(0, 20, 2)
    TABLE[i] TABLE[i + 1] = mem256[powers + {TABLE_AT + 16 * i}]
  end
  take_whole_block(block)
  add_accumulator(accumulator, block)
  marker = 1
  call absorb_with_table
  accumulator = result_address
  write_accumulator(accumulator, 1)
  return
end

# SPDX-License-Identifier: 0BSD
# Poly1305 for the Cortex-A8.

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

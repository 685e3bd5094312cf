# SPDX-License-Identifier: 0BSD
# Whether s B - c A - d R vanishes on Ed25519, for short c and d, with AVX-512 IFMA: verification with half the
# doublings. All inputs are public, and the time depends on them.
#
# The idea. The lower half of the lanes has -A, with c, and B, with the lower half of s. The upper half has -R, with d,
# and 2^128 B, with the rest of s. One run of instructions decodes, doubles and adds for both. The halves of s go a byte
# at a time, from a fixed table. The result is only compared with the neutral point, so nothing is inverted.
#
# Layout and registers: see avx512-points.qi. The fixed table takes 40 KiB, of which a call reads a quarter.
#
# Bound. The roots take 251 squarings, and then about 126 doublings and 57 sums take two products each. All of that is
# one chain, whose latency sets the time.

target amd64
macros closed

include "avx512-points.qi"
include "avx512-decode.qi"
include "avx512-windows.qi"
include "avx512-bytes-table.qi"

# BYTE_MULTIPLES in the order entry, limb, lane
table uint64 byte_multiples = [(BYTE_MULTIPLES[j / 40][j % 8] >> 51 * (j / 8 % 5)) & LOW_51
                               for j in range(40 * len(BYTE_MULTIPLES))]

const TOP_PLACE = 40                    # 160 bits may carry into it
const TOP_PLACE_OF_S = 30

# place = the highest one at which some scalar can have a digit
macro find_top(place, digits)
  int64 digit[2]
  place = {TOP_PLACE + 1}
lower:
  place -= 1
  for half in range(2)
    read_digit(digit[half], digits[half], place)
  end
  =? digit[0] |= digit[1]
  goto found if !=
  =? place - TOP_PLACE_OF_S
  goto lower if !=
found:
end

# At an even place, term = the multiples for that byte in the halves of s. At any other this jumps to `skip`.
macro fetch_bytes(bytes, place, skip)
  int64 digit[2], start, at
  =? place & {-1 - TOP_PLACE_OF_S}
  goto skip if !=
  start = &bytes
  at = place
  at unsigned>>= 1
  for half in range(2)
    digit[half] = mem8[start + at + {16 * half}]
    digit[half] -= 128
  end
  start = &byte_multiples
  fetch_term(start, digit, 128)
  prove
    cut_cached(term, (1 << 52) - 1)
    for n in range(2)
      claim (minus{n}, plus{n}, t{n}, z{n}) == addend(base_multiple(digits[{n}] * 2**{128 * n})) mod P25519
    end
    join
  end
end

# 0 if s B = c A + d R, where a and r encode A and R; -1 if not, or if either has no point. Bits 253 and up of s are
# ignored, and each y is taken modulo p.
function int qk_ed25519_vanishes_avx512(const uint8_t s[32], const uint8_t c[20], const uint8_t d[20], const uint8_t a[32], const uint8_t r[32])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  public s
  public c
  public d
  public a
  public r

  int64 words[4], place, lanes, verdict, failed
  reg512 f[5]
  mask64 equal
  stack256 digits[2], bytes
  step "Write the digits"
  load_253_bits(words, s)
  write_digits(bytes, words, 0x8080808080808080)
  for half, scalar in enumerate([c, d])
    words[0] = mem64[scalar]
    words[1] = mem64[scalar + 8]
    words[2] = mem32[scalar + 16]
    write_digits(digits[half], words[:3])
  end

  step "Decode A and R, and make the multiples of their negatives"
  load_point_constants()
  decode(a, r, decided)
  negate(point, lane_1)
  make_multiples()

  step "The chain"
  load_elements(point, [1, 0, 1, 1] * 2)
  find_top(place, digits)
next_place:
  fetch_multiples(digits, place)
  call cross
  call add_term
  fetch_bytes(bytes, place, added)
  call cross
  call add_term
added:
  negative? place -= 1
  goto done if negative
  times_16()
  goto next_place
done:
  add_halves()

  step "Compare with the neutral point: y = 1, which on the curve means x = 0"
  arrange(f, point, [3, 3, 3, 3])
  subtract(f, point, f)
  carry(f, f)
  find_zeros(equal, f)
  lanes = equal
  lanes &= 1
  =? lanes - 1
decided:
  verdict = 0
  failed = -1
  verdict = failed if !=
  return verdict
end

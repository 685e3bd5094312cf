# SPDX-License-Identifier: 0BSD
# s B - h A on Ed25519 for AVX-512 IFMA. All inputs are public, and the time depends on them.
#
# The idea. A point fills four lanes, and its chain of doublings is serial. So h (-A) runs in the lower half and s B in
# the upper, by the same instructions, and B needs no table: it is decoded and multiplied like A.
#
# Layout and registers: see avx512-points.qi.
#
# Bound. The root takes 251 squarings, and then 252 doublings and 72 sums take two products each. All of that is one
# chain, whose latency sets the time. A division ends the work.

target amd64
macros closed

include "avx512-points.qi"
include "avx512-decode.qi"
include "avx512-windows.qi"
include "avx512-encode.qi"

table uint8 encoded_base = [0x58] + [0x66] * 31

# The encoding of s B - h A, where `a` encodes A. Bits 253 and up of s and h are ignored, and y is taken modulo p.
# Returns 0, or else -1 without writing if the curve has no point with this y.
function int qk_ed25519_combine_avx512(uint8_t out[32], const uint8_t s[32], const uint8_t h[32], const uint8_t a[32])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  inplace out s
  inplace out h
  inplace out a
  public out
  public s
  public h
  public a

  int64 words[4], place, base, status
  mask64 lower_x
  stack64 saved_address
  stack256 digits[2]
  step "Write the digits"
  saved_address = out
  for half, scalar in enumerate([h, s])
    load_253_bits(words, scalar)
    write_digits(digits[half], words)
  end
  step "Decode A and B, and make their multiples"
  load_point_constants()
  base = &encoded_base
  decode(a, base, no_point)
  load_mask(lower_x, 0x02)
  negate(point, lower_x)
  make_multiples()

  step "The chain"
  load_elements(point, [1, 0, 1, 1] * 2)
  place = 63
next_place:
  fetch_multiples(digits, place)
  call cross
  call add_term
  negative? place -= 1
  goto done if negative
  times_16()
  goto next_place
done:
  step "Add the halves and encode"
  add_halves()
  encode(saved_address)
  status = 0
  return status
no_point:
  status = -1
  return status
end

# SPDX-License-Identifier: 0BSD
# Multiples of the Ed25519 base point B for AVX-512 IFMA, in constant time: eight combs at once.
#
# The idea. Lane j of each half takes bit j of every nibble in that half of the scalar: 32 bits, worth 16^i 2^j B. The
# lanes leave the 2^j out, and so the four of a half share their tables, and a look-up is a permutation. Each lane sums
# six entries, of five or six teeth. Then Horner's rule puts the 2^j back, in both halves at once.
#
# Digits. A bit b stands for b - 1/2, so that flipping all teeth negates an entry, and half of the table suffices. That
# takes (2^256 - 1) / 2 off the scalar, so that much, modulo the order of B, is added first.
#
# Layout. See avx512-sums.qi while the lanes work alone, and then avx512-points.qi. All 30 KiB of the table are read.
#
# Bound. The first entry needs no sum, and five more take 7 products each: 990 cycles on the two multipliers of a
# Zen 5. Horner's rule and the sum of the halves are a chain of 21 products, and then comes a division.

target amd64
macros closed

include "avx512-points.qi"
include "avx512-sums.qi"
include "avx512-encode.qi"
include "avx512-base-table.qi"

const ORDER = (1 << 252) + 27742317777372353535851937790883648493
const OFFSET = ((1 << 256) - 1) * ((ORDER + 1) / 2) % ORDER
table uint64 offset = [(OFFSET >> 64 * k) % (1 << 64) for k in range(4)]

# COMBS in the order coordinate, limb, entry
table uint64 entries = [(COMBS[j % len(COMBS)][j / len(COMBS) / 5] >> 51 * (j / len(COMBS) % 5)) & LOW_51
                        for j in range(15 * len(COMBS))]
table uint64 twice_p = [2 * limb for limb in P_LIMBS[:2]]

stack512 teeth                          # of each lane, the 32 bits

# out = entry `index` of the `count` from `first` on. Each mask in turn takes the upper half of those that are left.
macro choose(out, first, count, index, masks)
  if count == 16
    out = mem512[entries + {8 * first}]
    8x out = (mem512[entries + {8 * first + 64}] out)[index]
  else
    reg512 upper
    choose(out, first, count / 2, index, masks[1:])
    choose(upper, first + count / 2, count / 2, index, masks[1:])
    8x out = upper where masks[0] else out
  end
end

# Looks up the entry for the lowest `count` teeth, in the table that begins at entry `first`.
macro look_up(first, count)
  reg512 bits, index, t, a, b
  mask64 upper_half, negative, fifth_tooth
  step "Look up an entry"
  load_mask(upper_half, 0xf0)
  bits = teeth
  prove
    cases teeth = [[bits, 64 * n, count, 0, 0, (1 << count) - 1] for n in range(8)]
  end
  8x t = bits << {64 - count}
  8x t signed>>= 63
  8x negative = (t & t == 0)
  index = ~(bits ^ t)
  8x bits unsigned>>= count
  teeth = bits
  8x t = index << 59
  8x fifth_tooth = top bits of t
  for k in range(5)
    for out, coordinate in [[a, 0], [b, 1]]
      choose(out, first + (5 * coordinate + k) * len(COMBS), 1 << count, index, [upper_half, fifth_tooth])
    end
    8x t = b where negative else a
    entry[0][k] = t
    8x t = a where negative else b
    entry[1][k] = t
    choose(a, first + (10 + k) * len(COMBS), 1 << count, index, [upper_half, fifth_tooth])
    8x b = mem64[twice_p + {8 * min(k, 1)}]
    8x a = b - a where negative
    entry[2][k] = a
  end
  const USED = 3 if first else 2        # the first entry is added to nothing
  prove
    for n in range(8)
      cut plus{n} = in_limbs_of_lane(entry[0], LOW_51, n)
      cut minus{n} = in_limbs_of_lane(entry[1], LOW_51, n)
      cut t{n} = in_limbs_of_lane(entry[2], (1 << 52) - 1, n)
      let entry = scaled(2, (minus{n}, plus{n}, t{n}))
      claim entry[:{USED}] == signed_comb(teeth[{n}], {count}, 4, {n / 4 << 7} + done)[:{USED}] mod P25519
    end
    let done = done + {4 * count}
    join
  end
end

# point = lane j of each half
macro gather(j)
  table uint64 sources = [j + 4 * (lane / 4) + 8 * (lane % 2) for lane in range(8)]
  reg512 index, t
  index = mem512[sources]
  for k in range(5)
    point[k] = H[k]
    8x point[k] = (E[k] point[k])[index]
    t = G[k]
    8x t = (F[k] t)[index]
    8x point[k] = t where lanes_23 else point[k]
  end
end

# point = the multiple of B whose teeth are given
subroutine sum_entries
  reg512 t[5]
  stack512 cached[3][5]
  load_field_constants()
  prove
    let done = 0
  end
  for round, count in enumerate(TEETH)
    look_up(STARTS[round], count)
    if round
      call add_entry
    else
      copy(t, entry[1])
      sum_and_difference(H, E, entry[0], t)
      load_elements(t, [1] * 8)
      copy(G, t)
      copy(F, t)
    end
  end

  step "Horner's rule"
  load_point_constants()
  for j in range(3)
    gather(j)
    call cross
    cache(t)
    copy(cached[j], t)
  end
  gather(3)
  for j in reversed(range(3))
    copy(t, cached[j])
    copy(term, t)
    call double
    call cross
    call add_term
  end
  step "Add the halves"
  add_halves()
end

# point = scalar * B. Without bit 255 the scalar leaves room for the offset, which is below 2^253.
macro multiply_base(scalar)
  int64 word[4], every_fourth, low, high
  step "Sort the bits into lanes"
  for k in range(4)
    word[k] = mem64[scalar + {8 * k}]
  end
  word[3] <<= 1
  word[3] unsigned>>= 1
  carry? word[0] += mem64[offset]
  for k in range(1, 4)
    carry? word[k] += mem64[offset + {8 * k}] + carry
  end
  for j in range(4)
    every_fourth = {0x1111111111111111 << j}
    for half in range(2)
      low = extract(word[2 * half], every_fourth)
      high = extract(word[2 * half + 1], every_fourth)
      high <<= 16
      low |= high
      mem64[&teeth + {32 * half + 8 * j}] = low
    end
  end
  call sum_entries
end

# The encoding of scalar * B. Bit 255 of the scalar is ignored.
function void qk_ed25519_base_avx512(uint8_t encoded[32], const uint8_t scalar[32])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  inplace encoded scalar

  stack64 saved_address
  saved_address = encoded
  multiply_base(scalar)
  encode(saved_address)
  return
end

# The Montgomery coordinate u = (1 + y) / (1 - y) of scalar * B, or 0 for the neutral point. Bit 255 is ignored.
function void qk_ed25519_montgomery_avx512(uint8_t u[32], const uint8_t scalar[32])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  inplace u scalar

  stack64 saved_address
  stack512 result[5]
  saved_address = u
  multiply_base(scalar)
  copy(result, point)
  lanes_to_fraction(numerator, quotient, result, 3, 0)
  call divide_numerator
  u = saved_address
  store_limbs(u, quotient)
  return
end

# Each operation of kernels/field25519 and kernels/ed25519/avx2-points.qi as a function of its own, on raw limbs.

include "../../kernels/ed25519/avx2-points.qi"

macro load_pairs(pairs, address)
  for k in range(5)
    pairs[k] = mem256[address + {32 * k}]
  end
end

macro store_pairs(address, pairs)
  for k in range(5)
    mem256[address + {32 * k}] = pairs[k]
  end
end

macro begin_vectors()
  load_pairs(left, a)
  load_pairs(right, b)
end

function void vector_add(uint64_t out[20], const uint64_t a[20], const uint64_t b[20])
  needs avx2
  begin_vectors()
  add(left, left, right)
  store_pairs(out, left)
  return
end

function void vector_subtract(uint64_t out[20], const uint64_t a[20], const uint64_t b[20])
  needs avx2
  begin_vectors()
  subtract(left, left, right)
  store_pairs(out, left)
  return
end

function void vector_multiply(uint64_t out[20], const uint64_t a[20], const uint64_t b[20])
  needs avx2
  begin_vectors()
  call product
  store_pairs(out, left)
  return
end

function void vector_square(uint64_t out[20], const uint64_t a[20], const uint64_t b[20])
  needs avx2
  begin_vectors()
  square_columns(left)
  carry_columns(left)
  store_pairs(out, left)
  return
end

function void point_extend(uint64_t out[20], const uint64_t a[20], const uint64_t b[20])
  needs avx2
  begin_vectors()
  extend()
  store_pairs(out, left)
  return
end

function void point_add(uint64_t out[20], const uint64_t a[20], const uint64_t b[20])
  needs avx2
  begin_vectors()
  add_cached()
  store_pairs(out, left)
  return
end

function void point_double(uint64_t out[20], const uint64_t a[20], const uint64_t b[20])
  needs avx2
  begin_vectors()
  double()
  store_pairs(out, left)
  return
end

function void vector_carry(uint64_t out[20], const uint64_t columns[40])
  needs avx2
  for i in range(10)
    column[i] = mem256[columns + {32 * i}]
  end
  carry_columns(left)
  store_pairs(out, left)
  return
end

stack64 saved_out, other[5]

macro begin_limbs()
  saved_out = out
  for k in range(5)
    int64 t
    t = mem64[b + {8 * k}]
    other[k] = t
    value[k] = mem64[a + {8 * k}]
  end
end

macro return_value()
  out = saved_out
  for k in range(5)
    mem64[out + {8 * k}] = value[k]
  end
  return
end

function void limbs_freeze(uint64_t out[5], const uint64_t a[5], const uint64_t b[5])
  needs avx2 bmi2
  begin_limbs()
  freeze(value)
  return_value()
end

function void limbs_multiply(uint64_t out[5], const uint64_t a[5], const uint64_t b[5])
  needs avx2 bmi2
  begin_limbs()
  times(other)
  return_value()
end

function void limbs_square(uint64_t out[5], const uint64_t a[5], const uint64_t b[5])
  needs avx2 bmi2
  begin_limbs()
  square()
  return_value()
end

function void limbs_power(uint64_t out[5], const uint64_t a[5], const uint64_t b[5])
  needs avx2 bmi2
  begin_limbs()
  power_for_root()
  return_value()
end

function void limbs_divide(uint64_t out[5], const uint64_t a[5], const uint64_t b[5])
  needs avx2 bmi2
  begin_limbs()
  divide(value, other)
  return_value()
end

function void limbs_through_a_lane(uint64_t out[5], const uint64_t a[5], const uint64_t b[5])
  needs avx2 bmi2
  begin_limbs()
  for k in range(5)
    to_lanes(left[k], value[k])
  end
  copy(final, left)
  from_lane(value, final, 3)
  return_value()
end

function void limbs_load(uint64_t out[5], const uint8_t bytes[32])
  load_limbs(value, bytes)
  for k in range(5)
    mem64[out + {8 * k}] = value[k]
  end
  return
end

function void limbs_store(uint8_t bytes[32], const uint64_t a[5])
  for k in range(5)
    value[k] = mem64[a + {8 * k}]
  end
  store_limbs(bytes, value)
  return
end

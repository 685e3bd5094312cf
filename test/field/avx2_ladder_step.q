# One step of kernels/x25519/avx2.q on raw limbs.

include "../../kernels/x25519/avx2.q"

function void ladder_step(uint64_t out[20], const uint64_t before[20], const uint64_t x1[5], const uint64_t exchange[4])
  needs avx2 bmi2
  int64 x[5]
  reg256 state[5], products[5], swap
  for k in range(5)
    x[k] = mem64[x1 + {8 * k}]
    state[k] = mem256[before + {32 * k}]
  end
  make_matrix(x)
  swap = mem256[exchange]
  first_product(products, state, swap)
  prepare_factors(products)
  times_x1()
  second_product(state)
  for k in range(5)
    mem256[out + {32 * k}] = state[k]
  end
  return
end

# The field of kernels/field25519/avx512-field.qi and both ladders, each operation as a function of its own.

include "avx512_elements.qi"
include "../../kernels/field25519/avx512-field.qi"
include "../../kernels/field25519/amd64-divide.qi"
include "../../kernels/x25519/avx512-step.qi"
include "../../kernels/x25519/avx512-lanes.qi"

reg512 a[5], b[5]

function void products(uint64_t out[120], const uint64_t in[80])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  load_field_constants()
  load_operands([a, b], in)
  multiply(b, a, b)
  store_results(out, [b])
  square(b, a)
  out += 320
  square_soon(a, a)
  store_results(out, [b, a])
  return
end

function void carries(uint64_t out[40], const uint64_t in[40])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  load_field_constants()
  load_operands([a], in)
  carry(a, a)
  store_results(out, [a])
  return
end

function void freezing(uint64_t out[40], const uint64_t in[40])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  load_field_constants()
  load_operands([a], in)
  freeze_lanes(a)
  store_results(out, [a])
  return
end

function void step_unswapped(uint64_t out[40], const uint64_t in[40])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  reg512 swap
  load_step_constants()
  load_operands([a], in)
  swap = 0
  ladder_step(a, swap)
  store_results(out, [a])
  return
end

function void step_swapped(uint64_t out[40], const uint64_t in[40])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  reg512 swap
  load_step_constants()
  load_operands([a], in)
  swap = -1
  ladder_step(a, swap)
  store_results(out, [a])
  return
end

function void step_of_eight(uint64_t out[160], const uint64_t in[200])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  mask64 swap
  load_field_constants()
  load_operands([A, B, C, D, x1], in)
  load_mask(swap, 0xf0)
  step_lanes(swap)
  store_results(out, [A, B, C, D])
  return
end

function void quotients(uint64_t out[40], const uint64_t in[80])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  load_field_constants()
  load_operands([a, b], in)
  divide_lanes(a, b)
  store_results(out, [a])
  return
end

# The AVX-512 point formulas of kernels/ed25519, each as a function of its own.

include "avx512_elements.qi"
include "../../kernels/ed25519/avx512-points.qi"
include "../../kernels/ed25519/avx512-sums.qi"

function void doubles(uint64_t out[40], const uint64_t in[40])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  load_point_constants()
  load_operands([point], in)
  call double
  store_results(out, [point])
  return
end

function void sums(uint64_t out[40], const uint64_t in[80])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  load_point_constants()
  load_operands([point, term], in)
  call cross
  call add_term
  store_results(out, [point])
  return
end

function void cached(uint64_t out[40], const uint64_t in[40])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  reg512 t[5]
  load_point_constants()
  load_operands([point], in)
  call cross
  cache(t)
  store_results(out, [t])
  return
end

function void sums_of_eight(uint64_t out[160], const uint64_t in[280])
  needs avx2 bmi2 avx512f avx512vl avx512bw avx512dq avx512ifma
  load_field_constants()
  load_operands([H, E, G, F] + entry, in)
  call add_entry
  store_results(out, [H, E, G, F])
  return
end

# Each point operation alone, on E, F, G, H and an addend. The test puts kernels/ed25519/neon.q ahead of this.

include "neon_elements.qi"

macro try(operation)
  reg128 f[3]
  const point = [point_e, point_f, point_g, point_h]
  for place in point + [addend_plus, addend_minus, addend_t, addend_z]
    read_elements([f], in)
    store(place, f)
  end
  call operation
  for place in point
    load(f, place)
    write_elements(out, [f])
  end
  return
end

function void try_double(uint32_t out[48], const uint32_t in[96])
  needs neon
  try(double_point)
end

function void try_add(uint32_t out[48], const uint32_t in[96])
  needs neon
  try(add_to_point)
end

function void try_add_affine(uint32_t out[48], const uint32_t in[96])
  needs neon
  try(add_affine_to_point)
end

# Each point operation alone, on (E, H), (F, G) and an addend. The test puts kernels/ed25519/arm64_neon.q ahead of this.

macro try(operation)
  out_address = out
  start_field()
  load_through(e_h, in)
  load_through(f_g, in, PAIR)
  in += {2 * PAIR}
  addend_at = in
  call operation
  out = out_address
  store_through(out, e_h)
  store_through(out, f_g, PAIR)
  return
end

function void try_double(uint32_t out[40], const uint32_t in[80])
  needs neon
  try(double_point)
end

function void try_add(uint32_t out[40], const uint32_t in[80])
  needs neon
  try(add_to_point)
end

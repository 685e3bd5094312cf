# Each operation of the field alone. The test puts kernels/x25519/neon.q ahead of this.

include "neon_elements.qi"

function void try_multiply(uint32_t out[24], const uint32_t in[48])
  needs neon
  reg128 x[4][3], y[2][3]
  read_elements(x, in)
  multiply(y, x[:2], x[2:])
  write_elements(out, y)
  return
end

function void try_square(uint32_t out[24], const uint32_t in[24])
  needs neon
  reg128 x[2][3], y[2][3]
  read_elements(x, in)
  square(y, x)
  write_elements(out, y)
  return
end

function void try_multiply_single(uint32_t out[12], const uint32_t in[24])
  needs neon
  start_field()
  product_at = out
  f_at = in
  g_at = in + 48
  call multiply_in_memory
  return
end

function void try_multiply_by_constants(uint32_t out[24], const uint32_t in[48])
  needs neon
  reg128 x[4][3], y[2][3]
  read_elements(x, in)
  store(kept_aa, x[2])
  store(kept_e, x[3])
  keep_rows(x[0])
  multiply_by_constants(y, x[1])
  write_elements(out, y)
  return
end

function void try_butterfly(uint32_t out[24], const uint32_t in[24])
  needs neon
  reg128 x[2][3], y[2][3]
  read_elements(x, in)
  butterfly(y[0], y[1], x[0], x[1])
  write_elements(out, y)
  return
end

function void try_unpack(uint32_t out[12], const uint8_t in[32])
  needs neon
  reg128 bytes[2], y[3]
  bytes[0] bytes[1] = mem256[in]
  unpack(y, bytes)
  write_elements(out, [y])
  return
end

function void try_pack(uint8_t out[32], const uint32_t in[12])
  needs neon
  stack32 out_address
  out_address = out
  f_at = in
  call pack
  out = out_address
  write_packed(out)
  return
end

function void try_invert(uint32_t out[12], const uint32_t in[12])
  needs neon
  reg128 y[3]
  stack32 out_address
  out_address = out
  start_field()
  f_at = in
  call pack
  call invert
  load(y, inverse)
  out = out_address
  write_elements(out, [y])
  return
end

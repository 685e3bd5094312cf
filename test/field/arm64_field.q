# Each operation of the field alone, on pairs. The test puts kernels/x25519/arm64_neon.q ahead of this.

macro copy_in(place, from, offset = 0)
  reg128 f[5]
  load_through(f, from, offset)
  store(place, f)
end

macro copy_out(to, place, offset = 0)
  reg128 f[5]
  load(f, place)
  store_through(to, f, offset)
end

function void try_multiply(uint32_t out[20], const uint32_t in[40])
  needs neon
  start_field()
  product_at = out
  f_at = in
  g_at = in + 80
  call multiply_in_memory
  return
end

function void try_square(uint32_t out[20], const uint32_t in[20])
  needs neon
  reg128 f[5], h[5]
  start_field()
  load_through(f, in)
  square(h, f)
  store_through(out, h)
  return
end

# The product of the two sides, and the square of the second
function void try_singles(uint32_t out[20], const uint32_t in[20])
  needs neon
  stack640 pair, results
  stack64 to
  int64 f[10], g[10]
  to = out
  copy_in(pair, in)
  load_sides(f, g, pair)
  multiply_single(results, FIRST, f, g)
  load_single(f, pair, SECOND)
  square_single(results, SECOND, f)
  out = to
  copy_out(out, results)
  return
end

# (E, F) from the first sides of two pairs
function void try_scale_difference(uint32_t out[20], const uint32_t in[40])
  needs neon
  int64 e[10], f[10]
  stack64 to
  to = out
  copy_in(kept_aa, in)
  copy_in(kept_bb_u, in, 80)
  scale_difference(e, f)
  out = to
  for i in range(10)
    mem64[out + {8 * i}] = e[i].lo f[i].lo
  end
  return
end

function void try_unpack(uint32_t out[20], const uint8_t in[32])
  needs neon
  int64 words[4]
  read_words(words, in)
  unpack(kept_aa, FIRST, words)
  unpack(kept_aa, SECOND, words)
  copy_out(out, kept_aa)
  return
end

function void try_pack(uint8_t out[32], const uint32_t in[20])
  needs neon
  f_at = in
  call pack
  write_words(out, packed)
  return
end

function void try_invert(uint32_t out[20], const uint32_t in[20])
  needs neon
  start_field()
  f_at = in
  call pack
  call invert
  copy_out(out, inverse)
  return
end

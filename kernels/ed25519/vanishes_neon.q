# SPDX-License-Identifier: 0BSD
# Whether s B - c A - d R vanishes on Ed25519, for short c and d, on the Cortex-A8: verification with half the doublings.
# All inputs are public, and the time depends on them.
#
# The idea. The halves of s, c and d are four scalars of about 128 bits that share one chain of doublings. Each is
# written in sparse signed digits: c and d with one in five places on average, from tables of four odd multiples made
# on the spot, and the halves of s with one in nine, from fixed tables for B and 2^128 B. The square roots of A and R
# run side by side in the time of one. The result is only compared with the neutral point, so nothing is inverted.
#
# Layout, registers and schedule: see neon.q. The fixed tables take 12 KiB, of which a call reads a fifth.
#
# Bound. The arithmetic pipe is busy for 711 cycles in each of about 129 doublings, for 1002 or 908 in each of 88
# additions, and for 149 in each of 251 pairs of squares: 214,000 cycles.

target arm
macros closed

include "../field25519/neon.qi"
include "curve.qi"
include "neon-points.qi"
include "neon-decode.qi"
include "neon-windows.qi"
include "neon-halves-table.qi"
include "neon-two-roots.qi"
include "neon-four-scalars.qi"

# 0 if s B = c A + d R, where a and r encode A and R; -1 if not, or if either has no point. Bits 253 and up of s are
# ignored, and each y is taken modulo p.
function int qk_ed25519_vanishes_neon(const uint8_t s[32], const uint8_t c[20], const uint8_t d[20], const uint8_t a[32], const uint8_t r[32])
  needs neon
  public s
  public c
  public d
  public a
  public r

  int32 verdict
  reg128 f[3], h[3]
  start_field()
  load_encodings(a, r)
  write_digits(s, c, d)
  decode_negatives(decided)
  for which in range(2)
    make_table(which)
  end
  walk_places()

  step "Compare with the neutral point: y = 1, which on the curve means x = 0"
  load(f, point_f)
  load(h, point_h)
  subtract(f, f, h)                     # size 6
  store(spare[0], f)
  test_zero(spare[0])
decided:
  verdict = 0
  verdict = -1 if !=
  return verdict
end

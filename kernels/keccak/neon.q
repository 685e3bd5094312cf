# SPDX-License-Identifier: 0BSD
# Keccak-f[1600] of FIPS 202 for the Cortex-A8. One permutation ends each STHash.
#
# Layout. The 25 lanes stay in d registers. In each column, rows 0 and 1 share a q register, and so do rows 2 and 3: chi
# then takes two rows at once. Seven d registers are left.
#
# Schedule. rho and pi move 24 lanes round one cycle, and each move waits for the lane that it displaces. Four lanes step
# aside, which cuts the cycle into four chains that hide each other's latency.
#
# Bound. A round keeps the arithmetic pipe busy for 15 + 15 + 25 cycles with theta, 48 with rho, 30 with chi and 1 with
# iota: 134, or 3216 for the permutation.

target arm
macros closed

table uint64 round_constants = [
  0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
  0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
  0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
  0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
  0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008]

reg128 pair[2][5]
reg64 last_row[5]

define lane(i) = last_row[i % 5] if i >= 20 else pair[i / 10][i % 5].hi if i / 5 % 2 else pair[i / 10][i % 5].lo

# pi takes lane x + 5 y = CYCLE[t] to CYCLE[t + 1], and rho turns it by (t + 1) (t + 2) / 2 bits.
define pi(i) = i / 5 + 5 * ((2 * (i % 5) + 3 * (i / 5)) % 5)
define cycle(t) = pi(cycle(t - 1)) if t else 1
const CYCLE = [cycle(t) for t in range(25)]
const CHAIN = 6

macro rotate(out, x, bits)
  1x out = x << bits
  1x out insert= x >> {64 - bits}
end

# The lanes that begin the chains go to `aside`.
macro theta(aside)
  step "theta"
  reg64 parity[5]
  for x in range(5)
    reg128 both
    both = pair[0][x] ^ pair[1][x]
    parity[x] = both.lo ^ both.hi
    parity[x] ^= last_row[x]
  end
  reg64 change[5]
  for x in range(5)
    rotate(change[x], parity[(x + 1) % 5], 1)
    change[x] ^= parity[(x + 4) % 5]
    for i in range(x, 25, 5)
      if not max([CYCLE[CHAIN * n] == i for n in range(4)])
        lane(i) ^= change[x]
      end
    end
    for n in range(4)
      if CYCLE[CHAIN * n] % 5 == x
        aside[n] = lane(CYCLE[CHAIN * n]) ^ change[x]
      end
    end
  end
end

macro rho_and_pi(aside)
  step "rho and pi"
  for back in range(CHAIN)
    for n in range(4)
      const t = CHAIN * n + CHAIN - 1 - back
      rotate(lane(CYCLE[t + 1]), aside[n] if t % CHAIN == 0 else lane(CYCLE[t]), (t + 1) * (t + 2) / 2 % 64)
    end
  end
end

# The first two terms wait in `early`, since the last two still need the old row.
macro chi(row, early, term)
  for x in range(2)
    early[x] = row[x + 2] & ~row[x + 1]
  end
  for x in range(2, 5)
    term = row[(x + 2) % 5] & ~row[(x + 1) % 5]
    row[x] ^= term
  end
  for x in range(2)
    row[x] ^= early[x]
  end
end

# Lane (x, y) is at index x + 5 y.
function void qk_keccak_permute_neon(uint64_t lanes[25])
  needs neon
  updates lanes[25]

  int32 constant_at, rounds
  for i in range(25)
    lane(i) = mem64[lanes + {8 * i}]
  end
  constant_at = &round_constants
  rounds = 24
next_round:
  schedule cortex-a8
    reg64 aside[4], narrow[3], constant
    reg128 wide[3]
    theta(aside)
    rho_and_pi(aside)
    step "chi and iota"
    chi(pair[0], wide[:2], wide[2])
    chi(pair[1], wide[:2], wide[2])
    chi(last_row, narrow[:2], narrow[2])
    constant aligned= mem64[constant_at]; constant_at += 8
    lane(0) ^= constant
  end
  =? rounds -= 1
  goto next_round if !=
  for i in range(25)
    mem64[lanes + {8 * i}] = lane(i)
  end
  return
end

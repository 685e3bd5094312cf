/* Keccak-f[1600] of FIPS 202. Lane (x, y) is at index x + 5 y. The loops inside a round are there to be unrolled, which
 * turns every index and every rotation into a constant. */
#include "bytes.h"
#include "ref.h"

#define UNROLLED _Pragma("GCC unroll 5")

static const uint8_t rho[25] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

static const uint64_t iota[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

static inline uint64_t rotate64(uint64_t x, unsigned left)
{
    return x << left | x >> (-left & 63);
}

/* Makes one row at a time, from the five lanes that pi sends there, so that few values are live at once. */
OWN_FRAME void one_round(uint64_t *out, const uint64_t *in, uint64_t constant)
{
    uint64_t parity[5], theta[5], row[5];
    UNROLLED
    for (size_t x = 0; x < 5; x++)
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    UNROLLED
    for (size_t x = 0; x < 5; x++)
        theta[x] = parity[(x + 4) % 5] ^ rotate64(parity[(x + 1) % 5], 1);
    UNROLLED
    for (size_t y = 0; y < 5; y++) {
        UNROLLED
        for (size_t x = 0; x < 5; x++) {
            size_t column = (x + 3 * y) % 5, from = column + 5 * x;
            row[x] = rotate64(in[from] ^ theta[column], rho[from]);
        }
        UNROLLED
        for (size_t x = 0; x < 5; x++)
            out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
    out[0] ^= constant;
}

void qk_keccak_permute_ref(uint64_t lanes[25])
{
    uint64_t other[25];
    for (size_t i = 0; i < 24; i += 2) {
        one_round(other, lanes, iota[i]);
        one_round(lanes, other, iota[i + 1]);
    }
    wipe(other, sizeof other);
    wipe_frames(512);
}

/* AES-128 (FIPS 197) without tables. Four blocks lie in eight planes: bit n of plane b is bit b of byte n. So a block
 * is 16 bits of each plane, a column is four, and the S-box is computed from its definition for 64 bytes at once. */
#include "aes_ghash.h"
#include "bytes.h"

typedef uint64_t planes[8];

#define EACH_BLOCK(bits) (UINT64_C(0x0001000100010001) * (bits))
#define UNROLLED _Pragma("GCC unroll 16")
enum { FRAME_BYTES = 2048 };

/* Exchanges bit b of byte n with bit n of byte b. */
static uint64_t transpose(uint64_t x)
{
    static const uint64_t above_diagonal[3] = {0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0x00000000f0f0f0f0};
    for (int step = 0; step < 3; step++) {
        uint64_t change = (x ^ x >> (7 << step)) & above_diagonal[step];
        x ^= change ^ change << (7 << step);
    }
    return x;
}

static void to_planes(planes x, const uint8_t bytes[64])
{
    memset(x, 0, sizeof(planes));
    for (size_t n = 0; n < 64; n += 8) {
        uint64_t eight = transpose(load64(bytes + n));
        for (int b = 0; b < 8; b++)
            x[b] |= (eight >> 8 * b & 0xff) << n;
    }
}

static void to_bytes(uint8_t bytes[64], const planes x)
{
    for (size_t n = 0; n < 64; n += 8) {
        uint64_t eight = 0;
        for (int b = 0; b < 8; b++)
            eight |= (x[b] >> n & 0xff) << 8 * b;
        store64(bytes + n, transpose(eight));
    }
}

/* Modulo X^8 + X^4 + X^3 + X + 1. */
static inline void reduce(planes r, uint64_t wide[15])
{
    UNROLLED
    for (int b = 6; b >= 0; b--) {
        wide[b + 4] ^= wide[b + 8];
        wide[b + 3] ^= wide[b + 8];
        wide[b + 1] ^= wide[b + 8];
        wide[b] ^= wide[b + 8];
    }
    UNROLLED
    for (int b = 0; b < 8; b++)
        r[b] = wide[b];
}

static void multiply(planes r, const planes x, const planes y)
{
    uint64_t wide[15] = {0};
    UNROLLED
    for (int i = 0; i < 8; i++) {
        UNROLLED
        for (int j = 0; j < 8; j++)
            wide[i + j] ^= x[i] & y[j];
    }
    reduce(r, wide);
}

static void square(planes r, const planes x)
{
    uint64_t wide[15] = {0};
    UNROLLED
    for (size_t b = 0; b < 8; b++)
        wide[2 * b] = x[b];
    reduce(r, wide);
}

/* The inverse, as x^254, and then the affine map. */
static void sub_bytes(planes r, const planes x)
{
    planes x2, x3, x12, power;
    square(x2, x);
    multiply(x3, x2, x);
    square(x12, x3);
    square(x12, x12);
    multiply(power, x12, x3);
    for (int i = 0; i < 4; i++) /* from x^15 to x^240 */
        square(power, power);
    multiply(power, power, x12);
    multiply(power, power, x2);
    UNROLLED
    for (int b = 0; b < 8; b++) {
        r[b] = power[b] ^ power[(b + 4) % 8] ^ power[(b + 5) % 8] ^ power[(b + 6) % 8] ^ power[(b + 7) % 8];
        r[b] ^= -(uint64_t)(0x63 >> b & 1);
    }
}

static uint64_t shift_rows(uint64_t plane)
{
    uint64_t shifted = 0;
    UNROLLED
    for (int row = 0; row < 4; row++) {
        uint64_t bits = plane & EACH_BLOCK(0x1111) << row, staying = EACH_BLOCK(0xffff >> 4 * row);
        shifted |= (bits >> 4 * row & staying) | (bits << (16 - 4 * row) & ~staying);
    }
    return shifted;
}

/* Each byte takes the value of the next one in its column. */
static uint64_t next_row(uint64_t plane)
{
    return (plane >> 1 & EACH_BLOCK(0x7777)) | (plane << 3 & EACH_BLOCK(0x8888));
}

/* 2 x0 + 3 x1 + x2 + x3 = 2 (x0 + x1) + x1 + (x2 + x3). */
static void mix_columns(planes x)
{
    uint64_t wide[15] = {0};
    for (int b = 0; b < 8; b++) {
        uint64_t pair = x[b] ^ next_row(x[b]);
        wide[b] ^= next_row(x[b]) ^ next_row(next_row(pair));
        wide[b + 1] = pair;
    }
    reduce(x, wide);
}

static void encrypt(uint8_t blocks[64], const uint64_t *schedule)
{
    planes x;
    to_planes(x, blocks);
    for (size_t round = 0; round <= 10; round++) {
        if (round > 0) {
            sub_bytes(x, x);
            for (int b = 0; b < 8; b++)
                x[b] = shift_rows(x[b]);
        }
        if (round > 0 && round < 10)
            mix_columns(x);
        for (size_t b = 0; b < 8; b++)
            x[b] ^= schedule[8 * round + b];
    }
    to_bytes(blocks, x);
}

/* The schedule is the planes of the eleven round keys, each key four times over. */
OWN_FRAME void expand(uint64_t *schedule, const uint8_t key[16])
{
    static const uint8_t round_constants[10] = {1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36};
    uint8_t copies[64];
    for (size_t n = 0; n < 64; n++)
        copies[n] = key[n % 16];
    to_planes(schedule, copies);
    for (int round = 0; round < 10; round++, schedule += 8) {
        planes substituted;
        sub_bytes(substituted, schedule);
        for (int b = 0; b < 8; b++) {
            uint64_t last_column = next_row(substituted[b]) >> 12 & EACH_BLOCK(0xf);
            uint64_t plane = schedule[b] ^ last_column ^ EACH_BLOCK(round_constants[round] >> b & 1);
            plane ^= plane << 4 & EACH_BLOCK(0xfff0); /* each column takes in all those before it */
            schedule[8 + b] = plane ^ (plane << 8 & EACH_BLOCK(0xff00));
        }
    }
}

OWN_FRAME void xor_stream(uint8_t *out, const uint8_t *in, size_t len, const uint64_t *schedule,
                          const uint8_t counter[16], const uint8_t tweak[16])
{
    uint8_t next[16], mask[16], blocks[64];
    memcpy(next, counter, 16);
    memcpy(mask, tweak, 16);
    for (size_t done = 0; done < len; done += 64) {
        for (size_t n = 0; n < 64; n += 16) {
            for (size_t i = 0; i < 16; i++)
                blocks[n + i] = next[i] ^ mask[i];
            store32(next + 12, reverse32(reverse32(load32(next + 12)) + 1));
        }
        encrypt(blocks, schedule);
        for (size_t n = 0; n < 64 && n < len - done; n++)
            out[done + n] = in[done + n] ^ blocks[n] ^ mask[n % 16];
    }
}

void qk_aes128_expand_ref(uint64_t schedule[176], const uint8_t key[16])
{
    expand(schedule, key);
    wipe_frames(FRAME_BYTES);
}

void qk_aes128_xor_ref(uint8_t *out, const uint8_t *in, size_t len, const uint64_t schedule[176],
                       const uint8_t counter[16], const uint8_t tweak[16])
{
    xor_stream(out, in, len, schedule, counter, tweak);
    wipe_frames(FRAME_BYTES);
}

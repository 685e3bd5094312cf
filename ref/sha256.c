/* SHA-256, as in FIPS 180-4. */
#include "sha256.h"

#include "bytes.h"

static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static uint32_t rotr(uint32_t x, int n)
{
    return rotate32(x, 32 - n);
}

static void compress(uint32_t state[8], const uint32_t block[16])
{
    uint32_t w[64], v[8];
    memcpy(w, block, 64);
    memcpy(v, state, 32);
    for (int t = 16; t < 64; t++) {
        uint32_t x = w[t - 15], y = w[t - 2];
        w[t] = w[t - 16] + (rotr(x, 7) ^ rotr(x, 18) ^ x >> 3) + w[t - 7] + (rotr(y, 17) ^ rotr(y, 19) ^ y >> 10);
    }
    /* Nothing moves: a to h stand one place earlier in v at each round. */
#pragma GCC unroll 8
    for (unsigned t = 0; t < 64; t++) {
        uint32_t a = v[(0 - t) % 8], b = v[(1 - t) % 8], c = v[(2 - t) % 8], *d = &v[(3 - t) % 8];
        uint32_t e = v[(4 - t) % 8], f = v[(5 - t) % 8], g = v[(6 - t) % 8], *h = &v[(7 - t) % 8];
        *h += (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + round_constants[t] + w[t];
        *d += *h;
        *h += (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    }
    for (int i = 0; i < 8; i++)
        state[i] += v[i];
    wipe(v, sizeof v);
    wipe(w, sizeof w);
}

void qk_sha256_blocks_ref(uint32_t state[8], const uint8_t *m, size_t blocks)
{
    uint32_t block[16];
    for (; blocks > 0; blocks--, m += 64) {
        for (size_t i = 0; i < 16; i++)
            block[i] = reverse32(load32(m + 4 * i));
        compress(state, block);
    }
    wipe(block, sizeof block);
}

void qk_sha256_compress_ref(uint32_t *states, const uint32_t *blocks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        compress(states + 8 * i, blocks + 16 * i);
}

void qk_sha256_chains_ref(uint32_t *chains, size_t count, const uint32_t start[8], unsigned steps)
{
    uint32_t state[8], block[16] = {[15] = 8 * (64 + 22 + 16)};
    for (; count > 0; count--, chains += 12) {
        uint32_t *value = chains + 8;
        for (unsigned step = 0; step < steps; step++) {
            memcpy(block, chains, 20);
            block[5] = (chains[5] & 0xffff0000) | value[0] >> 16;
            for (int i = 0; i < 3; i++)
                block[6 + i] = value[i] << 16 | value[i + 1] >> 16;
            block[9] = value[3] << 16 | 0x8000;
            memcpy(state, start, sizeof state);
            compress(state, block);
            memcpy(value, state, 16);
            chains[5] += 0x10000;
        }
    }
    wipe(state, sizeof state);
    wipe(block, sizeof block);
}

void qk_sha256_abreast_ref(uint32_t *states, const uint8_t *m, size_t stride, size_t blocks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        qk_sha256_blocks_ref(states + 8 * i, m + stride * i, blocks);
}

static void hash_each(uint8_t *digests, const uint8_t *m, size_t len, size_t count)
{
    uint32_t state[8];
    uint8_t padded[128] = {0};
    size_t blocks = len / 64 + 1;
    padded[len] = 0x80;
    store32(padded + 64 * blocks - 4, reverse32((uint32_t)(8 * len)));
    for (; count > 0; count--, digests += 32, m += len) {
        memcpy(padded, m, len);
        sha256_start(state);
        qk_sha256_blocks_ref(state, padded, blocks);
        sha256_digest(digests, state);
    }
    wipe(state, sizeof state);
    wipe(padded, sizeof padded);
}

void qk_sha256_hash32_ref(uint8_t *digests, const uint8_t *m, size_t count)
{
    hash_each(digests, m, 32, count);
}

void qk_sha256_hash64_ref(uint8_t *digests, const uint8_t *m, size_t count)
{
    hash_each(digests, m, 64, count);
}

/* Four SHA-256 hashes on interleaved words. */
#include "sha256.h"

void qk_sha256x4_interleave_ref(uint32_t *columns, const uint8_t *m, size_t len)
{
    for (size_t i = 0; i < len; i++)
        columns[i] = reverse32(load32(m + i % 4 * len + i / 4 * 4));
}

void qk_sha256x4_deinterleave_ref(uint8_t *m, const uint32_t *columns, size_t len)
{
    for (size_t i = 0; i < len; i++)
        store32(m + i % 4 * len + i / 4 * 4, reverse32(columns[i]));
}

void qk_sha256x4_compress_ref(uint32_t state[32], const uint32_t block[64])
{
    uint32_t states[32], blocks[64];
    for (size_t i = 0; i < 32; i++)
        states[i % 4 * 8 + i / 4] = state[i];
    for (size_t i = 0; i < 64; i++)
        blocks[i % 4 * 16 + i / 4] = block[i];
    qk_sha256_compress_ref(states, blocks, 4);
    for (size_t i = 0; i < 32; i++)
        state[i] = states[i % 4 * 8 + i / 4];
    wipe(states, sizeof states);
    wipe(blocks, sizeof blocks);
}

void qk_sha256x4_hash32_ref(uint32_t digests[32], const uint32_t m[32])
{
    uint8_t bytes[4 * 32];
    qk_sha256x4_deinterleave_ref(bytes, m, 32);
    qk_sha256_hash32_ref(bytes, bytes, 4);
    qk_sha256x4_interleave_ref(digests, bytes, 32);
    wipe(bytes, sizeof bytes);
}

void qk_sha256x4_hash64_ref(uint32_t digests[32], const uint32_t m[64])
{
    uint8_t bytes[4 * 64];
    qk_sha256x4_deinterleave_ref(bytes, m, 64);
    qk_sha256_hash64_ref(bytes, bytes, 4);
    qk_sha256x4_interleave_ref(digests, bytes, 32);
    wipe(bytes, sizeof bytes);
}

/* Batches of any size, over kernels that fill all their lanes. */
#include "glue/core/kernels.h"
#include "sha256.h"

size_t qk_sha256_lanes(void)
{
    return LANES(VARIANT_FOR(qk_sha256_compress, SIZE_MAX));
}

static void compress_one(uint32_t state[8], const uint32_t block[16])
{
    uint8_t bytes[64];
    for (size_t i = 0; i < 16; i++)
        store32(bytes + 4 * i, reverse32(block[i]));
    qk_sha256_blocks(state, bytes, 1);
    wipe(bytes, sizeof bytes);
}

void qk_sha256_compress(uint32_t (*states)[8], uint32_t (*blocks)[16], size_t count)
{
    size_t variant = VARIANT_FOR(qk_sha256_compress, count), lanes = LANES(variant);
    size_t rest = count & (lanes - 1), whole = count - rest;
    if (whole > 0)
        KERNEL_OF(variant, qk_sha256_compress, (uint32_t *)states, (const uint32_t *)blocks, whole);
    if (rest > 2) {
        struct {
            uint32_t states[8 * QK_SHA256_MOST_LANES], blocks[16 * QK_SHA256_MOST_LANES];
        } filled = {{0}, {0}};
        memcpy(filled.states, states + whole, rest * sizeof *states);
        memcpy(filled.blocks, blocks + whole, rest * sizeof *blocks);
        KERNEL_OF(variant, qk_sha256_compress, filled.states, filled.blocks, lanes);
        memcpy(states + whole, filled.states, rest * sizeof *states);
        wipe(&filled, sizeof filled);
    } else {
        for (size_t i = whole; i < count; i++)
            compress_one(states[i], blocks[i]);
    }
}

void qk_sha256_chains(qk_sha256_chain *chains, size_t count, const uint32_t start[8], unsigned steps)
{
    size_t variant = VARIANT_FOR(qk_sha256_compress, count), lanes = LANES(variant);
    size_t rest = count & (lanes - 1), whole = count - rest;
    if (steps == 0)
        return;
    if (whole > 0)
        KERNEL_OF(variant, qk_sha256_chains, (uint32_t *)chains, whole, start, steps);
    if (rest > 0) {
        uint32_t filled[12 * QK_SHA256_MOST_LANES] = {0};
        memcpy(filled, chains + whole, rest * sizeof *chains);
        KERNEL_OF(variant, qk_sha256_chains, filled, lanes, start, steps);
        memcpy(chains + whole, filled, rest * sizeof *chains);
        wipe(filled, sizeof filled);
    }
}

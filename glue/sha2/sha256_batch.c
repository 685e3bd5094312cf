/* Batches of any size, over kernels that fill all their lanes. */
#include "glue/core/guard.h"
#include "glue/core/kernels.h"
#include "sha256.h"

size_t qk_sha256_lanes(size_t count)
{
    (void)count; /* no row of some targets asks for it */
    return LANES(VARIANT_FOR(qk_sha256_compress, count));
}

static void compress_one(uint32_t state[8], const uint32_t block[16])
{
    uint8_t bytes[64];
    for (size_t i = 0; i < 16; i++)
        store32(bytes + 4 * i, reverse32(block[i]));
    qk_sha256_blocks(state, bytes, 1);
    wipe(bytes, sizeof bytes);
}

/* Wide lanes pay once two thirds of them are in use. What they leave over may go to a narrower kernel. */
INLINE size_t variant_for(size_t count)
{
    (void)count;
    return VARIANT_FOR(qk_sha256_compress, count + count / 2 + 1);
}

OWN_FRAME void compress_few(uint32_t (*states)[8], uint32_t (*blocks)[16], size_t count, size_t variant)
{
    uint32_t filled[(8 + 16) * QK_SHA256_MOST_LANES];
    size_t lanes = LANES(variant);
    memset(filled, 0, lanes * (sizeof *states + sizeof *blocks));
    memcpy(filled, states, count * sizeof *states);
    memcpy(filled + 8 * lanes, blocks, count * sizeof *blocks);
    KERNEL_OF(variant, qk_sha256_compress, filled, filled + 8 * lanes, lanes);
    memcpy(states, filled, count * sizeof *states);
    wipe(filled, lanes * (sizeof *states + sizeof *blocks));
}

void qk_sha256_compress(uint32_t (*states)[8], uint32_t (*blocks)[16], size_t count)
{
    for (size_t done = 0; count > 0; states += done, blocks += done, count -= done) {
        size_t variant = variant_for(count);
        done = count & -LANES(variant);
        if (done > 0) {
            KERNEL_OF(variant, qk_sha256_compress, (uint32_t *)states, (const uint32_t *)blocks, done);
        } else if (count > 2) {
            compress_few(states, blocks, count, variant);
            done = count;
        } else {
            compress_one(*states, *blocks);
            done = 1;
        }
    }
}

OWN_FRAME void run_few_chains(qk_sha256_chain *chains, size_t count, const uint32_t start[8], unsigned steps,
                              size_t variant)
{
    uint32_t filled[12 * QK_SHA256_MOST_LANES];
    size_t lanes = LANES(variant);
    memset(filled, 0, lanes * sizeof *chains);
    memcpy(filled, chains, count * sizeof *chains);
    KERNEL_OF(variant, qk_sha256_chains, filled, lanes, start, steps);
    memcpy(chains, filled, count * sizeof *chains);
    wipe(filled, lanes * sizeof *chains);
}

void qk_sha256_chains(qk_sha256_chain *chains, size_t count, const uint32_t start[8], unsigned steps)
{
    if (steps == 0)
        return;
    for (size_t done = 0; count > 0; chains += done, count -= done) {
        size_t variant = variant_for(count);
        done = count & -LANES(variant);
        if (done > 0) {
            KERNEL_OF(variant, qk_sha256_chains, (uint32_t *)chains, done, start, steps);
        } else {
            run_few_chains(chains, count, start, steps, variant);
            done = count;
        }
    }
}

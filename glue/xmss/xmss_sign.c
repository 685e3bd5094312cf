/* XMSS signing: the first part of each chain, and a path from the stored tree. Branches follow the message's digest,
 * which every verifier computes too. */
#include "glue/core/guard.h"
#include "xmss.h"

static void draw_r(uint8_t r[NODE_BYTES], const uint8_t key[NODE_BYTES], uint32_t index)
{
    uint8_t input[96] = {[31] = HASH_PRF};
    memcpy(input + 32, key, NODE_BYTES);
    store32(input + 92, reverse32(index));
    qk_sha256(r, input, sizeof input);
}

OWN_FRAME void sign_with_leaf(uint8_t *sig, const uint8_t *m, size_t len, uint32_t index, const uint8_t root[NODE_BYTES],
                              const uint8_t seed[96])
{
    static const uint8_t first_steps[CHAINS];
    uint8_t r[NODE_BYTES], digits[CHAINS];
    xmss_node values[CHAINS];
    xmss_seeds seeds;
    qk_xmss_seed(&seeds, seed + SEED_PUBLIC, seed + SEED_SECRET);
    draw_r(r, seed + SEED_PRF, index);
    qk_xmss_digits(digits, r, root, index, m, len);
    for (uint32_t i = 0; i < CHAINS; i += BATCH)
        qk_xmss_draw_secrets(values + i, &seeds, (xmss_address){{CHAIN_STEP, index, i, 0}}, CHAIN,
                             CHAINS - i < BATCH ? CHAINS - i : BATCH);
    qk_xmss_walk(values, &seeds, index, first_steps, digits);

    store32(sig + SIG_INDEX, reverse32(index));
    memcpy(sig + SIG_R, r, NODE_BYTES);
    for (size_t i = 0; i < CHAINS; i++)
        xmss_store(sig + SIG_CHAINS + NODE_BYTES * i, &values[i]);
}

/* Parts of different keys would spend an index on a signature that nobody accepts. */
static int belong_together(const uint8_t *tree, unsigned height, const uint8_t pub[68], const uint8_t seed[96])
{
    return verdict(difference(pub + PUB_SEED, seed + SEED_PUBLIC, NODE_BYTES) | difference(pub + PUB_SEED, tree, NODE_BYTES) |
                   difference(pub + PUB_ROOT, tree + xmss_node_offset(height, height, 0), NODE_BYTES)) == 0;
}

int qk_xmss_sign(uint8_t *sig, const uint8_t *m, size_t len, uint32_t index, const uint8_t *tree, const uint8_t pub[68],
                 const uint8_t seed[96])
{
    unsigned height = xmss_height(reverse32(load32(pub + PUB_TYPE)));
    if (height == 0 || index >> height != 0 || overlap(sig, QK_XMSS_BYTES(height), tree, QK_XMSS_TREE_BYTES(height)) ||
        !belong_together(tree, height, pub, seed))
        return -1;
    sign_with_leaf(sig, m, len, index, pub + PUB_ROOT, seed);
    wipe_frames(STACK_USED);
    for (unsigned z = 0; z < height; z++)
        memcpy(sig + SIG_PATH + (size_t)NODE_BYTES * z, tree + xmss_node_offset(height, z, (index >> z) ^ 1), NODE_BYTES);
    return 0;
}

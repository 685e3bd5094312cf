/* XMSS keys that are cheap to make: the tree holds only the path of one index, and that is random. The root comes from
 * the standard's definitions, one plain hash at a time. */
#ifndef XMSS_KEYS_H
#define XMSS_KEYS_H

#include "glue/xmss/xmss.h"
#include "harness.h"

typedef struct {
    uint8_t seed[96], pub[68];
    uint8_t *tree; /* the caller's */
} xmss_key;

static inline void put_plain_address(uint8_t bytes[32], xmss_address address, uint32_t key_or_mask)
{
    memset(bytes, 0, 12);
    for (size_t i = 0; i < 4; i++)
        store32(bytes + 12 + 4 * i, reverse32(address.words[i]));
    store32(bytes + 28, reverse32(key_or_mask));
}

/* F for one value, and H for two. out may be among them. */
static inline void plain_masked_hash(uint8_t out[32], const uint8_t seed[96], xmss_address address, const uint8_t *values,
                                     uint32_t count)
{
    uint8_t drawing[96] = {[31] = 3}, input[128] = {[31] = (uint8_t)(count - 1)};
    memcpy(drawing + 32, seed + 64, 32);
    for (size_t part = 0; part <= count; part++) {
        put_plain_address(drawing + 64, address, (uint32_t)part);
        qk_sha256(input + 32 + 32 * part, drawing, sizeof drawing);
    }
    for (size_t i = 0; i < (size_t)32 * count; i++)
        input[64 + i] ^= values[i];
    qk_sha256(out, input, 64 + (size_t)32 * count);
}

static inline void plain_leaf(uint8_t leaf[32], const uint8_t seed[96], uint32_t index)
{
    uint8_t nodes[CHAINS][32], input[128] = {[31] = 4};
    memcpy(input + 32, seed, 32);
    memcpy(input + 64, seed + 64, 32);
    for (uint32_t i = 0; i < CHAINS; i++) {
        put_plain_address(input + 96, (xmss_address){{0, index, i, 0}}, 0);
        qk_sha256(nodes[i], input, sizeof input);
        for (uint32_t step = 0; step < 15; step++)
            plain_masked_hash(nodes[i], seed, (xmss_address){{0, index, i, step}}, nodes[i], 1);
    }
    for (uint32_t width = CHAINS, z = 0; width > 1; width = (width + 1) / 2, z++) {
        for (uint32_t i = 0; i < width / 2; i++)
            plain_masked_hash(nodes[i], seed, (xmss_address){{1, index, z, i}}, (uint8_t *)nodes + (size_t)64 * i, 2);
        if (width % 2 == 1)
            memcpy(nodes[width / 2], nodes[width - 1], 32);
    }
    memcpy(leaf, nodes[0], 32);
}

static inline void make_key_for_one_index(xmss_key *key, uint32_t type, uint32_t index)
{
    unsigned height = xmss_height(type);
    randomize(key->seed, sizeof key->seed);
    plain_leaf(key->tree + xmss_node_offset(height, 0, index), key->seed, index);
    for (unsigned z = 0; z < height; z++, index /= 2) {
        randomize(key->tree + xmss_node_offset(height, z, index ^ 1), 32);
        plain_masked_hash(key->tree + xmss_node_offset(height, z + 1, index / 2), key->seed,
                          (xmss_address){{2, 0, z, index / 2}}, key->tree + xmss_node_offset(height, z, index & ~1U), 2);
    }
    memcpy(key->tree, key->seed + 64, 32);
    store32(key->pub, reverse32(type));
    memcpy(key->pub + 4, key->tree + 32, 32);
    memcpy(key->pub + 36, key->seed + 64, 32);
}

#endif

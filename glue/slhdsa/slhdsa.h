/* What signing and verification of SLH-DSA (FIPS 205) share: parameters, addresses and the hash functions.
 * Not part of the public interface. */
#ifndef QK_SLHDSA_H
#define QK_SLHDSA_H

#include "glue/sha2/sha256.h"
#include "qkern.h"

typedef struct {
    unsigned layers, height;          /* d and h' */
    unsigned fors_trees, fors_height; /* k and a */
} slh_parameters;

static const slh_parameters slh_128s = {7, 9, 14, 12}, slh_128f = {22, 3, 33, 6};

enum {
    NODE_BYTES = 16,
    CHAINS = 35, /* of a Winternitz key */
    MOST_FORS_TREES = 33,
    LONGEST_CONTEXT = 255,
    KEYS_AT_ONCE = 8,             /* the leaves of the smallest tree of Winternitz keys */
    BATCH = QK_SHA256_MOST_LANES, /* of FORS nodes. The smallest FORS tree has 64 leaves */
};

/* Any 16-byte value, as SHA-256 reads it. */
typedef struct {
    uint32_t words[4];
} slh_node;

/* Where in the hypertree the work is. */
typedef struct {
    uint32_t seeded[8]; /* SHA-256 after the block with the public seed, with which every hash begins */
    uint64_t tree;
    uint32_t layer, leaf;
} slh_place;

typedef enum { CHAIN_STEP, CHAIN_ENDS, TREE_NODE, FORS_NODE, FORS_ROOTS, CHAIN_SECRET, FORS_SECRET } slh_purpose;

/* A compressed address has 22 bytes. With our parameters each of its last three numbers is below 2^16. */
static inline void slh_set_purpose(uint32_t address[6], const slh_place *at, slh_purpose purpose)
{
    address[2] = (uint32_t)at->tree << 24 | (uint32_t)purpose << 16;
}

static inline void slh_set_chain(uint32_t address[6], uint32_t chain_or_height)
{
    address[4] = chain_or_height << 16;
}

static inline void slh_set_step(uint32_t address[6], uint32_t step_or_index)
{
    address[5] = step_or_index << 16;
}

static inline void slh_address(uint32_t address[6], const slh_place *at, slh_purpose purpose,
                               uint32_t leaf, uint32_t chain_or_height, uint32_t step_or_index)
{
    address[0] = at->layer << 24 | (uint32_t)(at->tree >> 40);
    address[1] = (uint32_t)(at->tree >> 8);
    slh_set_purpose(address, at, purpose);
    address[3] = leaf << 16;
    slh_set_chain(address, chain_or_height);
    slh_set_step(address, step_or_index);
}

/* To the leaf that signs the present tree's root. */
static inline void slh_ascend(slh_place *at, const slh_parameters *set)
{
    at->leaf = (uint32_t)at->tree & ((1U << set->height) - 1);
    at->tree >>= set->height;
    at->layer++;
}

static inline void slh_load(uint32_t words[4], const uint8_t bytes[NODE_BYTES])
{
    for (size_t i = 0; i < 4; i++)
        words[i] = reverse32(load32(bytes + 4 * i));
}

static inline void slh_store(uint8_t bytes[NODE_BYTES], const uint32_t words[4])
{
    for (size_t i = 0; i < 4; i++)
        store32(bytes + 4 * i, reverse32(words[i]));
}

static inline size_t at_most(size_t limit, size_t n)
{
    return n < limit ? n : limit;
}

/* A signature is R, then a secret and a path for each FORS tree, then chain values and a path for each layer. */
static inline size_t slh_fors_tree_bytes(const slh_parameters *set)
{
    return (size_t)NODE_BYTES * (1 + set->fors_height);
}

static inline size_t slh_layer_bytes(const slh_parameters *set)
{
    return (size_t)NODE_BYTES * (CHAINS + set->height);
}

typedef struct {
    const uint8_t *m, *context;
    size_t len, context_len;
} slh_message;

#pragma GCC visibility push(hidden)
void qk_slh_seed(slh_place *at, const uint8_t public_seed[NODE_BYTES]);

/* The standard's H and T for count <= BATCH inputs: out[i] is the hash, under address i, of the `width` nodes from
 * in[width * i] on. out may be in. The addresses are only read. For T, count <= KEYS_AT_ONCE. */
void qk_slh_hash(slh_node *out, const slh_place *at, uint32_t (*addresses)[6], const slh_node *in, size_t width,
                 size_t count);

/* The FORS public key of at->leaf. */
void qk_slh_join_roots(slh_node *key, const slh_place *at, const slh_node *roots, size_t count);

/* Feeds the message, in the frame of the standard's "pure" signing, to a hash. */
void qk_slh_absorb(qk_sha256_state *hash, const slh_message *message);

/* What the message selects: a leaf in layer 0, and under it a leaf of each FORS tree, numbered on across the trees. */
void qk_slh_select(slh_place *at, uint32_t *fors_leaves, const slh_parameters *set, const uint8_t r[NODE_BYTES],
                   const uint8_t pub[32], const slh_message *message);
#pragma GCC visibility pop

#endif

/* SLH-DSA verification: from the signature's values up to the root. Everything here is public. */
#include "glue/hashsig/winternitz.h"
#include "slhdsa.h"

enum { MOST_PATHS = BATCH };
typedef slh_node tree_node;

typedef struct {
    const slh_place *at;
    slh_purpose purpose;
    uint32_t owner; /* the leaf that FORS trees hang from, or 0 */
} climber;

static void load_node(slh_node *node, const uint8_t *bytes)
{
    slh_load(node->words, bytes);
}

static void join_pairs(slh_node *out, const climber *c, const slh_node *pairs, unsigned z, const uint32_t *leaves,
                       size_t count)
{
    uint32_t addresses[MOST_PATHS][6];
    for (size_t i = 0; i < count; i++)
        slh_address(addresses[i], c->at, c->purpose, c->owner, z, leaves[i] >> z);
    qk_slh_hash(out, c->at, addresses, pairs, 2, count);
}

#include "glue/hashsig/merkle_climb.h"

static void recover_fors_key(slh_node *key, const slh_place *at, const slh_parameters *set, const uint32_t *leaves,
                             const uint8_t *sig)
{
    slh_node roots[MOST_FORS_TREES];
    size_t stride = slh_fors_tree_bytes(set);
    for (size_t first = 0; first < set->fors_trees; first += BATCH) {
        const uint8_t *part = sig + first * stride;
        qk_sha256_chain secrets[BATCH];
        size_t count = at_most(BATCH, set->fors_trees - first);
        for (size_t i = 0; i < count; i++) {
            slh_address(secrets[i].address, at, FORS_NODE, at->leaf, 0, leaves[first + i]);
            slh_load(secrets[i].value, part + i * stride);
        }
        qk_sha256_chains(secrets, count, at->seeded, 1);
        for (size_t i = 0; i < count; i++)
            memcpy(&roots[first + i], secrets[i].value, NODE_BYTES);
        climb(roots + first, &(climber){at, FORS_NODE, at->leaf}, leaves + first, set->fors_height, part + NODE_BYTES,
              stride, count);
    }
    qk_slh_join_roots(key, at, roots, set->fors_trees);
}

enum { MOST_CHAIN_LANES = BATCH < 16 ? BATCH : 16 }; /* more would mostly stand idle */

typedef struct {
    qk_sha256_chain lanes[MOST_CHAIN_LANES];
    slh_node *ends;
    const slh_place *at;
    const uint8_t *digits, *sig;
} chain_work;

static void start_chain(chain_work *work, size_t lane, uint32_t chain)
{
    slh_address(work->lanes[lane].address, work->at, CHAIN_STEP, work->at->leaf, chain, work->digits[chain]);
    slh_load(work->lanes[lane].value, work->sig + (size_t)NODE_BYTES * chain);
}

static void advance_lanes(chain_work *work, size_t lanes, unsigned steps)
{
    qk_sha256_chains(work->lanes, lanes, work->at->seeded, steps);
}

static void end_chain(chain_work *work, size_t lane, uint32_t chain)
{
    memcpy(&work->ends[chain], work->lanes[lane].value, NODE_BYTES);
}

#include "glue/hashsig/chain_lanes.h"

/* Runs each chain from its digit to its end. */
static void finish_chains(slh_node ends[CHAINS], const slh_place *at, const uint8_t digits[CHAINS], const uint8_t *sig)
{
    chain_work work = {.ends = ends, .at = at, .digits = digits, .sig = sig};
    uint8_t lengths[CHAINS];
    for (size_t i = 0; i < CHAINS; i++)
        lengths[i] = (uint8_t)(LAST_STEP - digits[i]);
    run_chains(&work, qk_sha256_lanes(MOST_CHAIN_LANES), lengths);
}

/* Replaces the node that at->leaf has signed by the root of that leaf's tree. */
static void recover_root(slh_node *node, const slh_place *at, const slh_parameters *set, const uint8_t *sig)
{
    slh_node ends[CHAINS];
    uint8_t digits[CHAINS];
    uint32_t address[6];
    winternitz_digits(digits, node->words, 4);
    finish_chains(ends, at, digits, sig);
    slh_address(address, at, CHAIN_ENDS, at->leaf, 0, 0);
    qk_slh_hash(node, at, &address, ends, CHAINS, 1);
    climb(node, &(climber){at, TREE_NODE, 0}, &at->leaf, set->height, sig + (size_t)NODE_BYTES * CHAINS, 0, 1);
}

static int verify(const slh_parameters *set, const uint8_t *sig, const slh_message *message, const uint8_t pub[32])
{
    size_t fors_bytes = set->fors_trees * slh_fors_tree_bytes(set);
    uint32_t fors_leaves[MOST_FORS_TREES];
    slh_place at;
    slh_node node, root;
    if (message->context_len > LONGEST_CONTEXT)
        return -1;
    qk_slh_seed(&at, pub);
    qk_slh_select(&at, fors_leaves, set, sig, pub, message);
    recover_fors_key(&node, &at, set, fors_leaves, sig + NODE_BYTES);
    for (sig += NODE_BYTES + fors_bytes; at.layer < set->layers; sig += slh_layer_bytes(set)) {
        recover_root(&node, &at, set, sig);
        slh_ascend(&at, set);
    }
    slh_load(root.words, pub + NODE_BYTES);
    return qk_verify((const uint8_t *)&node, (const uint8_t *)&root, sizeof root);
}

int qk_slhdsa128s_verify(const uint8_t sig[QK_SLHDSA128S_BYTES], const uint8_t *m, size_t len,
                         const uint8_t *context, size_t contextlen, const uint8_t pub[32])
{
    return verify(&slh_128s, sig, &(slh_message){m, context, len, contextlen}, pub);
}

int qk_slhdsa128f_verify(const uint8_t sig[QK_SLHDSA128F_BYTES], const uint8_t *m, size_t len,
                         const uint8_t *context, size_t contextlen, const uint8_t pub[32])
{
    return verify(&slh_128f, sig, &(slh_message){m, context, len, contextlen}, pub);
}

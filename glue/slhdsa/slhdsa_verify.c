/* SLH-DSA verification: from the signature's values up to the root. Everything here is public. */
#include "slhdsa.h"
#include "winternitz.h"

/* Takes nodes[i], which is leaf leaves[i], to its root along the path at paths + i * stride, for count <= BATCH. */
static void climb(slh_node *nodes, const slh_place *at, slh_purpose purpose, const uint32_t *leaves, unsigned height,
                  const uint8_t *paths, size_t stride, size_t count)
{
    uint32_t addresses[BATCH][6], owner = purpose == FORS_NODE ? at->leaf : 0;
    slh_node pairs[2 * BATCH];
    for (unsigned z = 0; z < height; z++, paths += NODE_BYTES) {
        for (size_t i = 0; i < count; i++) {
            uint32_t side = leaves[i] >> z & 1;
            pairs[2 * i + side] = nodes[i];
            slh_load(pairs[2 * i + 1 - side].words, paths + i * stride);
            slh_address(addresses[i], at, purpose, owner, z + 1, leaves[i] >> (z + 1));
        }
        qk_slh_hash(nodes, at, addresses, pairs, 2, count);
    }
}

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
        climb(roots + first, at, FORS_NODE, leaves + first, set->fors_height, part + NODE_BYTES, stride, count);
    }
    qk_slh_join_roots(key, at, roots, set->fors_trees);
}

/* A counting sort: the chains with the lowest digits, which have the furthest to go, come first. */
static void order_by_digit(uint8_t order[CHAINS], const uint8_t digits[CHAINS])
{
    uint8_t place[LAST_STEP + 2] = {0};
    for (size_t i = 0; i < CHAINS; i++)
        place[digits[i] + 1]++;
    for (size_t digit = 1; digit <= LAST_STEP; digit++)
        place[digit] += place[digit - 1];
    for (size_t i = 0; i < CHAINS; i++)
        order[place[digits[i]]++] = (uint8_t)i;
}

/* Runs each chain from its digit to its end. A lane takes the next chain as soon as its own has ended, and as the
 * short chains come last, all lanes run dry at nearly the same step. */
static void finish_chains(slh_node ends[CHAINS], const slh_place *at, const uint8_t digits[CHAINS], const uint8_t *sig)
{
    enum { NUMBER, STEPS_LEFT }; /* the tags of a chain */
    enum { MOST_LANES = QK_SHA256_MOST_LANES < 16 ? QK_SHA256_MOST_LANES : 16 }; /* more would mostly stand idle */
    qk_sha256_chain lane[MOST_LANES] = {0};
    uint8_t order[CHAINS];
    size_t lanes = qk_sha256_lanes(MOST_LANES), started = 0;
    order_by_digit(order, digits);
    for (;;) {
        uint32_t steps = UINT32_MAX;
        for (qk_sha256_chain *chain = lane; chain < lane + lanes; chain++) {
            if (chain->tag[STEPS_LEFT] == 0 && started < CHAINS && digits[order[started]] < LAST_STEP) {
                size_t i = order[started++];
                slh_address(chain->address, at, CHAIN_STEP, at->leaf, (uint32_t)i, digits[i]);
                slh_load(chain->value, sig + NODE_BYTES * i);
                chain->tag[NUMBER] = (uint32_t)i;
                chain->tag[STEPS_LEFT] = LAST_STEP - digits[i];
            }
            if (chain->tag[STEPS_LEFT] > 0 && chain->tag[STEPS_LEFT] < steps)
                steps = chain->tag[STEPS_LEFT];
        }
        if (steps == UINT32_MAX)
            break;
        qk_sha256_chains(lane, lanes, at->seeded, steps);
        for (qk_sha256_chain *chain = lane; chain < lane + lanes; chain++) {
            if (chain->tag[STEPS_LEFT] == steps)
                memcpy(&ends[chain->tag[NUMBER]], chain->value, NODE_BYTES);
            if (chain->tag[STEPS_LEFT] > 0)
                chain->tag[STEPS_LEFT] -= steps;
        }
    }
    for (; started < CHAINS; started++) /* these were at their ends already */
        slh_load(ends[order[started]].words, sig + (size_t)NODE_BYTES * order[started]);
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
    climb(node, at, TREE_NODE, &at->leaf, set->height, sig + (size_t)NODE_BYTES * CHAINS, 0, 1);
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

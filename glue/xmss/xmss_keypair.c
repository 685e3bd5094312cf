/* XMSS key generation. Each lane makes a leaf of its own, so all do the same at every moment and none is ever idle. */
#include "glue/core/guard.h"
#include "glue/hashsig/winternitz.h"
#include "xmss.h"

enum {
    LEAF_HEIGHT = 7,     /* of the uneven tree that joins a leaf's chains */
    FRAME_OF_GROW = 128, /* at most */
};

typedef struct {
    uint8_t bytes[NODE_BYTES];
} tree_node;

typedef struct {
    xmss_seeds seeds;
    uint8_t *tree;
    unsigned height;
    uint32_t batch;
} forest;

OWN_FRAME void grow_chain(xmss_node ends[BATCH], const xmss_seeds *seeds, uint32_t first_leaf, uint32_t chain)
{
    xmss_lanes lanes;
    qk_xmss_clear_lanes(&lanes, BATCH);
    qk_xmss_draw_secrets(lanes.values, seeds, (xmss_address){{CHAIN_STEP, first_leaf, chain, 0}}, LEAF, BATCH);
    for (uint32_t i = 0; i < BATCH; i++)
        qk_xmss_aim_lane(&lanes, i, first_leaf + i, chain, 0);
    qk_xmss_advance(&lanes, BATCH, seeds, LAST_STEP);
    memcpy(ends, lanes.values, sizeof lanes.values);
}

/* One node of the tree over the chains, for a batch of leaves. A node without a right child is its left one. */
static void join_chains(xmss_node out[BATCH], const xmss_seeds *seeds, uint32_t first_leaf, /* NOLINT(*-recursion) */
                        unsigned z, uint32_t index)
{
    if (z == 0) {
        grow_chain(out, seeds, first_leaf, index);
        return;
    }
    join_chains(out, seeds, first_leaf, z - 1, 2 * index);
    if ((2 * index + 1) << (z - 1) < CHAINS) {
        xmss_node right[BATCH];
        join_chains(right, seeds, first_leaf, z - 1, 2 * index + 1);
        qk_xmss_join(out, seeds, (xmss_address){{LEAF_NODE, first_leaf, z - 1, index}}, LEAF, out, right, 1, BATCH);
    }
}

OWN_FRAME void grow_leaves(tree_node *out, const forest *f, uint32_t first)
{
    xmss_node leaves[BATCH];
    join_chains(leaves, &f->seeds, first, LEAF_HEIGHT, 0);
    for (size_t i = 0; i < BATCH; i++)
        xmss_store(out[i].bytes, &leaves[i]);
}

static tree_node *room_for_children(const forest *f, unsigned z, uint32_t first)
{
    return (tree_node *)(f->tree + xmss_node_offset(f->height, z - 1, 2 * first));
}

OWN_FRAME void join_children(tree_node *out, const forest *f, const tree_node *children, unsigned z, uint32_t first,
                             uint32_t count)
{
    xmss_node nodes[2 * BATCH];
    for (uint32_t i = 0; i < 2 * count; i++)
        xmss_load(&nodes[i], children[i].bytes);
    qk_xmss_join(nodes, &f->seeds, (xmss_address){{TREE_NODE, 0, z - 1, first}}, INDEX, nodes, nodes + 1, 2, count);
    for (size_t i = 0; i < count; i++)
        xmss_store(out[i].bytes, &nodes[i]);
}

#include "glue/hashsig/merkle_grow.h"

OWN_FRAME void fill_tree(uint8_t *tree, unsigned height, const uint8_t seed[96])
{
    forest f = {.tree = tree, .height = height, .batch = BATCH};
    qk_xmss_seed(&f.seeds, seed + SEED_PUBLIC, seed + SEED_SECRET);
    xmss_store(tree, &f.seeds.public_seed);
    grow((tree_node *)(tree + xmss_node_offset(height, height, 0)), &f, height, 0, 1);
}

void qk_xmss_grow(uint8_t *tree, unsigned height, const uint8_t seed[96])
{
    fill_tree(tree, height, seed);
    wipe_frames(STACK_USED + (size_t)FRAME_OF_GROW * height);
}

int qk_xmss_keypair(uint8_t pub[68], uint8_t *tree, unsigned height, const uint8_t seed[96])
{
    uint32_t type = 1;
    while (xmss_height(type) != 0 && xmss_height(type) != height)
        type++;
    if (xmss_height(type) == 0 || overlap(pub, 68, tree, QK_XMSS_TREE_BYTES(height)))
        return -1;
    qk_xmss_grow(tree, height, seed);
    store32(pub + PUB_TYPE, reverse32(type));
    memcpy(pub + PUB_ROOT, tree + xmss_node_offset(height, height, 0), NODE_BYTES);
    memcpy(pub + PUB_SEED, tree, NODE_BYTES);
    return 0;
}

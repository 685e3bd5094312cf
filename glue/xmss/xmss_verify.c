/* XMSS verification: from the signature's values up to the root. Everything here is public. */
#include "glue/hashsig/winternitz.h"
#include "xmss.h"

enum { MOST_PATHS = 1 };
typedef xmss_node tree_node;
typedef xmss_seeds climber;

static void load_node(xmss_node *node, const uint8_t *bytes)
{
    xmss_load(node, bytes);
}

static void join_pairs(xmss_node *out, const xmss_seeds *seeds, const xmss_node *pairs, unsigned z, const uint32_t *leaves,
                       size_t count)
{
    qk_xmss_join(out, seeds, (xmss_address){{TREE_NODE, 0, z - 1, leaves[0] >> z}}, INDEX, pairs, pairs + 1, 2, count);
}

#include "glue/hashsig/merkle_climb.h"

/* Joins the ends of a leaf's chains into nodes[0], row by row. An odd last node moves up as it is. */
static void join_chains(xmss_node nodes[CHAINS], const xmss_seeds *seeds, uint32_t leaf)
{
    for (size_t width = CHAINS, z = 0; width > 1; width = (width + 1) / 2, z++) {
        size_t parents = width / 2;
        for (size_t i = 0; i < parents; i += BATCH)
            qk_xmss_join(nodes + i, seeds, (xmss_address){{LEAF_NODE, leaf, (uint32_t)z, (uint32_t)i}}, INDEX, nodes + 2 * i,
                         nodes + 2 * i + 1, 2, parents - i < BATCH ? parents - i : BATCH);
        if (width % 2 == 1)
            nodes[parents] = nodes[width - 1];
    }
}

int qk_xmss_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t len, const uint8_t pub[68])
{
    unsigned height = xmss_height(reverse32(load32(pub + PUB_TYPE)));
    if (height == 0 || siglen != QK_XMSS_BYTES(height))
        return -1;
    uint32_t index = reverse32(load32(sig + SIG_INDEX));
    if (index >> height != 0)
        return -1;

    uint8_t digits[CHAINS], last_steps[CHAINS], root[NODE_BYTES];
    xmss_node nodes[CHAINS];
    xmss_seeds seeds;
    qk_xmss_seed(&seeds, pub + PUB_SEED, NULL);
    qk_xmss_digits(digits, sig + SIG_R, pub + PUB_ROOT, index, m, len);
    memset(last_steps, LAST_STEP, sizeof last_steps);
    for (size_t i = 0; i < CHAINS; i++)
        xmss_load(&nodes[i], sig + SIG_CHAINS + NODE_BYTES * i);
    qk_xmss_walk(nodes, &seeds, index, digits, last_steps);
    join_chains(nodes, &seeds, index);
    climb(nodes, &seeds, &index, height, sig + SIG_PATH, 0, 1);
    xmss_store(root, &nodes[0]);
    return qk_verify(root, pub + PUB_ROOT, NODE_BYTES);
}

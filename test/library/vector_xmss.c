/* The checks of the vector sets for XMSS. */
#include <stdlib.h>

#include "glue/xmss/xmss.h"
#include "vector_sets.h"

enum { SMALL_HEIGHT = 5 }; /* a tree that every target can grow, and grows quickly */

/* A whole key of height 10 takes 4.7 million compressions, and one of height 20 a thousand times that. */
static int can_afford_key(unsigned height)
{
#ifdef __x86_64__
    if (height == 10 && strcmp(qk_backend(), "ref") != 0)
        return 1;
#endif
    return with_long_cases && (height == 10 || strcmp(qk_backend(), "ref") != 0);
}

/* The lowest nodes of a path are those of a smaller tree from the same seed. */
static int grows_low_path(const uint8_t *seed, uint32_t index, const uint8_t *path)
{
    uint8_t *tree = zero_bytes(QK_XMSS_TREE_BYTES(SMALL_HEIGHT));
    qk_xmss_grow(tree, SMALL_HEIGHT, seed);
    for (unsigned z = 0; z < SMALL_HEIGHT; z++, path += NODE_BYTES)
        if (!equal(tree + xmss_node_offset(SMALL_HEIGHT, z, (index >> z) ^ 1), path, NODE_BYTES))
            return 0;
    return 1;
}

/* All that signing with this index reads of a tree. */
static void plant_path(uint8_t *tree, unsigned height, const uint8_t *pub, uint32_t index, const uint8_t *path)
{
    memcpy(tree, pub + PUB_SEED, NODE_BYTES);
    memcpy(tree + xmss_node_offset(height, height, 0), pub + PUB_ROOT, NODE_BYTES);
    for (unsigned z = 0; z < height; z++, path += NODE_BYTES)
        memcpy(tree + xmss_node_offset(height, z, (index >> z) ^ 1), path, NODE_BYTES);
}

static const char *check_with_tree(const field *f, uint8_t *tree, unsigned height)
{
    static unsigned small_trees;
    const uint8_t *seed = f[0].bytes, *pub = f[1].bytes, *path = f[4].bytes + SIG_PATH;
    uint32_t index = (uint32_t)f[2].number;
    uint8_t *sig = zero_bytes(f[4].len), made[68];
    if (can_afford_key(height)) {
        if (qk_xmss_keypair(made, tree, height, seed) != 0 || !equal(made, pub, sizeof made))
            return "wrong public key";
    } else {
        if (index >> SMALL_HEIGHT == 0 && small_trees++ < 3 && !grows_low_path(seed, index, path))
            return "wrong leaves";
        plant_path(tree, height, pub, index, path);
    }
    if (qk_xmss_sign(sig, f[3].bytes, f[3].len, index, tree, pub, seed) != 0)
        return "the call was refused";
    if (!equal(sig, f[4].bytes, f[4].len))
        return "wrong signature";
    return qk_xmss_verify(sig, f[4].len, f[3].bytes, f[3].len, pub) == 0 ? NULL : "the signature was rejected";
}

/* Where the whole key takes too long, the case's own path stands in for the tree. */
const char *check_xmss(const field *f, int variant)
{
    unsigned height = xmss_height(reverse32(load32(f[1].bytes + PUB_TYPE)));
    (void)variant;
    if (height == 0 || f[4].len != QK_XMSS_BYTES(height) || f[2].number >> height != 0)
        return "malformed: pk must have type 1, 2 or 3, and sig and counter must fit its height";
    uint8_t *tree = calloc(1, QK_XMSS_TREE_BYTES(height));
    const char *wrong = tree != NULL ? check_with_tree(f, tree, height) : "no memory for the tree";
    free(tree);
    return wrong;
}

const char *check_xmss_verify(const field *f, int variant)
{
    int result = qk_xmss_verify(f[2].bytes, f[2].len, f[1].bytes, f[1].len, f[0].bytes);
    (void)variant;
    if (f[3].number)
        return result == 0 ? NULL : "the signature was rejected";
    return result == -1 ? NULL : "a forgery was accepted";
}

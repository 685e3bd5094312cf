/* What key generation, signing and verification of XMSS (RFC 8391, NIST SP 800-208) share: the layouts and the hash
 * functions, which take up to BATCH inputs at once. Not part of the public interface. */
#ifndef QK_XMSS_H
#define QK_XMSS_H

#include "glue/sha2/sha256.h"
#include "qkern.h"

enum {
    NODE_BYTES = 32,
    CHAINS = 67, /* of a Winternitz key */
    BATCH = QK_SHA256_MOST_LANES,
    STACK_USED = 5 * 1024 + 768 * BATCH,
};

/* Where the parts of a seed, a public key and a signature begin. */
enum { SEED_SECRET = 0, SEED_PRF = 32, SEED_PUBLIC = 64 };
enum { PUB_TYPE = 0, PUB_ROOT = 4, PUB_SEED = 36 };
enum { SIG_INDEX = 0, SIG_R = 4, SIG_CHAINS = 36, SIG_PATH = SIG_CHAINS + NODE_BYTES * CHAINS };

/* The number with which each kind of hash begins. */
typedef enum { HASH_STEP, HASH_JOIN, HASH_MESSAGE, HASH_PRF, HASH_SECRET } xmss_hash;

/* Any 32-byte value, as SHA-256 reads it. */
typedef struct {
    uint32_t words[8];
} xmss_node;

/* Words 3 to 6 of an address. For a join, the height is that of the children and the index that of the parent. */
typedef struct {
    uint32_t words[4];
} xmss_address;
typedef enum { PURPOSE, LEAF, CHAIN, STEP, HEIGHT = CHAIN, INDEX = STEP } xmss_word;
enum { CHAIN_STEP, LEAF_NODE, TREE_NODE }; /* the purposes */

/* The public seed, and SHA-256 after the first block of the hashes that begin with a seed. */
typedef struct {
    xmss_node public_seed, after_public_seed, after_secret_seed;
} xmss_seeds;

/* Chains on their way. Most words of the blocks never change, so they stay from step to step. */
typedef struct {
    xmss_node values[BATCH];
    uint32_t addresses[2 * BATCH][16]; /* of each lane's key and mask */
    uint32_t keyed[BATCH][16], masked[BATCH][16];
} xmss_lanes;

static inline void xmss_load(xmss_node *node, const uint8_t bytes[NODE_BYTES])
{
    for (size_t i = 0; i < 8; i++)
        node->words[i] = reverse32(load32(bytes + 4 * i));
}

static inline void xmss_store(uint8_t bytes[NODE_BYTES], const xmss_node *node)
{
    sha256_digest(bytes, node->words);
}

/* The height of the parameter set with this type code, or 0. */
static inline unsigned xmss_height(uint32_t type)
{
    return type == 1 ? 10 : type == 2 ? 16 : type == 3 ? 20 : 0;
}

/* A stored tree is the public seed, the root, and then each lower row from left to right. */
static inline size_t xmss_node_offset(unsigned height, unsigned z, uint32_t index)
{
    return NODE_BYTES * (((size_t)1 << (height - z)) + index);
}

#pragma GCC visibility push(hidden)
/* A verifier has no secret seed, and passes NULL. */
void qk_xmss_seed(xmss_seeds *seeds, const uint8_t public_seed[NODE_BYTES], const uint8_t *secret_seed);

/* In these two, item i has the address `first` with i added to its word `counting`. out may be left. */
void qk_xmss_draw_secrets(xmss_node *out, const xmss_seeds *seeds, xmss_address first, xmss_word counting, size_t count);
void qk_xmss_join(xmss_node *out, const xmss_seeds *seeds, xmss_address first, xmss_word counting, const xmss_node *left,
                  const xmss_node *right, size_t stride, size_t count);

/* Clearing readies the first `count` lanes. A chain then needs its value and the address of its next step. */
void qk_xmss_clear_lanes(xmss_lanes *lanes, size_t count);
void qk_xmss_aim_lane(xmss_lanes *lanes, size_t lane, uint32_t leaf, uint32_t chain, uint32_t step);
void qk_xmss_advance(xmss_lanes *lanes, size_t count, const xmss_seeds *seeds, unsigned steps);

/* Takes each chain of one leaf from step from[i] to step to[i]. */
void qk_xmss_walk(xmss_node values[CHAINS], const xmss_seeds *seeds, uint32_t leaf, const uint8_t from[CHAINS],
                  const uint8_t to[CHAINS]);

/* What leaf `index` signs. */
void qk_xmss_digits(uint8_t digits[CHAINS], const uint8_t r[NODE_BYTES], const uint8_t root[NODE_BYTES], uint32_t index,
                    const uint8_t *m, size_t len);

/* Key generation's work: fills a tree of any height that has BATCH leaves or more, and wipes the stack. */
void qk_xmss_grow(uint8_t *tree, unsigned height, const uint8_t seed[96]);
#pragma GCC visibility pop

#endif

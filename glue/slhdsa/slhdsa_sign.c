/* SLH-DSA key generation and signing. Both grow whole trees, a batch of nodes at a time so that the lanes are full, and a
 * signature is what a signer picks up on the way. Branches follow the message's digest and the trees' roots, which
 * every verifier computes too. */
#include "glue/core/guard.h"
#include "glue/hashsig/winternitz.h"
#include "slhdsa.h"

enum {
    STACK_USED = 28 * 1024,
    MOST_HEIGHT = 9,
    MOST_FORS_HEIGHT = 12,
    ALL_CHAINS = KEYS_AT_ONCE * CHAINS,
    PADDED_CHAINS = (ALL_CHAINS + QK_SHA256_MOST_LANES - 1) & -QK_SHA256_MOST_LANES,
};

typedef struct {
    slh_place at;
    slh_node secret_seed;
    slh_purpose purpose; /* TREE_NODE for one tree of Winternitz keys, FORS_NODE for the FORS trees side by side */
    unsigned height;
    const uint32_t *signers; /* for each tree, the leaf that signs */
    uint8_t digits[CHAINS];  /* what a Winternitz key signs */
    uint8_t *sig;            /* NULL if only the root is wanted. Each tree gets `values` nodes, then a path */
    size_t values;
    uint32_t batch;
    slh_node *children; /* two batches for each height */
} forest;

typedef slh_node tree_node;

static uint8_t *part_of_signature(const forest *f, size_t tree, size_t node)
{
    return f->sig + NODE_BYTES * (tree * (f->values + f->height) + node);
}

/* One step from here gives a secret. The last two numbers of the address are still 0. */
static qk_sha256_chain at_secret_seed(const forest *f, slh_purpose purpose, uint32_t leaf)
{
    qk_sha256_chain chain = {0};
    slh_address(chain.address, &f->at, purpose, leaf, 0, 0);
    memcpy(chain.value, &f->secret_seed, NODE_BYTES);
    return chain;
}

OWN_FRAME void grow_fors_leaves(slh_node out[BATCH], const forest *f, uint32_t first)
{
    qk_sha256_chain leaves[BATCH], start = at_secret_seed(f, FORS_SECRET, f->at.leaf);
    uint32_t tree = first >> f->height, signer = f->signers[tree] - first;
    for (uint32_t i = 0; i < BATCH; i++) {
        leaves[i] = start;
        slh_set_step(leaves[i].address, first + i);
    }
    qk_sha256_chains(leaves, BATCH, f->at.seeded, 1);
    if (signer < BATCH)
        slh_store(part_of_signature(f, tree, 0), leaves[signer].value);
    for (uint32_t i = 0; i < BATCH; i++) {
        slh_set_purpose(leaves[i].address, &f->at, FORS_NODE);
        slh_set_step(leaves[i].address, first + i);
    }
    qk_sha256_chains(leaves, BATCH, f->at.seeded, 1);
    for (size_t i = 0; i < BATCH; i++)
        memcpy(&out[i], leaves[i].value, NODE_BYTES);
}

/* Runs KEYS_AT_ONCE keys' chains to their ends. The lanes that hold a chain of key `signer` go step by step, so that its
 * signature costs no hash of its own. */
static void run_and_sign(qk_sha256_chain *chains, size_t count, const forest *f, size_t signer)
{
    size_t lanes = qk_sha256_lanes(count), own = CHAINS * signer;
    size_t from = own & -lanes, to = (own + CHAINS + lanes - 1) & -lanes;
    qk_sha256_chains(chains, from, f->at.seeded, LAST_STEP);
    qk_sha256_chains(chains + to, count - to, f->at.seeded, LAST_STEP);
    for (unsigned step = 0; step <= LAST_STEP; step++) {
        for (size_t i = 0; i < CHAINS; i++)
            if (f->digits[i] == step)
                slh_store(part_of_signature(f, 0, i), chains[own + i].value);
        if (step < LAST_STEP)
            qk_sha256_chains(chains + from, to - from, f->at.seeded, 1);
    }
}

OWN_FRAME void grow_chains(slh_node ends[ALL_CHAINS], const forest *f, uint32_t first)
{
    qk_sha256_chain chains[PADDED_CHAINS];
    size_t lanes = qk_sha256_lanes(ALL_CHAINS), count = (ALL_CHAINS + lanes - 1) & -lanes;
    memset(chains + ALL_CHAINS, 0, (PADDED_CHAINS - ALL_CHAINS) * sizeof *chains); /* they fill the last lanes */
    for (uint32_t key = 0; key < KEYS_AT_ONCE; key++) {
        qk_sha256_chain start = at_secret_seed(f, CHAIN_SECRET, first + key);
        for (uint32_t i = 0; i < CHAINS; i++) {
            chains[CHAINS * key + i] = start;
            slh_set_chain(chains[CHAINS * key + i].address, i);
        }
    }
    qk_sha256_chains(chains, count, f->at.seeded, 1);
    for (size_t i = 0; i < ALL_CHAINS; i++) {
        slh_set_purpose(chains[i].address, &f->at, CHAIN_STEP);
        slh_set_step(chains[i].address, 0);
    }
    if (f->sig != NULL && f->signers[0] - first < KEYS_AT_ONCE)
        run_and_sign(chains, count, f, f->signers[0] - first);
    else
        qk_sha256_chains(chains, count, f->at.seeded, LAST_STEP);
    for (size_t i = 0; i < ALL_CHAINS; i++)
        memcpy(&ends[i], chains[i].value, NODE_BYTES);
}

OWN_FRAME void grow_winternitz_leaves(slh_node out[KEYS_AT_ONCE], const forest *f, uint32_t first)
{
    slh_node ends[ALL_CHAINS];
    uint32_t addresses[KEYS_AT_ONCE][6];
    grow_chains(ends, f, first);
    for (uint32_t key = 0; key < KEYS_AT_ONCE; key++)
        slh_address(addresses[key], &f->at, CHAIN_ENDS, first + key, 0, 0);
    qk_slh_hash(out, &f->at, addresses, ends, CHAINS, KEYS_AT_ONCE);
}

OWN_FRAME void join_children(slh_node *out, const forest *f, const slh_node *children, unsigned z, uint32_t first,
                             uint32_t count)
{
    uint32_t addresses[BATCH][6], owner = f->purpose == FORS_NODE ? f->at.leaf : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tree = (first + i) >> (f->height - z);
        slh_address(addresses[i], &f->at, f->purpose, owner, z, first + i);
        if (f->sig != NULL && f->signers[tree] >> z == first + i) {
            uint32_t sibling = 2 * i + (~f->signers[tree] >> (z - 1) & 1);
            slh_store(part_of_signature(f, tree, f->values + z - 1), children[sibling].words);
        }
    }
    qk_slh_hash(out, &f->at, addresses, children, 2, count);
}

static void grow_leaves(slh_node *out, const forest *f, uint32_t first)
{
    if (f->purpose == FORS_NODE)
        grow_fors_leaves(out, f, first);
    else
        grow_winternitz_leaves(out, f, first);
}

static slh_node *room_for_children(const forest *f, unsigned z, uint32_t first)
{
    (void)first;
    return f->children + (size_t)2 * f->batch * (z - 1);
}

#include "glue/hashsig/merkle_grow.h"

/* These two have frames of their own, as FORS needs the stack for wide batches and a tree of keys for its chains. */
OWN_FRAME void grow_fors_key(slh_node *key, forest f, uint32_t trees)
{
    slh_node children[MOST_FORS_HEIGHT * 2 * BATCH], roots[MOST_FORS_TREES];
    f.batch = BATCH;
    f.children = children;
    for (uint32_t i = 0; i < trees; i += BATCH)
        grow(roots + i, &f, f.height, i, (uint32_t)at_most(BATCH, trees - i));
    qk_slh_join_roots(key, &f.at, roots, trees);
}

OWN_FRAME void grow_root(slh_node *root, forest f)
{
    slh_node children[MOST_HEIGHT * 2 * KEYS_AT_ONCE];
    f.batch = KEYS_AT_ONCE;
    f.children = children;
    grow(root, &f, f.height, 0, 1);
}

OWN_FRAME void make_keys(const slh_parameters *set, uint8_t pub[32], uint8_t secret[64], const uint8_t seed[48])
{
    forest top = {.at.layer = set->layers - 1, .purpose = TREE_NODE, .height = set->height};
    uint8_t key[64];
    slh_node root;
    memcpy(key, seed, 48);
    slh_load(top.secret_seed.words, key);
    qk_slh_seed(&top.at, key + 32);
    grow_root(&root, top);
    slh_store(key + 48, root.words);
    memcpy(secret, key, 64);
    memcpy(pub, key + 32, 32);
}

static void start_hmac(qk_sha256_state *hash, const uint8_t key[NODE_BYTES], uint8_t pad)
{
    uint8_t block[64];
    for (size_t i = 0; i < sizeof block; i++)
        block[i] = i < NODE_BYTES ? key[i] ^ pad : pad;
    qk_sha256_init(hash);
    qk_sha256_update(hash, block, sizeof block);
}

/* PRF_msg, which is HMAC. R is the first half. */
static void draw_r(uint8_t r[32], const uint8_t key[NODE_BYTES], const uint8_t random[NODE_BYTES],
                   const slh_message *message)
{
    qk_sha256_state hash;
    start_hmac(&hash, key, 0x36);
    qk_sha256_update(&hash, random, NODE_BYTES);
    qk_slh_absorb(&hash, message);
    qk_sha256_final(&hash, r);
    start_hmac(&hash, key, 0x5c);
    qk_sha256_update(&hash, r, 32);
    qk_sha256_final(&hash, r);
}

OWN_FRAME void make_signature(const slh_parameters *set, uint8_t *sig, const slh_message *message,
                              const uint8_t *random, const uint8_t secret[64])
{
    const uint8_t *pub = secret + 32;
    uint8_t r[32];
    uint32_t fors_leaves[MOST_FORS_TREES];
    slh_node root;
    forest f = {.purpose = FORS_NODE, .height = set->fors_height, .signers = fors_leaves, .values = 1};
    slh_load(f.secret_seed.words, secret);
    qk_slh_seed(&f.at, pub);
    draw_r(r, secret + NODE_BYTES, random != NULL ? random : pub, message);
    qk_slh_select(&f.at, fors_leaves, set, r, pub, message);

    /* All inputs have been read. */
    memcpy(sig, r, NODE_BYTES);
    f.sig = sig + NODE_BYTES;
    grow_fors_key(&root, f, set->fors_trees);
    f.sig += set->fors_trees * slh_fors_tree_bytes(set);

    f.purpose = TREE_NODE;
    f.height = set->height;
    f.signers = &f.at.leaf;
    f.values = CHAINS;
    for (; f.at.layer < set->layers; slh_ascend(&f.at, set), f.sig += slh_layer_bytes(set)) {
        DECLASSIFY(root);
        winternitz_digits(f.digits, root.words, 4);
        grow_root(&root, f);
    }
}

static int sign(const slh_parameters *set, uint8_t *sig, const slh_message *message, const uint8_t *random,
                const uint8_t secret[64])
{
    if (message->context_len > LONGEST_CONTEXT)
        return -1;
    make_signature(set, sig, message, random, secret);
    wipe_frames(STACK_USED);
    return 0;
}

void qk_slhdsa128s_keypair(uint8_t pub[32], uint8_t secret[64], const uint8_t seed[48])
{
    make_keys(&slh_128s, pub, secret, seed);
    wipe_frames(STACK_USED);
}

void qk_slhdsa128f_keypair(uint8_t pub[32], uint8_t secret[64], const uint8_t seed[48])
{
    make_keys(&slh_128f, pub, secret, seed);
    wipe_frames(STACK_USED);
}

int qk_slhdsa128s_sign(uint8_t sig[QK_SLHDSA128S_BYTES], const uint8_t *m, size_t len,
                       const uint8_t *context, size_t contextlen, const uint8_t *random, const uint8_t secret[64])
{
    return sign(&slh_128s, sig, &(slh_message){m, context, len, contextlen}, random, secret);
}

int qk_slhdsa128f_sign(uint8_t sig[QK_SLHDSA128F_BYTES], const uint8_t *m, size_t len,
                       const uint8_t *context, size_t contextlen, const uint8_t *random, const uint8_t secret[64])
{
    return sign(&slh_128f, sig, &(slh_message){m, context, len, contextlen}, random, secret);
}

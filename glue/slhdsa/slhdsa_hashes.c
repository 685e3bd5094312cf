/* The hash functions of SLH-DSA, but for F and PRF, which are steps of qk_sha256_chains. */
#include "glue/core/guard.h"
#include "slhdsa.h"

enum { MOST_BLOCKS = 10 }; /* of an address, CHAINS nodes and the padding */

void qk_slh_seed(slh_place *at, const uint8_t public_seed[NODE_BYTES])
{
    uint8_t block[64] = {0};
    memcpy(block, public_seed, NODE_BYTES);
    sha256_start(at->seeded);
    qk_sha256_blocks(at->seeded, block, 1);
}

static size_t blocks_for(size_t width)
{
    return (22 + NODE_BYTES * width + 9 + 63) / 64;
}

/* An address ends in the middle of a word, so every word after it is made of two halves. */
INLINE void lay_out(uint32_t *words, const uint32_t address[6], const slh_node *in, size_t width)
{
    uint32_t half = address[5], *last = words + 16 * blocks_for(width) - 1;
    for (size_t i = 0; i < 5; i++)
        *words++ = address[i];
    for (size_t n = 0; n < width; n++) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            *words++ = half | in[n].words[i] >> 16;
            half = in[n].words[i] << 16;
        }
    }
    *words++ = half | 0x8000;
    while (words < last)
        *words++ = 0;
    *last = (uint32_t)(8 * (64 + 22 + NODE_BYTES * width));
}

static void compress_alone(uint32_t state[8], const uint32_t address[6], const slh_node *in, size_t width)
{
    uint32_t words[16 * MOST_BLOCKS];
    lay_out(words, address, in, width);
    for (size_t i = 0; i < 16 * blocks_for(width); i++)
        store32((uint8_t *)&words[i], reverse32(words[i]));
    qk_sha256_blocks(state, (const uint8_t *)words, blocks_for(width));
}

static void compress_pairs(uint32_t (*states)[8], uint32_t (*addresses)[6], const slh_node *in, size_t count)
{
    uint32_t blocks[BATCH][16];
    for (size_t i = 0; i < count; i++)
        lay_out(blocks[i], addresses[i], in + 2 * i, 2);
    qk_sha256_compress(states, blocks, count);
}

OWN_FRAME void compress_abreast(uint32_t (*states)[8], uint32_t (*addresses)[6], const slh_node *in, size_t width,
                                size_t count)
{
    uint32_t words[16 * MOST_BLOCKS], blocks[MOST_BLOCKS][KEYS_AT_ONCE][16];
    for (size_t i = 0; i < count; i++) {
        lay_out(words, addresses[i], in + width * i, width);
        for (size_t b = 0; b < blocks_for(width); b++)
            memcpy(blocks[b][i], words + 16 * b, 64);
    }
    for (size_t b = 0; b < blocks_for(width); b++)
        qk_sha256_compress(states, blocks[b], count);
}

void qk_slh_hash(slh_node *out, const slh_place *at, uint32_t (*addresses)[6], const slh_node *in, size_t width,
                 size_t count)
{
    uint32_t states[BATCH][8];
    for (size_t i = 0; i < count; i++)
        memcpy(states[i], at->seeded, sizeof at->seeded);
    if (count == 1)
        compress_alone(states[0], addresses[0], in, width);
    else if (width == 2)
        compress_pairs(states, addresses, in, count);
    else
        compress_abreast(states, addresses, in, width, count);
    for (size_t i = 0; i < count; i++)
        memcpy(&out[i], states[i], NODE_BYTES);
}

void qk_slh_join_roots(slh_node *key, const slh_place *at, const slh_node *roots, size_t count)
{
    uint32_t address[6];
    slh_address(address, at, FORS_ROOTS, at->leaf, 0, 0);
    qk_slh_hash(key, at, &address, roots, count, 1);
}

void qk_slh_absorb(qk_sha256_state *hash, const slh_message *message)
{
    const uint8_t frame[2] = {0, (uint8_t)message->context_len};
    qk_sha256_update(hash, frame, sizeof frame);
    qk_sha256_update(hash, message->context, message->context_len);
    qk_sha256_update(hash, message->m, message->len);
}

/* H_msg: a hash of the message, stretched by MGF1. */
static void digest_message(uint8_t digest[64], const uint8_t r[NODE_BYTES], const uint8_t pub[32],
                           const slh_message *message)
{
    uint8_t seed[68] = {0};
    qk_sha256_state hash;
    qk_sha256_init(&hash);
    qk_sha256_update(&hash, r, NODE_BYTES);
    qk_sha256_update(&hash, pub, 32);
    qk_slh_absorb(&hash, message);
    qk_sha256_final(&hash, seed + 32);
    memcpy(seed, r, NODE_BYTES);
    memcpy(seed + NODE_BYTES, pub, NODE_BYTES);
    qk_sha256(digest, seed, sizeof seed);
    seed[67] = 1;
    qk_sha256(digest + 32, seed, sizeof seed);
}

/* Reads the fewest bytes that hold `bits` bits, as a big-endian number, and keeps that many low bits. */
static uint64_t take_number(const uint8_t **bytes, unsigned bits)
{
    uint64_t number = 0;
    for (unsigned have = 0; have < bits; have += 8)
        number = number << 8 | *(*bytes)++;
    return number & ((UINT64_C(1) << bits) - 1);
}

void qk_slh_select(slh_place *at, uint32_t *fors_leaves, const slh_parameters *set, const uint8_t r[NODE_BYTES],
                   const uint8_t pub[32], const slh_message *message)
{
    uint8_t digest[64];
    const uint8_t *next = digest;
    uint32_t window = 0, have = 0;
    digest_message(digest, r, pub, message);
    DECLASSIFY(digest); /* every verifier computes it */
    for (uint32_t tree = 0; tree < set->fors_trees; tree++) {
        for (; have < set->fors_height; have += 8)
            window = window << 8 | *next++;
        have -= set->fors_height;
        fors_leaves[tree] = tree << set->fors_height | window >> have;
        window &= (1U << have) - 1;
    }
    at->layer = 0;
    at->tree = take_number(&next, (set->layers - 1) * set->height);
    at->leaf = (uint32_t)take_number(&next, set->height);
}

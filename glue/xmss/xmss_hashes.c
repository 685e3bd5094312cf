/* The hash functions of XMSS, as batches of compressions. Each hash begins with a number of 32 bytes. A step and a join
 * first draw a key and masks from the public seed and the address. Callers with secrets wipe the stack. */
#include "glue/core/guard.h"
#include "glue/hashsig/winternitz.h"
#include "xmss.h"

enum { ADDRESS_AT = 3, KEY_OR_MASK = 7 }; /* words of an address */

static const uint32_t padding_of_96[8] = {0x80000000, [7] = 8 * 96}, padding_of_128[16] = {0x80000000, [15] = 8 * 128};

INLINE void compress(xmss_node *states, uint32_t (*blocks)[16], size_t count)
{
    qk_sha256_compress((uint32_t(*)[8])states, blocks, count);
}

static void absorb_seed(xmss_node *state, xmss_hash kind, const uint8_t seed[NODE_BYTES])
{
    uint8_t block[64] = {[31] = (uint8_t)kind};
    memcpy(block + 32, seed, NODE_BYTES);
    sha256_start(state->words);
    qk_sha256_blocks(state->words, block, 1);
}

void qk_xmss_seed(xmss_seeds *seeds, const uint8_t public_seed[NODE_BYTES], const uint8_t *secret_seed)
{
    xmss_load(&seeds->public_seed, public_seed);
    absorb_seed(&seeds->after_public_seed, HASH_PRF, public_seed);
    if (secret_seed != NULL)
        absorb_seed(&seeds->after_secret_seed, HASH_SECRET, secret_seed);
}

INLINE void put_address(uint32_t words[8], const xmss_address *address, uint32_t key_or_mask)
{
    words[0] = words[1] = words[2] = 0;
    memcpy(words + ADDRESS_AT, address, sizeof *address);
    words[KEY_OR_MASK] = key_or_mask;
}

INLINE void put_masked(uint32_t *restrict words, const xmss_node *restrict value, const xmss_node *restrict mask)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        words[i] = value->words[i] ^ mask->words[i];
}

static void finish_128_bytes(xmss_node *states, uint32_t (*blocks)[16], size_t count)
{
    compress(states, blocks, count);
    for (size_t i = 0; i < count; i++)
        memcpy(blocks[i], padding_of_128, sizeof padding_of_128);
    compress(states, blocks, count);
}

void qk_xmss_draw_secrets(xmss_node *out, const xmss_seeds *seeds, xmss_address first, xmss_word counting, size_t count)
{
    uint32_t blocks[BATCH][16];
    for (size_t i = 0; i < count; i++, first.words[counting]++) {
        out[i] = seeds->after_secret_seed;
        memcpy(blocks[i], &seeds->public_seed, NODE_BYTES);
        put_address(blocks[i] + 8, &first, 0);
    }
    finish_128_bytes(out, blocks, count);
}

void qk_xmss_join(xmss_node *out, const xmss_seeds *seeds, xmss_address first, xmss_word counting, const xmss_node *left,
                  const xmss_node *right, size_t stride, size_t count)
{
    xmss_node drawn[3 * BATCH]; /* for each join a key and two masks */
    uint32_t blocks[3 * BATCH][16], (*keyed)[16] = blocks, (*masked)[16] = blocks + BATCH;
    for (size_t i = 0; i < count; i++, first.words[counting]++) {
        for (uint32_t part = 0; part < 3; part++) {
            drawn[3 * i + part] = seeds->after_public_seed;
            put_address(blocks[3 * i + part], &first, part);
            memcpy(blocks[3 * i + part] + 8, padding_of_96, sizeof padding_of_96);
        }
    }
    compress(drawn, blocks, 3 * count);
    for (size_t i = 0; i < count; i++) {
        memcpy(keyed[i], (const uint32_t[8]){[7] = HASH_JOIN}, NODE_BYTES);
        memcpy(keyed[i] + 8, &drawn[3 * i], NODE_BYTES);
        put_masked(masked[i], &left[stride * i], &drawn[3 * i + 1]);
        put_masked(masked[i] + 8, &right[stride * i], &drawn[3 * i + 2]);
        sha256_start(out[i].words);
    }
    compress(out, keyed, count);
    finish_128_bytes(out, masked, count);
}

void qk_xmss_clear_lanes(xmss_lanes *lanes, size_t count)
{
    static const xmss_address nowhere = {{CHAIN_STEP}};
    memset(lanes->values, 0, count * sizeof *lanes->values);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t part = 0; part < 2; part++) {
            put_address(lanes->addresses[2 * i + part], &nowhere, part);
            memcpy(lanes->addresses[2 * i + part] + 8, padding_of_96, sizeof padding_of_96);
        }
        memcpy(lanes->keyed[i], (const uint32_t[8]){[7] = HASH_STEP}, NODE_BYTES);
        memcpy(lanes->masked[i] + 8, padding_of_96, sizeof padding_of_96);
    }
}

void qk_xmss_aim_lane(xmss_lanes *lanes, size_t lane, uint32_t leaf, uint32_t chain, uint32_t step)
{
    for (size_t part = 0; part < 2; part++) {
        uint32_t *address = lanes->addresses[2 * lane + part] + ADDRESS_AT;
        address[LEAF] = leaf;
        address[CHAIN] = chain;
        address[STEP] = step;
    }
}

void qk_xmss_advance(xmss_lanes *lanes, size_t count, const xmss_seeds *seeds, unsigned steps)
{
    xmss_node drawn[2 * BATCH]; /* for each lane a key and a mask */
    for (; steps > 0; steps--) {
        for (size_t i = 0; i < 2 * count; i++)
            drawn[i] = seeds->after_public_seed;
        compress(drawn, lanes->addresses, 2 * count);
        for (size_t i = 0; i < count; i++) {
            memcpy(lanes->keyed[i] + 8, &drawn[2 * i], NODE_BYTES);
            put_masked(lanes->masked[i], &lanes->values[i], &drawn[2 * i + 1]);
            sha256_start(lanes->values[i].words);
            lanes->addresses[2 * i][ADDRESS_AT + STEP]++;
            lanes->addresses[2 * i + 1][ADDRESS_AT + STEP]++;
        }
        compress(lanes->values, lanes->keyed, count);
        compress(lanes->values, lanes->masked, count);
    }
}

void qk_xmss_digits(uint8_t digits[CHAINS], const uint8_t r[NODE_BYTES], const uint8_t root[NODE_BYTES], uint32_t index,
                    const uint8_t *m, size_t len)
{
    uint8_t head[128] = {[31] = HASH_MESSAGE}, digest[NODE_BYTES];
    qk_sha256_state hash;
    xmss_node words;
    memcpy(head + 32, r, NODE_BYTES);
    memcpy(head + 64, root, NODE_BYTES);
    store32(head + 124, reverse32(index));
    qk_sha256_init(&hash);
    qk_sha256_update(&hash, head, sizeof head);
    qk_sha256_update(&hash, m, len);
    qk_sha256_final(&hash, digest);
    DECLASSIFY(digest); /* every verifier computes it */
    xmss_load(&words, digest);
    winternitz_digits(digits, words.words, 8);
}

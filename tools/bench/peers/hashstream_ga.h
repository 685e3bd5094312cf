/* Hashstream/GA as its paper composes it from a library's GHASH and AES-CTR kernels. The keys are expanded ahead, and
 * the hash is XORed into the first and the last round key.
 *
 * A peer includes this after it has defined aes_key, ghash_table, ghash_start, SET_KEY, CTR_BLOCKS, GHASH_BLOCKS,
 * KEY_WORD and GA_ROUTE, as openssl_ga.h does. */
#include "composing.h"

typedef uint32_t words __attribute__((vector_size(16), may_alias, aligned(4)));
typedef uint64_t pair __attribute__((vector_size(16)));

static _Alignas(64) struct {
    ghash_table table;
    uint8_t derived_from[16], block0[16], block4[16];
    words first_key, last_key;
    _Alignas(16) aes_key stream_key;
    _Alignas(16) aes_key derived_key;
} ga;

static void ga_derive_key(void)
{
    uint8_t key[16];

    CTR_BLOCKS(zeros, key, 1, &ga.stream_key, ga.derived_from);
    SET_KEY(key, 128, &ga.derived_key);
    ga.first_key = *(words *)ga.derived_key.rd_key;
    ga.last_key = *(words *)(ga.derived_key.rd_key + 40);
}

static void ga_start(const struct job *job)
{
    ghash_start(&ga.table, job->key);
    SET_KEY(job->key + 16, 128, &ga.stream_key);
    memcpy(ga.derived_from, job->nonce, 15);
    ga.derived_from[15] = 1;
    ga.block0[0] = ga.block4[0] = job->nonce[15];
    ga.block4[15] = 4;
    ga_derive_key();
}

/* A short rest and the lengths go in one call. */
static inline void ga_hash(uint8_t y[16], const uint8_t *m, size_t len)
{
    const size_t whole = len > 16 ? len / 16 * 16 : 0, rest = len - whole;
    pair last[2] = {{0, 0}, {__builtin_bswap64(8 * (uint64_t)len), 0}};

    memset(y, 0, 16);
    if (whole)
        GHASH_BLOCKS(y, ga.table, m, whole);
    if (rest == 16)
        memcpy(last, m, 16);
    else if (rest)
        memcpy(last, m + whole, rest);
    GHASH_BLOCKS(y, ga.table, (const uint8_t *)&last[rest == 0], rest ? 32 : 16);
}

static inline void ga_stream(uint8_t *out, const uint8_t *in, size_t len, const uint8_t y[16], const uint8_t block[16])
{
    const words h = *(const words *)y, tweak = {KEY_WORD(h[0]), KEY_WORD(h[1]), KEY_WORD(h[2]), KEY_WORD(h[3])};

    *(words *)ga.derived_key.rd_key = ga.first_key ^ tweak;
    *(words *)(ga.derived_key.rd_key + 40) = ga.last_key ^ tweak;
    if (len >= 16)
        CTR_BLOCKS(in, out, len / 16, &ga.derived_key, block);
    if (len % 16) {
        words counter = *(const words *)block;
        uint8_t last[16];

        counter[3] = __builtin_bswap32(block[15] + (uint32_t)(len / 16));
        CTR_BLOCKS(zeros, last, 1, &ga.derived_key, (const uint8_t *)&counter);
        for (size_t i = len / 16 * 16; i < len; i++)
            out[i] = in[i] ^ last[i % 16];
    }
}

static void GA_ROUTE(hsga_hash)(struct job *j) { ga_hash(j->tag, j->in, j->len); }
static void GA_ROUTE(hsga_stream)(struct job *j) { ga_stream(j->out, j->out, j->len, zeros, ga.block0); }

static void GA_ROUTE(hsga_stream_rekey)(struct job *j)
{
    ga_derive_key();
    GA_ROUTE(hsga_stream)(j);
}

static void GA_ROUTE(hsga_siv_seal)(struct job *j)
{
    _Alignas(16) uint8_t y[16];

    ga_hash(y, j->in, j->len);
    ga_stream(j->tag, zeros, 16, y, ga.block0);
    ga_hash(y, j->tag, 16);
    ga_stream(j->out, j->in, j->len, y, ga.block4);
}

static void GA_ROUTE(hsga_siv_open)(struct job *j)
{
    _Alignas(16) uint8_t y[16], tag[16];

    ga_hash(y, j->tag, 16);
    ga_stream(j->out, j->in, j->len, y, ga.block4);
    ga_hash(y, j->out, j->len);
    ga_stream(tag, zeros, 16, y, ga.block0);
    j->status = tags_differ(tag, j->tag);
}

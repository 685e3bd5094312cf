/* A part of peer_openssl.c: Hashstream/GA as its paper composes it, from OpenSSL's GHASH and AES-CTR kernels. The keys
 * are expanded ahead, and the hash is XORed into the first and the last round key. */
#include <openssl/aes.h>

#ifdef __x86_64__
#define SET_KEY aesni_set_encrypt_key
#define CTR_BLOCKS aesni_ctr32_encrypt_blocks
#define GHASH_INIT gcm_init_avx
#define GHASH_BLOCKS gcm_ghash_avx
#define KEY_WORD(word) (word)
#define HAS_GA_KERNELS                                                                                                 \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul"))
int SET_KEY(const uint8_t *key, int bits, AES_KEY *schedule);
#else
#define SET_KEY AES_set_encrypt_key
#define CTR_BLOCKS ossl_bsaes_ctr32_encrypt_blocks /* under 8 blocks it looks up tables, which qkern never does */
#define GHASH_INIT gcm_init_neon
#define GHASH_BLOCKS gcm_ghash_neon
#define KEY_WORD(word) __builtin_bswap32(word)
#define HAS_GA_KERNELS OPENSSL_armcap_P
#endif

void CTR_BLOCKS(const uint8_t *in, uint8_t *out, size_t blocks, const AES_KEY *schedule, const uint8_t counter[16]);
void GHASH_INIT(uint64_t table[32], const uint64_t h[2]);
void GHASH_BLOCKS(uint8_t y[16], const uint64_t table[32], const uint8_t *in, size_t len);

typedef uint32_t words __attribute__((vector_size(16), may_alias, aligned(4)));
typedef uint64_t pair __attribute__((vector_size(16)));

static _Alignas(64) struct {
    uint64_t table[32];
    uint8_t derived_from[16], block0[16], block4[16];
    words first_key, last_key;
    _Alignas(16) AES_KEY stream_key;
    _Alignas(16) AES_KEY derived_key;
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
    uint64_t h[2];

    memcpy(h, job->key, 16);
    GHASH_INIT(ga.table, (const uint64_t[2]){__builtin_bswap64(h[0]), __builtin_bswap64(h[1])});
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

static void openssl_hsga_hash(struct job *j) { ga_hash(j->tag, j->in, j->len); }
static void openssl_hsga_stream(struct job *j) { ga_stream(j->out, j->out, j->len, zeros, ga.block0); }

static void openssl_hsga_stream_rekey(struct job *j)
{
    ga_derive_key();
    openssl_hsga_stream(j);
}

static void openssl_hsga_siv_seal(struct job *j)
{
    _Alignas(16) uint8_t y[16];

    ga_hash(y, j->in, j->len);
    ga_stream(j->tag, zeros, 16, y, ga.block0);
    ga_hash(y, j->tag, 16);
    ga_stream(j->out, j->in, j->len, y, ga.block4);
}

static void openssl_hsga_siv_open(struct job *j)
{
    _Alignas(16) uint8_t y[16], tag[16];

    ga_hash(y, j->tag, 16);
    ga_stream(j->out, j->in, j->len, y, ga.block4);
    ga_hash(y, j->out, j->len);
    ga_stream(tag, zeros, 16, y, ga.block0);
    j->status = tags_differ(tag, j->tag);
}

/* OpenSSL's kernels, called directly: EVP would add about a thousand cycles. Only the static library exports them. */
#include <string.h>

#define OPENSSL_SUPPRESS_DEPRECATED /* the hashes without EVP */
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "composing.h"
#include "peer.h"

typedef struct {
    _Alignas(64) uint8_t opaque[512];
} poly1305_context;

void ChaCha20_ctr32(uint8_t *out, const uint8_t *in, size_t len, const void *key, const void *counter);
size_t Poly1305_ctx_size(void);
void Poly1305_Init(poly1305_context *context, const uint8_t key[32]);
void Poly1305_Update(poly1305_context *context, const uint8_t *in, size_t len);
void Poly1305_Final(poly1305_context *context, uint8_t tag[16]);

#if defined(__arm__) || defined(__aarch64__)
#include <sys/auxv.h>

/* Defining this keeps out OpenSSL's own probe of the CPU, which relies on signals that the model cannot deliver. */
unsigned OPENSSL_armcap_P;
enum { HAS_NEON = 1, HAS_AES = 4, HAS_SHA256 = 16, HAS_PMULL = 32, HAS_SHA512 = 64 };

/* OpenSSL's own takes 160 cycles longer over a Poly1305 context. */
void OPENSSL_cleanse(void *bytes, size_t len) { memset(bytes, 0, len); }

static void choose_kernels(bool avx512)
{
    (void)avx512;
#ifdef __arm__
    OPENSSL_armcap_P = getauxval(AT_HWCAP) & HWCAP_ARM_NEON ? HAS_NEON : 0;
#else
    const unsigned long has = getauxval(AT_HWCAP);

    OPENSSL_armcap_P = HAS_NEON | (has & HWCAP_AES ? HAS_AES : 0) | (has & HWCAP_PMULL ? HAS_PMULL : 0) |
                       (has & HWCAP_SHA2 ? HAS_SHA256 : 0) | (has & HWCAP_SHA512 ? HAS_SHA512 : 0);
#endif
}
#elif defined(__x86_64__)
extern unsigned OPENSSL_ia32cap_P[];
void OPENSSL_cpuid_setup(void);

static void choose_kernels(bool avx512)
{
    const unsigned f_dq_ifma_bw_vl = 1U << 16 | 1U << 17 | 1U << 21 | 1U << 30 | 1U << 31; /* of CPUID leaf 7, ebx */

    OPENSSL_cpuid_setup();
    if (!avx512)
        OPENSSL_ia32cap_P[2] &= ~f_dq_ifma_bw_vl;
}
#else
void OPENSSL_cpuid_setup(void);

static void choose_kernels(bool avx512)
{
    (void)avx512;
    OPENSSL_cpuid_setup();
}
#endif

static uint32_t original_block1[4] = {1}, ietf_block0[4], ietf_block1[4];
static _Alignas(16) uint8_t hash_key[32];
static poly1305_context mac;

static void authenticate(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
{
    Poly1305_Init(&mac, key);
    Poly1305_Update(&mac, m, len);
    Poly1305_Final(&mac, tag);
}

static void openssl_chacha20(struct job *j) { ChaCha20_ctr32(j->out, j->in, j->len, j->key, original_block1); }
static void openssl_chacha20_ietf(struct job *j) { ChaCha20_ctr32(j->out, j->in, j->len, j->key, ietf_block1); }
static void openssl_poly1305(struct job *j) { authenticate(j->tag, j->in, j->len, j->key); }

static void aead_tag(uint8_t tag[16], const uint8_t *c, const struct job *j)
{
    const uint64_t lengths[2] = {0, j->len};
    uint8_t key[32];

    ChaCha20_ctr32(key, zeros, sizeof key, j->key, ietf_block0);
    Poly1305_Init(&mac, key);
    Poly1305_Update(&mac, c, j->len);
    if (j->len % 16)
        Poly1305_Update(&mac, zeros, 16 - j->len % 16);
    Poly1305_Update(&mac, (const uint8_t *)lengths, sizeof lengths);
    Poly1305_Final(&mac, tag);
}

static void openssl_chacha20poly1305(struct job *j)
{
    ChaCha20_ctr32(j->out, j->in, j->len, j->key, ietf_block1);
    aead_tag(j->tag, j->out, j);
}

static void openssl_chacha20poly1305_open(struct job *j)
{
    uint8_t tag[16];

    aead_tag(tag, j->in, j);
    j->status = tags_differ(tag, j->tag);
    if (j->status == 0)
        ChaCha20_ctr32(j->out, j->in, j->len, j->key, ietf_block1);
}

/* Hashstream as its paper composes it: hash `x`, put the hash into the cipher's key, and encrypt. */
static void hashstream(uint8_t *out, const uint8_t *in, size_t len, const uint8_t *x, size_t xlen,
                       const uint32_t block[4], const struct job *j)
{
    _Alignas(16) uint8_t hash[16], key[32];

    authenticate(hash, x, xlen, hash_key);
    hashed_key(key, j->key, hash);
    ChaCha20_ctr32(out, in, len, key, block);
}

static void openssl_hs_hash(struct job *j) { authenticate(j->tag, j->in, j->len, hash_key); }
static void openssl_hs_stream(struct job *j) { ChaCha20_ctr32(j->out, j->out, j->len, j->key + 16, ietf_block0); }

static void openssl_hs_siv_seal(struct job *j)
{
    hashstream(j->tag, zeros, 16, j->in, j->len, ietf_block0, j);
    hashstream(j->out, j->in, j->len, j->tag, 16, ietf_block1, j);
}

static void openssl_hs_siv_open(struct job *j)
{
    uint8_t tag[16];

    hashstream(j->out, j->in, j->len, j->tag, 16, ietf_block1, j);
    hashstream(tag, zeros, 16, j->out, j->len, ietf_block0, j);
    j->status = tags_differ(tag, j->tag);
}

static void sha256(uint8_t *digest, const uint8_t *m, size_t len)
{
    SHA256_CTX state;

    SHA256_Init(&state);
    SHA256_Update(&state, m, len);
    SHA256_Final(digest, &state);
}

static void sha256_one_by_one(struct job *j, size_t size, size_t first)
{
    for (size_t i = first; i < j->len / size; i++)
        sha256(j->out + 32 * i, j->in + size * i, size);
}

static void openssl_sha256(struct job *j) { sha256(wide_result(j, 32), j->in, j->len); }
static void openssl_sha256_many32(struct job *j) { sha256_one_by_one(j, 32, 0); }
static void openssl_sha256_many64(struct job *j) { sha256_one_by_one(j, 64, 0); }

#ifdef __x86_64__
struct lane {
    const uint8_t *blocks;
    int count;
};

void sha256_multi_block(uint32_t states[8][8], const struct lane lanes[8], int fours);

/* Eight messages at a time. The kernel does not pad, so they are copied into blocks that are padded already. */
static inline void sha256_by_eights(struct job *j, size_t size, uint8_t padded[8][128])
{
    static const uint32_t initial[8] = {
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
    };
    _Alignas(32) uint32_t states[8][8];
    struct lane lanes[8];
    size_t done = 0;

    for (; done + 8 <= j->len / size; done += 8) {
        for (size_t i = 0; i < 8; i++) {
            memcpy(padded[i], j->in + size * (done + i), size);
            lanes[i] = (struct lane){padded[i], (int)(size / 32)};
            for (size_t lane = 0; lane < 8; lane++)
                states[i][lane] = initial[i];
        }
        sha256_multi_block(states, lanes, 2);
        for (size_t i = 0; i < 8; i++) {
#pragma GCC unroll 8
            for (size_t word = 0; word < 8; word++) {
                uint32_t bytes = __builtin_bswap32(states[word][i]);

                memcpy(j->out + 32 * (done + i) + 4 * word, &bytes, 4);
            }
        }
    }
    sha256_one_by_one(j, size, done);
}

#define TWO(...) __VA_ARGS__, __VA_ARGS__
#define EIGHT(...) {TWO(TWO(TWO(__VA_ARGS__)))}
static _Alignas(64) uint8_t padded32[8][128] = EIGHT({[32] = 0x80, [62] = 1});
static _Alignas(64) uint8_t padded64[8][128] = EIGHT({[64] = 0x80, [126] = 2});

static void openssl_sha256_many32_by_eights(struct job *j) { sha256_by_eights(j, 32, padded32); }
static void openssl_sha256_many64_by_eights(struct job *j) { sha256_by_eights(j, 64, padded64); }
#endif

static void openssl_sha512(struct job *j)
{
    SHA512_CTX state;

    SHA512_Init(&state);
    SHA512_Update(&state, j->in, j->len);
    SHA512_Final(wide_result(j, 64), &state);
}

/* HMAC and HKDF, composed from the bare hash, with a key that is shorter than a block. */
#define KEYED_HASH(bits, block_bytes)                                                                                  \
    static void hmac##bits(uint8_t *tag, const uint8_t *m, size_t len, const uint8_t *key, size_t keylen)              \
    {                                                                                                                  \
        uint8_t block[block_bytes], inner[(bits) / 8];                                                                 \
        SHA##bits##_CTX state;                                                                                         \
                                                                                                                       \
        for (int outer = 0; outer < 2; outer++) {                                                                      \
            memset(block, outer ? 0x5c : 0x36, sizeof block);                                                          \
            for (size_t i = 0; i < keylen; i++)                                                                        \
                block[i] ^= key[i];                                                                                    \
            SHA##bits##_Init(&state);                                                                                  \
            SHA##bits##_Update(&state, block, sizeof block);                                                           \
            SHA##bits##_Update(&state, outer ? inner : m, outer ? sizeof inner : len);                                 \
            SHA##bits##_Final(outer ? tag : inner, &state);                                                            \
        }                                                                                                              \
    }                                                                                                                  \
    static void openssl_hmac_sha##bits(struct job *j)                                                                  \
    {                                                                                                                  \
        hmac##bits(wide_result(j, (bits) / 8), j->in, j->len, j->key, 32);                                             \
    }                                                                                                                  \
    static void openssl_hkdf_sha##bits(struct job *j)                                                                  \
    {                                                                                                                  \
        uint8_t key[(bits) / 8], text[(bits) / 8 + 17], *out = wide_result(j, 64);                                     \
                                                                                                                       \
        hmac##bits(key, j->in, j->len, j->key, 32);                                                                    \
        for (size_t done = 0; done < 64; done += sizeof key) {                                                         \
            memcpy(text, out, done);                                                                                   \
            memcpy(text + done, j->nonce, 16);                                                                         \
            text[done + 16] = done > 0 ? 2 : 1;                                                                        \
            hmac##bits(out + done, text, done + 17, key, sizeof key);                                                  \
        }                                                                                                              \
    }
KEYED_HASH(256, 64)
KEYED_HASH(512, 128)

#if defined(__x86_64__) || defined(__arm__) || defined(__aarch64__)
#include "openssl_ga.h"
#define GA_ROUTES 5 /* the last ones, which a CPU may lack */
#endif

static struct route routes[] = {
    ROUTE(openssl, chacha20),
    ROUTE(openssl, chacha20_ietf),
    ROUTE(openssl, poly1305),
    ROUTE(openssl, hs_hash),
    ROUTE(openssl, hs_stream),
    ROUTE(openssl, hs_siv_seal),
    ROUTE(openssl, hs_siv_open),
    ROUTE(openssl, chacha20poly1305),
    ROUTE(openssl, chacha20poly1305_open),
    ROUTE(openssl, sha256),
    ROUTE(openssl, sha256_many32),
    ROUTE(openssl, sha256_many64),
#ifdef __x86_64__
    OTHER_ROUTE(openssl, sha256_many32, eights),
    OTHER_ROUTE(openssl, sha256_many64, eights),
#endif
    ROUTE(openssl, sha512),
    ROUTE(openssl, hmac_sha256),
    ROUTE(openssl, hmac_sha512),
    ROUTE(openssl, hkdf_sha256),
    ROUTE(openssl, hkdf_sha512),
#ifdef HAS_GA_KERNELS
    ROUTE(openssl, hsga_hash),
    ROUTE(openssl, hsga_stream),
    ROUTE(openssl, hsga_stream_rekey),
    ROUTE(openssl, hsga_siv_seal),
    ROUTE(openssl, hsga_siv_open),
#endif
    {NULL, NULL},
};

static const char *start(const struct job *job, bool avx512)
{
    choose_kernels(avx512);
    memcpy(original_block1 + 2, job->nonce, 8);
    memcpy(ietf_block0 + 1, job->nonce, 12);
    memcpy(ietf_block1 + 1, job->nonce, 12);
    ietf_block1[0] = 1;
    memcpy(hash_key, job->key, 16);
#ifdef HAS_GA_KERNELS
    if (HAS_GA_KERNELS)
        ga_start(job);
    else
        routes[COUNT(routes) - 1 - GA_ROUTES].primitive = NULL;
#endif
    return Poly1305_ctx_size() <= sizeof mac ? OPENSSL_VERSION_STR : NULL;
}

const struct peer openssl_peer = {"openssl", start, routes};

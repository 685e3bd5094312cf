/* OpenSSL's kernels, called directly: EVP would add about a thousand cycles. Only the static library exports them. */
#include <string.h>

#define OPENSSL_SUPPRESS_DEPRECATED /* the hashes without EVP */
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "peer.h"

typedef struct {
    _Alignas(64) uint8_t opaque[512];
} poly1305_context;

void ChaCha20_ctr32(uint8_t *out, const uint8_t *in, size_t len, const void *key, const void *counter);
size_t Poly1305_ctx_size(void);
void Poly1305_Init(poly1305_context *context, const uint8_t key[32]);
void Poly1305_Update(poly1305_context *context, const uint8_t *in, size_t len);
void Poly1305_Final(poly1305_context *context, uint8_t tag[16]);

#if defined(__arm__)
#include <sys/auxv.h>

/* Defining this keeps out OpenSSL's own probe of the CPU, which relies on signals that the model cannot deliver. */
unsigned OPENSSL_armcap_P;

/* OpenSSL's own takes 160 cycles longer over a Poly1305 context. */
void OPENSSL_cleanse(void *bytes, size_t len) { memset(bytes, 0, len); }

static void choose_kernels(bool avx512)
{
    (void)avx512;
    OPENSSL_armcap_P = (getauxval(AT_HWCAP) & HWCAP_ARM_NEON) != 0;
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

static const uint8_t zeros[32];
static uint32_t original_block0[4], ietf_block0[4], ietf_block1[4];
static _Alignas(16) uint8_t hash_key[32];
static poly1305_context mac;

static const char *start(const struct job *job, bool avx512)
{
    choose_kernels(avx512);
    memcpy(original_block0 + 2, job->nonce, 8);
    memcpy(ietf_block0 + 1, job->nonce, 12);
    memcpy(ietf_block1 + 1, job->nonce, 12);
    ietf_block1[0] = 1;
    memcpy(hash_key, job->key, 16);
    return Poly1305_ctx_size() <= sizeof mac ? OPENSSL_VERSION_STR : NULL;
}

static void authenticate(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
{
    Poly1305_Init(&mac, key);
    Poly1305_Update(&mac, m, len);
    Poly1305_Final(&mac, tag);
}

static int tags_differ(const uint8_t a[16], const uint8_t b[16])
{
    uint64_t x[2], y[2];

    memcpy(x, a, 16);
    memcpy(y, b, 16);
    return ((x[0] ^ y[0]) | (x[1] ^ y[1])) != 0;
}

static void openssl_chacha20(struct job *j) { ChaCha20_ctr32(j->out, j->in, j->len, j->key, original_block0); }
static void openssl_chacha20_ietf(struct job *j) { ChaCha20_ctr32(j->out, j->in, j->len, j->key, ietf_block0); }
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
    memcpy(key, j->key + 16, 16);
    for (int i = 0; i < 16; i++)
        key[16 + i] = j->key[32 + i] ^ hash[i];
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

static void openssl_sha512(struct job *j)
{
    SHA512_CTX state;

    SHA512_Init(&state);
    SHA512_Update(&state, j->in, j->len);
    SHA512_Final(wide_result(j, 64), &state);
}

static const struct route routes[] = {
    ROUTE(openssl, chacha20),
    ROUTE(openssl, chacha20_ietf),
    ROUTE(openssl, poly1305),
    ROUTE(openssl, hs_hash),
    ROUTE(openssl, hs_stream),
    ROUTE(openssl, hs_siv_seal),
    ROUTE(openssl, hs_siv_open),
    ROUTE(openssl, chacha20poly1305),
    ROUTE(openssl, chacha20poly1305_open),
    ROUTE(openssl, sha512),
    {NULL, NULL},
};

const struct peer openssl_peer = {"openssl", start, routes};

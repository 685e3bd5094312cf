/* The peers that crates/Cargo.toml pins, with the versions that it names: AWS-LC, ed25519-dalek, hashtree, sthash. */
#include <cpuid.h>
#include <string.h>

#include "cases/signers.h"
#include "peer.h"

#define AWS(name) aws_lc_0_48_0_##name

void AWS(CRYPTO_library_init)(void);
const char *AWS(awslc_version_string)(void);
void AWS(CRYPTO_chacha_20)(uint8_t *out, const uint8_t *in, size_t len, const uint8_t *key, const uint8_t *nonce,
                           uint32_t counter);
const void *AWS(EVP_aead_chacha20_poly1305)(void);
void *AWS(EVP_AEAD_CTX_new)(const void *aead, const uint8_t *key, size_t key_len, size_t tag_len);
int AWS(EVP_AEAD_CTX_seal_scatter)(const void *context, uint8_t *out, uint8_t *tag, size_t *tag_len, size_t tag_room,
                                   const uint8_t *nonce, size_t nonce_len, const uint8_t *in, size_t len,
                                   const uint8_t *extra, size_t extra_len, const uint8_t *ad, size_t ad_len);
int AWS(EVP_AEAD_CTX_open_gather)(const void *context, uint8_t *out, const uint8_t *nonce, size_t nonce_len,
                                  const uint8_t *in, size_t len, const uint8_t *tag, size_t tag_len,
                                  const uint8_t *ad, size_t ad_len);
int AWS(X25519)(uint8_t *shared, const uint8_t *secret, const uint8_t *peer);
void AWS(X25519_public_from_private)(uint8_t *pub, const uint8_t *secret);
int AWS(ED25519_sign)(uint8_t *sig, const uint8_t *m, size_t len, const uint8_t *secret);
int AWS(ED25519_verify)(const uint8_t *m, size_t len, const uint8_t *sig, const uint8_t *pub);

static void *aead;
static uint8_t original_nonce[12];

static const char *awslc_start(const struct job *job, bool avx512)
{
    (void)avx512; /* none of these functions uses it */
    AWS(CRYPTO_library_init)();
    memcpy(original_nonce + 4, job->nonce, 8);
    aead = AWS(EVP_AEAD_CTX_new)(AWS(EVP_aead_chacha20_poly1305)(), job->key, 32, 16);
    return aead ? AWS(awslc_version_string)() + strlen("AWS-LC ") : NULL;
}

static void awslc_chacha20(struct job *j) { AWS(CRYPTO_chacha_20)(j->out, j->in, j->len, j->key, original_nonce, 1); }
static void awslc_chacha20_ietf(struct job *j) { AWS(CRYPTO_chacha_20)(j->out, j->in, j->len, j->key, j->nonce, 1); }
static void awslc_hs_stream(struct job *j) { AWS(CRYPTO_chacha_20)(j->out, j->out, j->len, j->key + 16, j->nonce, 0); }
static void awslc_x25519(struct job *j) { j->status = !AWS(X25519)(wide_result(j, 32), j->key, j->in); }
EXCHANGE_EACH(awslc, !AWS(X25519)(shared, secret, point))
static void awslc_x25519_base(struct job *j) { AWS(X25519_public_from_private)(wide_result(j, 32), j->in); }

static void awslc_chacha20poly1305(struct job *j)
{
    size_t tag_len;

    j->status = !AWS(EVP_AEAD_CTX_seal_scatter)(aead, j->out, j->tag, &tag_len, 16, j->nonce, 12, j->in, j->len,
                                                NULL, 0, NULL, 0);
}

static void awslc_chacha20poly1305_open(struct job *j)
{
    j->status = !AWS(EVP_AEAD_CTX_open_gather)(aead, j->out, j->nonce, 12, j->in, j->len, j->tag, 16, NULL, 0);
}

static void awslc_ed25519_sign(struct job *j)
{
    j->status = !AWS(ED25519_sign)(wide_result(j, 64), j->in, j->len, first_signer(j)->secret);
}

static void awslc_ed25519_verify(struct job *j)
{
    const struct signer *const s = next_signer(j);

    j->status = !AWS(ED25519_verify)(j->in, j->len, s->signature, s->pub);
}

static const struct route awslc_routes[] = {
    ROUTE(awslc, chacha20),
    ROUTE(awslc, chacha20_ietf),
    ROUTE(awslc, hs_stream),
    ROUTE(awslc, chacha20poly1305),
    ROUTE(awslc, chacha20poly1305_open),
    ROUTE(awslc, x25519),
    ROUTE(awslc, x25519_many),
    ROUTE(awslc, x25519_base),
    ROUTE(awslc, ed25519_sign),
    ROUTE(awslc, ed25519_verify),
    {NULL, NULL},
};

const struct peer awslc_peer = {"aws-lc", awslc_start, awslc_routes};

/* The Rust code is compiled for this CPU, so it cannot be held to AVX2 afterwards. */
bool crates_use_avx512(void);
void *dalek_new_key(const uint8_t seed[32]);
void dalek_sign(uint8_t sig[64], const uint8_t *m, size_t len, const void *key);
bool dalek_verify(const uint8_t sig[64], const uint8_t *m, size_t len, const uint8_t pub[32]);

static const char *dalek_start(const struct job *job, bool avx512)
{
    (void)job;
    return avx512 || !crates_use_avx512() ? "3.0.0" : NULL;
}

static void dalek_ed25519_sign(struct job *j)
{
    static void *key;

    if (!key)
        key = dalek_new_key(first_signer(j)->secret);
    dalek_sign(wide_result(j, 64), j->in, j->len, key);
}

static void dalek_ed25519_verify(struct job *j)
{
    const struct signer *const s = next_signer(j);

    j->status = !dalek_verify(s->signature, j->in, j->len, s->pub);
}

static const struct route dalek_routes[] = {ROUTE(dalek, ed25519_sign), ROUTE(dalek, ed25519_verify), {NULL, NULL}};

const struct peer dalek_peer = {"dalek", dalek_start, dalek_routes};

typedef void hashtree_fn(uint8_t *out, const uint8_t *in, uint64_t count);
hashtree_fn hashtree_hash, hashtree_sha256_avx2_x8, hashtree_sha256_avx512_x16;

/* hashtree's own choice prefers the SHA extensions, even where the widest lanes are faster. */
static hashtree_fn *chosen = hashtree_hash, *widest = hashtree_hash;

static bool has_sha_extensions(void)
{
    unsigned a, b, c, d;

    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_SHA);
}

static const char *hashtree_start(const struct job *job, bool avx512)
{
    const bool has_avx512 = __builtin_cpu_supports("avx512vl");

    (void)job;
    if (__builtin_cpu_supports("avx2"))
        widest = has_avx512 && avx512 ? hashtree_sha256_avx512_x16 : hashtree_sha256_avx2_x8;
    if (has_avx512 && !avx512 && !has_sha_extensions())
        chosen = widest;
    return "0.2.6";
}

static void hashtree_sha256_many64(struct job *j) { chosen(j->out, j->in, j->len / 64); }
static void hashtree_sha256_many64_by_lanes(struct job *j) { widest(j->out, j->in, j->len / 64); }

static const struct route hashtree_routes[] = {
    ROUTE(hashtree, sha256_many64),
    OTHER_ROUTE(hashtree, sha256_many64, lanes),
    {NULL, NULL},
};

const struct peer hashtree_peer = {"hashtree", hashtree_start, hashtree_routes};

void *sthash_new_key(const uint8_t seed[32]);
void sthash_hash(uint8_t out[32], const uint8_t *m, size_t len, const void *key);

static void *sthash_key;

static const char *sthash_start(const struct job *job, bool avx512)
{
    sthash_key = sthash_new_key(job->key);
    return avx512 || !crates_use_avx512() ? "0.2.17" : NULL;
}

static void sthash_sthash(struct job *j) { sthash_hash(wide_result(j, 32), j->in, j->len, sthash_key); }

static const struct route sthash_routes[] = {ROUTE(sthash, sthash), {NULL, NULL}};

const struct peer sthash_peer = {"sthash", sthash_start, sthash_routes};

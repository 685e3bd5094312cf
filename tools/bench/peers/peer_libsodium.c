#include <string.h>

#include <sodium.h>

#include "peer.h"
#include "cases/signers.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* Salsa20/8 */

static const char *start(const struct job *job, bool avx512)
{
    (void)job;
    (void)avx512; /* none of these functions uses it */
    return sodium_init() < 0 ? NULL : sodium_version_string();
}

#define STREAM(name)                                                                                                   \
    static void libsodium_##name(struct job *j)                                                                        \
    {                                                                                                                  \
        j->status = crypto_stream_##name##_xor(j->out, j->in, j->len, j->nonce, j->key);                               \
    }

#define FROM_BLOCK_1(name)                                                                                             \
    static void libsodium_##name(struct job *j)                                                                        \
    {                                                                                                                  \
        j->status = crypto_stream_##name##_xor_ic(j->out, j->in, j->len, j->nonce, 1, j->key);                         \
    }

#define AEAD(name)                                                                                                     \
    static void libsodium_##name(struct job *j)                                                                        \
    {                                                                                                                  \
        j->status = crypto_aead_##name##_ietf_encrypt_detached(j->out, j->tag, NULL, j->in, j->len, NULL, 0, NULL,     \
                                                               j->nonce, j->key);                                      \
    }                                                                                                                  \
    static void libsodium_##name##_open(struct job *j)                                                                 \
    {                                                                                                                  \
        j->status = crypto_aead_##name##_ietf_decrypt_detached(j->out, NULL, j->in, j->len, j->tag, NULL, 0, j->nonce, \
                                                               j->key);                                                \
    }

FROM_BLOCK_1(chacha20)
FROM_BLOCK_1(chacha20_ietf)
STREAM(xchacha20)
STREAM(salsa20)
STREAM(salsa2012)
STREAM(salsa208)
STREAM(xsalsa20)
AEAD(chacha20poly1305)
AEAD(xchacha20poly1305)

static void libsodium_poly1305(struct job *j) { crypto_onetimeauth_poly1305(j->tag, j->in, j->len, j->key); }

/* NaCl's form, with 32 bytes of padding before the message, is the faster at some lengths, the detached at others. */
static void libsodium_secretbox(struct job *j)
{
    memset(j->in - 32, 0, 32);
    j->status = crypto_secretbox(j->out - 32, j->in - 32, j->len + 32, j->nonce, j->key);
    j->result = j->out - 16;
}

static void libsodium_secretbox_open(struct job *j)
{
    memcpy(j->in - 16, j->tag, 16);
    j->status = crypto_secretbox_open(j->out - 32, j->in - 32, j->len + 32, j->nonce, j->key);
}

static void libsodium_secretbox_by_detached(struct job *j)
{
    j->status = crypto_secretbox_detached(j->out, j->tag, j->in, j->len, j->nonce, j->key);
}

static void libsodium_secretbox_open_by_detached(struct job *j)
{
    j->status = crypto_secretbox_open_detached(j->out, j->in, j->tag, j->len, j->nonce, j->key);
}

static void libsodium_secretbox_easy(struct job *j)
{
    j->status = crypto_secretbox_easy(j->out - 16, j->in, j->len, j->nonce, j->key);
    j->result = j->out - 16;
}

static void libsodium_chacha20poly1305_check(struct job *j)
{
    j->status = crypto_aead_chacha20poly1305_ietf_decrypt_detached(NULL, NULL, j->in, j->len, j->tag, NULL, 0, j->nonce,
                                                                   j->key);
}

static void libsodium_chacha20_stream(struct job *j) { crypto_stream_chacha20(j->out, j->len, j->nonce, j->key); }
static void libsodium_salsa20_stream(struct job *j) { crypto_stream_salsa20(j->out, j->len, j->nonce, j->key); }
static void libsodium_hchacha20(struct job *j) { crypto_core_hchacha20(wide_result(j, 32), j->in, j->key, NULL); }
static void libsodium_hsalsa20(struct job *j) { crypto_core_hsalsa20(wide_result(j, 32), j->in, j->key, NULL); }
static void libsodium_hmac_sha256(struct job *j) { crypto_auth_hmacsha256(wide_result(j, 32), j->in, j->len, j->key); }
static void libsodium_hmac_sha512(struct job *j) { crypto_auth_hmacsha512(wide_result(j, 64), j->in, j->len, j->key); }
static void libsodium_sha256(struct job *j) { crypto_hash_sha256(wide_result(j, 32), j->in, j->len); }
static void libsodium_sha512(struct job *j) { crypto_hash_sha512(wide_result(j, 64), j->in, j->len); }
static void libsodium_x25519(struct job *j) { j->status = crypto_scalarmult(wide_result(j, 32), j->key, j->in); }
EXCHANGE_EACH(libsodium, crypto_scalarmult(shared, secret, point))
static void libsodium_x25519_base(struct job *j) { crypto_scalarmult_base(wide_result(j, 32), j->in); }

__attribute__((weak)) void make_signer(struct signer *signer, const uint8_t seed[32], const struct job *job)
{
    crypto_sign_seed_keypair(signer->pub, signer->secret, seed);
    crypto_sign_detached(signer->signature, NULL, job->in, job->len, signer->secret);
}

static void libsodium_ed25519_sign(struct job *j)
{
    crypto_sign_detached(wide_result(j, 64), NULL, j->in, j->len, first_signer(j)->secret);
}

static void libsodium_ed25519_verify(struct job *j)
{
    const struct signer *const s = next_signer(j);

    j->status = crypto_sign_verify_detached(s->signature, j->in, j->len, s->pub);
}

static const struct route routes[] = {
    ROUTE(libsodium, chacha20),
    ROUTE(libsodium, chacha20_ietf),
    ROUTE(libsodium, xchacha20),
    ROUTE(libsodium, salsa20),
    ROUTE(libsodium, salsa2012),
    ROUTE(libsodium, salsa208),
    ROUTE(libsodium, xsalsa20),
    ROUTE(libsodium, chacha20_stream),
    ROUTE(libsodium, salsa20_stream),
    ROUTE(libsodium, hchacha20),
    ROUTE(libsodium, hsalsa20),
    ROUTE(libsodium, poly1305),
    ROUTE(libsodium, secretbox_easy),
    ROUTE(libsodium, chacha20poly1305_check),
    ROUTE(libsodium, hmac_sha256),
    ROUTE(libsodium, hmac_sha512),
    ROUTE(libsodium, secretbox),
    ROUTE(libsodium, secretbox_open),
    OTHER_ROUTE(libsodium, secretbox, detached),
    OTHER_ROUTE(libsodium, secretbox_open, detached),
    ROUTE(libsodium, chacha20poly1305),
    ROUTE(libsodium, chacha20poly1305_open),
    ROUTE(libsodium, xchacha20poly1305),
    ROUTE(libsodium, xchacha20poly1305_open),
    ROUTE(libsodium, sha256),
    ROUTE(libsodium, sha512),
    ROUTE(libsodium, x25519),
    ROUTE(libsodium, x25519_many),
    ROUTE(libsodium, x25519_base),
    ROUTE(libsodium, ed25519_sign),
    ROUTE(libsodium, ed25519_verify),
    {NULL, NULL},
};

const struct peer libsodium_peer = {"libsodium", start, routes};

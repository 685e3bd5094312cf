/* OpenSSL 4, for SLH-DSA, with keys and contexts that are already set up. It is loaded from the file that $OPENSSL4
 * names, so that it can stand beside the system's OpenSSL, and it needs no headers. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>

#include "peer.h"
#include "qkern.h"
#include "cases/slhdsa_example.h"

static void *library;
static int (*sign)(void *context, uint8_t *sig, size_t *siglen, const uint8_t *m, size_t len);
static int (*verify)(void *context, const uint8_t *sig, size_t siglen, const uint8_t *m, size_t len);
static struct key {
    void *signing, *verifying;
} small, fast;

#define FIND(function, name) (*(void **)&(function) = dlsym(library, name))

static bool open_key(struct key *key, const char *name, const uint8_t secret[64])
{
    static int yes = 1;
    const struct {
        const char *name;
        unsigned type;
        void *data;
        size_t size, returned;
    } deterministic[2] = {{"deterministic", 1, &yes, sizeof yes, 0}}; /* an OSSL_PARAM of type integer */
    void *(*new_key)(void *, const char *, const char *, const uint8_t *, size_t);
    void *(*new_context)(void *, void *, const char *), *(*fetch)(void *, const char *, const char *);
    int (*start_signing)(void *, void *, const void *), (*start_verifying)(void *, void *, const void *);

    if (!FIND(new_key, "EVP_PKEY_new_raw_private_key_ex") || !FIND(new_context, "EVP_PKEY_CTX_new_from_pkey") ||
        !FIND(fetch, "EVP_SIGNATURE_fetch") || !FIND(start_signing, "EVP_PKEY_sign_message_init") ||
        !FIND(start_verifying, "EVP_PKEY_verify_message_init"))
        return false;
    void *const pair = new_key(NULL, name, NULL, secret, 64), *const algorithm = fetch(NULL, name, NULL);

    return pair && algorithm && (key->signing = new_context(NULL, pair, NULL)) != NULL &&
           (key->verifying = new_context(NULL, pair, NULL)) != NULL &&
           start_signing(key->signing, algorithm, deterministic) == 1 &&
           start_verifying(key->verifying, algorithm, NULL) == 1;
}

static const char *start(const struct job *job, bool avx512)
{
    enum { VERSION_STRING = 6 };
    const char *const path = getenv("OPENSSL4"), *(*version)(int);

    (void)job, (void)avx512;
    library = path ? dlopen(path, RTLD_NOW | RTLD_DEEPBIND) : NULL;
    const bool ready = library && FIND(version, "OpenSSL_version") && FIND(sign, "EVP_PKEY_sign") &&
                       FIND(verify, "EVP_PKEY_verify") && open_key(&small, "SLH-DSA-SHA2-128s", example_128s_secret) &&
                       open_key(&fast, "SLH-DSA-SHA2-128f", example_128f_secret);
    return ready ? version(VERSION_STRING) : NULL;
}

static void sign_with(const struct key *key, size_t siglen, struct job *j)
{
    j->status = sign(key->signing, long_result(j, siglen), &siglen, j->in, j->len) != 1;
}

static void verify_with(const struct key *key, const uint8_t *sig, size_t siglen, struct job *j)
{
    j->status = verify(key->verifying, sig, siglen, example_message(j), j->len) != 1;
}

static void openssl4_slhdsa_128s_sign(struct job *j) { sign_with(&small, QK_SLHDSA128S_BYTES, j); }
static void openssl4_slhdsa_128f_sign(struct job *j) { sign_with(&fast, QK_SLHDSA128F_BYTES, j); }

static void openssl4_slhdsa_128s_verify(struct job *j)
{
    verify_with(&small, example_128s_signature, QK_SLHDSA128S_BYTES, j);
}

static void openssl4_slhdsa_128f_verify(struct job *j)
{
    verify_with(&fast, example_128f_signature, QK_SLHDSA128F_BYTES, j);
}

static const struct route routes[] = {
    ROUTE(openssl4, slhdsa_128s_sign),
    ROUTE(openssl4, slhdsa_128f_sign),
    ROUTE(openssl4, slhdsa_128s_verify),
    ROUTE(openssl4, slhdsa_128f_verify),
    {NULL, NULL},
};

const struct peer openssl4_peer = {"openssl4", start, routes};

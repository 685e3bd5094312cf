/* Botan 2, for the verification of XMSS, with a key and an operation that are already set up. Its keys follow a rule
 * older than SP 800-208, so it cannot make our signatures. Its headers want an include path, and are not needed. */
#include <stdio.h>
#include <string.h>

#include "peer.h"
#include "cases/slhdsa_example.h"
#include "cases/xmss_example.h"

uint32_t botan_version_major(void), botan_version_minor(void), botan_version_patch(void);
int botan_pubkey_load(void **key, const uint8_t *der, size_t len);
int botan_pk_op_verify_create(void **operation, void *key, const char *padding, uint32_t flags);
int botan_pk_op_verify_update(void *operation, const uint8_t *m, size_t len);
int botan_pk_op_verify_finish(void *operation, const uint8_t *sig, size_t len);

static void *key, *verifying;

static const char *start(const struct job *job, bool avx512)
{
    /* X.509's wrapping, with the identifier 0.4.0.127.0.15.1.1.13.0 */
    uint8_t der[20 + 68] = {0x30, 86, 0x30, 11, 6, 9, 4, 0, 127, 0, 15, 1, 1, 13, 0, 3, 71, 0, 4, 68};
    static char version[40];

    (void)job, (void)avx512;
    memcpy(der + 20, example_xmss_pub, 68);
    if (botan_pubkey_load(&key, der, sizeof der) != 0 || botan_pk_op_verify_create(&verifying, key, "", 0) != 0)
        return NULL;
    snprintf(version, sizeof version, "%u.%u.%u", botan_version_major(), botan_version_minor(), botan_version_patch());
    return version;
}

static void botan_xmss_10_verify(struct job *j)
{
    j->status = botan_pk_op_verify_update(verifying, example_message(j), j->len) != 0 ||
                botan_pk_op_verify_finish(verifying, example_xmss_signature, QK_XMSS_BYTES(10)) != 0;
}

static const struct route routes[] = {
    ROUTE(botan, xmss_10_verify),
    {NULL, NULL},
};

const struct peer botan_peer = {"botan", start, routes};

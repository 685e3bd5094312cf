/* The sets of reference vectors that the library has a function for. */
#ifndef VECTOR_SETS_H
#define VECTOR_SETS_H

#include "harness.h"

enum { MOST_FIELDS = 8 };

typedef struct {
    uint8_t *bytes; /* for a field in hex */
    size_t len;
    uint64_t number; /* for one in decimal */
} field;

typedef struct {
    const char *name;
    const char *rule; /* "" for hex of any length, "32" for 32 bytes, "<=1" for a decimal number up to 1 */
} field_form;

typedef struct {
    const char *name; /* with which a file's name begins */
    const char *(*check)(const field *fields, int variant); /* gives NULL, or what is wrong; is NULL if we lack it */
    int variant;
    field_form forms[MOST_FIELDS];
} vector_set;

/* The longest that fits, in any case, and whatever stands between the words. */
const vector_set *find_vector_set(const char *name);

static inline int holds(const field *expected, const uint8_t *bytes)
{
    return bytes != NULL && equal(expected->bytes, bytes, expected->len);
}

/* A check returns long_case for one that takes minutes, or seconds, unless such cases were asked for. */
extern int with_long_cases, with_slow_cases, on_best_backend;
extern const char long_case[];

typedef const char *check_function(const field *fields, int variant);
check_function check_sha2, check_sha2_monte, check_hmac, check_hkdf;
check_function check_x25519, check_x25519_iterated, check_public_box;
check_function check_ed25519_keys, check_ed25519, check_ed25519_verify;
check_function check_slhdsa_keys, check_slhdsa, check_slhdsa_verify, check_xmss, check_xmss_verify;
check_function check_cshake, check_kmac, check_sthash;

#endif

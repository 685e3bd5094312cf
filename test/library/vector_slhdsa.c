/* The checks of the vector sets for SLH-DSA. The variant is 0 for 128s and 1 for 128f. */
#include "slhdsa_sets.h"
#include "vector_sets.h"

/* Signing takes up to two million hashes. Without slow cases, a run makes only its first few keys and signatures,
 * and none of 128s where it is likely to be emulated. With them, only the best back end makes every signature. */
static int too_slow(int variant, unsigned made[2])
{
#ifdef __x86_64__
    static const unsigned allowance[2] = {3, 100};
#else
    static const unsigned allowance[2] = {0, 4};
#endif
    return !(with_slow_cases && on_best_backend) && made[variant]++ >= allowance[variant];
}

const char *check_slhdsa_keys(const field *f, int variant)
{
    static unsigned made[2];
    uint8_t pub[32], secret[64];
    if (!with_slow_cases && too_slow(variant, made))
        return long_case;
    slhdsa_sets[variant].keypair(pub, secret, f[0].bytes);
    if (!equal(pub, f[1].bytes, 32) || !equal(secret, f[0].bytes, 32) || !equal(secret + 32, pub, 32))
        return "wrong keys";
    return NULL;
}

const char *check_slhdsa(const field *f, int variant)
{
    static unsigned made[2];
    const slhdsa_set *set = &slhdsa_sets[variant];
    const field *secret = &f[0], *context = &f[1], *random = &f[2], *m = &f[3];
    uint8_t *sig = zero_bytes(set->bytes), digest[32];
    if (random->len != 0 && random->len != 16)
        return "malformed: rnd must be empty or have 16 bytes";
    if (too_slow(variant, made))
        return long_case;
    if (set->sign(sig, m->bytes, m->len, context->bytes, context->len, random->len ? random->bytes : NULL,
                  secret->bytes) != 0)
        return "the call was refused";
    if (!equal(sig, f[4].bytes, 16))
        return "wrong R";
    qk_sha256(digest, sig, set->bytes);
    if (!equal(digest, f[5].bytes, 32))
        return "wrong signature";
    if (set->verify(sig, m->bytes, m->len, context->bytes, context->len, secret->bytes + 32) != 0)
        return "the signature was rejected";
    return NULL;
}

const char *check_slhdsa_verify(const field *f, int variant)
{
    const field *context = &f[1], *m = &f[2], *sig = &f[3];
    if (sig->len != slhdsa_sets[variant].bytes) /* that check is the caller's */
        return f[4].number ? "malformed: a valid sig has the set's length" : NULL;
    int result = slhdsa_sets[variant].verify(sig->bytes, m->bytes, m->len, context->bytes, context->len, f[0].bytes);
    if (f[4].number)
        return result == 0 ? NULL : "the signature was rejected";
    return result == -1 ? NULL : "a forgery was accepted";
}

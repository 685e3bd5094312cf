/* The checks of the vector sets for X25519 and Ed25519. */
#include "vector_sets.h"

const char *check_x25519(const field *f, int unused)
{
    static const uint8_t nine[32] = {9};
    const uint8_t *scalar = f[0].bytes, *u = f[1].bytes, *expected = f[2].bytes;
    uint8_t *out = random_bytes(32);
    (void)unused;
    if (qk_x25519(out, scalar, u) != (f[3].number ? 0 : -1))
        return "wrong verdict";
    if (!equal(out, expected, 32))
        return "wrong secret";
    if (equal(u, nine, 32))
        qk_x25519_base(memset(out, 0, 32), scalar);
    return equal(out, expected, 32) ? NULL : "wrong public key";
}

const char *check_x25519_iterated(const field *f, int unused)
{
    uint8_t k[32] = {9}, u[32] = {9}, before[32];
    (void)unused;
    if (f[0].number > 1000 && !with_long_cases)
        return long_case;
    for (uint64_t i = 0; i < f[0].number; i++) {
        memcpy(before, k, 32);
        if (qk_x25519(k, k, u) != 0)
            return "a step failed";
        memcpy(u, before, 32);
    }
    return equal(k, f[1].bytes, 32) ? NULL : "wrong result";
}

const char *check_public_box(const field *f, int unused)
{
    const field *shared = &f[2], *nonce = &f[3], *m = &f[4], *c = &f[5], *tag = &f[6];
    uint8_t key[32], *out = zero_bytes(c->len);
    (void)unused;
    int opened = qk_box_key(key, f[0].bytes, f[1].bytes) == 0 &&
                 qk_secretbox_open(out, c->bytes, c->len, tag->bytes, nonce->bytes, key) == 0;
    if (!f[7].number)
        return opened ? "a forgery was accepted" : NULL;
    if (shared->len != 32 || m->len != c->len)
        return "malformed: shared must have 32 bytes, and msg as many as ct";
    if (!opened || !equal(out, m->bytes, m->len))
        return "it does not open";
    return equal(key, shared->bytes, 32) ? NULL : "wrong key";
}

const char *check_ed25519_keys(const field *f, int unused)
{
    uint8_t pub[32], secret[64];
    (void)unused;
    qk_ed25519_keypair(pub, secret, f[0].bytes);
    return holds(&f[1], pub) && holds(&f[0], secret) && holds(&f[1], secret + 32) ? NULL : "wrong keys";
}

const char *check_ed25519(const field *f, int unused)
{
    const field *seed = &f[0], *m = &f[2];
    uint8_t pub[32], secret[64], sig[64];
    (void)unused;
    qk_ed25519_keypair(pub, secret, seed->bytes);
    if (!equal(pub, f[1].bytes, 32) || !equal(secret, seed->bytes, 32) || !equal(secret + 32, pub, 32))
        return "wrong keys";
    qk_ed25519_sign(sig, m->bytes, m->len, secret);
    if (!equal(sig, f[3].bytes, 64))
        return "wrong signature";
    return qk_ed25519_verify(sig, m->bytes, m->len, pub) == 0 ? NULL : "the signature was rejected";
}

const char *check_ed25519_verify(const field *f, int unused)
{
    (void)unused;
    int result = qk_ed25519_verify(f[2].bytes, f[1].bytes, f[1].len, f[0].bytes);
    if (f[3].number)
        return result == 0 ? NULL : "the signature was rejected";
    return result == -1 ? NULL : "a forgery was accepted";
}

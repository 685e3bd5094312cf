/* Ed25519 keys and signatures, as in RFC 8032, sections 5.1.5 and 5.1.6. */
#include "ed25519_challenge.h"
#include "glue/core/kernels.h"

/* The secret scalar a, and then the prefix from which nonces are made. */
static void expand(uint8_t expanded[64], const uint8_t seed[32])
{
    qk_sha512(expanded, seed, 32);
    clamp(expanded);
}

void qk_ed25519_keypair(uint8_t pub[32], uint8_t secret[64], const uint8_t seed[32])
{
    uint8_t expanded[64], pair[64];
    memcpy(pair, seed, 32);
    expand(expanded, seed);
    KERNEL(qk_ed25519_base, pair + 32, expanded);
    memcpy(secret, pair, 64);
    memcpy(pub, pair + 32, 32);
    wipe(expanded, sizeof expanded);
    wipe(pair, sizeof pair);
}

/* The first half of `nonce` becomes SHA-512(prefix, message) modulo L. */
OWN_FRAME void make_nonce(uint8_t nonce[64], const uint8_t prefix[32], const uint8_t *m, size_t len)
{
    qk_sha512_state state;
    qk_sha512_init(&state);
    qk_sha512_update(&state, prefix, 32);
    qk_sha512_update(&state, m, len);
    qk_sha512_final(&state, nonce);
    qk_scalar_reduce(nonce, nonce);
}

void qk_ed25519_sign(uint8_t sig[64], const uint8_t *m, size_t len, const uint8_t secret[64])
{
    uint8_t expanded[64], nonce[64], r[32], k[32];
    expand(expanded, secret);
    make_nonce(nonce, expanded + 32, m, len);

    /* R = nonce B, S = k a + nonce. sig is written last, so it may overlap anything. */
    KERNEL(qk_ed25519_base, r, nonce);
    challenge(k, r, secret + 32, m, len);
    qk_scalar_multiply_add(sig + 32, k, expanded, nonce);
    memcpy(sig, r, 32);
    wipe(expanded, sizeof expanded);
    wipe(nonce, sizeof nonce);
}

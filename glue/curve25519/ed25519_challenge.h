/* What signer and verifier both compute: SHA-512(R, public key, message) modulo L. */
#ifndef QK_ED25519_CHALLENGE_H
#define QK_ED25519_CHALLENGE_H

#include "qkern.h"
#include "scalar25519.h"

/* The state stays out of the caller's frame, below which a curve kernel needs most of the 4 KiB that ARM is allowed. */
OWN_FRAME void challenge(uint8_t k[32], const uint8_t r[32], const uint8_t pub[32], const uint8_t *m, size_t len)
{
    qk_sha512_state state;
    uint8_t digest[64];
    qk_sha512_init(&state);
    qk_sha512_update(&state, r, 32);
    qk_sha512_update(&state, pub, 32);
    qk_sha512_update(&state, m, len);
    qk_sha512_final(&state, digest);
    qk_scalar_reduce(k, digest);
}

#endif

/* HMAC (RFC 2104), written once for both hashes. The includer defines HASH_BYTES, BLOCK_BYTES, and names: WHOLE for the
 * hash in one call, HASH(step) for its steps, and MAC and HMAC(step) for the functions below. */
#include "glue/core/guard.h"
#include "qkern.h"

static void flip(uint8_t block[BLOCK_BYTES], uint32_t pattern)
{
    for (size_t i = 0; i < BLOCK_BYTES; i += 4)
        store32(block + i, load32(block + i) ^ pattern);
}

void HMAC(init)(HMAC(state) *state, const uint8_t *key, size_t keylen)
{
    uint8_t block[BLOCK_BYTES] = {0};
    if (keylen > BLOCK_BYTES)
        WHOLE(block, key, keylen);
    else if (keylen > 0)
        memcpy(block, key, keylen);
    flip(block, 0x36363636);
    HASH(init)(&state->inner);
    HASH(update)(&state->inner, block, sizeof block);
    flip(block, 0x36363636 ^ 0x5c5c5c5c);
    HASH(init)(&state->outer);
    HASH(update)(&state->outer, block, sizeof block);
    wipe(block, sizeof block);
}

void HMAC(update)(HMAC(state) *state, const uint8_t *m, size_t len)
{
    HASH(update)(&state->inner, m, len);
}

void HMAC(final)(HMAC(state) *state, uint8_t tag[HASH_BYTES])
{
    uint8_t inner[HASH_BYTES];
    HASH(final)(&state->inner, inner);
    HASH(update)(&state->outer, inner, sizeof inner);
    HASH(final)(&state->outer, tag);
    wipe(inner, sizeof inner);
}

void MAC(uint8_t tag[HASH_BYTES], const uint8_t *m, size_t len, const uint8_t *key, size_t keylen)
{
    HMAC(state) state;
    HMAC(init)(&state, key, keylen);
    HMAC(update)(&state, m, len);
    HMAC(final)(&state, tag);
}

int HMAC(verify)(const uint8_t tag[HASH_BYTES], const uint8_t *m, size_t len, const uint8_t *key, size_t keylen)
{
    uint8_t right[HASH_BYTES];
    MAC(right, m, len, key, keylen);
    int result = verdict(difference(right, tag, sizeof right));
    wipe(right, sizeof right);
    return result;
}

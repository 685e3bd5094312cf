/* Hashstream/PC as docs/hashstream.md defines it, with no thought of speed, on any Poly1305 and ChaCha20.
 * The file that includes this one names them POLY1305 and CHACHA20_IETF_XOR. */
#ifndef DEFINITIONS_H
#define DEFINITIONS_H

#include "harness.h"

/* The first `len` bytes of H(x, nonce). */
static uint8_t *defined_output(const uint8_t key[48], const uint8_t *x, size_t xlen, const uint8_t *nonce, size_t len)
{
    uint8_t hash_key[32] = {0}, hash[16], *stream_key = copy_of(key + 16, 32), *out = zero_bytes(len);
    memcpy(hash_key, key, 16);
    POLY1305(hash, x, xlen, hash_key);
    for (size_t i = 0; i < 16; i++)
        stream_key[16 + i] ^= hash[i];
    CHACHA20_IETF_XOR(out, out, len, nonce, 0, stream_key);
    return out;
}

static uint8_t *defined_full_key(const uint8_t key[32])
{
    uint8_t *full = zero_bytes(48);
    CHACHA20_IETF_XOR(full, full, 48, zero_bytes(12), 0, key);
    return full;
}

static int defined_siv_seal(uint8_t *c, uint8_t *tag, const uint8_t *m, size_t len, const uint8_t *ad, size_t adlen,
                            const uint8_t *nonce, const uint8_t *key)
{
    const uint8_t *full = defined_full_key(key);
    if (adlen == 0) {
        memcpy(tag, defined_output(full, m, len, nonce, 16), 16);
    } else {
        size_t m_at = (adlen + 15) / 16 * 16, lengths_at = m_at + (len + 15) / 16 * 16;
        uint8_t *x = zero_bytes(lengths_at + 16);
        memcpy(x, ad, adlen);
        memcpy(x + m_at, m, len);
        for (size_t i = 0; i < 8; i++) {
            x[lengths_at + i] = (uint8_t)((uint64_t)adlen >> 8 * i);
            x[lengths_at + 8 + i] = (uint8_t)((uint64_t)len >> 8 * i);
        }
        memcpy(tag, defined_output(full, x, lengths_at + 16, nonce, 32) + 16, 16);
    }
    const uint8_t *keystream = defined_output(full, tag, 16, nonce, 64 + len) + 64;
    for (size_t i = 0; i < len; i++)
        c[i] = m[i] ^ keystream[i];
    return 0;
}

#endif

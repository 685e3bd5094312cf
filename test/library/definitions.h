/* Hashstream as docs/hashstream.md defines it, with no thought of speed. PC is built on any Poly1305 and ChaCha20,
 * which the including file names POLY1305 and CHACHA20_IETF_XOR; GA on single blocks of the reference code. */
#ifndef DEFINITIONS_H
#define DEFINITIONS_H

#include "harness.h"

#ifdef HASHSTREAM_GA
#include "ref/aes_ghash.h"

static uint8_t *defined_output(const uint8_t key[32], const uint8_t *x, size_t xlen, const uint8_t *nonce, size_t len)
{
    static const uint8_t zeros[16];
    uint64_t expanded[176];
    uint8_t hash[16] = {0}, block[16] = {0}, *out = zero_bytes(len + 16);
    qk_ghash_expand_ref(expanded, key);
    qk_ghash_absorb_ref(hash, x, xlen, expanded);
    for (size_t i = 0; i < 8; i++)
        block[7 - i] = (uint8_t)(8 * (uint64_t)xlen >> 8 * i);
    qk_ghash_absorb_ref(hash, block, 16, expanded);

    memcpy(block, nonce, 15);
    block[15] = 1;
    qk_aes128_expand_ref(expanded, key + 16);
    qk_aes128_xor_ref(block, zeros, 16, expanded, block, zeros);
    qk_aes128_expand_ref(expanded, block);
    for (size_t n = 0; 16 * n < len; n++) {
        memcpy(block, hash, 16);
        block[0] ^= nonce[15];
        for (size_t i = 0; i < 4; i++)
            block[15 - i] ^= (uint8_t)(n >> 8 * i);
        qk_aes128_xor_ref(out + 16 * n, hash, 16, expanded, block, zeros);
    }
    return out;
}

static uint8_t *defined_full_key(const uint8_t key[16])
{
    uint64_t schedule[176];
    uint8_t *full = zero_bytes(32);
    qk_aes128_expand_ref(schedule, key);
    qk_aes128_xor_ref(full, full, 32, schedule, zero_bytes(16), zero_bytes(16));
    return full;
}
#else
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
#endif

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

/* What several of NaCl's functions share. Not part of the public interface. */
#ifndef QK_NACL_CALLS_H
#define QK_NACL_CALLS_H

#include <string.h>

#include "qkern.h"

/* NaCl's lengths have 64 bits even where no buffer can be that long. */
static inline int fits(unsigned long long len)
{
    return (size_t)len == len;
}

typedef int stream_cipher(uint8_t *out, const uint8_t *in, size_t len, const uint8_t *nonce, uint64_t counter,
                          const uint8_t *key);

static inline int xor_stream(stream_cipher *cipher, uint8_t *c, const uint8_t *m, unsigned long long len,
                             const uint8_t *nonce, const uint8_t key[32])
{
    return fits(len) ? cipher(c, m, (size_t)len, nonce, 0, key) : -1;
}

/* Encrypts zeros in place. The key and the nonce are copied first, since a generator may write over its own key. */
static inline int write_stream(stream_cipher *cipher, uint8_t *c, unsigned long long len, const uint8_t *nonce,
                               size_t noncelen, const uint8_t key[32])
{
    uint8_t own_key[32], own_nonce[24];
    if (!fits(len))
        return -1;
    memcpy(own_key, key, sizeof own_key);
    memcpy(own_nonce, nonce, noncelen);
    qk_wipe(c, (size_t)len);
    int result = cipher(c, c, (size_t)len, own_nonce, 0, own_key);
    qk_wipe(own_key, sizeof own_key);
    return result;
}

#endif

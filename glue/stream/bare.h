/* The bare keystream, as the encryption of zeros. */
#include "glue/core/guard.h"

/* Defines `name` from the function that encrypts. The zeros may cover the caller's key and nonce, so it copies those. */
#define BARE_STREAM(name, encrypt, nonce_bytes, counter_type)                                                          \
    int name(uint8_t *out, size_t len, const uint8_t nonce[nonce_bytes], counter_type counter, const uint8_t key[32])  \
    {                                                                                                                  \
        uint8_t kept_key[32], kept_nonce[nonce_bytes];                                                                 \
        if (runs_past(len, counter, (counter_type)-1))                                                                 \
            return -1;                                                                                                 \
        keep(kept_key, key, sizeof kept_key);                                                                          \
        memcpy(kept_nonce, nonce, sizeof kept_nonce);                                                                  \
        if (len > 0)                                                                                                   \
            memset(out, 0, len);                                                                                       \
        int result = encrypt(out, out, len, kept_nonce, counter, kept_key);                                            \
        wipe(kept_key, sizeof kept_key);                                                                               \
        return result;                                                                                                 \
    }

/* The public ChaCha streams. */
#include "bare.h"
#include "glue/core/kernels.h"
#include "glue/core/position.h"
#include "qkern.h"

INLINE int chacha_xor(uint8_t *out, const uint8_t *in, size_t len, const uint8_t nonce[8], uint64_t counter,
                      const uint8_t key[32], unsigned rounds)
{
    uint8_t position[16];
    if (partial_overlap(out, in, len) || runs_past(len, counter, UINT64_MAX))
        return -1;
    set_position(position, counter, nonce);
    KERNEL(qk_chacha_xor, out, in, len, key, position, rounds);
    return 0;
}

int qk_chacha20_xor(uint8_t *out, const uint8_t *in, size_t len,
                    const uint8_t nonce[8], uint64_t counter, const uint8_t key[32])
{
    return chacha_xor(out, in, len, nonce, counter, key, 20);
}

int qk_chacha12_xor(uint8_t *out, const uint8_t *in, size_t len,
                    const uint8_t nonce[8], uint64_t counter, const uint8_t key[32])
{
    return chacha_xor(out, in, len, nonce, counter, key, 12);
}

int qk_chacha8_xor(uint8_t *out, const uint8_t *in, size_t len,
                   const uint8_t nonce[8], uint64_t counter, const uint8_t key[32])
{
    return chacha_xor(out, in, len, nonce, counter, key, 8);
}

int qk_chacha20_ietf_xor(uint8_t *out, const uint8_t *in, size_t len,
                         const uint8_t nonce[12], uint32_t counter, const uint8_t key[32])
{
    uint8_t position[16];
    if (partial_overlap(out, in, len) || runs_past(len, counter, UINT32_MAX))
        return -1;
    set_ietf_position(position, counter, nonce);
    KERNEL(qk_chacha_xor, out, in, len, key, position, 20);
    return 0;
}

int qk_xchacha20_xor(uint8_t *out, const uint8_t *in, size_t len,
                     const uint8_t nonce[24], uint64_t counter, const uint8_t key[32])
{
    uint8_t subkey[32];
    KERNEL(qk_chacha_subkey, subkey, nonce, key);
    int result = chacha_xor(out, in, len, nonce + 16, counter, subkey, 20);
    wipe(subkey, sizeof subkey);
    return result;
}

BARE_STREAM(qk_chacha20_stream, qk_chacha20_xor, 8, uint64_t)
BARE_STREAM(qk_chacha12_stream, qk_chacha12_xor, 8, uint64_t)
BARE_STREAM(qk_chacha8_stream, qk_chacha8_xor, 8, uint64_t)
BARE_STREAM(qk_chacha20_ietf_stream, qk_chacha20_ietf_xor, 12, uint32_t)
BARE_STREAM(qk_xchacha20_stream, qk_xchacha20_xor, 24, uint64_t)

void qk_hchacha20(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
{
    KERNEL(qk_chacha_subkey, out, in, key);
}

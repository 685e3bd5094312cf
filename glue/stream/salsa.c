/* The public Salsa20 streams. */
#include "bare.h"
#include "glue/core/kernels.h"
#include "glue/core/position.h"
#include "qkern.h"

INLINE int salsa_xor(uint8_t *out, const uint8_t *in, size_t len, const uint8_t nonce[8], uint64_t counter,
                     const uint8_t key[32], unsigned rounds)
{
    uint8_t position[16];
    if (partial_overlap(out, in, len) || runs_past(len, counter, UINT64_MAX))
        return -1;
    set_position(position, counter, nonce);
    KERNEL(qk_salsa_xor, out, in, len, key, position, rounds);
    return 0;
}

int qk_salsa20_xor(uint8_t *out, const uint8_t *in, size_t len,
                   const uint8_t nonce[8], uint64_t counter, const uint8_t key[32])
{
    return salsa_xor(out, in, len, nonce, counter, key, 20);
}

int qk_salsa2012_xor(uint8_t *out, const uint8_t *in, size_t len,
                     const uint8_t nonce[8], uint64_t counter, const uint8_t key[32])
{
    return salsa_xor(out, in, len, nonce, counter, key, 12);
}

int qk_salsa208_xor(uint8_t *out, const uint8_t *in, size_t len,
                    const uint8_t nonce[8], uint64_t counter, const uint8_t key[32])
{
    return salsa_xor(out, in, len, nonce, counter, key, 8);
}

int qk_xsalsa20_xor(uint8_t *out, const uint8_t *in, size_t len,
                    const uint8_t nonce[24], uint64_t counter, const uint8_t key[32])
{
    uint8_t subkey[32];
    KERNEL(qk_salsa_subkey, subkey, nonce, key);
    int result = salsa_xor(out, in, len, nonce + 16, counter, subkey, 20);
    wipe(subkey, sizeof subkey);
    return result;
}

BARE_STREAM(qk_salsa20_stream, qk_salsa20_xor, 8, uint64_t)
BARE_STREAM(qk_salsa2012_stream, qk_salsa2012_xor, 8, uint64_t)
BARE_STREAM(qk_salsa208_stream, qk_salsa208_xor, 8, uint64_t)
BARE_STREAM(qk_xsalsa20_stream, qk_xsalsa20_xor, 24, uint64_t)

void qk_hsalsa20(uint8_t out[32], const uint8_t in[16], const uint8_t key[32])
{
    KERNEL(qk_salsa_subkey, out, in, key);
}

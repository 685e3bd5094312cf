/* The public X25519 for many exchanges. */
#include "glue/core/guard.h"
#include "glue/core/kernels.h"
#include "qkern.h"

int qk_x25519_many(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers, size_t n)
{
    static const uint8_t zeros[32];
    if (n > SIZE_MAX / 32 || partial_overlap(shared, secrets, 32 * n) || partial_overlap(shared, peers, 32 * n))
        return -1;
    for (size_t i = 0; i < n; i++)
        KERNEL(qk_x25519_scalarmult, shared + 32 * i, secrets + 32 * i, peers + 32 * i);
    int result = 0;
    for (size_t i = 0; i < n; i++)
        result |= ~verdict(difference(shared + 32 * i, zeros, 32));
    return result;
}

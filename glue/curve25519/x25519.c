/* The public X25519. */
#include "glue/core/guard.h"
#include "glue/core/kernels.h"
#include "qkern.h"

int qk_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    static const uint8_t zeros[32];
    KERNEL(qk_x25519_scalarmult, shared, secret, peer);
    return ~verdict(difference(shared, zeros, 32));
}

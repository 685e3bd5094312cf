/* X25519 public keys. The base point is the same as Ed25519's, whose tables beat the ladder. */
#include "glue/core/kernels.h"
#include "qkern.h"
#include "scalar25519.h"

void qk_x25519_base(uint8_t pub[32], const uint8_t secret[32])
{
    uint8_t scalar[32];
    memcpy(scalar, secret, 32);
    clamp(scalar);
    KERNEL(qk_ed25519_montgomery, pub, scalar);
    wipe(scalar, sizeof scalar);
}

/* The key of NaCl's box: HSalsa20 of the X25519 secret. */
#include "glue/core/guard.h"
#include "glue/core/kernels.h"
#include "qkern.h"

int qk_box_key(uint8_t key[32], const uint8_t secret[32], const uint8_t peer[32])
{
    static const uint8_t zeros[16];
    uint8_t shared[32];
    if (qk_x25519(shared, secret, peer) != 0)
        return -1;
    KERNEL(qk_salsa_subkey, key, zeros, shared);
    wipe(shared, sizeof shared);
    wipe_frames(256); /* where the reference code spills the cipher's state */
    return 0;
}

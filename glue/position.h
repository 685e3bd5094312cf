/* The 16 bytes that tell a stream kernel where to start: a block counter, then a nonce. */
#ifndef QK_POSITION_H
#define QK_POSITION_H

#include "guard.h"

INLINE void set_position(uint8_t position[16], uint64_t counter, const uint8_t nonce[8])
{
    store64(position, counter);
    memcpy(position + 8, nonce, 8);
}

/* The kernels count in 64 bits, so the caller must see to it that this counter does not wrap into the nonce. */
INLINE void set_ietf_position(uint8_t position[16], uint32_t counter, const uint8_t nonce[12])
{
    store32(position, counter);
    memcpy(position + 4, nonce, 12);
}

#endif

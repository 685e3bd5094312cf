/* The 16 bytes that tell a stream kernel where to start: a block counter, then a nonce. */
#ifndef QK_POSITION_H
#define QK_POSITION_H

#include "backend.h"
#include "guard.h"

#ifdef QK_AMD64
#include <emmintrin.h>
#endif

/* On amd64 a load that spans two fresh stores waits until both retire, and the kernels load 16 bytes at once. So the
 * halves meet in a register; nor may the compiler fetch them with one wide load of its own. */
INLINE void store_pair(uint8_t out[16], uint64_t low, uint64_t high)
{
#ifdef QK_AMD64
    OPAQUE(low);
    OPAQUE(high);
    _mm_storeu_si128((__m128i *)out, _mm_set_epi64x((long long)high, (long long)low));
#else
    store64(out, low);
    store64(out + 8, high);
#endif
}

INLINE void set_position(uint8_t position[16], uint64_t counter, const uint8_t nonce[8])
{
    store_pair(position, counter, load64(nonce));
}

/* The kernels count in 64 bits, so the caller must see to it that this counter does not wrap into the nonce. */
INLINE void set_ietf_position(uint8_t position[16], uint32_t counter, const uint8_t nonce[12])
{
    set_position(position, counter | (uint64_t)load32(nonce) << 32, nonce + 4);
}

#endif

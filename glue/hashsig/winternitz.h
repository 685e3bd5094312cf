/* The digits that a Winternitz key signs, for w = 16. SLH-DSA and XMSS agree on them. */
#ifndef QK_WINTERNITZ_H
#define QK_WINTERNITZ_H

#include "ref/bytes.h"

enum { LAST_STEP = 15 };

/* Writes 8 * count digits, most significant first, and then three of a checksum that falls when any of them rises. */
static inline void winternitz_digits(uint8_t *digits, const uint32_t *words, size_t count)
{
    unsigned checksum = 0;
    for (size_t i = 0; i < count; i++)
        for (int shift = 28; shift >= 0; shift -= 4) {
            *digits = words[i] >> shift & 15;
            checksum += LAST_STEP - *digits++;
        }
    for (int shift = 8; shift >= 0; shift -= 4)
        *digits++ = checksum >> shift & 15;
}

#endif

/* Halves the length of verification's scalar, after Antipa and others. Not part of the public interface. */
#ifndef QK_HALF_SIZE_H
#define QK_HALF_SIZE_H

#include <stdint.h>

/* For a public k below L, finds c and an odd d, as a rule of about 128 bits each, with c = sign d k modulo 8 L.
 * Returns the sign, 1 or -1; or 0, for about one k in 200, if it finds no pair. */
int qk_half_size(uint8_t c[20], uint8_t d[20], const uint8_t k[32]);

#endif

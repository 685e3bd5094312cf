/* Scalars, as little-endian bytes, modulo the order L of the base point. Not part of the public interface. */
#ifndef QK_SCALAR25519_H
#define QK_SCALAR25519_H

#include "ref/bytes.h"

/* A multiple of 8, whose top bit is bit 254. */
static inline void clamp(uint8_t scalar[32])
{
    scalar[0] &= 0xf8;
    scalar[31] = (scalar[31] & 0x7f) | 0x40;
}

/* x modulo L, and a b + c modulo L, in constant time and for any inputs. The output may be one of them. */
void qk_scalar_reduce(uint8_t out[32], const uint8_t x[64]);
void qk_scalar_multiply_add(uint8_t out[32], const uint8_t a[32], const uint8_t b[32], const uint8_t c[32]);

/* Whether a public s is below L. */
int qk_scalar_is_reduced(const uint8_t s[32]);

#endif

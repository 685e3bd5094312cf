/* Words from bytes and back, on a machine of any byte order, and wiping. */
#ifndef QK_BYTES_H
#define QK_BYTES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Compilers merge byte loads into one, but not reliably byte stores. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define QK_LITTLE_ENDIAN
#endif

static inline uint32_t load32(const uint8_t *p)
{
    return (uint32_t)p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static inline void store32(uint8_t *p, uint32_t x)
{
#ifdef QK_LITTLE_ENDIAN
    memcpy(p, &x, 4);
#else
    for (int i = 0; i < 4; i++)
        p[i] = (uint8_t)(x >> 8 * i);
#endif
}

static inline uint64_t load64(const uint8_t *p)
{
    return load32(p) | (uint64_t)load32(p + 4) << 32;
}

static inline void store64(uint8_t *p, uint64_t x)
{
#ifdef QK_LITTLE_ENDIAN
    memcpy(p, &x, 8);
#else
#ifdef __x86_64__
    memcpy(p, &x, 8); /* a kernel's 8-byte load would stall behind two 4-byte stores */
#else
    store32(p, (uint32_t)x);
    store32(p + 4, (uint32_t)(x >> 32));
#endif
#endif
}

static inline uint32_t rotate32(uint32_t x, int left)
{
    return x << left | x >> (32 - left);
}

/* A memset that the compiler may not drop. */
static inline void wipe(void *p, size_t len)
{
#ifdef __GNUC__
    if (__builtin_constant_p(len) && len > 16 && len <= 32) { /* for ARM, gcc expands only a short memset in line */
        memset(p, 0, 16);
        memset((uint8_t *)p + 16, 0, len - 16);
    } else {
        memset(p, 0, len);
    }
    __asm__ __volatile__("" : : "r"(p) : "memory");
#else
    for (volatile uint8_t *byte = p; len > 0; len--)
        *byte++ = 0;
#endif
}

#endif

/* Words from bytes and back, on a machine of any byte order, and wiping. */
#ifndef QK_BYTES_H
#define QK_BYTES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Compilers do not reliably merge the bytes of a word into one access. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define QK_LITTLE_ENDIAN
#endif

static inline uint32_t load32(const uint8_t *p)
{
#ifdef QK_LITTLE_ENDIAN
    uint32_t x;
    memcpy(&x, p, 4);
    return x;
#else
    return (uint32_t)p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
#endif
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
#if defined(QK_LITTLE_ENDIAN) && SIZE_MAX > UINT32_MAX
    uint64_t x;
    memcpy(&x, p, 8);
    return x;
#else
    return load32(p) | (uint64_t)load32(p + 4) << 32;
#endif
}

static inline void store64(uint8_t *p, uint64_t x)
{
#if defined(QK_LITTLE_ENDIAN) && SIZE_MAX > UINT32_MAX
    memcpy(p, &x, 8);
#else
    store32(p, (uint32_t)x);
    store32(p + 4, (uint32_t)(x >> 32));
#endif
}

/* The bytes of x in the other order. */
static inline uint32_t reverse32(uint32_t x)
{
    return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

static inline uint64_t reverse64(uint64_t x)
{
    return (uint64_t)reverse32((uint32_t)x) << 32 | reverse32((uint32_t)(x >> 32));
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

/* All ones for 1, and 0 for 0. A compiler that knew of only two values might turn their use into a branch. */
static inline uint32_t mask_of(uint32_t bit)
{
    uint32_t mask = -bit;
#ifdef __GNUC__
    __asm__("" : "+r"(mask));
#endif
    return mask;
}

/* For work with too many secret temporaries to name. It goes into an OWN_FRAME function, whose caller then clears the
 * stack that it used, spills included, by wipe_frames(at least that many bytes). */
#ifdef __GNUC__
#define OWN_FRAME static __attribute__((noinline, unused))
#else
#define OWN_FRAME static
#endif

OWN_FRAME void wipe_frames(size_t bytes)
{
    uint8_t frames[bytes];
    wipe(frames, bytes);
}

#endif

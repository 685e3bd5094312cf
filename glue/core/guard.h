/* What every public function does around a kernel: check the buffers, keep the key safe, compare a tag. */
#ifndef QK_GUARD_H
#define QK_GUARD_H

#include "ref/bytes.h"

#ifdef __GNUC__
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline, unused))
#define OPAQUE(variable) __asm__ __volatile__("" : "+r"(variable)) /* the compiler forgets what it knew of it */
#else
#define RARELY(condition) (condition)
#define INLINE static inline
#define OPAQUE(variable) ((void)0)
#endif

/* Marks a value that comes from secrets and is meant to be public. The constant-time test defines it, and so do
 * the folders for SUPERCOP. */
#ifndef DECLASSIFY
#define DECLASSIFY(variable) ((void)0)
#endif

/* len > 0, in a form that a compiler does not lift out of a rare branch into the common path. */
INLINE int not_empty(size_t len)
{
    OPAQUE(len);
    return len > 0;
}

INLINE int overlap(const void *a, size_t alen, const void *b, size_t blen)
{
    uintptr_t distance = (uintptr_t)b - (uintptr_t)a;
    return (RARELY(distance < alen) && not_empty(blen)) || (RARELY(-distance < blen) && not_empty(alen));
}

INLINE int partial_overlap(const void *out, const void *in, size_t len)
{
    return out != in && overlap(out, len, in, len);
}

/* Whether len bytes, from block `first` on, need a block after `last`. */
INLINE int runs_past(size_t len, uint64_t first, uint64_t last)
{
    return RARELY((len - 1) / 64 > last - first) && not_empty(len);
}

/* Copies a key, which the output may overwrite. Left to itself, a compiler may hold it in registers and spill those. */
INLINE void keep(void *kept, const void *original, size_t len)
{
    memcpy(kept, original, len);
#ifdef __GNUC__
    __asm__ __volatile__("" : : "r"(kept) : "memory");
#endif
}

/* The OR of the words of a XOR b. A compiler must not see that it could leave the loop once all bits are set. */
INLINE uint32_t difference(const uint8_t *a, const uint8_t *b, size_t len)
{
    uint32_t bits = 0;
    size_t i = 0;
#pragma GCC unroll 4
    for (; i + 4 <= len; i += 4) {
        bits |= load32(a + i) ^ load32(b + i);
        OPAQUE(bits);
    }
    for (; i < len; i++)
        bits |= (uint32_t)(a[i] ^ b[i]);
    return bits;
}

/* 0 if no bit is set, otherwise -1. Only this outcome is public. */
INLINE int verdict(uint32_t bits)
{
    int result = -(int)((bits | -bits) >> 31);
    DECLASSIFY(result);
    return result;
}

/* Compares the right tag with the one received, and wipes it: after a failure it would be a forgery. */
INLINE int check_tag(uint8_t right[16], const uint8_t received[16])
{
    int result = verdict(difference(right, received, 16));
    wipe(right, 16);
    return result;
}

#endif

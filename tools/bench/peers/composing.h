/* What the peers share when they compose a construction from a library's kernels. */
#ifndef BENCH_COMPOSING_H
#define BENCH_COMPOSING_H

#include <stdint.h>
#include <string.h>

static _Alignas(16) const uint8_t zeros[32];

static inline int tags_differ(const uint8_t a[16], const uint8_t b[16])
{
    uint64_t x[2], y[2];

    memcpy(x, a, 16);
    memcpy(y, b, 16);
    return ((x[0] ^ y[0]) | (x[1] ^ y[1])) != 0;
}

/* The key of Hashstream/PC's cipher: the last 32 bytes of the whole key, with the hash in their second half. */
static inline void hashed_key(uint8_t key[32], const uint8_t whole[48], const uint8_t hash[16])
{
    memcpy(key, whole + 16, 16);
    for (int i = 0; i < 16; i++)
        key[16 + i] = whole[32 + i] ^ hash[i]; /* NOLINT(clang-analyzer-core.Undefined*): a library wrote it */
}

#endif

/* Arithmetic modulo L = 2^252 + c, where c < 2^125, in words of 32 bits. */
#include "scalar25519.h"

#include "glue/core/guard.h"

/* The first four words are c. */
static const uint32_t order[8] = {0x5cf5d3ed, 0x5812631a, 0xa2f79cd6, 0x14def9de, 0, 0, 0, 0x10000000};

/* sum[0..n] = sum[0..n-1] + factor x[0..n-1] */
INLINE void add_row(uint32_t *sum, uint32_t factor, const uint32_t *x, size_t n)
{
    uint64_t carry = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < n; i++) {
        carry += (uint64_t)factor * x[i] + sum[i];
        sum[i] = (uint32_t)carry;
        carry >>= 32;
    }
    sum[n] = (uint32_t)carry;
}

/* Cuts x at bit 252, and gives the upper part, of n words, times c. x has 8 + n words and the product 4 + n. */
static void split(uint32_t *product, uint32_t *x, size_t n)
{
    memset(product, 0, 4 * sizeof *product);
    for (size_t i = 0; i < n; i++)
        add_row(product + i, x[7 + i] >> 28 | x[8 + i] << 4, order, 4);
    x[7] &= 0x0fffffff;
}

/* x = x - y modulo L, for x and y below L. */
static void subtract(uint32_t x[8], const uint32_t y[8])
{
    uint64_t borrow = 0, carry = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) {
        uint64_t word = (uint64_t)x[i] - y[i] - borrow;
        x[i] = (uint32_t)word;
        borrow = word >> 63;
    }
    uint32_t negative = mask_of((uint32_t)borrow);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) {
        carry += (uint64_t)x[i] + (order[i] & negative);
        x[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

/* 2^252 = -c, so a number is its lower part minus c times its upper part. That product is 127 bits shorter, and is
 * treated likewise: 512 bits, 385, 258, 131. x has a 17th word, which is 0. */
static void reduce(uint8_t out[32], uint32_t x[17])
{
    uint32_t first[13], second[9], third[8] = {0};
    split(first, x, 9);
    split(second, first, 5);
    split(third, second, 1);
    subtract(second, third);
    subtract(first, second);
    subtract(x, first);
    for (size_t i = 0; i < 8; i++)
        store32(out + 4 * i, x[i]);
}

INLINE void load_words(uint32_t *words, const uint8_t *bytes, size_t n)
{
    for (size_t i = 0; i < n; i++)
        words[i] = load32(bytes + 4 * i);
}

OWN_FRAME void reduce_bytes(uint8_t out[32], const uint8_t bytes[64])
{
    uint32_t x[17];
    load_words(x, bytes, 16);
    x[16] = 0;
    reduce(out, x);
}

OWN_FRAME void multiply_add(uint8_t out[32], const uint8_t a[32], const uint8_t b[32], const uint8_t c[32])
{
    uint32_t x[17], b_words[8];
    load_words(b_words, b, 8);
    load_words(x, c, 8);
    for (size_t i = 0; i < 8; i++)
        add_row(x + i, load32(a + 4 * i), b_words, 8);
    x[16] = 0;
    reduce(out, x);
}

void qk_scalar_reduce(uint8_t out[32], const uint8_t x[64])
{
    reduce_bytes(out, x);
    wipe_frames(512);
}

void qk_scalar_multiply_add(uint8_t out[32], const uint8_t a[32], const uint8_t b[32], const uint8_t c[32])
{
    multiply_add(out, a, b, c);
    wipe_frames(512);
}

int qk_scalar_is_reduced(const uint8_t s[32])
{
    size_t i = 7;
    while (i > 0 && load32(s + 4 * i) == order[i])
        i--;
    return load32(s + 4 * i) < order[i];
}

/* Euclid's algorithm on 8 L and k, stopped half way, and run on leading words as Lehmer did.
 *
 * There are two rows, with r = -t k modulo 8 L in row 0 and r = t k in row 1. A step takes a multiple of one r from the
 * other, and adds that multiple of one t to the other. Nothing becomes negative, and r0 t1 + r1 t0 stays 8 L. So the t
 * grow as the r shrink, and they are never both even. */
#include "half_size.h"

#include "glue/core/guard.h"

enum { R_WORDS = 8, T_WORDS = 5, HALF = 128 };

/* Leading words stay at least this large. Then the multiples stay below it, and what was cut off changes no sign. */
#define SMALLEST UINT32_C(0x10000)

typedef struct {
    uint32_t r[R_WORDS], t[T_WORDS];
    unsigned bits; /* of r */
} row;

/* x > 0 */
INLINE unsigned leading_zeros(uint32_t x)
{
#ifdef __GNUC__
    return (unsigned)__builtin_clzl(x) - 8 * (unsigned)(sizeof(long) - 4);
#else
    unsigned zeros = 0;
    while (x << zeros < UINT32_C(0x80000000))
        zeros++;
    return zeros;
#endif
}

INLINE unsigned length(const uint32_t *x, unsigned words)
{
    while (words > 0 && x[words - 1] == 0)
        words--;
    return words > 0 ? 32 * words - leading_zeros(x[words - 1]) : 0;
}

/* The 32 bits below bit `top`, which is above 32. */
INLINE uint32_t leading_word(const uint32_t *x, unsigned top)
{
    unsigned word = (top - 1) / 32, gap = -top % 32;
    return x[word] << gap | x[word - 1] >> 1 >> (31 - gap);
}

/* Steps on the leading words a and b, until one of them falls below `goal`. Each of m[0] and m[1] becomes the pair
 * (u, v), in the halves of a word, for which that row's new r is |u a - v b|. Returns whether any step was made. */
INLINE int find_steps(uint32_t m[2], uint32_t a, uint32_t b, uint32_t goal)
{
    uint32_t of_a = 1, of_b = SMALLEST;
    for (;;) {
        uint32_t swap = -(uint32_t)(a < b), values = (a ^ b) & swap, pairs = (of_a ^ of_b) & swap;
        a ^= values, b ^= values, of_a ^= pairs, of_b ^= pairs;
        if (b < goal)
            break;
        unsigned shift = leading_zeros(b) - leading_zeros(a);
        shift -= b << shift > a;
        if (a - (b << shift) < SMALLEST)
            break;
        a -= b << shift;
        of_a += of_b << shift;
    }
    int swapped = (of_a % SMALLEST) * (of_b / SMALLEST) < (of_a / SMALLEST) * (of_b % SMALLEST);
    m[swapped] = of_a;
    m[!swapped] = of_b;
    return m[0] != 1 || m[1] != SMALLEST;
}

INLINE void apply_steps(row rows[2], const uint32_t m[2], unsigned words)
{
    const uint32_t u0 = m[0] % SMALLEST, v0 = m[0] / SMALLEST, u1 = m[1] % SMALLEST, v1 = m[1] / SMALLEST;
    /* -x is ~x + 1, which keeps every product unsigned */
    uint64_t first = v0, second = u1;
    for (unsigned i = 0; i < words; i++) {
        uint32_t a = rows[0].r[i], b = rows[1].r[i];
        first += (uint64_t)u0 * a + (uint64_t)v0 * ~b;
        second += (uint64_t)v1 * b + (uint64_t)u1 * ~a;
        rows[0].r[i] = (uint32_t)first, rows[1].r[i] = (uint32_t)second;
        first >>= 32, second >>= 32;
    }
    rows[0].bits = length(rows[0].r, words);
    rows[1].bits = length(rows[1].r, words);

    /* Both r were at least 2^(32 words - 47), so both t were below 2^(303 - 32 words); they gain at most 17 bits. */
    first = second = 0;
    for (unsigned i = 0; i < 10 - words; i++) {
        uint32_t a = rows[0].t[i], b = rows[1].t[i];
        first += (uint64_t)u0 * a + (uint64_t)v0 * b;
        second += (uint64_t)u1 * a + (uint64_t)v1 * b;
        rows[0].t[i] = (uint32_t)first, rows[1].t[i] = (uint32_t)second;
        first >>= 32, second >>= 32;
    }
}

/* The number of the row that is short and has an odd t, or -1 if a quotient is too large for one word. */
static int shorten(row rows[2])
{
    for (;;) {
        int longer = rows[1].bits > rows[0].bits;
        unsigned top = rows[longer].bits, bottom = rows[!longer].bits;
        if (bottom <= HALF && rows[!longer].t[0] % 2 == 1)
            return !longer;
        if (top + bottom <= 2 * HALF) /* another step would give a t that is longer than this r */
            return top <= 32 * T_WORDS ? longer : -1;

        uint32_t m[2], a = leading_word(rows[0].r, top), b = leading_word(rows[1].r, top), goal = 0;
        if (bottom <= HALF)
            goal = longer ? a : b;
        else if (top < HALF + 32)
            goal = UINT32_C(1) << (HALF + 32 - top);
        if (!find_steps(m, a, b, goal > SMALLEST ? goal : SMALLEST))
            return -1;
        apply_steps(rows, m, (top + 31) / 32);
    }
}

int qk_half_size(uint8_t c[20], uint8_t d[20], const uint8_t k[32])
{
    row rows[2] = {{{0xe7ae9f68, 0xc09318d2, 0x17bce6b2, 0xa6f7cef5, 0, 0, 0, 0x80000000}, {0}, 256}, {{0}, {1}, 0}};
    for (size_t i = 0; i < R_WORDS; i++)
        rows[1].r[i] = load32(k + 4 * i);
    rows[1].bits = length(rows[1].r, R_WORDS);
    int found = shorten(rows);
    if (found < 0)
        return 0;
    for (size_t i = 0; i < T_WORDS; i++) {
        store32(c + 4 * i, rows[found].r[i]);
        store32(d + 4 * i, rows[found].t[i]);
    }
    return found ? 1 : -1;
}

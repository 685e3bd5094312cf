/* Arithmetic modulo p = 2^255 - 19, in radix 2^25.5. */
#include "field25519.h"

#include "bytes.h"

static int width(int i)
{
    return 26 - i % 2;
}

static uint32_t full_limb(int i)
{
    return ((uint32_t)1 << width(i)) - 1;
}

/* For sums below 2^63. What leaves the top comes back in times 19, since 2^255 = 19: that is below 2^42.3, and it adds
 * less than 2^17 to limb 1. */
static inline void carry(element *h, const uint64_t sum[10])
{
    uint64_t rest = 0;
#pragma GCC unroll 10
    for (int i = 0; i < 10; i++) {
        rest += sum[i];
        h->limb[i] = (uint32_t)rest & full_limb(i);
        rest >>= width(i);
    }
    rest = h->limb[0] + 19 * rest;
    h->limb[0] = (uint32_t)rest & full_limb(0);
    h->limb[1] += (uint32_t)(rest >> 26);
}

void qk_field_load(element *h, const uint8_t bytes[32])
{
    for (int i = 0, bit = 0; i < 10; bit += width(i), i++)
        h->limb[i] = load32(bytes + bit / 8) >> bit % 8 & full_limb(i);
}

void qk_field_store(uint8_t bytes[32], const element *f)
{
    /* f < 2p, so one subtraction of p is enough, and it is due exactly if f + 19 reaches 2^255. */
    uint32_t rest = 19;
    for (int i = 0; i < 10; i++)
        rest = (rest + f->limb[i]) >> width(i);

    uint64_t waiting = 19 * (uint64_t)rest;
    for (int i = 0, bits = 0; i < 10; i++) {
        waiting += (uint64_t)f->limb[i] << bits;
        for (bits += width(i); bits >= 8; bits -= 8) {
            *bytes++ = (uint8_t)waiting;
            waiting >>= 8;
        }
    }
    *bytes = waiting & 0x7f;
}

void qk_field_add(element *h, const element *f, const element *g)
{
    uint64_t sum[10];
#pragma GCC unroll 10
    for (int i = 0; i < 10; i++)
        sum[i] = f->limb[i] + g->limb[i];
    carry(h, sum);
}

/* f + 2p - g, where no limb goes below 0. */
void qk_field_subtract(element *h, const element *f, const element *g)
{
    uint64_t sum[10];
#pragma GCC unroll 10
    for (int i = 0; i < 10; i++)
        sum[i] = f->limb[i] + 2 * (full_limb(i) - (i == 0 ? 18 : 0)) - g->limb[i];
    carry(h, sum);
}

/* The weights of limbs i and j multiply to that of limb i + j, or twice that if both are odd. From limb 10 on they
 * wrap, times 19. Each factor fits 32 bits, and a column stays below 10 * 19 * 2^52 < 2^60. */
void qk_field_multiply(element *h, const element *f, const element *g)
{
    uint64_t sum[10] = {0};
#pragma GCC unroll 10
    for (int i = 0; i < 10; i++) {
#pragma GCC unroll 10
        for (int j = 0; j < 10; j++) {
            uint32_t left = f->limb[i] << (i & j & 1), right = g->limb[j] * (i + j < 10 ? 1 : 19);
            sum[(i + j) % 10] += (uint64_t)left * right;
        }
    }
    carry(h, sum);
}

/* h = f^(2^n) g */
static void square_then_multiply(element *h, const element *f, int n, const element *g)
{
    element t = *f;
    while (n-- > 0)
        qk_field_multiply(&t, &t, &t);
    qk_field_multiply(h, &t, g);
}

/* (p - 5) / 8 = 2^252 - 3 is 250 ones, then 01. onesN is f to the power whose binary digits are N ones. */
void qk_field_power_for_root(element *h, const element *f)
{
    element ones5, ones10, ones50, t;
    square_then_multiply(&t, f, 1, f);
    square_then_multiply(&t, &t, 2, &t);
    square_then_multiply(&ones5, &t, 1, f);
    square_then_multiply(&ones10, &ones5, 5, &ones5);
    square_then_multiply(&t, &ones10, 10, &ones10);
    square_then_multiply(&t, &t, 20, &t);
    square_then_multiply(&ones50, &t, 10, &ones10);
    square_then_multiply(&t, &ones50, 50, &ones50);
    square_then_multiply(&t, &t, 100, &t);
    square_then_multiply(&t, &t, 50, &ones50);
    square_then_multiply(h, &t, 2, f);
}

/* p - 2 = 8 (p - 5) / 8 + 3 */
void qk_field_invert(element *h, const element *f)
{
    element cube, t;
    square_then_multiply(&cube, f, 1, f);
    qk_field_power_for_root(&t, f);
    square_then_multiply(h, &t, 3, &cube);
}

void qk_field_swap(element *f, element *g, uint32_t bit)
{
    uint32_t mask = mask_of(bit);
    for (int i = 0; i < 10; i++) {
        uint32_t change = mask & (f->limb[i] ^ g->limb[i]);
        f->limb[i] ^= change;
        g->limb[i] ^= change;
    }
}

/* Arithmetic modulo p = 2^255 - 19, in radix 2^51 or 2^25.5. */
#include "field25519.h"

#include "bytes.h"

static int width(int i)
{
    return LIMBS == 5 ? 51 : 26 - i % 2;
}

static limb_word full_limb(int i)
{
    return ((limb_word)1 << width(i)) - 1;
}

/* After a product. What leaves the top comes back in times 19, since 2^255 = 19, and adds less than 2^17 to limb 1. */
static inline void carry(element *h, const limb_product sum[LIMBS])
{
    uint64_t rest = 0;
#pragma GCC unroll 10
    for (int i = 0; i < LIMBS; i++) {
        limb_product column = sum[i] + rest;
        h->limb[i] = (limb_word)column & full_limb(i);
        rest = (uint64_t)(column >> width(i));
    }
    rest = h->limb[0] + 19 * rest;
    h->limb[0] = (limb_word)rest & full_limb(0);
    h->limb[1] += (limb_word)(rest >> width(0));
}

/* After a sum, each limb has only two bits to pass on, so none need wait for another. */
static inline void carry_once(element *h, const limb_word sum[LIMBS])
{
    h->limb[0] = (sum[0] & full_limb(0)) + 19 * (sum[LIMBS - 1] >> width(LIMBS - 1));
#pragma GCC unroll 10
    for (int i = 1; i < LIMBS; i++)
        h->limb[i] = (sum[i] & full_limb(i)) + (sum[i - 1] >> width(i - 1));
}

void qk_field_load(element *h, const uint8_t bytes[32])
{
    int bit = 0;
#pragma GCC unroll 10
    for (int i = 0; i < LIMBS; i++) {
        int byte = bit < 192 ? bit / 8 : 24;
        h->limb[i] = (limb_word)(load64(bytes + byte) >> (bit - 8 * byte)) & full_limb(i);
        bit += width(i);
    }
}

void qk_field_store(uint8_t bytes[32], const element *f)
{
    /* f < 2p, so one subtraction of p is enough, and it is due exactly if f + 19 reaches 2^255. */
    limb_word rest = 19;
    for (int i = 0; i < LIMBS; i++)
        rest = (rest + f->limb[i]) >> width(i);

    uint64_t waiting = 19 * (uint64_t)rest;
    for (int i = 0, bits = 0; i < LIMBS; i++) {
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
    limb_word sum[LIMBS];
#pragma GCC unroll 10
    for (int i = 0; i < LIMBS; i++)
        sum[i] = f->limb[i] + g->limb[i];
    carry_once(h, sum);
}

/* f + 2p - g, where no limb goes below 0. */
void qk_field_subtract(element *h, const element *f, const element *g)
{
    limb_word sum[LIMBS];
#pragma GCC unroll 10
    for (int i = 0; i < LIMBS; i++)
        sum[i] = f->limb[i] + 2 * (full_limb(i) - (i == 0 ? 18 : 0)) - g->limb[i];
    carry_once(h, sum);
}

/* The weights of limbs i and j multiply to that of limb i + j; with ten limbs, to twice that if both are odd. Past the
 * top they wrap, times 19. Each factor fits a word, and a column stays below 2^60 or 2^109. */
static inline limb_product term(limb_word left, int i, limb_word right, int j)
{
    return (limb_product)(left << (LIMBS == 10 && i & j & 1)) * (limb_word)(right * (i + j < LIMBS ? 1 : 19));
}

void qk_field_multiply(element *h, const element *f, const element *g)
{
    limb_product sum[LIMBS] = {0};
#pragma GCC unroll 10
    for (int column = 0; column < LIMBS; column++) {
#pragma GCC unroll 10
        for (int i = 0; i < LIMBS; i++) {
            int j = (LIMBS + column - i) % LIMBS;
            sum[column] += term(f->limb[i], i, g->limb[j], j);
        }
    }
    carry(h, sum);
}

/* The same, where limbs i and j give what j and i do. */
void qk_field_square(element *h, const element *f)
{
    limb_product sum[LIMBS] = {0};
#pragma GCC unroll 10
    for (int column = 0; column < LIMBS; column++) {
#pragma GCC unroll 10
        for (int i = 0; i < LIMBS; i++) {
            int j = (LIMBS + column - i) % LIMBS;
            if (i <= j)
                sum[column] += term(f->limb[i] << (i < j), i, f->limb[j], j);
        }
    }
    carry(h, sum);
}

void qk_field_scale(element *h, const element *f, uint32_t factor)
{
    limb_product sum[LIMBS];
#pragma GCC unroll 10
    for (int i = 0; i < LIMBS; i++)
        sum[i] = (limb_product)f->limb[i] * factor;
    carry(h, sum);
}

/* h = f^(2^n) g */
static void square_then_multiply(element *h, const element *f, int n, const element *g)
{
    element t = *f;
    while (n-- > 0)
        qk_field_square(&t, &t);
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
    limb_word mask = (limb_word)(int32_t)mask_of(bit);
    for (int i = 0; i < LIMBS; i++) {
        limb_word change = mask & (f->limb[i] ^ g->limb[i]);
        f->limb[i] ^= change;
        g->limb[i] ^= change;
    }
}

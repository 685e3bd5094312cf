/* Ed25519 verification, by the rules of libsodium 1.0.18. Everything here is public. */
#include "ed25519_challenge.h"
#include "glue/core/guard.h"
#include "glue/core/kernels.h"
#include "half_size.h"

/* The y of the points of order 4, 1, 2 and 8. */
static const uint32_t small_order[5][8] = {
    {0},
    {1},
    {0xffffffec, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0x7fffffff},
    {0x8f95e826, 0xb027b2c2, 0x89f4c345, 0xf098eff2, 0x05acdfd5, 0x3933c6d3, 0x880238b1, 0x05fc536d},
    {0x706a17c7, 0x4fd84d3d, 0x760b3cba, 0x0f67100d, 0xfa53202a, 0xc6cc392c, 0x77fdc74e, 0x7a03ac92},
};

/* Whether an encoding has a y of p = 2^255 - 19 or more, or stands for a point of small order. */
static int is_forbidden(const uint8_t point[32])
{
    uint32_t y[8];
    uint64_t carry = 19;
    for (size_t i = 0; i < 8; i++) {
        y[i] = load32(point + 4 * i) & (i < 7 ? 0xffffffff : 0x7fffffff);
        carry = (carry + y[i]) >> (i < 7 ? 32 : 31);
    }
    for (size_t n = 0; n < 5; n++) {
        if (y[0] == small_order[n][0] && difference((const uint8_t *)y, (const uint8_t *)small_order[n], 32) == 0)
            return 1;
    }
    return carry != 0;
}

#if HAS_KERNEL(qk_ed25519_vanishes)
/* With c = d k modulo 8 L, which is the number of points, this is d times the equation S B = k A + R. An odd d below L
 * is prime to that number, so the one holds just when the other does. Gives 0, -1, or 1 if no short pair is found. */
INLINE int verify_by_halves(const uint8_t sig[64], const uint8_t k[32], const uint8_t pub[32])
{
    static const uint8_t zero[32];
    uint8_t c[20], d[32] = {0}, ds[32], a[32];
    int sign = qk_half_size(c, d, k);
    if (sign == 0)
        return 1;
    memcpy(a, pub, 32);
    if (sign < 0)
        a[31] ^= 0x80;
    qk_scalar_multiply_add(ds, d, sig + 32, zero);
    return KERNEL(qk_ed25519_vanishes, ds, c, d, a, sig);
}
#endif

/* S B - k A must encode to the very bytes of R. Since R's y is below p and its x is not 0, no other bytes stand for
 * the same point. */
int qk_ed25519_verify(const uint8_t sig[64], const uint8_t *m, size_t len, const uint8_t pub[32])
{
    const uint8_t *r = sig, *s = sig + 32;
    uint8_t k[32], right[32];
    if (!qk_scalar_is_reduced(s) || is_forbidden(r) || is_forbidden(pub))
        return -1;
    challenge(k, r, pub, m, len);
#if HAS_KERNEL(qk_ed25519_vanishes)
    int result = RANK(qk_ed25519_vanishes) != 0 ? verify_by_halves(sig, k, pub) : 1;
    if (result != 1)
        return result;
#endif
    if (KERNEL(qk_ed25519_combine, right, s, k, pub) != 0)
        return -1;
    return verdict(difference(right, r, 32));
}

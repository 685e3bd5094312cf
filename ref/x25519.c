/* X25519 by the Montgomery ladder, with the names of RFC 7748, section 5. */
#include "bytes.h"
#include "field25519.h"
#include "ref.h"

/* From the points n and n + 1 to 2n and 2n + 1. Each is a quotient x / z, and x1 is their difference. */
static void step(element *x2, element *z2, element *x3, element *z3, const element *x1)
{
    element a, b, c, d, e, da, cb;
    qk_field_add(&a, x2, z2);
    qk_field_subtract(&b, x2, z2);
    qk_field_add(&c, x3, z3);
    qk_field_subtract(&d, x3, z3);

    /* x3 = (DA + CB)^2, z3 = x1 (DA - CB)^2 */
    qk_field_multiply(&da, &d, &a);
    qk_field_multiply(&cb, &c, &b);
    qk_field_add(x3, &da, &cb);
    qk_field_square(x3, x3);
    qk_field_subtract(z3, &da, &cb);
    qk_field_square(z3, z3);
    qk_field_multiply(z3, z3, x1);

    /* x2 = A^2 B^2, z2 = E (A^2 + 121665 E), where E = A^2 - B^2 */
    qk_field_square(&a, &a);
    qk_field_square(&b, &b);
    qk_field_subtract(&e, &a, &b);
    qk_field_multiply(x2, &a, &b);
    qk_field_scale(z2, &e, 121665);
    qk_field_add(z2, z2, &a);
    qk_field_multiply(z2, z2, &e);
}

OWN_FRAME void ladder(uint8_t out[32], const uint8_t scalar[32], const uint8_t u[32])
{
    element x1, x2 = {{1}}, z2 = {{0}}, x3, z3 = {{1}};
    uint32_t swapped = 0;
    qk_field_load(&x1, u);
    x3 = x1;
    for (int i = 254; i >= 0; i--) {
        /* Clamping sets bit 254 and clears the last three, so the ladder also ends unswapped. */
        uint32_t bit = i == 254 ? 1 : i < 3 ? 0 : scalar[i / 8] >> i % 8 & 1;
        qk_field_swap(&x2, &x3, swapped ^ bit);
        qk_field_swap(&z2, &z3, swapped ^ bit);
        swapped = bit;
        step(&x2, &z2, &x3, &z3, &x1);
    }
    qk_field_invert(&z2, &z2);
    qk_field_multiply(&x2, &x2, &z2);
    qk_field_store(out, &x2);
}

void qk_x25519_scalarmult_ref(uint8_t out[32], const uint8_t scalar[32], const uint8_t u[32])
{
    ladder(out, scalar, u);
    wipe_frames(2048);
}

void qk_x25519_eight_ref(uint8_t out[256], const uint8_t scalars[256], const uint8_t u[256])
{
    for (size_t at = 0; at < 256; at += 32)
        qk_x25519_scalarmult_ref(out + at, scalars + at, u + at);
}

/* The kernel that verifies by short scalars, on equations that are made to hold. Random inputs would only ever fail. */
#include "glue/core/kernels.h"
#include "glue/curve25519/scalar25519.h"
#include "harness.h"

static const uint8_t zero[32], one[32] = {1};

static int vanishes(const uint8_t *s, const uint8_t *c, const uint8_t *d, const uint8_t *a, const uint8_t *r)
{
    return KERNEL(qk_ed25519_vanishes, copy_of(s, 32), copy_of(c, 20), copy_of(d, 20), copy_of(a, 32), copy_of(r, 32));
}

/* Its lowest `bits` bits repeat the byte, or are random if that is 0. */
static uint8_t *scalar(size_t bits, int byte)
{
    uint8_t *x = byte ? memset(zero_bytes(32), byte, 32) : random_bytes(32);
    for (size_t bit = bits; bit < 256; bit++)
        x[bit / 8] &= (uint8_t) ~(1 << bit % 8);
    return x;
}

TEST(short_scalars_of_every_shape_vanish)
{
    const struct shape {
        size_t c_bits, d_bits;
        int byte;
    } shapes[] = {{0, 0, 0},        {1, 0, 0xff},     {0, 3, 0xff},     {128, 127, 0},    {160, 160, 0},
                  {160, 129, 0xff}, {131, 160, 0xff}, {160, 160, 0x88}, {160, 159, 0x77}, {128, 128, 0x80}};
    uint8_t *x = scalar(252, 0), *y = scalar(252, 0), a[32], r[32], s[32];
    KERNEL(qk_ed25519_base, a, x);
    KERNEL(qk_ed25519_base, r, y);
    EACH(struct shape, shape, shapes) {
        uint8_t *c = scalar(shape->c_bits, shape->byte), *d = scalar(shape->d_bits, shape->byte);
        about("qk_ed25519_vanishes, shape", (size_t)(shape - shapes));
        qk_scalar_multiply_add(s, c, x, zero);
        qk_scalar_multiply_add(s, d, y, s);
        EXPECT(vanishes(s, c, d, a, r) == 0);
        c[19] ^= 0x80;
        EXPECT(vanishes(s, c, d, a, r) == -1);
    }
}

TEST(every_digit_of_s_vanishes)
{
    const int bytes[] = {0xff, 0x80, 0x7f, 0x81, 0x01, 0x55, 0};
    EACH(int, byte, bytes) {
        uint8_t *s = scalar(253, *byte), a[32];
        about("qk_ed25519_vanishes, byte of s", (size_t)*byte);
        KERNEL(qk_ed25519_base, a, s);
        s[31] |= 0xe0;
        EXPECT(vanishes(s, one, zero, a, a) == 0);
        a[31] ^= 0x80;
        EXPECT(vanishes(s, zero, one, a, a) == -1);
    }
}

/* With scalars of 0, only the decoding can fail. The y run from 0, and then from p. */
TEST(both_points_are_decoded_as_combine_does)
{
    for (int n = 0; n < 16; n++) {
        uint8_t *point = n < 8 ? zero_bytes(32) : scalar(255, 0xff), out[32];
        point[0] = (uint8_t)(n < 8 ? n : 0xed + n - 8);
        point[31] |= (uint8_t)(n % 3 == 1 ? 0x80 : 0);
        int expected = KERNEL(qk_ed25519_combine, out, zero, zero, point);
        about("qk_ed25519_vanishes, y", (size_t)n);
        EXPECT(expected == (n % 8 == 2 || n % 8 == 7 ? -1 : 0));
        EXPECT(vanishes(zero, zero, zero, n % 2 ? point : one, n % 2 ? one : point) == expected);
    }
}

/* y = 0 gives a point of order 4. Twice that has x = 0, as the neutral point has. */
TEST(a_point_of_order_two_does_not_vanish)
{
    const uint8_t two[32] = {2};
    EXPECT(vanishes(zero, two, zero, zero, zero) == -1 && vanishes(zero, two, two, zero, zero) == 0);
}

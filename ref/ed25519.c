/* Multiples of points on the Edwards curve -x^2 + y^2 = 1 + d x^2 y^2 of RFC 8032, four bits at a time. */
#include "bytes.h"
#include "field25519.h"
#include "ref.h"

/* The point (x / z, y / z), with t = x y / z. */
typedef struct {
    element x, y, z, t;
} point;

static const element zero = {{0}}, one = {{1}};
static const point neutral = {{{0}}, {{1}}, {{1}}, {{0}}};

/* d = -121665 / 121666; 2^((p - 1) / 4); and B, the point with y = 4 / 5 and an even x. */
static const element curve_d = {{0x35978a3, 0x0d37284, 0x3156ebd, 0x06a0a0e, 0x001c029,
                                 0x179e898, 0x3a03cbb, 0x1ce7198, 0x2e2b6ff, 0x1480db3}};
static const element root_of_minus_1 = {{0x20ea0b0, 0x186c9d2, 0x08f189d, 0x035697f, 0x0bd0c60,
                                         0x1fbd7a7, 0x2804c9e, 0x1e16569, 0x004fc1d, 0x0ae0c92}};
static const element base_x = {{0x325d51a, 0x18b5823, 0x0f6592a, 0x104a92d, 0x1a4b31d,
                                0x1d6dc5c, 0x27118fe, 0x07fd814, 0x13cd6e5, 0x085a4db}};
static const element base_y = {{0x2666658, 0x1999999, 0x0cccccc, 0x1333333, 0x1999999,
                                0x0666666, 0x3333333, 0x0cccccc, 0x2666666, 0x1999999}};

/* The formulas of Hisil, Wong, Carter and Dawson. They hold for any two points, equal or of small order too. */
static void add(point *r, const point *p, const point *q)
{
    element a, b, c, d, e, f, g, h;
    qk_field_subtract(&e, &p->y, &p->x);
    qk_field_subtract(&f, &q->y, &q->x);
    qk_field_multiply(&a, &e, &f);
    qk_field_add(&e, &p->y, &p->x);
    qk_field_add(&f, &q->y, &q->x);
    qk_field_multiply(&b, &e, &f);
    qk_field_multiply(&c, &p->t, &q->t);
    qk_field_multiply(&c, &c, &curve_d);
    qk_field_add(&c, &c, &c);
    qk_field_multiply(&d, &p->z, &q->z);
    qk_field_add(&d, &d, &d);

    qk_field_subtract(&e, &b, &a);
    qk_field_subtract(&f, &d, &c);
    qk_field_add(&g, &d, &c);
    qk_field_add(&h, &b, &a);
    qk_field_multiply(&r->x, &e, &f);
    qk_field_multiply(&r->y, &g, &h);
    qk_field_multiply(&r->z, &f, &g);
    qk_field_multiply(&r->t, &e, &h);
}

static void times_16(point *p)
{
    for (int i = 0; i < 4; i++)
        add(p, p, p);
}

/* table[n] = n (x, y) */
static void make_table(point table[16], const element *x, const element *y)
{
    table[0] = neutral;
    table[1] = (point){*x, *y, one, zero};
    qk_field_multiply(&table[1].t, x, y);
    for (int n = 2; n < 16; n++)
        add(&table[n], &table[n - 1], &table[1]);
}

/* r += table[digit], with every entry read. */
static void add_secret_entry(point *r, const point table[16], uint32_t digit)
{
    point chosen = neutral;
    for (uint32_t n = 1; n < 16; n++) {
        point entry = table[n];
        uint32_t equal = ((n ^ digit) - 1) >> 31;
        qk_field_swap(&chosen.x, &entry.x, equal);
        qk_field_swap(&chosen.y, &entry.y, equal);
        qk_field_swap(&chosen.z, &entry.z, equal);
        qk_field_swap(&chosen.t, &entry.t, equal);
    }
    add(r, r, &chosen);
}

/* Hexadecimal digit i of the scalar's lowest `bits` bits, for `bits` from 253 to 256. */
static uint32_t digit_of(const uint8_t scalar[32], int i, int bits)
{
    return (uint32_t)scalar[i / 2] >> 4 * (i % 2) & (i < 63 ? 15 : 15U >> (256 - bits));
}

static void multiply_base(point *r, const uint8_t scalar[32])
{
    point table[16];
    make_table(table, &base_x, &base_y);
    *r = neutral;
    for (int i = 63; i >= 0; i--) {
        times_16(r);
        add_secret_entry(r, table, digit_of(scalar, i, 255));
    }
}

static int is_odd(const element *f)
{
    uint8_t bytes[32];
    qk_field_store(bytes, f);
    return bytes[0] & 1;
}

/* y, with the lowest bit of x on top. */
static void encode(uint8_t bytes[32], const point *p)
{
    element x, y, inverse;
    qk_field_invert(&inverse, &p->z);
    qk_field_multiply(&x, &p->x, &inverse);
    qk_field_multiply(&y, &p->y, &inverse);
    qk_field_store(bytes, &y);
    bytes[31] |= (uint8_t)(is_odd(&x) << 7);
}

OWN_FRAME void edwards_multiple(uint8_t encoded[32], const uint8_t scalar[32])
{
    point p;
    multiply_base(&p, scalar);
    encode(encoded, &p);
}

void qk_ed25519_base_ref(uint8_t encoded[32], const uint8_t scalar[32])
{
    edwards_multiple(encoded, scalar);
    wipe_frames(5120);
}

/* u = (1 + y) / (1 - y) */
OWN_FRAME void montgomery_multiple(uint8_t u[32], const uint8_t scalar[32])
{
    point p;
    element above, below;
    multiply_base(&p, scalar);
    qk_field_add(&above, &p.z, &p.y);
    qk_field_subtract(&below, &p.z, &p.y);
    qk_field_invert(&below, &below);
    qk_field_multiply(&above, &above, &below);
    qk_field_store(u, &above);
}

void qk_ed25519_montgomery_ref(uint8_t u[32], const uint8_t scalar[32])
{
    montgomery_multiple(u, scalar);
    wipe_frames(5120);
}

/* What follows is for public values only. */

/* Whether v x^2 = u. */
static int solves(const element *x, const element *u, const element *v)
{
    uint8_t bytes[32], any = 0;
    element t;
    qk_field_multiply(&t, x, x);
    qk_field_multiply(&t, &t, v);
    qk_field_subtract(&t, &t, u);
    qk_field_store(bytes, &t);
    for (int i = 0; i < 32; i++)
        any |= bytes[i];
    return any == 0;
}

/* x^2 = u / v, where u = y^2 - 1 and v = d y^2 + 1. If there is a root, u (u v)^((p - 5) / 8) is one, or becomes one
 * when multiplied by the root of -1. */
static int decode(element *x, element *y, const uint8_t bytes[32])
{
    element u, v;
    qk_field_load(y, bytes);
    qk_field_multiply(&u, y, y);
    qk_field_multiply(&v, &u, &curve_d);
    qk_field_subtract(&u, &u, &one);
    qk_field_add(&v, &v, &one);

    qk_field_multiply(x, &u, &v);
    qk_field_power_for_root(x, x);
    qk_field_multiply(x, x, &u);
    if (!solves(x, &u, &v))
        qk_field_multiply(x, x, &root_of_minus_1);
    if (!solves(x, &u, &v))
        return -1;
    if (is_odd(x) != bytes[31] >> 7)
        qk_field_subtract(x, &zero, x);
    return 0;
}

int qk_ed25519_combine_ref(uint8_t encoded[32], const uint8_t s[32], const uint8_t h[32], const uint8_t a[32])
{
    point of_b[16], of_minus_a[16], sum = neutral;
    element x, y;
    if (decode(&x, &y, a) != 0)
        return -1;
    qk_field_subtract(&x, &zero, &x);
    make_table(of_minus_a, &x, &y);
    make_table(of_b, &base_x, &base_y);
    for (int i = 63; i >= 0; i--) {
        times_16(&sum);
        add(&sum, &sum, &of_b[digit_of(s, i, 253)]);
        add(&sum, &sum, &of_minus_a[digit_of(h, i, 253)]);
    }
    encode(encoded, &sum);
    return 0;
}

/* sum += the multiple of (x, y) by the lowest `bits` bits of a scalar */
static void add_multiple(point *sum, const element *x, const element *y, const uint8_t *scalar, int bits)
{
    point power = {*x, *y, one, zero};
    qk_field_multiply(&power.t, x, y);
    for (int i = 0; i < bits; i++) {
        if (scalar[i / 8] >> i % 8 & 1)
            add(sum, sum, &power);
        add(&power, &power, &power);
    }
}

int qk_ed25519_vanishes_ref(const uint8_t s[32], const uint8_t c[20], const uint8_t d[20], const uint8_t a[32],
                            const uint8_t r[32])
{
    point sum = neutral;
    element x, y;
    if (decode(&x, &y, a) != 0)
        return -1;
    add_multiple(&sum, &x, &y, c, 160);
    if (decode(&x, &y, r) != 0)
        return -1;
    add_multiple(&sum, &x, &y, d, 160);
    qk_field_subtract(&x, &zero, &base_x);
    add_multiple(&sum, &x, &base_y, s, 253);
    /* On the curve, y = 1 means x = 0. */
    return solves(&one, &sum.y, &sum.z) ? 0 : -1;
}

/* Multiples of points on the Edwards curve -x^2 + y^2 = 1 + d x^2 y^2 of RFC 8032. */
#include "bytes.h"
#include "ed25519_constants.h"
#include "field25519.h"
#include "ref.h"

/* The point (x / z, y / z), with t = x y / z. */
typedef struct {
    element x, y, z, t;
} point;

/* A point as an addition wants it: y + x, y - x, 2 d t and 2 z. */
typedef struct {
    element sum, difference, t2d, z2;
} addend;

static const element zero = {{0}}, one = {{1}}, two = {{2}};
static const point neutral = {{{0}}, {{1}}, {{1}}, {{0}}};

/* Addition and doubling are those of RFC 8032, section 5.1.4, with its letters. They hold for any points. */
static void add(point *p, const addend *q)
{
    element a, b, c, d, e, f, g, h;
    qk_field_subtract(&a, &p->y, &p->x);
    qk_field_multiply(&a, &a, &q->difference);
    qk_field_add(&b, &p->y, &p->x);
    qk_field_multiply(&b, &b, &q->sum);
    qk_field_multiply(&c, &p->t, &q->t2d);
    qk_field_multiply(&d, &p->z, &q->z2);

    qk_field_subtract(&e, &b, &a);
    qk_field_subtract(&f, &d, &c);
    qk_field_add(&g, &d, &c);
    qk_field_add(&h, &b, &a);
    qk_field_multiply(&p->x, &e, &f);
    qk_field_multiply(&p->y, &g, &h);
    qk_field_multiply(&p->z, &f, &g);
    qk_field_multiply(&p->t, &e, &h);
}

/* A doubling does not read t, so only the last one makes it. */
static void double_times(point *p, int times)
{
    element a, b, c, e, f, g, h;
    do {
        qk_field_square(&a, &p->x);
        qk_field_square(&b, &p->y);
        qk_field_square(&c, &p->z);
        qk_field_add(&c, &c, &c);
        qk_field_add(&h, &a, &b);
        qk_field_add(&e, &p->x, &p->y);
        qk_field_square(&e, &e);
        qk_field_subtract(&e, &h, &e);
        qk_field_subtract(&g, &a, &b);
        qk_field_add(&f, &c, &g);
        qk_field_multiply(&p->x, &e, &f);
        qk_field_multiply(&p->y, &g, &h);
        qk_field_multiply(&p->z, &f, &g);
    } while (--times > 0);
    qk_field_multiply(&p->t, &e, &h);
}

static void to_addend(addend *q, const point *p)
{
    element d;
    qk_field_load(&d, curve_d);
    qk_field_add(&q->sum, &p->y, &p->x);
    qk_field_subtract(&q->difference, &p->y, &p->x);
    qk_field_multiply(&q->t2d, &p->t, &d);
    qk_field_add(&q->t2d, &q->t2d, &q->t2d);
    qk_field_add(&q->z2, &p->z, &p->z);
}

/* p += the point of a table, or its opposite if `minus` is 1. */
static void add_entry(point *p, const uint8_t entry[96], uint32_t minus)
{
    addend q;
    element opposite;
    qk_field_load(&q.sum, entry);
    qk_field_load(&q.difference, entry + 32);
    qk_field_load(&q.t2d, entry + 64);
    q.z2 = two;
    qk_field_subtract(&opposite, &zero, &q.t2d);
    qk_field_swap(&q.sum, &q.difference, minus);
    qk_field_swap(&q.t2d, &opposite, minus);
    add(p, &q);
}

/* The same for table[index], with every entry read. */
static void add_secret_entry(point *p, const uint8_t table[][96], uint32_t count, uint32_t index, uint32_t minus)
{
    uint8_t entry[96] = {0};
    for (uint32_t n = 0; n < count; n++) {
        uint32_t mask = mask_of(((n ^ index) - 1) >> 31);
        for (size_t i = 0; i < 96; i += 4)
            store32(entry + i, load32(entry + i) | (mask & load32(table[n] + i)));
    }
    add_entry(p, entry, minus);
}

static uint32_t bit_of(const uint8_t *scalar, int i, int bits)
{
    return i < bits ? scalar[i / 8] >> i % 8 & 1 : 0;
}

/* The multiple of B by the lowest `bits` bits of a scalar k, by Hamburg's signed combs. The odd number k | 1 is the sum
 * of 2^255 and, for each i below 255, of 2^i or -2^i as bit i + 1 of k is set or not. A comb has four of those terms
 * as its teeth, 16 places apart. Its table has the sums whose highest tooth is positive; the rest are their opposites. */
static void multiply_base(point *p, const uint8_t scalar[32], int bits)
{
    *p = neutral;
    for (int place = 15; place >= 0; place--) {
        double_times(p, 1);
        for (int comb = 0; comb < 4; comb++) {
            uint32_t teeth = 0;
            for (int tooth = 0; tooth < 4; tooth++) {
                int i = 64 * comb + 16 * tooth + place;
                teeth |= (i == 255 ? 1 : bit_of(scalar, i + 1, bits)) << tooth;
            }
            uint32_t minus = 1 - (teeth >> 3);
            add_secret_entry(p, combs[comb], 8, (teeth ^ -minus) & 7, minus);
        }
    }
    add_secret_entry(p, base_and_neutral, 2, scalar[0] & 1, 1);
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
    multiply_base(&p, scalar, 255);
    encode(encoded, &p);
}

void qk_ed25519_base_ref(uint8_t encoded[32], const uint8_t scalar[32])
{
    edwards_multiple(encoded, scalar);
    wipe_frames(3072);
}

/* u = (1 + y) / (1 - y) */
OWN_FRAME void montgomery_multiple(uint8_t u[32], const uint8_t scalar[32])
{
    point p;
    element above, below;
    multiply_base(&p, scalar, 255);
    qk_field_add(&above, &p.z, &p.y);
    qk_field_subtract(&below, &p.z, &p.y);
    qk_field_invert(&below, &below);
    qk_field_multiply(&above, &above, &below);
    qk_field_store(u, &above);
}

void qk_ed25519_montgomery_ref(uint8_t u[32], const uint8_t scalar[32])
{
    montgomery_multiple(u, scalar);
    wipe_frames(3072);
}

/* What follows is for public values only. */

/* Whether v x^2 = u. */
static int solves(const element *x, const element *u, const element *v)
{
    uint8_t bytes[32], any = 0;
    element t;
    qk_field_square(&t, x);
    qk_field_multiply(&t, &t, v);
    qk_field_subtract(&t, &t, u);
    qk_field_store(bytes, &t);
    for (int i = 0; i < 32; i++)
        any |= bytes[i];
    return any == 0;
}

/* x^2 = u / v, where u = y^2 - 1 and v = d y^2 + 1. If there is a root, u (u v)^((p - 5) / 8) is one, or becomes one
 * when multiplied by the root of -1. */
static int decode(point *p, const uint8_t bytes[32])
{
    element u, v, d, root, *x = &p->x;
    qk_field_load(&d, curve_d);
    qk_field_load(&root, root_of_minus_1);
    qk_field_load(&p->y, bytes);
    qk_field_square(&u, &p->y);
    qk_field_multiply(&v, &u, &d);
    qk_field_subtract(&u, &u, &one);
    qk_field_add(&v, &v, &one);

    qk_field_multiply(x, &u, &v);
    qk_field_power_for_root(x, x);
    qk_field_multiply(x, x, &u);
    if (!solves(x, &u, &v))
        qk_field_multiply(x, x, &root);
    if (!solves(x, &u, &v))
        return -1;
    if (is_odd(x) != bytes[31] >> 7)
        qk_field_subtract(x, &zero, x);
    p->z = one;
    qk_field_multiply(&p->t, x, &p->y);
    return 0;
}

/* sum -= the multiple of an encoded point by the lowest `bits` bits of a scalar, in windows of four bits that end in a
 * one. Returns -1 if it is no point. */
static int subtract_multiple(point *sum, const uint8_t encoded[32], const uint8_t *scalar, int bits)
{
    addend odd[8], q; /* odd[n] is 2 n + 1 times the point */
    point p, twice;
    if (decode(&p, encoded) != 0)
        return -1;
    qk_field_subtract(&p.x, &zero, &p.x);
    qk_field_subtract(&p.t, &zero, &p.t);
    twice = p;
    double_times(&twice, 1);
    to_addend(&q, &twice);
    for (int n = 0; n < 8; n++) {
        to_addend(&odd[n], &p);
        add(&p, &q);
    }

    p = neutral;
    uint32_t window = 0;
    int doublings = 0;
    for (int i = bits - 1; i >= 0; i--) {
        window = 2 * window + bit_of(scalar, i, bits);
        doublings++;
        if (window >= 8 || (i == 0 && window > 0)) {
            int zeros = 0;
            for (; window % 2 == 0; window /= 2)
                zeros++;
            double_times(&p, doublings - zeros);
            add(&p, &odd[window / 2]);
            window = 0;
            doublings = zeros;
        }
    }
    if (doublings > 0)
        double_times(&p, doublings);
    to_addend(&q, &p);
    add(sum, &q);
    return 0;
}

int qk_ed25519_combine_ref(uint8_t encoded[32], const uint8_t s[32], const uint8_t h[32], const uint8_t a[32])
{
    point sum;
    multiply_base(&sum, s, 253);
    if (subtract_multiple(&sum, a, h, 253) != 0)
        return -1;
    encode(encoded, &sum);
    return 0;
}

int qk_ed25519_vanishes_ref(const uint8_t s[32], const uint8_t c[20], const uint8_t d[20], const uint8_t a[32],
                            const uint8_t r[32])
{
    point sum;
    multiply_base(&sum, s, 253);
    if (subtract_multiple(&sum, a, c, 160) != 0 || subtract_multiple(&sum, r, d, 160) != 0)
        return -1;
    /* On the curve, y = 1 means x = 0. */
    return solves(&one, &sum.y, &sum.z) ? 0 : -1;
}

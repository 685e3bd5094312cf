/* D. J. Bernstein's Poly1305, in radix 2^32: for each block, h = (h + block) r modulo p = 2^130 - 5. */
#include "bytes.h"
#include "ref.h"

static void clamp(uint32_t r[4], const uint8_t key[16])
{
    for (size_t i = 0; i < 4; i++)
        r[i] = load32(key + 4 * i) & (i == 0 ? 0x0fffffff : 0x0ffffffc);
}

/* h = (h + block + top 2^128) r, partly reduced: h[4] <= 4 before and after. */
static void step(uint32_t h[5], const uint32_t r[4], const uint8_t block[16], uint32_t top)
{
    uint64_t carry = 0;
    for (size_t i = 0; i < 4; i++) {
        carry += (uint64_t)h[i] + load32(block + 4 * i);
        h[i] = (uint32_t)carry;
        carry >>= 32;
    }
    h[4] += (uint32_t)carry + top; /* at most 6 */

    /* Clamping makes r[1..3] multiples of 4, so 2^128 r[i] = 2^130 r[i] / 4 = 5 r[i] / 4 = s[i] modulo p.
     * r[i] < 2^28 and s[i] < 2^28.4, so a column is below 2^62.4 and the top word below 2^31.5. */
    uint64_t r0 = r[0], r1 = r[1], r2 = r[2], r3 = r[3];
    uint64_t s1 = r[1] + (r[1] >> 2), s2 = r[2] + (r[2] >> 2), s3 = r[3] + (r[3] >> 2);
    uint64_t d0 = h[0] * r0 + h[1] * s3 + h[2] * s2 + h[3] * s1;
    uint64_t d1 = h[0] * r1 + h[1] * r0 + h[2] * s3 + h[3] * s2 + h[4] * s1 + (d0 >> 32);
    uint64_t d2 = h[0] * r2 + h[1] * r1 + h[2] * r0 + h[3] * s3 + h[4] * s2 + (d1 >> 32);
    uint64_t d3 = h[0] * r3 + h[1] * r2 + h[2] * r1 + h[3] * r0 + h[4] * s3 + (d2 >> 32);
    uint32_t d4 = h[4] * r[0] + (uint32_t)(d3 >> 32);

    /* What stands above 2^130 comes back in at the bottom, times 5. */
    carry = (uint64_t)(uint32_t)d0 + 5 * (uint64_t)(d4 >> 2);
    h[0] = (uint32_t)carry;
    carry = (carry >> 32) + (uint32_t)d1;
    h[1] = (uint32_t)carry;
    carry = (carry >> 32) + (uint32_t)d2;
    h[2] = (uint32_t)carry;
    carry = (carry >> 32) + (uint32_t)d3;
    h[3] = (uint32_t)carry;
    h[4] = (uint32_t)(carry >> 32) + (d4 & 3);
}

/* h < 2p, so one subtraction is enough, and it is due exactly if h + 5 reaches 2^130. */
static void reduce(uint32_t h[5])
{
    uint64_t carry = 5;
    for (size_t i = 0; i < 4; i++)
        carry = (carry + h[i]) >> 32;
    carry = 5 * ((carry + h[4]) >> 2);
    for (size_t i = 0; i < 5; i++) {
        carry += h[i];
        h[i] = (uint32_t)carry;
        carry >>= 32;
    }
    h[4] &= 3;
}

/* A partial last block ends with a 1 byte, as Poly1305 itself has it, or is filled with zeros, as the AEAD has it. */
enum ending { ONE_BYTE, ZERO_FILL };

static void absorb(uint32_t h[5], const uint32_t r[4], const uint8_t *m, size_t len, enum ending ending)
{
    for (; len >= 16; m += 16, len -= 16)
        step(h, r, m, 1);
    if (len > 0) {
        uint8_t last[16] = {0};
        memcpy(last, m, len);
        last[len] = ending == ONE_BYTE;
        step(h, r, last, ending == ZERO_FILL);
        wipe(last, sizeof last);
    }
    reduce(h);
}

static void add_pad(uint8_t tag[16], uint32_t h[5], const uint8_t pad[16])
{
    uint64_t carry = 0;
    for (size_t i = 0; i < 4; i++) {
        carry += (uint64_t)h[i] + load32(pad + 4 * i);
        h[i] = (uint32_t)carry;
        carry >>= 32;
    }
    for (size_t i = 0; i < 4; i++)
        store32(tag + 4 * i, h[i]);
}

void qk_poly1305_mac_ref(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32])
{
    uint32_t r[4], h[5] = {0};
    clamp(r, key);
    absorb(h, r, m, len, ONE_BYTE);
    add_pad(tag, h, key + 16);
    wipe(r, sizeof r);
    wipe(h, sizeof h);
}

void qk_poly1305_aead_ref(uint8_t tag[16], const uint8_t *ad, size_t adlen, const uint8_t *c, size_t len,
                          const uint8_t key[32])
{
    uint32_t r[4], h[5] = {0};
    uint8_t lengths[16];
    store64(lengths, adlen);
    store64(lengths + 8, len);
    clamp(r, key);
    absorb(h, r, ad, adlen, ZERO_FILL);
    absorb(h, r, c, len, ZERO_FILL);
    absorb(h, r, lengths, 16, ZERO_FILL);
    add_pad(tag, h, key + 16);
    wipe(r, sizeof r);
    wipe(h, sizeof h);
}

/* This back end wants no higher powers: it keeps r as it came. */
void qk_poly1305_expand_ref(uint64_t powers[92], const uint8_t r[16])
{
    memset(powers, 0, 92 * sizeof *powers);
    memcpy(powers, r, 16);
}

void qk_poly1305_absorb_ref(uint32_t h[5], const uint8_t *m, size_t len, const uint64_t powers[92])
{
    uint32_t r[4];
    clamp(r, (const uint8_t *)powers);
    absorb(h, r, m, len, ONE_BYTE);
    wipe(r, sizeof r);
}

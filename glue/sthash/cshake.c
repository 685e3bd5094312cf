#include "cshake.h"

#include "glue/core/kernels.h"

enum { RATE = 168 };

static void permute(qk_sponge *sponge)
{
    KERNEL(qk_keccak_permute, sponge->lanes);
}

void qk_sponge_absorb(qk_sponge *sponge, const uint8_t *m, size_t len)
{
    while (len > 0) {
        size_t at = sponge->at, step = at % 8 == 0 && len >= 8 ? 8 : 1;
        sponge->lanes[at / 8] ^= step == 8 ? load64(m) : (uint64_t)*m << 8 * (at % 8);
        m += step;
        len -= step;
        sponge->at += step;
        if (sponge->at == RATE) {
            permute(sponge);
            sponge->at = 0;
        }
    }
}

void qk_sponge_squeeze(qk_sponge *sponge, uint8_t *out, size_t len)
{
    while (len > 0) {
        if (sponge->at == RATE) {
            permute(sponge);
            sponge->at = 0;
        }
        size_t at = sponge->at, step = at % 8 == 0 && len >= 8 ? 8 : 1;
        if (step == 8)
            store64(out, sponge->lanes[at / 8]);
        else
            *out = (uint8_t)(sponge->lanes[at / 8] >> 8 * (at % 8));
        out += step;
        len -= step;
        sponge->at += step;
    }
}

/* The standard's left_encode and right_encode: the fewest big-endian bytes, with their count before or behind. */
typedef enum { COUNT_LEFT, COUNT_RIGHT } side;

static void absorb_number(qk_sponge *sponge, uint64_t number, side count_at)
{
    uint8_t bytes[10], count = 0;
    do {
        bytes[8 - count++] = (uint8_t)number;
        number >>= 8;
    } while (number > 0);
    bytes[8 - count] = bytes[9] = count;
    qk_sponge_absorb(sponge, bytes + 8 - count + (count_at == COUNT_RIGHT), count + 1U);
}

static void absorb_string(qk_sponge *sponge, const uint8_t *string, size_t len)
{
    absorb_number(sponge, 8 * (uint64_t)len, COUNT_LEFT);
    qk_sponge_absorb(sponge, string, len);
}

static void fill_block_with_zeros(qk_sponge *sponge)
{
    if (sponge->at > 0)
        permute(sponge);
    sponge->at = 0;
}

void qk_cshake_start(qk_sponge *sponge, const uint8_t *name, size_t namelen, const uint8_t *custom, size_t customlen)
{
    *sponge = (qk_sponge){.suffix = SHAKE_SUFFIX};
    if (namelen > 0 || customlen > 0) {
        sponge->suffix = CSHAKE_SUFFIX;
        absorb_number(sponge, RATE, COUNT_LEFT);
        absorb_string(sponge, name, namelen);
        absorb_string(sponge, custom, customlen);
        fill_block_with_zeros(sponge);
    }
}

void qk_cshake_end(qk_sponge *sponge)
{
    sponge->lanes[sponge->at / 8] ^= (uint64_t)sponge->suffix << 8 * (sponge->at % 8);
    sponge->lanes[RATE / 8 - 1] ^= UINT64_C(1) << 63;
    sponge->at = RATE; /* the first squeeze permutes */
}

void qk_kmac_start(qk_sponge *sponge, const uint8_t *key, size_t keylen, const uint8_t *custom, size_t customlen)
{
    qk_cshake_start(sponge, (const uint8_t *)"KMAC", 4, custom, customlen);
    absorb_number(sponge, RATE, COUNT_LEFT);
    absorb_string(sponge, key, keylen);
    fill_block_with_zeros(sponge);
}

void qk_kmac_end(qk_sponge *sponge, size_t outlen)
{
    absorb_number(sponge, 8 * (uint64_t)outlen, COUNT_RIGHT);
    qk_cshake_end(sponge);
}

/* GHASH (NIST SP 800-38D), a bit at a time and without tables. An element is two big-endian words; the top bit of the
 * first is the coefficient of X^0. */
#include "aes_ghash.h"
#include "bytes.h"

enum { FRAME_BYTES = 512 };

static uint64_t wide_mask_of(uint64_t bit)
{
    uint64_t mask = mask_of((uint32_t)bit);
    return mask << 32 | mask;
}

/* y = (y + block) * h modulo X^128 + X^7 + X^2 + X + 1, by Horner's rule from the coefficient of X^127 down. */
static void absorb_block(uint8_t y[16], const uint8_t block[16], const uint64_t h[2])
{
    uint64_t first = 0, second = 0;
    for (int at = 8; at >= 0; at -= 8) {
        uint64_t bits = reverse64(load64(y + at) ^ load64(block + at));
        for (int i = 0; i < 64; i++, bits >>= 1) {
            uint64_t overflow = wide_mask_of(second & 1), taken = wide_mask_of(bits & 1);
            second = (second >> 1 | first << 63) ^ (h[1] & taken);
            first = first >> 1 ^ (UINT64_C(0xe1) << 56 & overflow) ^ (h[0] & taken);
        }
    }
    store64(y, reverse64(first));
    store64(y + 8, reverse64(second));
}

OWN_FRAME void absorb(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t h[2])
{
    for (size_t done = 0; done < len; done += 16) {
        uint8_t block[16] = {0};
        memcpy(block, m + done, len - done < 16 ? len - done : 16);
        absorb_block(y, block, h);
    }
}

void qk_ghash_expand_ref(uint64_t powers[128], const uint8_t h[16])
{
    powers[0] = reverse64(load64(h));
    powers[1] = reverse64(load64(h + 8));
}

void qk_ghash_absorb_ref(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
{
    absorb(y, m, len, powers);
    wipe_frames(FRAME_BYTES);
}

void qk_ghash_whole_ref(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128])
{
    uint8_t sum[16] = {0}, lengths[16] = {0};
    store64(lengths, reverse64(8 * (uint64_t)len));
    absorb(sum, m, len, powers);
    absorb(sum, lengths, 16, powers);
    memcpy(y, sum, 16);
    wipe(sum, sizeof sum);
    wipe_frames(FRAME_BYTES);
}

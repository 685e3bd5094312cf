#include "nh.h"

void qk_nh_blocks_ref(uint8_t sums[32], const uint8_t *m, size_t blocks, const uint32_t key[268])
{
    for (size_t pass = 0; pass < 4; pass++) {
        const uint32_t *k = key + 4 * pass;
        uint64_t sum = 0;
        for (size_t i = 0; i < 4 * blocks; i += 4) {
            sum += (uint64_t)(load32(m + 4 * i) + k[i]) * (load32(m + 4 * i + 8) + k[i + 2]);
            sum += (uint64_t)(load32(m + 4 * i + 4) + k[i + 1]) * (load32(m + 4 * i + 12) + k[i + 3]);
        }
        store64(sums + 8 * pass, sum);
    }
}

void qk_nh_chunks_ref(uint8_t *sums, const uint8_t *m, size_t chunks, const uint32_t key[268])
{
    for (size_t i = 0; i < chunks; i++)
        qk_nh_blocks_ref(sums + NH_SUMS * i, m + NH_CHUNK * i, NH_CHUNK / 16, key);
}

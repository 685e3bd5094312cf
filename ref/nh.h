/* NH with four passes, as STHash uses it. Words and sums are little-endian. */
#ifndef QK_REF_NH_H
#define QK_REF_NH_H

#include "bytes.h"

enum { NH_CHUNK = 1024, NH_SUMS = 32, NH_KEY_WORDS = (NH_CHUNK + 3 * 16) / 4 };

/* The four 64-bit sums of each chunk. The kernels need at least one chunk. */
void qk_nh_chunks_ref(uint8_t *sums, const uint8_t *m, size_t chunks, const uint32_t key[268]);

/* The same for a short chunk of 1 to 64 blocks of 16 bytes. */
void qk_nh_blocks_ref(uint8_t sums[32], const uint8_t *m, size_t blocks, const uint32_t key[268]);

#endif

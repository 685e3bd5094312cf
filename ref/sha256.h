/* The kernel interfaces of SHA-256, in portable C. A state is 8 words and a block 16, as numbers: byte order matters
 * only where a parameter is bytes. `count` is the number of independent items, which lie one after the other; a vector
 * kernel needs a multiple of its lanes, and for `abreast` just their number. It also needs every count to be positive.
 */
#ifndef QK_REF_SHA256_H
#define QK_REF_SHA256_H

#include "bytes.h"

/* One stream: compresses 64-byte blocks into the state. */
void qk_sha256_blocks_ref(uint32_t state[8], const uint8_t *m, size_t blocks);

/* Compresses block i into state i. */
void qk_sha256_compress_ref(uint32_t *states, const uint32_t *blocks, size_t count);

/* Compresses the blocks at m + i * stride into state i. */
void qk_sha256_abreast_ref(uint32_t *states, const uint8_t *m, size_t stride, size_t blocks, size_t count);

/* Whole hashes of 32-byte and of 64-byte messages. digests may be m. */
void qk_sha256_hash32_ref(uint8_t *digests, const uint8_t *m, size_t count);
void qk_sha256_hash64_ref(uint8_t *digests, const uint8_t *m, size_t count);

/* The Winternitz chains of FIPS 205, for 16-byte values. A chain is 12 words: an address in the first 22 bytes, as
 * they stand in a block, and the value in words 8 to 11. A step replaces the value by the first half of the hash of
 * (the block that gave `start`) || address || value, and then adds 1 to the last 16 bits of the address. */
void qk_sha256_chains_ref(uint32_t *chains, size_t count, const uint32_t start[8], unsigned steps);

/* Four hashes on interleaved words: word i of hash j is at index 4 i + j, so a digest is the next message as it stands.
 * digests may be m. The conversions take four messages of len bytes each, a positive multiple of 16. */
void qk_sha256x4_compress_ref(uint32_t state[32], const uint32_t block[64]);
void qk_sha256x4_hash32_ref(uint32_t digests[32], const uint32_t m[32]);
void qk_sha256x4_hash64_ref(uint32_t digests[32], const uint32_t m[64]);
void qk_sha256x4_interleave_ref(uint32_t *columns, const uint8_t *m, size_t len);
void qk_sha256x4_deinterleave_ref(uint8_t *m, const uint32_t *columns, size_t len);

static inline void sha256_start(uint32_t state[8])
{
    static const uint32_t initial[8] = {
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
    };
    memcpy(state, initial, sizeof initial);
}

static inline void sha256_digest(uint8_t digest[32], const uint32_t state[8])
{
    for (size_t i = 0; i < 8; i++)
        store32(digest + 4 * i, reverse32(state[i]));
}

#endif

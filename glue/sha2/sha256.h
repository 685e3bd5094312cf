/* SHA-256 on words and in batches, for hash-based signatures. Not part of the public interface.
 * Any count will do, but a multiple of its qk_sha256_lanes wastes nothing. ref/sha256.h has the contracts. */
#ifndef QK_SHA256_H
#define QK_SHA256_H

#include "glue/core/backend.h"
#include "ref/sha256.h"

#define OR_LANES(f, a, target, suffix, needs, lanes, when) QK_ON_##target(| (lanes))
enum { QK_SHA256_MOST_LANES = (0 VARIANTS_qk_sha256_compress(OR_LANES, , )) >= 32 ? 32 : 8 };

typedef struct {
    uint32_t address[6]; /* words 0 to 5 of the block. The high half of word 5 counts steps; the low half is ignored */
    uint32_t unused[2];  /* kept as they are */
    uint32_t value[4];
} qk_sha256_chain;

#pragma GCC visibility push(hidden)
size_t qk_sha256_lanes(size_t count); /* of the kernel for so many items: a power of two */
void qk_sha256_blocks(uint32_t state[8], const uint8_t *m, size_t blocks); /* at least one */
void qk_sha256_compress(uint32_t (*states)[8], uint32_t (*blocks)[16], size_t count); /* only reads the blocks */
void qk_sha256_chains(qk_sha256_chain *chains, size_t count, const uint32_t start[8], unsigned steps);
#pragma GCC visibility pop

#endif

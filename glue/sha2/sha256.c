/* The public SHA-256 of one message, in one call and in pieces. */
#include "sha256.h"

#include "glue/core/kernels.h"
#include "qkern.h"

void qk_sha256_blocks(uint32_t state[8], const uint8_t *m, size_t blocks)
{
    KERNEL(qk_sha256_blocks, state, m, blocks);
}

/* Ends a message of len bytes, of which the last len % 64 are at `rest`, and wipes the words. */
static void finish(uint8_t digest[32], uint32_t words[8], const uint8_t *rest, uint64_t len)
{
    uint8_t padded[128];
    size_t waiting = len % 64, blocks = waiting < 56 ? 1 : 2;
    memset(padded, 0, 64);
    memset(padded + 64, 0, 64);
    if (waiting > 0)
        memcpy(padded, rest, waiting);
    padded[waiting] = 0x80;
    store64(padded + 64 * blocks - 8, reverse64(8 * len));
    qk_sha256_blocks(words, padded, blocks);
    sha256_digest(digest, words);
    wipe(padded, 64);
    wipe(words, 32);
}

void qk_sha256(uint8_t digest[32], const uint8_t *m, size_t len)
{
    uint32_t words[8];
    sha256_start(words);
    if (len >= 64) {
        qk_sha256_blocks(words, m, len / 64);
        m += len - len % 64;
    }
    finish(digest, words, m, len);
}

void qk_sha256_init(qk_sha256_state *state)
{
    sha256_start(state->words);
    state->length = 0;
}

void qk_sha256_update(qk_sha256_state *state, const uint8_t *m, size_t len)
{
    size_t waiting = state->length % 64;
    state->length += len;
    if (waiting > 0 && len >= 64 - waiting) {
        memcpy(state->buffer + waiting, m, 64 - waiting);
        qk_sha256_blocks(state->words, state->buffer, 1);
        m += 64 - waiting;
        len -= 64 - waiting;
        waiting = 0;
    }
    if (len >= 64) {
        qk_sha256_blocks(state->words, m, len / 64);
        m += len - len % 64;
    }
    if (len % 64 > 0)
        memcpy(state->buffer + waiting, m, len % 64);
}

void qk_sha256_final(qk_sha256_state *state, uint8_t digest[32])
{
    finish(digest, state->words, state->buffer, state->length);
    wipe(state, sizeof *state);
}

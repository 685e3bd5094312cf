/* The public SHA-512, in one call and in pieces. */
#include "glue/core/guard.h"
#include "glue/core/kernels.h"
#include "qkern.h"

/* The first 64 bits after the point of the square roots of the first 8 primes. */
static const uint64_t initial[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
                                    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

static void compress(uint64_t words[8], const uint8_t *m, size_t blocks)
{
    KERNEL(qk_sha512_blocks, words, m, blocks);
}

/* For a size that it knows to be small, gcc would use amd64's string instructions, which start slower than a call. */
INLINE size_t unknown(size_t size)
{
    OPAQUE(size);
    return size;
}

void qk_sha512_init(qk_sha512_state *state)
{
    memcpy(state->words, initial, sizeof initial);
    state->length = 0;
}

void qk_sha512_update(qk_sha512_state *state, const uint8_t *m, size_t len)
{
    size_t waiting = state->length % 128;
    state->length += len;
    if (waiting > 0 && len >= 128 - waiting) {
        memcpy(state->buffer + waiting, m, unknown(128 - waiting));
        compress(state->words, state->buffer, 1);
        m += 128 - waiting;
        len -= 128 - waiting;
        waiting = 0;
    }
    if (len >= 128) {
        compress(state->words, m, len / 128);
        m += len - len % 128;
        len %= 128;
    }
    if (len > 0)
        memcpy(state->buffer + waiting, m, unknown(len));
}

/* The padding is a 1 bit, zeros, and the length in bits as 16 bytes. The buffer has room for a second block. */
void qk_sha512_final(qk_sha512_state *state, uint8_t out[64])
{
    size_t waiting = state->length % 128, end = waiting < 112 ? 128 : 256;
    memset(state->buffer + waiting, 0, unknown(end - 8 - waiting));
    state->buffer[waiting] = 0x80;
    state->buffer[end - 9] = (uint8_t)(state->length >> 61);
    store64(state->buffer + end - 8, reverse64(state->length << 3));
    compress(state->words, state->buffer, end / 128);
    for (size_t i = 0; i < 8; i++)
        store64(out + 8 * i, reverse64(state->words[i]));
    wipe(state, unknown(sizeof *state));
}

void qk_sha512(uint8_t out[64], const uint8_t *m, size_t len)
{
    qk_sha512_state state;
    qk_sha512_init(&state);
    qk_sha512_update(&state, m, len);
    qk_sha512_final(&state, out);
}

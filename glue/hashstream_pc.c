/* Hashstream/PC: the hash is Poly1305 without its pad, and it goes into the second half of a ChaCha20 key. */
#include "hashstream.h"
#include "kernels.h"
#include "position.h"

#define HS(name) hs_##name
#define STREAM_BYTES (UINT64_C(1) << 38)
enum { NONCE_BYTES = 12, FULL_KEY_BYTES = 48, SHORT_KEY_BYTES = 32 };

INLINE void chacha20(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32], uint32_t block,
                     const uint8_t nonce[12])
{
    uint8_t position[16];
    set_ietf_position(position, block, nonce);
    KERNEL(qk_chacha_xor, out, in, len, key, position, 20);
}

static void stretch_key(uint8_t full[48], const uint8_t key[32])
{
    static const uint8_t zero_nonce[12];
    memset(full, 0, 48);
    chacha20(full, full, 48, key, 0, zero_nonce);
}

static void set_key(hs_ctx *ctx, const uint8_t full[48])
{
    KERNEL(qk_poly1305_expand, ctx->powers, full);
    memcpy(ctx->stream_key, full + 16, 32);
}

/* A hash in progress. It starts as zeros, and every piece but the last is a multiple of 16 bytes. */
typedef struct {
    uint32_t sum[5];
} hasher;

INLINE void hash_piece(const hs_ctx *ctx, hasher *state, const uint8_t *in, size_t len)
{
    KERNEL(qk_poly1305_absorb, state->sum, in, len, ctx->powers);
}

INLINE void hash_end(const hs_ctx *ctx, hasher *state, uint8_t hash[16])
{
    (void)ctx;
    for (size_t i = 0; i < 4; i++)
        store32(hash + 4 * i, state->sum[i]);
}

/* out = in XOR the stream of this hash and nonce, from byte 64 * block on. */
INLINE void stream(const hs_ctx *ctx, const uint8_t hash[16], const uint8_t nonce[12], uint32_t block, uint8_t *out,
                   const uint8_t *in, size_t len)
{
    uint8_t key[32];
    memcpy(key, ctx->stream_key, 16);
    for (size_t i = 0; i < 16; i += 4)
        store32(key + 16 + i, load32(ctx->stream_key + 16 + i) ^ load32(hash + i));
    chacha20(out, in, len, key, block, nonce);
    wipe(key, sizeof key);
}

#include "hashstream_calls.h"

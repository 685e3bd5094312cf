/* Hashstream/PC: the hash is Poly1305 without its pad, and it goes into the second half of a ChaCha20 key. */
#undef HASHSTREAM_GA /* a program may define it for all its files, and this one among them */
#include "glue/core/kernels.h"
#include "glue/core/position.h"
#include "hashstream.h"

#define HS(name) hs_##name
#define STREAM_BYTES (UINT64_C(1) << 38)
enum { NONCE_BYTES = 12, FULL_KEY_BYTES = 48, SHORT_KEY_BYTES = 32 };

static void stretch_key(uint8_t full[48], const uint8_t key[32])
{
    static const uint8_t zeros[48];
    KERNEL(qk_chacha_xor, full, zeros, 48, key, zeros, 20);
}

static void set_key(hs_ctx *ctx, const uint8_t full[48])
{
    KERNEL(qk_poly1305_expand, ctx->powers, full);
    memcpy(ctx->stream_key, full + 16, 32);
}

/* What one public call keeps on its stack. */
typedef struct {
    uint8_t key[32];
    uint8_t position[16];
    union {
        uint32_t sum[5];
        uint8_t hash[16];
    } h;
} scratch;

/* Every piece but the last is a multiple of 16 bytes. */
INLINE void hash_piece(const hs_ctx *ctx, scratch *s, const uint8_t *in, size_t len)
{
    KERNEL(qk_poly1305_absorb, s->h.sum, in, len, ctx->powers);
}

INLINE void hash_end(const hs_ctx *ctx, scratch *s)
{
    (void)ctx, (void)s;
#ifndef QK_LITTLE_ENDIAN
    for (size_t i = 0; i < 4; i++)
        store32(s->h.hash + 4 * i, s->h.sum[i]);
#endif
}

INLINE void hash_whole(const hs_ctx *ctx, scratch *s, const uint8_t *in, size_t len)
{
    memset(&s->h, 0, sizeof s->h);
    hash_piece(ctx, s, in, len);
    hash_end(ctx, s);
}

/* The part of a stream's set-up that does not depend on the hash. */
INLINE void set_nonce(const hs_ctx *ctx, scratch *s, const uint8_t nonce[12])
{
    memcpy(s->key, ctx->stream_key, 16);
    set_ietf_position(s->position, 0, nonce);
}

/* out = in XOR the stream for this hash, from byte 64 * block on. */
INLINE void stream(const hs_ctx *ctx, scratch *s, const uint8_t hash[16], uint32_t block, uint8_t *out,
                   const uint8_t *in, size_t len)
{
    const uint8_t *half = ctx->stream_key + 16;
    store_pair(s->key + 16, load64(half) ^ load64(hash), load64(half + 8) ^ load64(hash + 8));
    set_ietf_position(s->position, block, s->position + 4);
    KERNEL(qk_chacha_xor, out, in, len, s->key, s->position, 20);
}

INLINE void forget_stream(scratch *s)
{
    wipe(s->key, sizeof s->key);
}

#include "hashstream_calls.h"

/* Hashstream/GA: the hash is GHASH, and it tweaks AES-128 in counter mode under a key derived from the nonce. */
#include "glue/core/kernels.h"
#include "glue/core/position.h"
#include "hashstream.h"

#define HS(name) hsga_##name
#define STREAM_BYTES (UINT64_C(1) << 36)
enum { NONCE_BYTES = 16, FULL_KEY_BYTES = 32, SHORT_KEY_BYTES = 16 };

static const uint8_t zero_blocks[32];

static void stretch_key(uint8_t full[32], const uint8_t key[16])
{
    uint64_t schedule[176];
    KERNEL(qk_aes128_expand, schedule, key);
    KERNEL(qk_aes128_xor, full, zero_blocks, 32, schedule, zero_blocks, zero_blocks);
    wipe(schedule, sizeof schedule);
}

static void set_key(hsga_ctx *ctx, const uint8_t full[32])
{
    KERNEL(qk_ghash_expand, ctx->powers, full);
    KERNEL(qk_aes128_expand, ctx->stream_key, full + 16);
}

/* What one public call keeps on its stack. */
typedef struct {
    uint8_t last_of_nonce;
    struct {
        uint8_t hash[16];
        uint64_t bytes;
    } h;
} scratch;

INLINE void hash_whole(const hsga_ctx *ctx, scratch *s, const uint8_t *in, size_t len)
{
    KERNEL(qk_ghash_whole, s->h.hash, in, len, ctx->powers);
}

/* Every piece but the last is a multiple of 16 bytes. */
INLINE void hash_piece(const hsga_ctx *ctx, scratch *s, const uint8_t *in, size_t len)
{
    KERNEL(qk_ghash_absorb, s->h.hash, in, len, ctx->powers);
    s->h.bytes += len;
}

INLINE void hash_end(const hsga_ctx *ctx, scratch *s)
{
    uint8_t lengths[16];
    store_pair(lengths, reverse64(8 * s->h.bytes), 0);
    hash_piece(ctx, s, lengths, 16);
}

static void derive_key(hsga_ctx *ctx)
{
    uint8_t key[16];
    KERNEL(qk_aes128_xor, key, zero_blocks, 16, ctx->stream_key, ctx->derived_from, zero_blocks);
    KERNEL(qk_aes128_expand, ctx->derived_key, key);
    wipe(key, sizeof key);
}

/* The key is derived from the nonce with 1 for its last byte. So the zeros of a fresh context match no nonce. */
INLINE void set_nonce(hsga_ctx *ctx, scratch *s, const uint8_t nonce[16])
{
    uint64_t low = load64(nonce), high = (load64(nonce + 8) & UINT64_MAX >> 8) | UINT64_C(1) << 56;
    s->last_of_nonce = nonce[15];
    if (RARELY(low != load64(ctx->derived_from) || high != load64(ctx->derived_from + 8))) {
        store_pair(ctx->derived_from, low, high);
        derive_key(ctx);
    }
}

/* out = in XOR the stream for this hash, from byte 64 * block on. */
INLINE void stream(const hsga_ctx *ctx, scratch *s, const uint8_t hash[16], uint32_t block, uint8_t *out,
                   const uint8_t *in, size_t len)
{
    uint8_t counter[16];
    store_pair(counter, s->last_of_nonce, (uint64_t)reverse32(4 * block) << 32);
    KERNEL(qk_aes128_xor, out, in, len, ctx->derived_key, counter, hash);
}

/* The stream's secrets are all in the context. */
INLINE void forget_stream(scratch *s)
{
    (void)s;
}

#include "hashstream_calls.h"

/* Hashstream's public calls, written once for any hash and stream. A variant includes this file after it has defined
 * HS(name), its four sizes, stretch_key, set_key, hasher, hash_piece, hash_end and stream: see hashstream_pc.c. */
#include "guard.h"
#include "qkern.h"

typedef HS(ctx) context;

static const uint8_t zeros[32]; /* also the hash of the empty string */

INLINE void hash(const context *ctx, uint8_t h[16], const uint8_t *in, size_t len)
{
    hasher state = {0};
    hash_piece(ctx, &state, in, len);
    hash_end(ctx, &state, h);
    wipe(&state, sizeof state);
}

/* Stores the nonce of a sending call; for NULL, counts in the last eight bytes, big-endian. */
INLINE uint8_t *next_nonce(context *ctx, const uint8_t *nonce)
{
    if (nonce != NULL) {
        uint8_t copy[NONCE_BYTES]; /* the nonce may lie in the context */
        memcpy(copy, nonce, NONCE_BYTES);
        memcpy(ctx->nonce, copy, NONCE_BYTES);
    } else {
        for (int i = NONCE_BYTES - 1; i >= NONCE_BYTES - 8 && ++ctx->nonce[i] == 0; i--) {}
    }
    return ctx->nonce;
}

INLINE int too_long(size_t len, uint64_t first_block)
{
    return runs_past(len, first_block, STREAM_BYTES / 64 - 1);
}

/* The paper's calls */

void HS(ctx_init)(context *ctx, const unsigned char *key, int keybytes)
{
    static const uint8_t pi[16] = {0x24, 0x3f, 0x6a, 0x88, 0x85, 0xa3, 0x08, 0xd3,
                                   0x13, 0x19, 0x8a, 0x2e, 0x03, 0x70, 0x73, 0x44};
    uint8_t full[FULL_KEY_BYTES] = {0}, padded[SHORT_KEY_BYTES] = {0};
    if (key == NULL || keybytes <= 0) {
        memcpy(full, pi, sizeof pi);
    } else if (keybytes < FULL_KEY_BYTES) {
        memcpy(padded, key, keybytes < SHORT_KEY_BYTES ? (size_t)keybytes : SHORT_KEY_BYTES);
        stretch_key(full, padded);
    } else {
        memcpy(full, key, FULL_KEY_BYTES);
    }
    memset(ctx, 0, sizeof *ctx);
    set_key(ctx, full);
    wipe(full, sizeof full);
    wipe(padded, sizeof padded);
}

unsigned char *HS(hash)(context *ctx, const unsigned char *in, int inbytes)
{
    if (inbytes < 0)
        return NULL;
    hash(ctx, ctx->hash, in, (size_t)inbytes);
    return ctx->hash;
}

unsigned char *HS(stream)(context *ctx, const unsigned char *nonce, unsigned char *out, int outbytes)
{
    if (outbytes < 0)
        return NULL;
    stream(ctx, ctx->hash, next_nonce(ctx, nonce), 0, out, out, (size_t)outbytes);
    return ctx->nonce;
}

unsigned char *HS(hashstream)(context *ctx, const unsigned char *nonce, const unsigned char *in, int inbytes,
                              unsigned char *out, int outbytes)
{
    if (outbytes < 0 || HS(hash)(ctx, in, inbytes) == NULL)
        return NULL;
    return HS(stream)(ctx, nonce, out, outbytes);
}

int HS(nonce_nbytes)(void) { return NONCE_BYTES; }
int HS(hash_nbytes)(void) { return 16; }
int HS(ctx_nbytes)(void) { return (int)sizeof(context); }

/* The constructions */

int HS(init)(context *ctx, const uint8_t *key, size_t keylen)
{
    if (key == NULL || (keylen != SHORT_KEY_BYTES && keylen != FULL_KEY_BYTES))
        return -1;
    HS(ctx_init)(ctx, key, (int)keylen);
    return 0;
}

const uint8_t *HS(last_nonce)(const context *ctx)
{
    return ctx->nonce;
}

int HS(encrypt)(context *ctx, uint8_t *c, const uint8_t *m, size_t len, const uint8_t *nonce)
{
    if (too_long(len, 0) || partial_overlap(c, m, len))
        return -1;
    stream(ctx, zeros, next_nonce(ctx, nonce), 0, c, m, len);
    return 0;
}

int HS(decrypt)(context *ctx, uint8_t *m, const uint8_t *c, size_t len, const uint8_t *nonce)
{
    if (nonce == NULL || too_long(len, 0) || partial_overlap(m, c, len))
        return -1;
    stream(ctx, zeros, nonce, 0, m, c, len);
    return 0;
}

int HS(random)(context *ctx, uint8_t *out, size_t len)
{
    if (too_long(len, 0))
        return -1;
    qk_wipe(out, len);
    stream(ctx, ctx->hash, next_nonce(ctx, NULL), 0, out, out, len);
    return 0;
}

int HS(mac)(context *ctx, uint8_t *tag, size_t taglen, const uint8_t *m, size_t len, const uint8_t *nonce)
{
    uint8_t h[16];
    if (taglen < 8 || too_long(taglen, 0) || (tag != m && overlap(tag, taglen, m, len)))
        return -1;
    hash(ctx, h, m, len);
    nonce = next_nonce(ctx, nonce);
    stream(ctx, h, nonce, 0, tag, taglen <= sizeof zeros ? zeros : memset(tag, 0, taglen), taglen);
    wipe(h, sizeof h);
    return 0;
}

int HS(mac_verify)(context *ctx, const uint8_t *tag, size_t taglen, const uint8_t *m, size_t len, const uint8_t *nonce)
{
    uint8_t h[16], right[64];
    uint32_t wrong_bits = 0;
    if (nonce == NULL || taglen < 8 || too_long(taglen, 0))
        return -1;
    hash(ctx, h, m, len);
    for (uint32_t block = 0; taglen > 0; block++) {
        size_t piece = taglen < 64 ? taglen : 64;
        memset(right, 0, 64);
        stream(ctx, h, nonce, block, right, right, 64);
        wrong_bits |= difference(right, tag, piece);
        tag += piece;
        taglen -= piece;
    }
    wipe(h, sizeof h);
    wipe(right, sizeof right);
    return verdict(wrong_bits);
}

/* Hashes `in`, zeros up to a multiple of 16 bytes, and the `extra` bytes (0 or 16) at `end`. */
static void hash_padded(const context *ctx, hasher *state, const uint8_t *in, size_t len, const uint8_t *end,
                        size_t extra)
{
    uint8_t last[32] = {0};
    size_t whole = len - len % 16, padded = whole < len ? 16 : 0;
    if (whole > 0)
        hash_piece(ctx, state, in, whole);
    if (padded > 0)
        memcpy(last, in + whole, len - whole);
    memcpy(last + padded, end, 16);
    if (padded + extra > 0)
        hash_piece(ctx, state, last, padded + extra);
    wipe(last, 16);
}

/* The two kinds of tag and the keystream come from bytes 0-15, 16-31 and 64 on of H, so they never meet. */
INLINE void siv_tag(const context *ctx, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t *ad, size_t adlen,
                    const uint8_t *nonce)
{
    uint8_t h[16];
    if (adlen == 0) {
        hash(ctx, h, m, len);
        stream(ctx, h, nonce, 0, tag, zeros, 16);
    } else {
        hasher state = {0};
        uint8_t lengths[16], output[32];
        store64(lengths, adlen);
        store64(lengths + 8, len);
        hash_padded(ctx, &state, ad, adlen, zeros, 0);
        hash_padded(ctx, &state, m, len, lengths, 16);
        hash_end(ctx, &state, h);
        stream(ctx, h, nonce, 0, output, zeros, 32);
        memcpy(tag, output + 16, 16);
        wipe(output, sizeof output);
        wipe(&state, sizeof state);
    }
    wipe(h, sizeof h);
}

INLINE void siv_cipher(const context *ctx, uint8_t *out, const uint8_t *in, size_t len, const uint8_t tag[16],
                       const uint8_t *nonce)
{
    uint8_t h[16];
    hash(ctx, h, tag, 16);
    stream(ctx, h, nonce, 1, out, in, len);
    wipe(h, sizeof h);
}

int HS(siv_seal)(context *ctx, uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                 const uint8_t *ad, size_t adlen, const uint8_t *nonce)
{
    uint8_t made[16];
    if (too_long(len, 1) || partial_overlap(c, m, len) || overlap(c, len, ad, adlen) || overlap(c, len, tag, 16))
        return -1;
    nonce = next_nonce(ctx, nonce);
    siv_tag(ctx, made, m, len, ad, adlen, nonce);
    siv_cipher(ctx, c, m, len, made, nonce);
    memcpy(tag, made, 16);
    return 0;
}

int HS(siv_open)(context *ctx, uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                 const uint8_t *ad, size_t adlen, const uint8_t *nonce)
{
    uint8_t received[16], right[16], spare[NONCE_BYTES];
    if (nonce == NULL || too_long(len, 1) || partial_overlap(m, c, len) || overlap(m, len, ad, adlen))
        return -1;
    memcpy(received, tag, 16);
    nonce = shelter(spare, nonce, NONCE_BYTES, m, len);
    siv_cipher(ctx, m, c, len, received, nonce);
    siv_tag(ctx, right, m, len, ad, adlen, nonce);
    if (check_tag(right, received) == 0)
        return 0;
    if (m == c)
        siv_cipher(ctx, m, m, len, received, nonce);
    else
        qk_wipe(m, len);
    return -1;
}

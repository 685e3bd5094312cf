/* Hashstream's public calls, written once for any hash and stream. A variant includes this file after it has defined
 * HS(name), its four sizes, the type `scratch` and the functions on it: see hashstream_pc.c. */
#include "glue/core/guard.h"
#include "qkern.h"

typedef HS(ctx) context;

static const uint8_t zeros[64]; /* also the hash of the empty string */

/* The hash of `in`, which stays in the scratch until the next one. */
INLINE const uint8_t *hash(const context *ctx, scratch *s, const uint8_t *in, size_t len)
{
    hash_whole(ctx, s, in, len);
    return s->h.hash;
}

INLINE void one_stream(context *ctx, const uint8_t h[16], const uint8_t *nonce, uint8_t *out, const uint8_t *in,
                       size_t len)
{
    scratch s;
    set_nonce(ctx, &s, nonce);
    stream(ctx, &s, h, 0, out, in, len);
    forget_stream(&s);
}

INLINE void forget(scratch *s)
{
    forget_stream(s);
    wipe(&s->h, sizeof s->h);
}

/* Stores the nonce of a sending call, which may lie in the context; for NULL, counts in the last eight bytes. */
INLINE const uint8_t *next_nonce(context *ctx, const uint8_t *nonce)
{
    enum { FIXED = NONCE_BYTES - 8 };
    uint64_t count;
    if (nonce != NULL) {
        count = load64(nonce + FIXED);
        memmove(ctx->nonce, nonce, FIXED);
    } else {
        count = reverse64(reverse64(load64(ctx->nonce + FIXED)) + 1);
    }
    store64(ctx->nonce + FIXED, count);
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
    scratch s;
    if (inbytes < 0)
        return NULL;
    memcpy(ctx->hash, hash(ctx, &s, in, (size_t)inbytes), 16);
    wipe(&s.h, sizeof s.h);
    return ctx->hash;
}

unsigned char *HS(stream)(context *ctx, const unsigned char *nonce, unsigned char *out, int outbytes)
{
    if (outbytes < 0)
        return NULL;
    one_stream(ctx, ctx->hash, next_nonce(ctx, nonce), out, out, (size_t)outbytes);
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
    one_stream(ctx, zeros, next_nonce(ctx, nonce), c, m, len);
    return 0;
}

int HS(decrypt)(context *ctx, uint8_t *m, const uint8_t *c, size_t len, const uint8_t *nonce)
{
    if (nonce == NULL || too_long(len, 0) || partial_overlap(m, c, len))
        return -1;
    one_stream(ctx, zeros, nonce, m, c, len);
    return 0;
}

int HS(random)(context *ctx, uint8_t *out, size_t len)
{
    if (too_long(len, 0))
        return -1;
    qk_wipe(out, len);
    one_stream(ctx, ctx->hash, next_nonce(ctx, NULL), out, out, len);
    return 0;
}

int HS(mac)(context *ctx, uint8_t *tag, size_t taglen, const uint8_t *m, size_t len, const uint8_t *nonce)
{
    scratch s;
    if (taglen < 8 || too_long(taglen, 0) || (tag != m && overlap(tag, taglen, m, len)))
        return -1;
    const uint8_t *h = hash(ctx, &s, m, len);
    set_nonce(ctx, &s, next_nonce(ctx, nonce));
    stream(ctx, &s, h, 0, tag, taglen <= sizeof zeros ? zeros : memset(tag, 0, taglen), taglen);
    forget(&s);
    return 0;
}

int HS(mac_verify)(context *ctx, const uint8_t *tag, size_t taglen, const uint8_t *m, size_t len, const uint8_t *nonce)
{
    scratch s;
    uint8_t right[64];
    uint32_t wrong_bits = 0;
    if (nonce == NULL || taglen < 8 || too_long(taglen, 0))
        return -1;
    const uint8_t *h = hash(ctx, &s, m, len);
    set_nonce(ctx, &s, nonce);
    for (uint32_t block = 0; taglen > 0; block++) {
        size_t piece = taglen < 64 ? taglen : 64;
        stream(ctx, &s, h, block, right, zeros, piece);
        wrong_bits |= difference(right, tag, piece);
        tag += piece;
        taglen -= piece;
    }
    forget(&s);
    wipe(right, sizeof right);
    return verdict(wrong_bits);
}

/* The hash takes ad and m, each filled with zeros to whole blocks, and then their lengths. */
static void tag_with_ad(const context *ctx, scratch *s, uint8_t tag[16], const uint8_t *m, size_t len,
                        const uint8_t *ad, size_t adlen)
{
    uint8_t last[32] = {0};
    size_t ad_tail = adlen % 16, tail = len % 16;
    memset(&s->h, 0, sizeof s->h);
    if (adlen > ad_tail)
        hash_piece(ctx, s, ad, adlen - ad_tail);
    if (ad_tail > 0) {
        hash_piece(ctx, s, memcpy(last, ad + adlen - ad_tail, ad_tail), 16);
        memset(last, 0, 16);
    }
    if (len > tail)
        hash_piece(ctx, s, m, len - tail);
    store64(last + 16, adlen);
    store64(last + 24, len);
    if (tail > 0)
        hash_piece(ctx, s, memcpy(last, m + len - tail, tail), 32);
    else
        hash_piece(ctx, s, last + 16, 16);
    hash_end(ctx, s);
    stream(ctx, s, s->h.hash, 0, last, zeros, 32);
    memcpy(tag, last + 16, 16);
    wipe(last, sizeof last);
}

/* The two kinds of tag and the keystream come from bytes 0-15, 16-31 and 64 on of H, so they never meet. */
INLINE void siv_tag(const context *ctx, scratch *s, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t *ad,
                    size_t adlen)
{
    if (adlen == 0)
        stream(ctx, s, hash(ctx, s, m, len), 0, tag, zeros, 16);
    else
        tag_with_ad(ctx, s, tag, m, len, ad, adlen);
}

INLINE void siv_cipher(const context *ctx, scratch *s, uint8_t *out, const uint8_t *in, size_t len,
                       const uint8_t tag[16])
{
    stream(ctx, s, hash(ctx, s, tag, 16), 1, out, in, len);
}

int HS(siv_seal)(context *ctx, uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                 const uint8_t *ad, size_t adlen, const uint8_t *nonce)
{
    scratch s;
    uint8_t made[16];
    if (too_long(len, 1) || partial_overlap(c, m, len) || overlap(c, len, ad, adlen) || overlap(c, len, tag, 16))
        return -1;
    set_nonce(ctx, &s, next_nonce(ctx, nonce));
    siv_tag(ctx, &s, made, m, len, ad, adlen);
    siv_cipher(ctx, &s, c, m, len, made);
    memcpy(tag, made, 16);
    forget(&s);
    return 0;
}

int HS(siv_open)(context *ctx, uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                 const uint8_t *ad, size_t adlen, const uint8_t *nonce)
{
    scratch s;
    uint8_t received[16], right[16];
    if (nonce == NULL || too_long(len, 1) || partial_overlap(m, c, len) || overlap(m, len, ad, adlen))
        return -1;
    memcpy(received, tag, 16);
    set_nonce(ctx, &s, nonce);
    siv_cipher(ctx, &s, m, c, len, received);
    siv_tag(ctx, &s, right, m, len, ad, adlen);
    int result = check_tag(right, received);
    if (result != 0 && m == c)
        siv_cipher(ctx, &s, m, m, len, received);
    else if (result != 0)
        qk_wipe(m, len);
    forget(&s);
    return result;
}

#include "vector_sets.h"

#include <ctype.h>

#include "families.h"
#include "glue/core/kernels.h"

static const char *keystream(const stream *s, const field *key, const field *nonce, const field *counter,
                             const field *expected)
{
    uint8_t *out = zero_bytes(expected->len);
    if (s->xor(out, zero_bytes(expected->len), expected->len, nonce->bytes, counter->number, key->bytes) != 0)
        return "the call was refused";
    if (!holds(expected, out))
        return "wrong stream";
    out = random_bytes(expected->len);
    s->bare(out, expected->len, nonce->bytes, counter->number, key->bytes);
    return holds(expected, out) ? NULL : "wrong bare stream";
}

static const char *check_stream(const field *f, int which)
{
    return keystream(&streams[which], &f[0], &f[1], &f[2], &f[3]);
}

/* The table of streams has 12 and 8 rounds right after 20. */
static const char *check_rounds(const field *f, int twenty)
{
    uint64_t rounds = f[2].number;
    if (rounds != 20 && rounds != 12 && rounds != 8)
        return "malformed: rounds must be 20, 12 or 8";
    return keystream(&streams[twenty + (rounds < 20) + (rounds < 12)], &f[0], &f[1], &f[3], &f[4]);
}

static const char *check_subkey(const field *f, int which)
{
    uint8_t out[32];
    (which == SALSA20 ? qk_hsalsa20 : qk_hchacha20)(out, f[1].bytes, f[0].bytes);
    return holds(&f[2], out) ? NULL : "wrong subkey";
}

static const char *check_poly1305(const field *f, int unused)
{
    const field *key = &f[0], *m = &f[1], *expected = &f[2];
    uint8_t tag[16], in_pieces[16];
    qk_poly1305_state state;
    (void)unused;
    qk_poly1305(tag, m->bytes, m->len, key->bytes);
    if (!holds(expected, tag) || qk_poly1305_verify(tag, m->bytes, m->len, key->bytes) != 0)
        return "wrong tag";
    qk_poly1305_init(&state, key->bytes);
    qk_poly1305_update(&state, m->bytes, m->len / 3);
    qk_poly1305_update(&state, m->bytes + m->len / 3, m->len - m->len / 3);
    qk_poly1305_final(&state, in_pieces);
    return holds(expected, in_pieces) ? NULL : "wrong tag for the message in pieces";
}

static const char *check_easy_box(const uint8_t *key, const uint8_t *nonce, const field *m)
{
    const field *c = m + 1, *tag = m + 2, *ok = m + 3;
    uint8_t *area = memcpy(zero_bytes(16 + c->len), tag->bytes, 16);
    memcpy(area + 16, c->bytes, c->len);
    if ((qk_secretbox_open_easy(area, area, 16 + c->len, nonce, key) == 0) != ok->number)
        return "wrong verdict on the combined form";
    if (ok->number && (!holds(m, area) || qk_secretbox_easy(area, area, m->len, nonce, key) != 0))
        return "the combined form does not open";
    return holds(tag, area) && holds(c, area + 16) ? NULL : "wrong combined form";
}

static const char *check_box(const field *f, int which)
{
    static const field none;
    const box *b = &boxes[which];
    const field *ad = b->has_ad ? &f[2] : &none, *m = &f[2 + b->has_ad], *c = m + 1, *tag = m + 2, *ok = m + 3;
    const uint8_t *key = f[0].bytes, *nonce = f[1].bytes;
    uint8_t *out = zero_bytes(c->len), *back = copy_of(c->bytes, c->len), made[16];
    int opened, siv = which == HASHSTREAM_SIV; /* whose keys have any length */
    int ga = which == HASHSTREAM_GA_SIV;
    hs_ctx ctx;
    hsga_ctx ga_ctx;
    if (ok->number && m->len != c->len)
        return "malformed: msg and ct differ in length";
    if (!siv && !ga && (b->open(NULL, c->bytes, c->len, tag->bytes, ad->bytes, ad->len, nonce, key) == 0) != ok->number)
        return ok->number ? "it does not open" : "a forgery was accepted";
    const char *wrong = which == SECRETBOX ? check_easy_box(key, nonce, m) : NULL;
    if (wrong != NULL)
        return wrong;
    if (siv) {
        hs_ctx_init(&ctx, key, (int)f[0].len);
        opened = hs_siv_open(&ctx, back, back, c->len, tag->bytes, ad->bytes, ad->len, nonce) == 0;
    } else if (ga) {
        hsga_ctx_init(&ga_ctx, key, (int)f[0].len);
        opened = hsga_siv_open(&ga_ctx, back, back, c->len, tag->bytes, ad->bytes, ad->len, nonce) == 0;
    } else {
        opened = b->open(back, back, c->len, tag->bytes, ad->bytes, ad->len, nonce, key) == 0;
    }
    if (!ok->number)
        return opened ? "a forgery was accepted" : holds(c, back) ? NULL : "the ciphertext was lost";
    if (!opened || !holds(m, back))
        return "it does not open";
    int result = siv  ? hs_siv_seal(&ctx, out, made, m->bytes, m->len, ad->bytes, ad->len, nonce)
                 : ga ? hsga_siv_seal(&ga_ctx, out, made, m->bytes, m->len, ad->bytes, ad->len, nonce)
                      : b->seal(out, made, m->bytes, m->len, ad->bytes, ad->len, nonce, key);
    return result == 0 && holds(c, out) && holds(tag, made) ? NULL : "wrong ciphertext or tag";
}

/* AES and GHASH are not public, so these two call the kernels. */
static const char *check_aes(const field *f, int unused)
{
    uint64_t schedule[176];
    uint8_t *out = zero_bytes(f[2].len);
    (void)unused;
    KERNEL(qk_aes128_expand, schedule, f[0].bytes);
    KERNEL(qk_aes128_xor, out, out, f[2].len, schedule, f[1].bytes, zero_bytes(16));
    return holds(&f[2], out) ? NULL : "wrong stream";
}

static const char *check_ghash(const field *f, int unused)
{
    uint64_t powers[128];
    uint8_t y[16] = {0};
    (void)unused;
    KERNEL(qk_ghash_expand, powers, f[0].bytes);
    KERNEL(qk_ghash_absorb, y, f[1].bytes, f[1].len, powers);
    return holds(&f[2], y) ? NULL : "wrong hash";
}

#define EITHER(call, ...) (ga ? hsga_##call(&ga_ctx, __VA_ARGS__) : hs_##call(&ctx, __VA_ARGS__))

static const char *check_hashstream(const field *f, int ga)
{
    const field *key = &f[0], *nonce = &f[1], *m = &f[2], *hash = &f[3], *out = &f[4], *nonce2 = &f[5], *out2 = &f[6];
    uint8_t *first = zero_bytes(out->len), *second = zero_bytes(out2->len);
    hs_ctx ctx;
    hsga_ctx ga_ctx;
    EITHER(ctx_init, key->bytes, (int)key->len);
    if (!holds(hash, EITHER(hash, m->bytes, (int)m->len)))
        return "wrong hash";
    if (!holds(nonce, EITHER(stream, nonce->bytes, first, (int)out->len)) || !holds(out, first))
        return "wrong output";
    if (!holds(nonce2, EITHER(stream, NULL, second, (int)out2->len)) || !holds(out2, second))
        return "wrong nonce or output after counting";
    return NULL;
}

#define KEY {"key", "32"}
#define STREAM {"counter", "<=18446744073709551615"}, {"stream", ""}
#define REPEATED {"msg", ""}, {"length", "<=1099511627776"}
#define SEALED {"msg", ""}, {"ct", ""}, {"tag", "16"}, {"ok", "<=1"}
#define SLHDSA_SIGNED {"sk", "64"}, {"ctx", ""}, {"rnd", ""}, {"msg", ""}, {"r", "16"}, {"sigsha256", "32"}
#define SLHDSA_JUDGED {"pk", "32"}, {"ctx", ""}, {"msg", ""}, {"sig", ""}, {"ok", "<=1"}

static const vector_set sets[] = {
    {"salsa20", check_rounds, SALSA20, {KEY, {"nonce", "8"}, {"rounds", "<=20"}, STREAM}},
    {"salsa20_key128", NULL, 0, {{0}}},
    {"chacha", check_rounds, CHACHA20, {KEY, {"nonce", "8"}, {"rounds", "<=20"}, STREAM}},
    {"xsalsa20", check_stream, XSALSA20, {KEY, {"nonce", "24"}, STREAM}},
    {"xchacha20", check_stream, XCHACHA20, {KEY, {"nonce", "24"}, STREAM}},
    {"chacha20_ietf", check_stream, CHACHA20_IETF, {KEY, {"nonce", "12"}, {"counter", "<=4294967295"}, {"stream", ""}}},
    {"hsalsa20", check_subkey, SALSA20, {KEY, {"in", "16"}, {"out", "32"}}},
    {"hchacha20", check_subkey, CHACHA20, {KEY, {"in", "16"}, {"out", "32"}}},
    {"poly1305", check_poly1305, 0, {KEY, {"msg", ""}, {"tag", "16"}}},
    {"sha256", check_sha2, 32, {REPEATED, {"digest", "32"}}},
    {"sha512", check_sha2, 64, {REPEATED, {"digest", "64"}}},
    {"sha256_monte", check_sha2_monte, 32, {{"seed", ""}, {"length", "<=65536"}, {"digest", "32"}}},
    {"sha512_monte", check_sha2_monte, 64, {{"seed", ""}, {"length", "<=65536"}, {"digest", "64"}}},
    {"hmac_sha256", check_hmac, 0, {{"key", ""}, {"msg", ""}, {"tag", ""}}},
    {"hmac_sha512", check_hmac, 1, {{"key", ""}, {"msg", ""}, {"tag", ""}}},
    {"hkdf_sha256", check_hkdf, 0, {{"secret", ""}, {"salt", ""}, {"info", ""}, {"out", ""}}},
    {"hkdf_sha512", check_hkdf, 1, {{"secret", ""}, {"salt", ""}, {"info", ""}, {"out", ""}}},
    {"x25519", check_x25519, 0, {{"scalar", "32"}, {"u", "32"}, {"out", "32"}, {"ok", "<=1"}}},
    {"x25519_iterated", check_x25519_iterated, 0, {{"rounds", "<=1000000"}, {"out", "32"}}},
    {"box", check_public_box, 0, {{"sk", "32"}, {"pk", "32"}, {"shared", ""}, {"nonce", "24"}, SEALED}},
    {"ed25519", check_ed25519, 0, {{"seed", "32"}, {"pk", "32"}, {"msg", ""}, {"sig", "64"}}},
    {"ed25519_keygen", check_ed25519_keys, 0, {{"seed", "32"}, {"pk", "32"}}},
    {"ed25519_verify", check_ed25519_verify, 0, {{"pk", "32"}, {"msg", ""}, {"sig", "64"}, {"ok", "<=1"}}},
    {"slhdsa_128s_keygen", check_slhdsa_keys, 0, {{"seed", "48"}, {"pk", "32"}}},
    {"slhdsa_128s", check_slhdsa, 0, {SLHDSA_SIGNED}},
    {"slhdsa_128s_verify", check_slhdsa_verify, 0, {SLHDSA_JUDGED}},
    {"slhdsa_128f_keygen", check_slhdsa_keys, 1, {{"seed", "48"}, {"pk", "32"}}},
    {"slhdsa_128f", check_slhdsa, 1, {SLHDSA_SIGNED}},
    {"slhdsa_128f_verify", check_slhdsa_verify, 1, {SLHDSA_JUDGED}},
    {"xmss", check_xmss, 0, {{"seed", "96"}, {"pk", "68"}, {"counter", "<=1048575"}, {"msg", ""}, {"sig", ""}}},
    {"xmss_verify", check_xmss_verify, 0, {{"pk", "68"}, {"msg", ""}, {"sig", ""}, {"ok", "<=1"}}},
    {"cshake128", check_cshake, 0, {{"name", ""}, {"custom", ""}, {"msg", ""}, {"out", ""}}},
    {"kmac128", check_kmac, 0, {{"key", ""}, {"custom", ""}, {"msg", ""}, {"out", ""}}},
    {"sthash", check_sthash, 0,
     {{"seed", ""}, {"app", ""}, {"ctx", ""}, {"msg", ""}, {"length", "<=100000000"}, {"poly", "16"}, {"hash", "32"}}},
    {"secretbox", check_box, SECRETBOX, {KEY, {"nonce", "24"}, SEALED}},
    {"chacha20poly1305", check_box, CHACHA20POLY1305, {KEY, {"nonce", "12"}, {"ad", ""}, SEALED}},
    {"xchacha20poly1305", check_box, XCHACHA20POLY1305, {KEY, {"nonce", "24"}, {"ad", ""}, SEALED}},
    {"aes128", check_aes, 0, {{"key", "16"}, {"in", "16"}, {"out", "16"}}},
    {"aes128_ctr", check_aes, 0, {{"key", "16"}, {"iv", "16"}, {"stream", ""}}},
    {"ghash", check_ghash, 0, {{"key", "16"}, {"msg", ""}, {"out", "16"}}},
    {"hashstream_ga_siv", check_box, HASHSTREAM_GA_SIV, {{"key", ""}, {"nonce", "16"}, {"ad", ""}, SEALED}},
    {"hashstream_ga", check_hashstream, 1,
     {{"key", ""}, {"nonce", "16"}, {"msg", ""}, {"hash", "16"}, {"out", ""}, {"nonce2", "16"}, {"out2", ""}}},
    {"hashstream_pc_siv", check_box, HASHSTREAM_SIV, {{"key", ""}, {"nonce", "12"}, {"ad", ""}, SEALED}},
    {"hashstream_pc", check_hashstream, 0,
     {{"key", ""}, {"nonce", "12"}, {"msg", ""}, {"hash", "16"}, {"out", ""}, {"nonce2", "12"}, {"out2", ""}}},
};

static int begins_with(const char *name, const char *start)
{
    for (;; name++, start++) {
        name += strspn(name, "_- .");
        start += strspn(start, "_");
        if (*start == 0 || tolower((unsigned char)*name) != *start)
            return *start == 0;
    }
}

const vector_set *find_vector_set(const char *name)
{
    const vector_set *longest = NULL;
    EACH(vector_set, set, sets)
        if (begins_with(name, set->name) && (longest == NULL || strlen(set->name) > strlen(longest->name)))
            longest = set;
    return longest;
}

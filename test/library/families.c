#include "families.h"

static int ietf_xor(uint8_t *out, const uint8_t *in, size_t len, const uint8_t *nonce, uint64_t counter,
                    const uint8_t *key)
{
    return qk_chacha20_ietf_xor(out, in, len, nonce, (uint32_t)counter, key);
}

static int ietf_stream(uint8_t *out, size_t len, const uint8_t *nonce, uint64_t counter, const uint8_t *key)
{
    return qk_chacha20_ietf_stream(out, len, nonce, (uint32_t)counter, key);
}

const stream streams[STREAMS] = {
    [SALSA20] = {"qk_salsa20_xor", qk_salsa20_xor, qk_salsa20_stream, 8, UINT64_MAX},
    [SALSA12] = {"qk_salsa2012_xor", qk_salsa2012_xor, qk_salsa2012_stream, 8, UINT64_MAX},
    [SALSA8] = {"qk_salsa208_xor", qk_salsa208_xor, qk_salsa208_stream, 8, UINT64_MAX},
    [XSALSA20] = {"qk_xsalsa20_xor", qk_xsalsa20_xor, qk_xsalsa20_stream, 24, UINT64_MAX},
    [CHACHA20] = {"qk_chacha20_xor", qk_chacha20_xor, qk_chacha20_stream, 8, UINT64_MAX},
    [CHACHA12] = {"qk_chacha12_xor", qk_chacha12_xor, qk_chacha12_stream, 8, UINT64_MAX},
    [CHACHA8] = {"qk_chacha8_xor", qk_chacha8_xor, qk_chacha8_stream, 8, UINT64_MAX},
    [XCHACHA20] = {"qk_xchacha20_xor", qk_xchacha20_xor, qk_xchacha20_stream, 24, UINT64_MAX},
    [CHACHA20_IETF] = {"qk_chacha20_ietf_xor", ietf_xor, ietf_stream, 12, UINT32_MAX},
};

static int secretbox_seal(uint8_t *c, uint8_t *tag, const uint8_t *m, size_t len, const uint8_t *ad, size_t adlen,
                          const uint8_t *nonce, const uint8_t *key)
{
    (void)ad, (void)adlen;
    return qk_secretbox(c, tag, m, len, nonce, key);
}

static int secretbox_open(uint8_t *m, const uint8_t *c, size_t len, const uint8_t *tag, const uint8_t *ad,
                          size_t adlen, const uint8_t *nonce, const uint8_t *key)
{
    (void)ad, (void)adlen;
    return qk_secretbox_open(m, c, len, tag, nonce, key);
}

static int siv_seal(uint8_t *c, uint8_t *tag, const uint8_t *m, size_t len, const uint8_t *ad, size_t adlen,
                    const uint8_t *nonce, const uint8_t *key)
{
    hs_ctx ctx;
    hs_init(&ctx, key, 32);
    int result = hs_siv_seal(&ctx, c, tag, m, len, ad, adlen, nonce);
    qk_wipe(&ctx, sizeof ctx);
    return result;
}

static int siv_open(uint8_t *m, const uint8_t *c, size_t len, const uint8_t *tag, const uint8_t *ad, size_t adlen,
                    const uint8_t *nonce, const uint8_t *key)
{
    hs_ctx ctx;
    hs_init(&ctx, key, 32);
    int result = hs_siv_open(&ctx, m, c, len, tag, ad, adlen, nonce);
    qk_wipe(&ctx, sizeof ctx);
    return result;
}

static int ga_seal(uint8_t *c, uint8_t *tag, const uint8_t *m, size_t len, const uint8_t *ad, size_t adlen,
                   const uint8_t *nonce, const uint8_t *key)
{
    hsga_ctx ctx;
    hsga_init(&ctx, key, 32);
    int result = hsga_siv_seal(&ctx, c, tag, m, len, ad, adlen, nonce);
    qk_wipe(&ctx, sizeof ctx);
    return result;
}

static int ga_open(uint8_t *m, const uint8_t *c, size_t len, const uint8_t *tag, const uint8_t *ad, size_t adlen,
                   const uint8_t *nonce, const uint8_t *key)
{
    hsga_ctx ctx;
    hsga_init(&ctx, key, 32);
    int result = hsga_siv_open(&ctx, m, c, len, tag, ad, adlen, nonce);
    qk_wipe(&ctx, sizeof ctx);
    return result;
}

#define LONGEST ((UINT64_C(1) << 38) - 64)

const box boxes[BOXES] = {
    [SECRETBOX] = {"qk_secretbox", secretbox_seal, secretbox_open, 24, 0, UINT64_MAX},
    [CHACHA20POLY1305] = {"qk_chacha20poly1305", qk_chacha20poly1305_encrypt, qk_chacha20poly1305_decrypt, 12, 1,
                          LONGEST},
    [XCHACHA20POLY1305] = {"qk_xchacha20poly1305", qk_xchacha20poly1305_encrypt, qk_xchacha20poly1305_decrypt, 24, 1,
                           LONGEST},
    [HASHSTREAM_SIV] = {"hs_siv", siv_seal, siv_open, 12, 1, LONGEST},
    [HASHSTREAM_GA_SIV] = {"hsga_siv", ga_seal, ga_open, 16, 1, (UINT64_C(1) << 36) - 64},
};

#define IN_TWO_PIECES(hmac)                                                                                            \
    static void hmac##_in_two(uint8_t *tag, const uint8_t *m, size_t cut, size_t len, const uint8_t *key, size_t keylen) \
    {                                                                                                                  \
        qk_##hmac##_state state;                                                                                       \
        qk_##hmac##_init(&state, key, keylen);                                                                         \
        qk_##hmac##_update(&state, m, cut);                                                                            \
        qk_##hmac##_update(&state, m + cut, len - cut);                                                                \
        qk_##hmac##_final(&state, tag);                                                                                \
    }
IN_TWO_PIECES(hmac_sha256)
IN_TWO_PIECES(hmac_sha512)

const keyed_hash keyed_hashes[2] = {
    {"qk_hmac_sha256", 32, qk_hmac_sha256, qk_hmac_sha256_verify, hmac_sha256_in_two, qk_hkdf_sha256},
    {"qk_hmac_sha512", 64, qk_hmac_sha512, qk_hmac_sha512_verify, hmac_sha512_in_two, qk_hkdf_sha512},
};

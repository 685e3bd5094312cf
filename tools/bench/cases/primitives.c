/* To add a primitive, give it a call and a row. The first run prints the checksum that the row should hold. */
#include "primitives.h"

#include <string.h>

#include "qkern.h"
#include "signers.h"
#include "slhdsa_example.h"
#include "xmss_example.h"

/* Not static: a program for the model is linked from just the calls that it needs. */
#define CALL(name, ...) void call_##name(struct job *j) { __VA_ARGS__; }
#define FROM_BLOCK(n, name) CALL(name, j->status = qk_##name##_xor(j->out, j->in, j->len, j->nonce, n, j->key))
#define STREAM(name) FROM_BLOCK(0, name)
#define AEAD(name)                                                                                                     \
    CALL(name, j->status = qk_##name##_encrypt(j->out, j->tag, j->in, j->len, NULL, 0, j->nonce, j->key))              \
    CALL(name##_open, j->status = qk_##name##_decrypt(j->out, j->in, j->len, j->tag, NULL, 0, j->nonce, j->key))

/* The first call, which is never timed, sets the context up. */
static inline hsga_ctx *ga(struct job *j)
{
    if (__builtin_expect(!j->has_ga, 0))
        j->has_ga = hsga_init(&j->ga, j->key, 32) == 0;
    return &j->ga;
}

void make_signer(struct signer *signer, const uint8_t seed[32], const struct job *job)
{
    qk_ed25519_keypair(signer->pub, signer->secret, seed);
    qk_ed25519_sign(signer->signature, job->in, job->len, signer->secret);
}

#define SLHDSA(set, bytes)                                                                                             \
    CALL(slhdsa_##set##_sign, j->status = qk_slhdsa##set##_sign(                                                       \
        long_result(j, bytes), j->in, j->len, NULL, 0, NULL, example_##set##_secret))                             \
    CALL(slhdsa_##set##_verify, j->status = qk_slhdsa##set##_verify(                                                   \
        example_##set##_signature, example_message(j), j->len, NULL, 0, example_##set##_secret + 32))

FROM_BLOCK(1, chacha20) /* as in the AEAD: intel-ipsec-mb can start nowhere else */
FROM_BLOCK(1, chacha20_ietf)
STREAM(chacha12)
STREAM(chacha8)
STREAM(xchacha20)
STREAM(salsa20)
STREAM(salsa2012)
STREAM(salsa208)
STREAM(xsalsa20)
CALL(chacha20_stream, j->status = qk_chacha20_stream(j->out, j->len, j->nonce, 0, j->key))
CALL(salsa20_stream, j->status = qk_salsa20_stream(j->out, j->len, j->nonce, 0, j->key))
CALL(hchacha20, qk_hchacha20(wide_result(j, 32), j->in, j->key))
CALL(hsalsa20, qk_hsalsa20(wide_result(j, 32), j->in, j->key))
CALL(poly1305, qk_poly1305(j->tag, j->in, j->len, j->key))
CALL(hs_hash, j->result = hs_hash(&j->hashstream, j->in, (int)j->len))
CALL(hs_stream, j->status = !hs_stream(&j->hashstream, j->nonce, j->out, (int)j->len))
CALL(hs_siv_seal, j->status = hs_siv_seal(&j->hashstream, j->out, j->tag, j->in, j->len, NULL, 0, j->nonce))
CALL(hs_siv_open, j->status = hs_siv_open(&j->hashstream, j->out, j->in, j->len, j->tag, NULL, 0, j->nonce))
CALL(hsga_hash, j->result = hsga_hash(ga(j), j->in, (int)j->len))
CALL(hsga_stream, j->status = !hsga_stream(ga(j), j->nonce, j->out, (int)j->len))
CALL(hsga_stream_rekey, memset(ga(j)->derived_from, 0, 16); /* as if the last nonce had been another */
     j->status = !hsga_stream(&j->ga, j->nonce, j->out, (int)j->len))
CALL(hsga_siv_seal, j->status = hsga_siv_seal(ga(j), j->out, j->tag, j->in, j->len, NULL, 0, j->nonce))
CALL(hsga_siv_open, j->status = hsga_siv_open(ga(j), j->out, j->in, j->len, j->tag, NULL, 0, j->nonce))
CALL(secretbox, j->status = qk_secretbox(j->out, j->tag, j->in, j->len, j->nonce, j->key))
CALL(secretbox_open, j->status = qk_secretbox_open(j->out, j->in, j->len, j->tag, j->nonce, j->key))
CALL(secretbox_easy, j->result = j->out - 16; j->status = qk_secretbox_easy(j->out - 16, j->in, j->len, j->nonce, j->key))
AEAD(chacha20poly1305)
CALL(chacha20poly1305_check,
     j->status = qk_chacha20poly1305_decrypt(NULL, j->in, j->len, j->tag, NULL, 0, j->nonce, j->key))
AEAD(xchacha20poly1305)
CALL(sha256, qk_sha256(wide_result(j, 32), j->in, j->len))
CALL(sha256_many32, j->status = qk_sha256_many(j->out, j->in, 32, j->len / 32))
CALL(sha256_many64, j->status = qk_sha256_many(j->out, j->in, 64, j->len / 64))
CALL(sha512, qk_sha512(wide_result(j, 64), j->in, j->len))
CALL(hmac_sha256, qk_hmac_sha256(wide_result(j, 32), j->in, j->len, j->key, 32))
CALL(hmac_sha512, qk_hmac_sha512(wide_result(j, 64), j->in, j->len, j->key, 32))
CALL(hkdf_sha256, j->status = qk_hkdf_sha256(wide_result(j, 64), 64, j->in, j->len, j->key, 32, j->nonce, 16))
CALL(hkdf_sha512, j->status = qk_hkdf_sha512(wide_result(j, 64), 64, j->in, j->len, j->key, 32, j->nonce, 16))
CALL(x25519, j->status = qk_x25519(wide_result(j, 32), j->key, j->in))
CALL(x25519_many, j->status = qk_x25519_many(long_result(j, j->len / 2), j->in, j->in + j->len / 2, j->len / 64))
CALL(x25519_base, qk_x25519_base(wide_result(j, 32), j->in))
CALL(ed25519_sign, qk_ed25519_sign(wide_result(j, 64), j->in, j->len, first_signer(j)->secret))
CALL(ed25519_verify, const struct signer *s = next_signer(j);
     j->status = qk_ed25519_verify(s->signature, j->in, j->len, s->pub))
CALL(sthash, if (!j->has_sthash) j->has_sthash = qk_sthash_init(&j->sthash, j->key, 32, NULL, 0, NULL, 0) == 0;
     qk_sthash(wide_result(j, 32), j->in, j->len, &j->sthash))
SLHDSA(128s, QK_SLHDSA128S_BYTES)
SLHDSA(128f, QK_SLHDSA128F_BYTES)
CALL(xmss_10_keypair, struct xmss_signer *s = example_xmss_signer();
     j->status = qk_xmss_keypair(long_result(j, 68), s->tree, 10, s->seed))
CALL(xmss_10_sign, const struct xmss_signer *s = example_xmss_signer();
     j->status = qk_xmss_sign(long_result(j, QK_XMSS_BYTES(10)), j->in, j->len, 0, s->tree, example_xmss_pub, s->seed))
CALL(xmss_10_verify, j->status = qk_xmss_verify(example_xmss_signature, QK_XMSS_BYTES(10), example_message(j), j->len,
                                                example_xmss_pub))

#define ROW(name) #name, call_##name, NULL, 0, false
#define OPENING(name, seal) #name, call_##name, call_##seal, 0, false
#define OPERATION(name, trials) #name, call_##name, NULL, trials, false
#define ON_REQUEST(name, trials) #name, call_##name, NULL, trials, true

const struct primitive primitives[] = {
    {ROW(chacha20), 0x360a1ccb7f7ddc89, {64, 256, 576, 1536, 16384}},
    {ROW(chacha20_ietf), 0x6bd6d1d79486a649, {64, 1536}},
    {ROW(chacha12), 0x1f204bedd87cca76, {64, 1536, 16384}},
    {ROW(chacha8), 0x5f7b1f53a4621c14, {64, 1536, 16384}},
    {ROW(xchacha20), 0x97b24c63fa65ffb4, {64, 1536}},
    {ROW(salsa20), 0x85e5aff6023c6009, {64, 576, 1536, 16384}},
    {ROW(salsa2012), 0xcd8f81cacdccccf8, {64, 1536, 16384}},
    {ROW(salsa208), 0xf1ae9d1309d2b20d, {64, 1536, 16384}},
    {ROW(xsalsa20), 0xd95bc5fb78dfeba0, {64, 1536}},
    {ROW(chacha20_stream), 0x9b57bfc4e114b4f3, {1536}},
    {ROW(salsa20_stream), 0xf919823e2b120022, {1536}},
    {OPERATION(hchacha20, 4), 0xd65583c53c3277a3, {16}},
    {OPERATION(hsalsa20, 4), 0x2772f5a71c1ef42a, {16}},
    {ROW(poly1305), 0x085f9092151bf2c4, {64, 256, 1536, 16384}},
    {ROW(hs_hash), 0xbaebf1dec0e4452d, {64, 256, 1024, 16384}},
    {ROW(hs_stream), 0xc1c20235be435531, {64, 256, 1024, 16384}},
    {ROW(hs_siv_seal), 0xdfeb8fd05cf9238c, {64, 256, 1024, 16384}},
    {OPENING(hs_siv_open, hs_siv_seal), 0x1a6b85a361059ce7, {64, 1024, 16384}},
    {ROW(hsga_hash), 0xc99694d43eaa3072, {64, 4096}},
    {ROW(hsga_stream), 0xd237e204b77a461c, {64, 4096}},
    {ROW(hsga_stream_rekey), 0xd237e204b77a461c, {64}},
    {ROW(hsga_siv_seal), 0xe47034799d52e501, {64, 1024, 16384}},
    {OPENING(hsga_siv_open, hsga_siv_seal), 0x12c1a0129379c340, {1024}},
    {ROW(secretbox), 0x326368a466c12285, {64, 1536, 16384}},
    {OPENING(secretbox_open, secretbox), 0xeff09fbfad452c8e, {64, 1536, 16384}},
    {ROW(secretbox_easy), 0x326368a466c12285, {1536}},
    {ROW(chacha20poly1305), 0x157fc7da0835c0bf, {64, 576, 1420, 1536, 16384}},
    {OPENING(chacha20poly1305_open, chacha20poly1305), 0xe3909fd1c4bbc45b, {64, 1536, 16384}},
    {OPENING(chacha20poly1305_check, chacha20poly1305), 0x73b9f0f9a5766620, {1536}},
    {ROW(xchacha20poly1305), 0xe3d88b01412ea414, {64, 1536}},
    {OPENING(xchacha20poly1305_open, xchacha20poly1305), 0xf8084ec46b25bf4f, {64, 1536}},
    {ROW(sha256), 0x63c8e3f36005371d, {64, 1536, 16384}},
    {ROW(sha256_many32), 0x4850d6ca2161b2be, {128, 2048}},
    {ROW(sha256_many64), 0x7ae97daccb41cbf4, {256, 4096}},
    {ROW(sha512), 0xfa6d88f6c3d852c3, {64, 1536, 16384}},
    {ROW(hmac_sha256), 0xa258673a1e3c2468, {64, 16384}},
    {ROW(hmac_sha512), 0x4e5a257087d172fb, {64, 16384}},
    {OPERATION(hkdf_sha256, 4), 0xbf06801e65da7694, {32}}, /* to 64 bytes */
    {OPERATION(hkdf_sha512, 4), 0xf5f88e105c99d0df, {32}},
    {ROW(sthash), 0x39cbc57d87c20032, {1536, 16384, 65536, 1048576}},
    {OPERATION(x25519, 32), 0x5748f9ce622214f0, {32}},
    {OPERATION(x25519_many, 1), 0xfadb5af723c0af22, {4096}}, /* 64 secrets, and 64 public keys */
    {OPERATION(x25519_base, 32), 0xb5b17c5aef5473c8, {32}},
    {OPERATION(ed25519_sign, 32), 0x891489d829aa0c5b, {59}},
    {OPERATION(ed25519_verify, 16), 0x02a0df4b774705b4, {59}},
    {ON_REQUEST(slhdsa_128s_sign, 1), 0xa7ed43cd046178fb, {3}},
    {OPERATION(slhdsa_128s_verify, 2), 0x1c8d8c5c100e1386, {3}},
    {OPERATION(slhdsa_128f_sign, 1), 0xc553b4580556559a, {3}},
    {OPERATION(slhdsa_128f_verify, 2), 0x1c8d8c5c100e1386, {3}},
    {ON_REQUEST(xmss_10_keypair, 1), 0xb67d68daafc5a7ba, {3}},
    {OPERATION(xmss_10_sign, 2), 0x6949c2310483918f, {3}},
    {OPERATION(xmss_10_verify, 2), 0x1c8d8c5c100e1386, {3}},
};

const size_t primitive_count = COUNT(primitives);

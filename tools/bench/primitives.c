/* To add a primitive, give it a call and a row. The first run prints the checksum that the row should hold. */
#include "primitives.h"

#include <string.h>

#include "qkern.h"
#include "signers.h"
#include "slhdsa_example.h"

/* Not static: a program for the model is linked from just the calls that it needs. */
#define CALL(name, ...) void call_##name(struct job *j) { __VA_ARGS__; }
#define STREAM(name) CALL(name, j->status = qk_##name##_xor(j->out, j->in, j->len, j->nonce, 0, j->key))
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
#define SLHDSA(set, bytes)                                                                                             \
    CALL(slhdsa_##set##_sign, j->status = qk_slhdsa##set##_sign(                                                       \
        signature_result(j, bytes), j->in, j->len, NULL, 0, NULL, example_##set##_secret))                             \
    CALL(slhdsa_##set##_verify, j->status = qk_slhdsa##set##_verify(                                                   \
        example_##set##_signature, example_message(j), j->len, NULL, 0, example_##set##_secret + 32))

STREAM(chacha20)
STREAM(chacha20_ietf)
STREAM(chacha12)
STREAM(chacha8)
STREAM(xchacha20)
STREAM(salsa20)
STREAM(salsa2012)
STREAM(salsa208)
STREAM(xsalsa20)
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
AEAD(chacha20poly1305)
AEAD(xchacha20poly1305)
CALL(sha256, qk_sha256(wide_result(j, 32), j->in, j->len))
CALL(sha256_many32, j->status = qk_sha256_many(j->out, j->in, 32, j->len / 32))
CALL(sha256_many64, j->status = qk_sha256_many(j->out, j->in, 64, j->len / 64))
CALL(sha512, qk_sha512(wide_result(j, 64), j->in, j->len))
CALL(x25519, j->status = qk_x25519(wide_result(j, 32), j->key, j->in))
CALL(x25519_base, qk_x25519_base(wide_result(j, 32), j->in))
CALL(ed25519_sign, qk_ed25519_sign(wide_result(j, 64), j->in, j->len, first_signer(j)->secret))
CALL(ed25519_verify, const struct signer *s = next_signer(j);
     j->status = qk_ed25519_verify(s->signature, j->in, j->len, s->pub))
CALL(sthash, if (!j->has_sthash) j->has_sthash = qk_sthash_init(&j->sthash, j->key, 32, NULL, 0, NULL, 0) == 0;
     qk_sthash(wide_result(j, 32), j->in, j->len, &j->sthash))
SLHDSA(128s, QK_SLHDSA128S_BYTES)
SLHDSA(128f, QK_SLHDSA128F_BYTES)

/* The floors are derived in docs/benchmark.md. */
#define CHACHA(rounds) ((rounds) * 45.0 / 256)
#define SALSA(rounds) ((rounds) * 48.5 / 256)
#define POLY1305 (20.0 / 16)
#define CHACHA_MAC (CHACHA(20) + POLY1305)
#define SALSA_MAC (SALSA(20) + POLY1305)
#define GHASH (110.0 / 32)
#define AES128 (1495.0 / 128)
#define SHA512_BLOCK 1800.0
#define BASE_POINT (51 * (908 + 180) + 2 * 711)
#define CHAIN_STEP (1902.0 / 4)

#define ROW(name) #name, call_##name, NULL, 0
#define OPENING(name, seal) #name, call_##name, call_##seal, 0
#define OPERATION(name, trials) #name, call_##name, NULL, trials

const struct primitive primitives[] = {
    {ROW(chacha20), 0xce84a81ecc2a8918, {64, 576, 1536, 16384}, CHACHA(20), 0, 0},
    {ROW(chacha20_ietf), 0xb95546138428542f, {64, 1536}, CHACHA(20), 0, 0},
    {ROW(chacha12), 0x1f204bedd87cca76, {64, 1536, 16384}, CHACHA(12), 0, 0},
    {ROW(chacha8), 0x5f7b1f53a4621c14, {64, 1536, 16384}, CHACHA(8), 0, 0},
    {ROW(xchacha20), 0x97b24c63fa65ffb4, {64, 1536}, CHACHA(20), 0, 0},
    {ROW(salsa20), 0x85e5aff6023c6009, {64, 576, 1536, 16384}, SALSA(20), 5.60, 5.75},
    {ROW(salsa2012), 0xcd8f81cacdccccf8, {64, 1536, 16384}, SALSA(12), 3.77, 0},
    {ROW(salsa208), 0xf1ae9d1309d2b20d, {64, 1536, 16384}, SALSA(8), 0, 0},
    {ROW(xsalsa20), 0xd95bc5fb78dfeba0, {64, 1536}, SALSA(20), 0, 0},
    {ROW(poly1305), 0x085f9092151bf2c4, {64, 256, 1536, 16384}, POLY1305, 2.30, 0},
    {ROW(hs_hash), 0xbaebf1dec0e4452d, {64, 256, 1024, 16384}, POLY1305, 0, 0},
    {ROW(hs_stream), 0xc1c20235be435531, {64, 256, 1024, 16384}, CHACHA(20), 0, 0},
    {ROW(hs_siv_seal), 0xdfeb8fd05cf9238c, {64, 256, 1024, 16384}, CHACHA_MAC, 0, 0},
    {OPENING(hs_siv_open, hs_siv_seal), 0x1a6b85a361059ce7, {64, 1024, 16384}, CHACHA_MAC, 0, 0},
    {ROW(hsga_hash), 0xc99694d43eaa3072, {64, 4096}, GHASH, 0, 0},
    {ROW(hsga_stream), 0xd237e204b77a461c, {64, 4096}, AES128, 0, 0},
    {ROW(hsga_stream_rekey), 0xd237e204b77a461c, {64}, AES128, 0, 0},
    {ROW(hsga_siv_seal), 0xe47034799d52e501, {64, 1024, 16384}, GHASH + AES128, 0, 0},
    {OPENING(hsga_siv_open, hsga_siv_seal), 0x12c1a0129379c340, {1024}, GHASH + AES128, 0, 0},
    {ROW(secretbox), 0x326368a466c12285, {64, 1536, 16384}, SALSA_MAC, 7.90, 0},
    {OPENING(secretbox_open, secretbox), 0xeff09fbfad452c8e, {64, 1536, 16384}, SALSA_MAC, 0, 0},
    {ROW(chacha20poly1305), 0x157fc7da0835c0bf, {64, 1536, 16384}, CHACHA_MAC, 0, 0},
    {OPENING(chacha20poly1305_open, chacha20poly1305), 0xe3909fd1c4bbc45b, {64, 1536, 16384}, CHACHA_MAC, 0, 0},
    {ROW(xchacha20poly1305), 0xe3d88b01412ea414, {64, 1536}, CHACHA_MAC, 0, 0},
    {OPENING(xchacha20poly1305_open, xchacha20poly1305), 0xf8084ec46b25bf4f, {64, 1536}, CHACHA_MAC, 0, 0},
    {ROW(sha256), 0x63c8e3f36005371d, {64, 1536, 16384}, 751.0 / 64, 0, 0},
    {ROW(sha256_many32), 0x4850d6ca2161b2be, {128, 2048}, 2040.0 / 128, 0, 0},
    {ROW(sha256_many64), 0x7ae97daccb41cbf4, {256, 4096}, 3776.0 / 256, 0, 0},
    {ROW(sha512), 0xfa6d88f6c3d852c3, {64, 1536, 16384}, SHA512_BLOCK / 128, 0, 0},
    {ROW(sthash), 0x39cbc57d87c20032, {1536, 16384, 65536}, 168.0 / 256 + POLY1305 / 32, 0, 0},
    {OPERATION(x25519, 32), 0x5748f9ce622214f0, {32}, 255 * 964, 527102, 0},
    {OPERATION(x25519_base, 32), 0xb5b17c5aef5473c8, {32}, BASE_POINT, 0, 0},
    {OPERATION(ed25519_sign, 32), 0x891489d829aa0c5b, {59}, BASE_POINT + 4 * SHA512_BLOCK, 368212, 0},
    {OPERATION(ed25519_verify, 16), 0x02a0df4b774705b4, {59}, 253 * 711 + 77 * 1002 + 2 * SHA512_BLOCK, 650102, 0},
    {OPERATION(slhdsa_128s_sign, 1), 0xa7ed43cd046178fb, {3}, 2186000 * CHAIN_STEP, 0, 0},
    {OPERATION(slhdsa_128s_verify, 2), 0x1c8d8c5c100e1386, {3}, 2063 * CHAIN_STEP, 0, 0},
    {OPERATION(slhdsa_128f_sign, 1), 0xc553b4580556559a, {3}, 106600 * CHAIN_STEP, 0, 0},
    {OPERATION(slhdsa_128f_verify, 2), 0x1c8d8c5c100e1386, {3}, 6098 * CHAIN_STEP, 0, 0},
};

const size_t primitive_count = COUNT(primitives);

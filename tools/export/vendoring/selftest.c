/* Shows that a copy was built and linked rightly. Each part works on fixed inputs, and a checksum of all that it gives
 * is compared with that of the reference code. */
#include "qkern-nacl/qkern_nacl.h"
#include "hashstream.h"
#include "qkern.h"

/* Long enough for the widest loop of a kernel, and ends in a partial block. */
enum { LEN = 2501 };

typedef struct {
    uint8_t m[LEN], out[LEN], tag[16];
    const uint8_t *key, *nonce;
    uint64_t sum;
} trial;

/* Takes the result of a call and its output into the checksum, which is FNV-1a. */
static void note(trial *t, int result, const uint8_t *output, size_t len)
{
    for (size_t i = 0; i <= len; i++)
        t->sum = (t->sum ^ (i < len ? output[i] : (uint8_t)result)) * UINT64_C(0x100000001b3);
}

static int gives(void (*part)(trial *), uint64_t sum)
{
    trial t;
    for (size_t i = 0; i < LEN; i++)
        t.m[i] = (uint8_t)(i * i + i / 7);
    t.key = t.m + 101;
    t.nonce = t.m + 202;
    t.sum = UINT64_C(0xcbf29ce484222325);
    part(&t);
    return t.sum == sum;
}

static void part_chacha20(trial *t)
{
    note(t, qk_chacha20_ietf_xor(t->out, t->m, LEN, t->nonce, 1, t->key), t->out, LEN);
    note(t, qk_chacha8_xor(t->out, t->m, 50, t->nonce, 1, t->key), t->out, 50);
    note(t, qk_xchacha20_xor(t->out, t->m, 200, t->nonce, 1, t->key), t->out, 200);
}

static void part_salsa20(trial *t)
{
    note(t, qk_salsa20_xor(t->out, t->m, LEN, t->nonce, 1, t->key), t->out, LEN);
    note(t, qk_salsa208_xor(t->out, t->m, 50, t->nonce, 1, t->key), t->out, 50);
    note(t, qk_xsalsa20_xor(t->out, t->m, 200, t->nonce, 1, t->key), t->out, 200);
}

static void part_poly1305(trial *t)
{
    qk_poly1305_state state;
    qk_poly1305_init(&state, t->key);
    qk_poly1305_update(&state, t->m, LEN);
    qk_poly1305_final(&state, t->tag);
    note(t, qk_poly1305_verify(t->tag, t->m, LEN, t->key), t->tag, 16);
    note(t, qk_poly1305_verify(t->tag, t->m, 50, t->key), NULL, 0);
}

static void part_chacha20poly1305(trial *t)
{
    note(t, qk_chacha20poly1305_encrypt(t->out, t->tag, t->m, LEN, t->m, 13, t->nonce, t->key), t->tag, 16);
    note(t, qk_chacha20poly1305_decrypt(t->out, t->out, LEN, t->tag, t->m, 12, t->nonce, t->key), t->out, LEN);
    note(t, qk_chacha20poly1305_decrypt(t->out, t->out, LEN, t->tag, t->m, 13, t->nonce, t->key), t->out, LEN);
    note(t, qk_xchacha20poly1305_encrypt(t->out, t->tag, t->m, 50, NULL, 0, t->nonce, t->key), t->tag, 16);
}

static void part_secretbox(trial *t)
{
    note(t, qk_secretbox(t->out, t->tag, t->m, LEN, t->nonce, t->key), t->tag, 16);
    note(t, qk_secretbox_open(t->out, t->out, LEN - 1, t->tag, t->nonce, t->key), t->out, LEN);
    note(t, qk_secretbox_open(t->out, t->out, LEN, t->tag, t->nonce, t->key), t->out, LEN);
}

static void part_x25519(trial *t)
{
    qk_x25519_base(t->out, t->key);
    note(t, qk_x25519(t->out + 32, t->m, t->out), t->out, 64);
    note(t, qk_x25519_many(t->out, t->m, t->nonce, 9), t->out, 288);
}

static void part_box(trial *t)
{
    note(t, qk_box_key(t->out, t->key, t->m), t->out, 32);
}

static void part_ed25519(trial *t)
{
    uint8_t pub[32], secret[64];
    qk_ed25519_keypair(pub, secret, t->key);
    qk_ed25519_sign(t->out, t->m, LEN, secret);
    note(t, qk_ed25519_verify(t->out, t->m, LEN, pub), t->out, 64);
    note(t, qk_ed25519_verify(t->out, t->m, LEN - 1, pub), pub, 32);
}

static void part_sha256(trial *t)
{
    qk_sha256(t->out, t->m, LEN);
    note(t, 0, t->out, 32);
    for (size_t len = 32, count = 19; len <= 128; len *= 2)
        note(t, qk_sha256_many(t->out, t->m, len, count), t->out, 32 * count);
}

static void part_sha512(trial *t)
{
    qk_sha512(t->out, t->m, LEN);
    note(t, 0, t->out, 64);
}

static void part_hmac(trial *t)
{
    qk_hmac_sha256(t->out, t->m, LEN, t->key, 32);
    qk_hmac_sha512(t->out + 32, t->m, LEN, t->key, 200);
    note(t, qk_hmac_sha256_verify(t->out, t->m, LEN, t->key, 32), t->out, 96);
}

static void part_hkdf(trial *t)
{
    note(t, qk_hkdf_sha256(t->out, 100, t->key, 32, t->nonce, 16, t->m, 13), t->out, 100);
    note(t, qk_hkdf_sha512(t->out, 100, t->key, 32, t->nonce, 16, t->m, 13), t->out, 100);
}

/* The two sets share their code, and 128s would take twenty times as long. */
static void part_slhdsa(trial *t)
{
    uint8_t pub[32], secret[64], sig[17088];
    qk_slhdsa128f_keypair(pub, secret, t->key);
    note(t, qk_slhdsa128f_sign(sig, t->m, LEN, t->m, 13, t->nonce, secret), sig, sizeof sig);
    note(t, qk_slhdsa128f_verify(sig, t->m, LEN, t->m, 13, pub), pub, 32);
    note(t, qk_slhdsa128f_verify(sig, t->m, LEN, t->m, 12, pub), NULL, 0);
}

/* A real key would take seconds, so the tree is made up: signing cannot tell, and verification can. */
static void part_xmss(trial *t)
{
    uint8_t pub[68] = {0, 0, 0, 1}, sig[2500];
    static uint8_t tree[65536];
    for (size_t i = 0; i < 32; i++)
        pub[36 + i] = tree[i] = t->key[64 + i];
    note(t, qk_xmss_keypair(pub, tree, 11, t->key), NULL, 0);
    note(t, qk_xmss_sign(sig, t->m, LEN, 555, tree, pub, t->key), sig, sizeof sig);
    note(t, qk_xmss_verify(sig, sizeof sig, t->m, LEN, pub), NULL, 0);
}

static void part_sthash(trial *t)
{
    qk_sthash_key key;
    note(t, qk_sthash_init(&key, t->key, 32, t->m, 13, t->nonce, 7), NULL, 0);
    qk_sthash(t->out, t->m, LEN, &key);
    note(t, 0, t->out, 32);
}

static void part_hashstream(trial *t)
{
    hs_ctx ctx;
    note(t, hs_init(&ctx, t->key, 32), NULL, 0);
    note(t, hs_siv_seal(&ctx, t->out, t->tag, t->m, LEN, t->m, 13, t->nonce), t->tag, 16);
    note(t, hs_siv_open(&ctx, t->out, t->out, LEN, t->tag, t->m, 12, t->nonce), t->out, LEN);
    note(t, hs_siv_open(&ctx, t->out, t->out, LEN, t->tag, t->m, 13, t->nonce), t->out, LEN);
}

static void part_hashstream_ga(trial *t)
{
    hsga_ctx ctx;
    note(t, hsga_init(&ctx, t->key, 16), NULL, 0);
    note(t, hsga_siv_seal(&ctx, t->out, t->tag, t->m, LEN, t->m, 13, t->nonce), t->tag, 16);
    note(t, hsga_siv_open(&ctx, t->out, t->out, LEN, t->tag, t->m, 12, t->nonce), t->out, LEN);
    note(t, hsga_siv_open(&ctx, t->out, t->out, LEN, t->tag, t->m, 13, t->nonce), t->out, LEN);
}

static void part_nacl(trial *t)
{
    note(t, crypto_box(t->out, t->m, LEN, t->nonce, t->m, t->key), t->out, LEN);
    note(t, crypto_box_open(t->out, t->out, LEN, t->nonce, t->m, t->key), t->out, LEN);
    note(t, crypto_hash(t->out, t->m, LEN), t->out, 64);
}

int qk_selftest(void)
{
    int right = 1;
    right &= gives(part_chacha20, UINT64_C(0x7fda1ca5bc06a30e));
    right &= gives(part_salsa20, UINT64_C(0x139ad7b36699703f));
    right &= gives(part_poly1305, UINT64_C(0xc351855f9e01b101));
    right &= gives(part_chacha20poly1305, UINT64_C(0x9ed98c0e4ea68416));
    right &= gives(part_secretbox, UINT64_C(0x57512d7f7dc5a43c));
    right &= gives(part_x25519, UINT64_C(0x7274e4d72adb24b8));
    right &= gives(part_box, UINT64_C(0x1bcb469b91cd0d36));
    right &= gives(part_ed25519, UINT64_C(0x12ce01f06eac3225));
    right &= gives(part_sha256, UINT64_C(0x0d2d189d7f7f2113));
    right &= gives(part_sha512, UINT64_C(0xef06d34f82c4272a));
    right &= gives(part_hmac, UINT64_C(0x5684db15a7121277));
    right &= gives(part_hkdf, UINT64_C(0x112c3631a1d45bba));
    right &= gives(part_slhdsa, UINT64_C(0x0fa2548704f99397));
    right &= gives(part_xmss, UINT64_C(0xd377590c5b134a80));
    right &= gives(part_sthash, UINT64_C(0x59e5ae7440147625));
    right &= gives(part_hashstream, UINT64_C(0x9a5dbcf54af2081d));
    right &= gives(part_hashstream_ga, UINT64_C(0x1bcd0a40faf959c4));
    right &= gives(part_nacl, UINT64_C(0x8b292e861f3faf10));
    return right ? 0 : -1;
}

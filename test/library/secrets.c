/* For valgrind: calls every public function with its secrets marked undefined, so that a branch or an address which
 * depends on one is reported. The library is built with declassify.h, which makes only the verdict on a tag public. */
#include <stdio.h>
#include <valgrind/memcheck.h>

#include "families.h"
#include "xmss_keys.h"

static int wrong;

static uint8_t *secret_bytes(size_t len)
{
    uint8_t *p = random_bytes(len);
    VALGRIND_MAKE_MEM_UNDEFINED(p, len);
    return p;
}

static void call_streams(size_t len)
{
    uint8_t *key = secret_bytes(32), *nonce = random_bytes(24), *m = secret_bytes(len), *c = zero_bytes(len);
    EACH(stream, s, streams)
        wrong |= s->xor(c, m, len, nonce, 5, key) | s->bare(c, len % 100, nonce, 5, key);
    qk_hsalsa20(key, nonce, key);
    qk_hchacha20(key, nonce, key);
}

static void call_keyed_hashes(size_t len)
{
    uint8_t *key = secret_bytes(len), *m = secret_bytes(len), tag[64];
    EACH(keyed_hash, h, keyed_hashes) {
        h->in_two_pieces(tag, m, len / 5, len, key, len);
        wrong |= h->verify(tag, m, len, key, len) | h->derive(zero_bytes(len), len, key, len, m, len, m, len);
    }
}

static void call_easy_box(size_t len)
{
    uint8_t *key = secret_bytes(32), *nonce = random_bytes(24), *area = secret_bytes(len + 16);
    wrong |= qk_secretbox_easy(area, area, len, nonce, key);
    wrong |= qk_secretbox_open_easy(area, area, len + 16, nonce, key);
}

static void call_poly1305(size_t len)
{
    uint8_t *key = secret_bytes(32), *m = secret_bytes(len), tag[16];
    qk_poly1305_state state;
    qk_poly1305_init(&state, key);
    qk_poly1305_update(&state, m, len / 5);
    qk_poly1305_update(&state, m + len / 5, len - len / 5);
    qk_poly1305_final(&state, tag);
    wrong |= qk_poly1305_verify(tag, m, len, key);
    qk_poly1305(tag, m, len, key);
    wrong |= qk_verify(m, copy_of(m, len), len);
    qk_wipe(m, len);
}

static void call_sha256(size_t len)
{
    uint8_t *m = secret_bytes(9 * len), *digests = zero_bytes((size_t)9 * 32);
    qk_sha256_state state;
    qk_sha256_init(&state);
    qk_sha256_update(&state, m, len / 5);
    qk_sha256_update(&state, m + len / 5, len - len / 5);
    qk_sha256_final(&state, digests);
    qk_sha256(digests, m, len);
    wrong |= qk_sha256_many(digests, m, len, 9);
}

static void call_boxes(size_t len, size_t adlen)
{
    uint8_t *key = secret_bytes(32), *nonce = random_bytes(24), *ad = secret_bytes(adlen), *m = secret_bytes(len);
    uint8_t *c = zero_bytes(len), tag[16];
    EACH(box, b, boxes) {
        wrong |= b->seal(c, tag, m, len, ad, adlen, nonce, key);
        wrong |= b->open(m, c, len, tag, ad, adlen, nonce, key);
        if (b < &boxes[HASHSTREAM_SIV])
            wrong |= b->open(NULL, c, len, tag, ad, adlen, nonce, key);
        tag[3] ^= 1;
        wrong |= b->open(c, c, len, tag, ad, adlen, nonce, key) != -1;
        wrong |= b->open(m, c, len, tag, ad, adlen, nonce, key) != -1;
    }
}

static void call_hashstream(size_t len)
{
    uint8_t *m = secret_bytes(len), *out = zero_bytes(len), *tag = zero_bytes(8 + len);
    hs_ctx ctx;
    hs_ctx_init(&ctx, secret_bytes(1 + len), 1 + (int)len);
    hs_hash(&ctx, m, (int)len);
    hs_stream(&ctx, NULL, out, (int)len);
    hs_hashstream(&ctx, NULL, m, (int)len, out, (int)len);
    wrong |= hs_encrypt(&ctx, out, m, len, NULL) | hs_random(&ctx, out, len);
    wrong |= hs_decrypt(&ctx, out, m, len, hs_last_nonce(&ctx));
    wrong |= hs_mac(&ctx, tag, 8 + len, m, len, NULL);
    wrong |= hs_mac_verify(&ctx, tag, 8 + len, m, len, hs_last_nonce(&ctx));
}

static void call_hashstream_ga(size_t len)
{
    uint8_t *m = secret_bytes(len), *out = zero_bytes(len), *tag = zero_bytes(8 + len);
    hsga_ctx ctx;
    hsga_ctx_init(&ctx, secret_bytes(1 + len), 1 + (int)len);
    hsga_hash(&ctx, m, (int)len);
    hsga_stream(&ctx, NULL, out, (int)len);
    hsga_hashstream(&ctx, NULL, m, (int)len, out, (int)len);
    wrong |= hsga_encrypt(&ctx, out, m, len, NULL) | hsga_random(&ctx, out, len);
    wrong |= hsga_decrypt(&ctx, out, m, len, hsga_last_nonce(&ctx));
    wrong |= hsga_mac(&ctx, tag, 8 + len, m, len, NULL);
    wrong |= hsga_mac_verify(&ctx, tag, 8 + len, m, len, hsga_last_nonce(&ctx));
}

static void call_sha512(size_t len)
{
    uint8_t *m = secret_bytes(len), digest[64];
    qk_sha512_state state;
    qk_sha512(digest, m, len);
    qk_sha512_init(&state);
    qk_sha512_update(&state, m, len / 5);
    qk_sha512_update(&state, m + len / 5, len - len / 5);
    qk_sha512_final(&state, digest);
}

static void call_sthash(size_t len)
{
    uint8_t *m = secret_bytes(len), hash[32];
    qk_sthash_key key;
    qk_sthash_state state;
    wrong |= qk_sthash_init(&key, secret_bytes(32), 32, random_bytes(9), 9, NULL, 0);
    qk_sthash(hash, m, len, &key);
    qk_sthash_start(&state, &key);
    qk_sthash_update(&state, &key, m, len / 5);
    qk_sthash_update(&state, &key, m + len / 5, len - len / 5);
    qk_sthash_final(&state, &key, hash);
}

static void call_curves(void)
{
    uint8_t *m = secret_bytes(70), pub[32], secret[64], shared[32], sig[64];
    qk_x25519_base(pub, secret_bytes(32));
    wrong |= qk_x25519(shared, secret_bytes(32), pub) | qk_box_key(shared, secret_bytes(32), pub);
    wrong |= qk_box_key(shared, secret_bytes(32), zero_bytes(32)) != -1;
    wrong |= qk_x25519_many(zero_bytes(96), secret_bytes(96), random_bytes(96), 3);
    qk_ed25519_keypair(pub, secret, secret_bytes(32));
    qk_ed25519_sign(sig, m, 70, secret);

    /* Verification has no secrets. */
    VALGRIND_MAKE_MEM_DEFINED(sig, sizeof sig);
    VALGRIND_MAKE_MEM_DEFINED(pub, sizeof pub);
    VALGRIND_MAKE_MEM_DEFINED(m, 70);
    wrong |= qk_ed25519_verify(sig, m, 70, pub);
}

/* The two sets differ only in four numbers, so the quick one stands for both. */
static void call_slhdsa(int plain)
{
    uint8_t *m = secret_bytes(70), *sig = zero_bytes(QK_SLHDSA128F_BYTES), pub[32], secret[64];
    qk_slhdsa128f_keypair(pub, secret, secret_bytes(48));
    if (plain)
        return;
    wrong |= qk_slhdsa128f_sign(sig, m, 70, m, 9, secret_bytes(16), secret);
    VALGRIND_MAKE_MEM_DEFINED(sig, QK_SLHDSA128F_BYTES);
    VALGRIND_MAKE_MEM_DEFINED(pub, sizeof pub);
    VALGRIND_MAKE_MEM_DEFINED(m, 70);
    wrong |= qk_slhdsa128f_verify(sig, m, 70, m, 9, pub);
}

/* The smallest real key would take minutes here, so a tree of height 5 stands for qk_xmss_keypair's work. */
static void call_xmss(int plain)
{
    xmss_key key = {.tree = zero_bytes(QK_XMSS_TREE_BYTES(10))};
    uint8_t *m = secret_bytes(70), *sig = zero_bytes(QK_XMSS_BYTES(10));
    wrong |= qk_xmss_keypair(key.pub, key.tree, 5, secret_bytes(96)) != -1;
    if (!plain)
        qk_xmss_grow(zero_bytes(QK_XMSS_TREE_BYTES(5)), 5, secret_bytes(96));
    make_key_for_one_index(&key, 1, 99);
    VALGRIND_MAKE_MEM_UNDEFINED(key.seed, sizeof key.seed);
    wrong |= qk_xmss_sign(sig, m, 70, 99, key.tree, key.pub, key.seed);
    VALGRIND_MAKE_MEM_DEFINED(sig, QK_XMSS_BYTES(10));
    VALGRIND_MAKE_MEM_DEFINED(m, 70);
    wrong |= qk_xmss_verify(sig, QK_XMSS_BYTES(10), m, 70, key.pub);
}

int main(void)
{
    for (const char *backend = NULL; (backend = next_backend(backend));) {
        /* The kernels have a path for each number of blocks and each size of tail; the reference code has few. */
        int plain = strcmp(backend, "ref") == 0;
        size_t step = plain ? 61 : 13, longest = plain ? 500 : 5000;
        for (size_t len = 0; len < longest; len += len < 18 ? 1 : len < 1300 ? step : 407) {
            call_streams(len);
            call_poly1305(len);
            call_boxes(len, len % 3 ? len % 301 : 0);
            call_hashstream(len);
            call_hashstream_ga(len);
            free_buffers();
        }
        call_boxes(70, 2100);
        for (size_t len = 0; len < 200; len += 8)
            call_sha256(len);
        for (size_t len = 0; len < 600; len += 57) {
            call_sha512(len);
            call_keyed_hashes(len / 2);
            call_easy_box(len);
        }
        for (size_t len = 0; len < 4000; len += 776)
            call_sthash(len);
        call_curves();
        call_slhdsa(plain);
        call_xmss(plain);
        printf("%s %s\n", wrong ? "FAIL" : "ok", backend);
    }
    return wrong != 0;
}

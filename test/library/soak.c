/* Random calls, with every result compared to libsodium's; and on a 64-bit machine, one message above 4 GiB.
 *
 *     soak SECONDS SEED [--short]        --short leaves the long message out
 */
#define _DEFAULT_SOURCE
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "families.h"
#include "glue/core/backend.h"
#include "ref/ref.h"

#define POLY1305 crypto_onetimeauth_poly1305
#define CHACHA20_IETF_XOR crypto_stream_chacha20_ietf_xor_ic
#include "definitions.h"

static unsigned long long seed, turn;
static const char *subject;
static size_t subject_len;

void about(const char *function, size_t len)
{
    subject = function;
    subject_len = len;
}

void fail(const char *file, int line, const char *condition)
{
    printf("FAIL %s, %s, %zu bytes: %s:%d: %s; SEED=%llu begins with this case\n", subject, qk_backend(), subject_len,
           file, line, condition, seed + turn);
    exit(1);
}

static size_t below(size_t limit)
{
    return (size_t)(random_number() % limit);
}

/* Mostly short, and often next to a multiple of 64. */
static size_t some_length(void)
{
    size_t len = below((size_t)64 << below(below(8) ? 7 : 11));
    return below(3) ? len : (len | 63) + below(3);
}

/* At any alignment; random, or with the runs of ones and zeros that make carries. */
static uint8_t *some_bytes(size_t len)
{
    size_t offset = below(32);
    uint8_t *p = random_bytes(offset + len) + offset;
    for (size_t runs = below(4); runs > 0 && len > 0; runs--) {
        size_t start = below(2) ? 0 : below(len);
        memset(p + start, below(3) ? 0xff : 0, below(2) ? len - start : below(len - start));
    }
    return p;
}

static void peer_stream(size_t which, uint8_t *out, const uint8_t *in, size_t len, const uint8_t *nonce,
                        uint64_t counter, const uint8_t *key)
{
    uint8_t position[16];
    for (size_t i = 0; i < 8; i++) {
        position[i] = (uint8_t)(counter >> 8 * i);
        position[8 + i] = nonce[i];
    }
    switch (which) {
    case SALSA20: crypto_stream_salsa20_xor_ic(out, in, len, nonce, counter, key); break;
    case XSALSA20: crypto_stream_xsalsa20_xor_ic(out, in, len, nonce, counter, key); break;
    case CHACHA20: crypto_stream_chacha20_xor_ic(out, in, len, nonce, counter, key); break;
    case XCHACHA20: crypto_stream_xchacha20_xor_ic(out, in, len, nonce, counter, key); break;
    case CHACHA20_IETF: crypto_stream_chacha20_ietf_xor_ic(out, in, len, nonce, (uint32_t)counter, key); break;
    /* libsodium has no ChaCha with fewer rounds, and no counter for Salsa20 with fewer. */
    case SALSA12:
    case SALSA8: qk_salsa_xor_ref(out, in, len, key, position, which == SALSA12 ? 12 : 8); break;
    default: qk_chacha_xor_ref(out, in, len, key, position, which == CHACHA12 ? 12 : 8);
    }
}

static void peer_seal(size_t which, uint8_t *c, uint8_t *tag, const uint8_t *m, size_t len, const uint8_t *ad,
                      size_t adlen, const uint8_t *nonce, const uint8_t *key)
{
    if (which == SECRETBOX)
        crypto_secretbox_detached(c, tag, m, len, nonce, key);
    else if (which == CHACHA20POLY1305)
        crypto_aead_chacha20poly1305_ietf_encrypt_detached(c, tag, NULL, m, len, ad, adlen, NULL, nonce, key);
    else if (which == XCHACHA20POLY1305)
        crypto_aead_xchacha20poly1305_ietf_encrypt_detached(c, tag, NULL, m, len, ad, adlen, NULL, nonce, key);
    else
        defined_siv_seal(c, tag, m, len, ad, adlen, nonce, key);
}

static void try_stream(void)
{
    size_t which = below(STREAMS), len = some_length(), blocks = len / 64 + 1;
    const stream *s = &streams[which];
    uint64_t counters[] = {0, random_number(), UINT32_MAX - below(blocks + 9), UINT64_MAX};
    uint64_t counter = counters[below(4)] & s->last_block;
    if (counter > s->last_block - blocks)
        counter = s->last_block - (blocks - 1);
    uint8_t *key = some_bytes(32), *nonce = some_bytes(s->nonce_bytes), *in = some_bytes(len);
    uint8_t *out = below(2) ? in : some_bytes(len), *expected = zero_bytes(len);
    about(s->name, len);
    peer_stream(which, expected, in, len, nonce, counter, key);
    EXPECT(s->xor(out, in, len, nonce, counter, key) == 0 && equal(out, expected, len));
}

static void try_poly1305(void)
{
    size_t len = some_length();
    uint8_t *key = some_bytes(32), *m = some_bytes(len), *tag = some_bytes(16), expected[16];
    qk_poly1305_state state;
    about("qk_poly1305", len);
    crypto_onetimeauth_poly1305(expected, m, len, key);
    qk_poly1305(tag, m, len, key);
    EXPECT(equal(tag, expected, 16));
    qk_poly1305_init(&state, key);
    for (size_t done = 0, piece; done < len; done += piece) {
        piece = some_length();
        piece = piece < len - done ? piece : len - done;
        qk_poly1305_update(&state, m + done, piece);
    }
    qk_poly1305_final(&state, tag);
    EXPECT(equal(tag, expected, 16));
}

static void try_hashstream(void)
{
    size_t len = some_length(), outlen = below(200);
    uint8_t *key = some_bytes(48), *nonce = some_bytes(12), *in = some_bytes(len), *out = zero_bytes(outlen);
    hs_ctx ctx;
    about("hs_hashstream", len);
    EXPECT(hs_init(&ctx, key, 48) == 0 && hs_hashstream(&ctx, nonce, in, (int)len, out, (int)outlen) != NULL);
    EXPECT(equal(out, defined_output(key, in, len, nonce, outlen), outlen));
}

/* libsodium has nothing to compare GA with, so the reference code stands in. */
static void try_hashstream_ga(void)
{
    size_t len = some_length(), adlen = below(2) ? below(600) : 0;
    uint8_t *key = some_bytes(32), *nonce = some_bytes(16), *m = some_bytes(len), *ad = some_bytes(adlen);
    uint8_t *c = zero_bytes(len), tag[16];
    about("hsga_siv", len);
    EXPECT(boxes[HASHSTREAM_GA_SIV].seal(c, tag, m, len, ad, adlen, nonce, key) == 0);
    qk_force_backend("ref");
    EXPECT(boxes[HASHSTREAM_GA_SIV].open(c, c, len, tag, ad, adlen, nonce, key) == 0 && equal(c, m, len));
}

static void try_box(void)
{
    size_t which = below(HASHSTREAM_GA_SIV), len = some_length(), adlen = below(3) ? some_length() >> below(6) : 0;
    const box *b = &boxes[which];
    uint8_t *key = some_bytes(32), *nonce = some_bytes(b->nonce_bytes), *ad = some_bytes(adlen), *m = some_bytes(len);
    uint8_t *c = some_bytes(len), *tag = some_bytes(16), *expected = zero_bytes(len), expected_tag[16];
    const uint8_t *in = below(2) ? m : memcpy(c, m, len);
    about(b->name, len);
    peer_seal(which, expected, expected_tag, m, len, ad, adlen, nonce, key);
    EXPECT(b->seal(c, tag, in, len, ad, adlen, nonce, key) == 0);
    EXPECT(equal(c, expected, len) && equal(tag, expected_tag, 16));
    expected_tag[below(16)] ^= 1 << below(8);
    EXPECT(b->open(c, c, len, expected_tag, ad, adlen, nonce, key) == -1 && equal(c, expected, len));
    uint8_t *out = below(2) ? c : some_bytes(len);
    EXPECT(b->open(out, c, len, tag, ad, adlen, nonce, key) == 0 && equal(out, m, len));
}

static void try_sha512(void)
{
    size_t len = some_length(), cut = below(len + 1);
    uint8_t *m = some_bytes(len), *digest = some_bytes(64), expected[64];
    qk_sha512_state state;
    about("qk_sha512", len);
    crypto_hash_sha512(expected, m, len);
    qk_sha512_init(&state);
    qk_sha512_update(&state, m, cut);
    qk_sha512_update(&state, m + cut, len - cut);
    qk_sha512_final(&state, digest);
    EXPECT(equal(digest, expected, 64));
}

static void try_sha256(void)
{
    size_t len = below(2) ? (size_t)32 << below(2) : some_length() % 700, cut = below(len + 1), count = 1 + below(20);
    uint8_t *m = some_bytes(len * count), *digests = some_bytes(32 * count), expected[32], digest[32];
    qk_sha256_state state;
    about("qk_sha256_many", len);
    EXPECT(qk_sha256_many(digests, m, len, count) == 0);
    for (size_t i = count; i-- > 0;) {
        crypto_hash_sha256(expected, m + len * i, len);
        EXPECT(equal(digests + 32 * i, expected, 32));
    }
    about("qk_sha256_update", len);
    qk_sha256_init(&state);
    qk_sha256_update(&state, m, cut);
    qk_sha256_update(&state, m + cut, len - cut);
    qk_sha256_final(&state, digest);
    EXPECT(equal(digest, expected, 32));
}

static void try_x25519(void)
{
    uint8_t *secret = some_bytes(32), *peer = some_bytes(32), *out = some_bytes(32), expected[32] = {0};
    about("qk_x25519", 32);
    int result = crypto_scalarmult(expected, secret, peer); /* a refusal writes zeros, or nothing */
    EXPECT(qk_x25519(out, secret, peer) == result && equal(out, expected, 32));
    qk_x25519_base(out, secret);
    EXPECT(crypto_scalarmult_base(expected, secret) == 0 && equal(out, expected, 32));
}

static void try_ed25519(void)
{
    size_t len = below(300);
    uint8_t *seed_bytes = some_bytes(32), *m = some_bytes(len), *pub = some_bytes(32), *sig = some_bytes(64);
    uint8_t *secret = some_bytes(64), their_pub[32], their_secret[64], expected[64];
    about("qk_ed25519", len);
    crypto_sign_seed_keypair(their_pub, their_secret, seed_bytes);
    crypto_sign_detached(expected, NULL, m, len, their_secret);
    qk_ed25519_keypair(pub, secret, seed_bytes);
    qk_ed25519_sign(sig, m, len, secret);
    EXPECT(equal(pub, their_pub, 32) && equal(secret, their_secret, 64) && equal(sig, expected, 64));
    EXPECT(qk_ed25519_verify(sig, m, len, pub) == 0);
    uint8_t *part = below(3) ? sig + 32 * below(2) : pub;
    if (below(2))
        part[below(32)] ^= 1 << below(8);
    else
        memcpy(part, some_bytes(32), 32);
    EXPECT(qk_ed25519_verify(sig, m, len, pub) == crypto_sign_verify_detached(sig, m, len, pub));
}

/* The curves take far longer than the other trials, so they get fewer turns. */
static void try_a_hash_or_a_curve(void)
{
    (below(4) ? (below(2) ? try_sha256 : try_sha512) : below(2) ? try_x25519 : try_ed25519)();
}

/* One buffer serves throughout: what one library encrypts in place, the other must turn back into zeros. */
static void try_huge_message(size_t len)
{
    uint8_t *m = NULL, tag[16], expected[16];
    if ((size_t)sysconf(_SC_PHYS_PAGES) > len / 2 * 3 / (size_t)sysconf(_SC_PAGESIZE))
        m = calloc(len, 1);
    if (m == NULL) {
        puts("skip the message above 4 GiB: this machine has less than 6 GiB of memory");
        return;
    }
    const uint8_t *key = random_bytes(32), *nonce = random_bytes(24);
    qk_force_backend(NULL);
    for (size_t which = SALSA20; which <= CHACHA20; which += CHACHA20 - SALSA20) {
        about(streams[which].name, len);
        EXPECT(streams[which].xor(m, m, len, nonce, 0, key) == 0);
        crypto_onetimeauth_poly1305(expected, m, len, key);
        EXPECT(qk_poly1305_verify(expected, m, len, key) == 0);
        peer_stream(which, m, m, len, nonce, 0, key);
        EXPECT(all_zero(m, len));
    }
    for (size_t which = SECRETBOX; which <= CHACHA20POLY1305; which++) {
        about(boxes[which].name, len);
        peer_seal(which, m, expected, m, len, key, 5, nonce, key);
        EXPECT(boxes[which].open(m, m, len, expected, key, 5, nonce, key) == 0 && all_zero(m, len));
        EXPECT(boxes[which].seal(m, tag, m, len, key, 5, nonce, key) == 0 && equal(tag, expected, 16));
        memset(m, 0, len);
    }
    uint8_t digest[64], expected_digest[64];
    about("qk_sha512", len);
    crypto_hash_sha512(expected_digest, m, len);
    qk_sha512(digest, m, len);
    EXPECT(equal(digest, expected_digest, 64));
    about("qk_sha256", len);
    crypto_hash_sha256(expected_digest, m, len);
    qk_sha256(digest, m, len);
    EXPECT(equal(digest, expected_digest, 32));
    const uint8_t *full = defined_full_key(key);
    about("hs_siv", len);
    memcpy(expected, defined_output(full, m, len, nonce, 16), 16);
    EXPECT(boxes[HASHSTREAM_SIV].seal(m, tag, m, len, NULL, 0, nonce, key) == 0 && equal(tag, expected, 16));
    EXPECT(boxes[HASHSTREAM_SIV].open(m, m, len, tag, NULL, 0, nonce, key) == 0 && all_zero(m, len));
    free(m);
    printf("ok a message of %zu bytes\n", len);
}

int main(int argc, char **argv)
{
    static void (*const trials[])(void) = {try_stream, try_poly1305, try_hashstream, try_hashstream_ga, try_box,
                                           try_a_hash_or_a_curve};
    if (argc < 3 || sodium_init() < 0) {
        fputs("usage: soak SECONDS SEED [--short]\n", stderr);
        return 2;
    }
    time_t end = time(NULL) + strtol(argv[1], NULL, 10);
    seed = strtoull(argv[2], NULL, 10);
    for (turn = 0; turn < 3000 || time(NULL) < end; turn++) {
        seed_random(seed + turn);
        qk_force_backend(below(2) ? NULL : qk_level(below(5)));
        trials[below(COUNT(trials))]();
        free_buffers();
    }
    printf("ok random cases\n%llu random cases\n", turn);
    if (SIZE_MAX > UINT32_MAX && argc == 3)
        try_huge_message((size_t)((UINT64_C(1) << 32) + 70001));
    return 0;
}

/* The curve functions hold secrets in limbs, which a search for bytes would miss. So each runs with two secrets, and
 * the stacks that they leave may differ only by public values. On ARMv7 NEON each must also stay within 4 KiB.
 * The hashes, HMAC and HKDF are tested in the same way. */
#define _GNU_SOURCE
#include <stdio.h>

#include "stacks.h"

static uint8_t secret[64], pub[32], sig[64], m[300], out[64], digests[9 * 32];

static void hash(void) { qk_sha512(out, secret, 64); }
static void hash256(void) { qk_sha256(out, secret, 60); }
static void hash_many(void) { qk_sha256_many(digests, secret, 7, 9); }
static void hmac256(void) { (void)qk_hmac_sha256_verify(out, m, 70, secret, 32); }
static void hmac512(void) { (void)qk_hmac_sha512_verify(out, m, 70, secret, 32); }
static void hkdf256(void) { qk_hkdf_sha256(digests, 70, secret, 32, m, 9, m, 9); }
static void hkdf512(void) { qk_hkdf_sha512(digests, 70, secret, 32, m, 9, m, 9); }
static void exchange(void) { (void)qk_x25519(out, secret, m); }
static void exchange_many(void)
{
    static uint8_t secrets[11 * 32], peers[11 * 32];
    for (size_t i = 0; i < sizeof secrets; i++)
        secrets[i] = secret[i % 61], peers[i] = m[i % sizeof m];
    (void)qk_x25519_many(secrets, secrets, peers, 11);
}
static void public_key(void) { qk_x25519_base(out, secret); }
static void box_key(void) { (void)qk_box_key(out, secret, m); }
static void keypair(void) { qk_ed25519_keypair(pub, out, secret); }
static void sign(void) { qk_ed25519_sign(sig, m, sizeof m, secret); }
static void verify(void) { (void)qk_ed25519_verify(sig, m, sizeof m, pub); }
static qk_sthash_key sthash_key;
static uint8_t long_message[3000];
static void sthash_init(void) { qk_sthash_init(&sthash_key, secret, 32, NULL, 0, NULL, 0); }
static void sthash(void) { sthash_init(), qk_sthash(out, long_message, sizeof long_message, &sthash_key); }

static const struct call {
    const char *name;
    void (*run)(void);
    size_t public_bytes;
} calls[] = {
    {"qk_sha512", hash, 0},
    {"qk_sha256", hash256, 0},
    {"qk_sha256_many", hash_many, 0},
    {"qk_hmac_sha256_verify", hmac256, 0},
    {"qk_hmac_sha512_verify", hmac512, 0},
    {"qk_hkdf_sha256", hkdf256, 0},
    {"qk_hkdf_sha512", hkdf512, 0},
    {"qk_sthash_init", sthash_init, 0},
    {"qk_sthash", sthash, 0},
    {"qk_x25519", exchange, 0},
    {"qk_x25519_many", exchange_many, 0},
    {"qk_x25519_base", public_key, 0},
    {"qk_box_key", box_key, 0},
    {"qk_ed25519_keypair", keypair, 0},
    {"qk_ed25519_sign", sign, 32 + 64 + 32}, /* R, and the challenge before and after its reduction */
    {"qk_ed25519_verify", verify, sizeof stack},
};

static size_t run_with_a_new_secret(void (*run)(void))
{
    qk_ed25519_keypair(pub, secret, random_bytes(32));
    sign();
    return run_on_stack(run);
}

int main(void)
{
    int failed = 0;
    randomize(m, sizeof m);
    for (const char *backend = NULL; (backend = next_backend(backend));) {
        int on_armv7_neon = sizeof(void *) == 4 && strcmp(backend, "neon") == 0;
        EACH(struct call, call, calls) {
            run_with_a_new_secret(call->run);
            const uint8_t *first = copy_of(stack, sizeof stack);
            size_t depth = run_with_a_new_secret(call->run), differing = bytes_that_differ_from(first);
            int bad = differing > call->public_bytes + SPILLS || (on_armv7_neon && depth >= 4096);
            printf("%s %s, %s: %zu of %zu bytes differ\n", bad ? "FAIL" : "ok", call->name, backend, differing, depth);
            failed |= bad;
        }
    }
    return failed;
}

/* After a call, the stack that it used must hold no 16 bytes of a key, of what was derived from it, or of the
 * plaintext. Single words, which a compiler may spill where C cannot reach them, are not looked for. */
#define _GNU_SOURCE
#include <stdio.h>

#include "families.h"
#include "ref/aes_ghash.h"
#include "ref/ref.h"
#include "stacks.h"

static uint8_t key[32], nonce[24], m[600], c[600], out[616], tag[16], forged[16];
static struct {
    const char *name;
    uint8_t bytes[16];
} secrets[80];
static size_t secret_count, len;
static const box *current;

static void is_secret(const char *name, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at + 16 <= size; at += 16) {
        secrets[secret_count].name = name;
        memcpy(secrets[secret_count++].bytes, bytes + at, 16);
    }
}

static void is_secret_stream(const char *name, uint8_t *first, int which, size_t size)
{
    memset(first, 0, size);
    streams[which].xor(first, first, size, nonce, 0, key);
    is_secret(name, first, size);
}

static void list_secrets_of_ga(void)
{
    uint8_t derived[16] = {0}, block[16];
    uint64_t schedule[176];
    hsga_ctx ctx;
    memcpy(block, nonce, 15);
    block[15] = 1;
    qk_aes128_expand_ref(schedule, key + 16);
    qk_aes128_xor_ref(derived, derived, 16, schedule, block, derived);
    is_secret("the derived key", derived, 16);
    hsga_init(&ctx, key, 32);
    is_secret("the GHASH of the message", hsga_hash(&ctx, m, (int)len), 16);
    is_secret("the GHASH of the tag", hsga_hash(&ctx, tag, 16), 16);
}

static void list_secrets(void)
{
    uint8_t derived[48] = {0};
    hs_ctx ctx;
    secret_count = 0;
    is_secret("the key", key, 32);
    is_secret("plaintext", m, len);
    qk_salsa_subkey_ref(derived, nonce, key);
    is_secret("the HSalsa20 subkey", derived, 32);
    qk_chacha_subkey_ref(derived, nonce, key);
    is_secret("the HChaCha20 subkey", derived, 32);
    is_secret_stream("the MAC key", derived, XSALSA20, 32);
    is_secret_stream("the MAC key", derived, XCHACHA20, 32);
    is_secret_stream("the MAC key", derived, CHACHA20_IETF, 32);
    memset(derived, 0, 48);
    qk_chacha20_ietf_xor(derived, derived, 48, zero_bytes(12), 0, key);
    is_secret("the stretched key", derived, 48);
    hs_init(&ctx, key, 32);
    is_secret("the hash of the message", hs_hash(&ctx, m, (int)len), 16);
    is_secret("the hash of the tag", hs_hash(&ctx, tag, 16), 16);
    list_secrets_of_ga();
}

static void seal(void) { current->seal(c, tag, m, len, NULL, 0, nonce, key); }
static void unseal(void) { current->open(out, c, len, tag, NULL, 0, nonce, key); }
static void reject(void) { current->open(c, c, len, forged, NULL, 0, nonce, key); }

static void check(void) { current->open(NULL, c, len, forged, NULL, 0, nonce, key); }

static void easy_in_place(void)
{
    qk_secretbox_easy(memcpy(out, m, len), out, len, nonce, key);
    (void)qk_secretbox_open_easy(out, out, len + 16, nonce, key);
}

static void bare_streams(void)
{
    EACH(stream, s, streams)
        s->bare(out, len, nonce, 0, key);
    qk_hsalsa20(out, nonce, key);
    qk_hchacha20(out, nonce, key);
}

static int leaves_secret(const char *what, void (*call)(void))
{
    run_on_stack(call);
    list_secrets();
    if (call == reject || call == check)
        is_secret("the right tag", tag, 16);
    for (size_t i = 0; i < secret_count; i++) {
        if (memmem(stack, sizeof stack, secrets[i].bytes, 16) != NULL) {
            printf("FAIL %s, %s: %s %zu bytes leaves %s\n", current->name, qk_backend(), what, len, secrets[i].name);
            return 1;
        }
    }
    return 0;
}

int main(void)
{
    int failed = 0;
    randomize(key, sizeof key);
    randomize(nonce, sizeof nonce);
    randomize(m, sizeof m);
    for (const char *backend = NULL; (backend = next_backend(backend));) {
        for (current = boxes; current < boxes + BOXES; current++) {
            int found = 0;
            for (len = 16; len <= sizeof m && !found; len += 73) {
                found = leaves_secret("sealing", seal) || leaves_secret("opening", unseal) ||
                        leaves_secret("rejecting", reject) ||
                        (current < &boxes[HASHSTREAM_SIV] && leaves_secret("checking", check));
                if (current == &boxes[SECRETBOX] && !found)
                    found = leaves_secret("the combined form of", easy_in_place) ||
                            leaves_secret("a bare stream of", bare_streams);
            }
            if (!found)
                printf("ok %s, %s\n", current->name, backend);
            failed |= found;
        }
    }
    return failed;
}

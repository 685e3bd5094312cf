/* The AEAD of RFC 8439: block 0 of the stream gives the Poly1305 key, and the message starts at block 1. */
#include "bytes.h"
#include "ref.h"

static void cipher(uint8_t *out, const uint8_t *in, size_t len, uint32_t block, const uint8_t nonce[12],
                   const uint8_t key[32])
{
    uint8_t position[16];
    store32(position, block);
    memcpy(position + 4, nonce, 12);
    qk_chacha_xor_ref(out, in, len, key, position, 20);
}

static void authenticate(uint8_t tag[16], const uint8_t *c, size_t len, const uint8_t *ad, size_t adlen,
                         const uint8_t nonce[12], const uint8_t key[32])
{
    uint8_t mac_key[32] = {0};
    cipher(mac_key, mac_key, 32, 0, nonce, key);
    qk_poly1305_aead_ref(tag, ad, adlen, c, len, mac_key);
    wipe(mac_key, sizeof mac_key);
}

void qk_chacha20poly1305_seal_ref(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t *ad,
                                  size_t adlen, const uint8_t nonce[12], const uint8_t key[32])
{
    cipher(c, m, len, 1, nonce, key);
    authenticate(tag, c, len, ad, adlen, nonce, key);
}

void qk_chacha20poly1305_open_ref(uint8_t *m, uint8_t tag[16], const uint8_t *c, size_t len, const uint8_t *ad,
                                  size_t adlen, const uint8_t nonce[12], const uint8_t key[32])
{
    uint8_t right[16];
    authenticate(right, c, len, ad, adlen, nonce, key);
    cipher(m, c, len, 1, nonce, key);
    memcpy(tag, right, 16);
    wipe(right, sizeof right);
}

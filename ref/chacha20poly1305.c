/* The AEAD of RFC 8439: block 0 of the stream gives the Poly1305 key, and the message starts at block 1. */
#include "bytes.h"
#include "ref.h"

void qk_chacha20poly1305_seal_ref(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t *ad,
                                  size_t adlen, const uint8_t nonce[12], const uint8_t key[32])
{
    uint8_t position[16] = {0}, mac_key[32];
    memcpy(position + 4, nonce, 12);
    qk_chacha_packet_ref(c, m, len, key, position, mac_key);
    qk_poly1305_aead_ref(tag, ad, adlen, c, len, mac_key);
    wipe(mac_key, sizeof mac_key);
}

void qk_chacha20poly1305_open_ref(uint8_t *m, uint8_t tag[16], const uint8_t *c, size_t len, const uint8_t *ad,
                                  size_t adlen, const uint8_t nonce[12], const uint8_t key[32])
{
    uint8_t position[16] = {0}, mac_key[32] = {0}, right[16];
    memcpy(position + 4, nonce, 12);
    qk_chacha_xor_ref(mac_key, mac_key, 32, key, position, 20);
    qk_poly1305_aead_ref(right, ad, adlen, c, len, mac_key);
    position[0] = 1;
    qk_chacha_xor_ref(m, c, len, key, position, 20);
    memcpy(tag, right, 16);
    wipe(mac_key, sizeof mac_key);
    wipe(right, sizeof right);
}

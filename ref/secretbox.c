/* NaCl's secretbox, after HSalsa20: the first 32 bytes of the stream are the Poly1305 key, and the message follows. */
#include "bytes.h"
#include "ref.h"

void qk_secretbox_seal_ref(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t nonce[8],
                           const uint8_t subkey[32])
{
    uint8_t position[16] = {0}, mac_key[32];
    memcpy(position + 8, nonce, 8);
    qk_salsa_packet_ref(c, m, len, subkey, position, mac_key);
    qk_poly1305_mac_ref(tag, c, len, mac_key);
    wipe(mac_key, sizeof mac_key);
}

void qk_secretbox_open_ref(uint8_t *m, uint8_t tag[16], const uint8_t *c, size_t len, const uint8_t nonce[8],
                           const uint8_t subkey[32])
{
    uint8_t position[16] = {0}, mac_key[32] = {0}, right[16];
    memcpy(position + 8, nonce, 8);
    qk_salsa_xor_ref(mac_key, mac_key, 32, subkey, position, 20);
    qk_poly1305_mac_ref(right, c, len, mac_key);
    qk_salsa_packet_ref(m, c, len, subkey, position, mac_key);
    memcpy(tag, right, 16);
    wipe(mac_key, sizeof mac_key);
    wipe(right, sizeof right);
}

/* NaCl's secretbox, after HSalsa20: the first 32 bytes of the stream are the Poly1305 key, and the message follows. */
#include "bytes.h"
#include "ref.h"

static void stream(uint8_t *out, const uint8_t *in, size_t len, uint64_t block, const uint8_t nonce[8],
                   const uint8_t subkey[32])
{
    uint8_t position[16];
    store64(position, block);
    memcpy(position + 8, nonce, 8);
    qk_salsa_xor_ref(out, in, len, subkey, position, 20);
}

static void cipher(uint8_t *out, const uint8_t *in, size_t len, const uint8_t block0[64], const uint8_t nonce[8],
                   const uint8_t subkey[32])
{
    for (size_t i = 0; i < len && i < 32; i++)
        out[i] = in[i] ^ block0[32 + i];
    if (len > 32)
        stream(out + 32, in + 32, len - 32, 1, nonce, subkey);
}

void qk_secretbox_seal_ref(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t nonce[8],
                           const uint8_t subkey[32])
{
    uint8_t block0[64] = {0};
    stream(block0, block0, 64, 0, nonce, subkey);
    cipher(c, m, len, block0, nonce, subkey);
    qk_poly1305_mac_ref(tag, c, len, block0);
    wipe(block0, sizeof block0);
}

void qk_secretbox_open_ref(uint8_t *m, uint8_t tag[16], const uint8_t *c, size_t len, const uint8_t nonce[8],
                           const uint8_t subkey[32])
{
    uint8_t block0[64] = {0};
    stream(block0, block0, 64, 0, nonce, subkey);
    qk_poly1305_mac_ref(block0, c, len, block0);
    cipher(m, c, len, block0, nonce, subkey);
    memcpy(tag, block0, 16);
    wipe(block0, sizeof block0);
}

/* NaCl's secretbox: HSalsa20, then Salsa20, whose first 32 bytes are the key for Poly1305 of the ciphertext. */
#include "glue/core/kernels.h"
#include "glue/core/position.h"
#include "qkern.h"

#define FUSED qk_secretbox_seal
#define PACKET qk_salsa_packet
#include "passes.h"

/* One kernel does both jobs, so opening decrypts before it knows the tag, and takes that back after a forgery. */

INLINE void seal_fused(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t nonce[8],
                       const uint8_t subkey[32])
{
    KERNEL(qk_secretbox_seal, c, tag, m, len, nonce, subkey);
}

INLINE int unseal_fused(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16], const uint8_t nonce[8],
                        const uint8_t subkey[32])
{
    uint8_t received[16], right[16];
    memcpy(received, tag, 16);
    KERNEL(qk_secretbox_open, m, right, c, len, nonce, subkey);
    if (check_tag(right, received) == 0)
        return 0;
    if (m == c)
        seal_fused(m, right, m, len, nonce, subkey);
    else
        qk_wipe(m, len);
    wipe(right, sizeof right);
    return -1;
}

/* Cipher and MAC take turns, so opening checks the tag before it writes. The head of the message waits in a buffer. */
enum { HEAD_BYTES = 64 * HEAD_BLOCKS - 32 };

INLINE void seal_in_turns(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t nonce[8],
                          const uint8_t subkey[32])
{
    uint8_t position[16], mac_key[32];
    set_position(position, 0, nonce);
    KERNEL(qk_salsa_packet, c, m, len, subkey, position, mac_key);
    KERNEL(qk_poly1305_mac, tag, c, len, mac_key);
    wipe(mac_key, sizeof mac_key);
}

INLINE int unseal_in_turns(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16], const uint8_t nonce[8],
                           const uint8_t subkey[32])
{
    uint8_t position[16], mac_key[32], right[16], head[HEAD_BYTES];
    size_t headlen = len < HEAD_BYTES ? len : HEAD_BYTES;
    set_position(position, 0, nonce);
    KERNEL(qk_salsa_packet, head, c, headlen, subkey, position, mac_key);
    KERNEL(qk_poly1305_mac, right, c, len, mac_key);
    wipe(mac_key, sizeof mac_key);
    if (RARELY(check_tag(right, tag) != 0)) {
        wipe(head, headlen);
        return -1;
    }
    hand_over(m, head, headlen);
    if (len > HEAD_BYTES) {
        set_position(position, HEAD_BLOCKS, nonce);
        KERNEL(qk_salsa_xor, m + HEAD_BYTES, c + HEAD_BYTES, len - HEAD_BYTES, subkey, position, 20);
    }
    return 0;
}

OWN_FRAME int check_only(const uint8_t *c, size_t len, const uint8_t tag[16], const uint8_t nonce[24],
                         const uint8_t key[32])
{
    uint8_t subkey[32], position[16], mac_key[32] = {0}, right[16];
    set_position(position, 0, nonce + 16);
    KERNEL(qk_salsa_subkey, subkey, nonce, key);
    KERNEL(qk_salsa_xor, mac_key, mac_key, 32, subkey, position, 20);
    KERNEL(qk_poly1305_mac, right, c, len, mac_key);
    wipe(subkey, sizeof subkey);
    wipe(mac_key, sizeof mac_key);
    return check_tag(right, tag);
}

int qk_secretbox(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                 const uint8_t nonce[24], const uint8_t key[32])
{
    uint8_t subkey[32], subnonce[8];
    if (partial_overlap(c, m, len) || overlap(c, len, tag, 16))
        return -1;
    memcpy(subnonce, nonce + 16, 8);
    KERNEL(qk_salsa_subkey, subkey, nonce, key);
    PASSES(seal, c, tag, m, len, subnonce, subkey);
    wipe(subkey, sizeof subkey);
    return 0;
}

int qk_secretbox_open(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                      const uint8_t nonce[24], const uint8_t key[32])
{
    uint8_t subkey[32], subnonce[8];
    if (RARELY(m == NULL))
        return check_only(c, len, tag, nonce, key);
    if (partial_overlap(m, c, len))
        return -1;
    memcpy(subnonce, nonce + 16, 8);
    KERNEL(qk_salsa_subkey, subkey, nonce, key);
    int result = PASSES(unseal, m, c, len, tag, subnonce, subkey);
    wipe(subkey, sizeof subkey);
    return result;
}

/* ChaCha20-Poly1305 (RFC 8439) and XChaCha20-Poly1305. */
#include "glue/core/kernels.h"
#include "glue/core/position.h"
#include "qkern.h"

#define FUSED qk_chacha20poly1305_seal
#define PACKET qk_chacha_packet
#include "passes.h"

INLINE void cipher(uint8_t *out, const uint8_t *in, size_t len, uint32_t block, const uint8_t nonce[12],
                   const uint8_t key[32])
{
    uint8_t position[16];
    set_ietf_position(position, block, nonce);
    KERNEL(qk_chacha_xor, out, in, len, key, position, 20);
}

/* One kernel does both jobs, so opening decrypts before it knows the tag, and takes that back after a forgery. */

/* But that kernel hashes associated data in scalar code. Where it far outweighs the message, the vector MAC wins. */
INLINE int mostly_ad(size_t len, size_t adlen)
{
    return RARELY(adlen > 1536) && adlen - 1536 > len / 4;
}

INLINE void draw_mac_key(uint8_t mac_key[32], const uint8_t nonce[12], const uint8_t key[32])
{
    memset(mac_key, 0, 32);
    cipher(mac_key, mac_key, 32, 0, nonce, key);
}

INLINE void seal_fused(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t *ad, size_t adlen,
                       const uint8_t nonce[12], const uint8_t key[32])
{
    if (mostly_ad(len, adlen)) {
        uint8_t mac_key[32];
        draw_mac_key(mac_key, nonce, key);
        cipher(c, m, len, 1, nonce, key);
        KERNEL(qk_poly1305_aead, tag, ad, adlen, c, len, mac_key);
        wipe(mac_key, sizeof mac_key);
    } else {
        KERNEL(qk_chacha20poly1305_seal, c, tag, m, len, ad, adlen, nonce, key);
    }
}

INLINE int unseal_fused(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16], const uint8_t *ad,
                        size_t adlen, const uint8_t nonce[12], const uint8_t key[32])
{
    uint8_t received[16], kept_nonce[12], kept_key[32], right[16]; /* m may overwrite the originals */
    memcpy(received, tag, 16);
    memcpy(kept_nonce, nonce, 12);
    keep(kept_key, key, 32);
    if (mostly_ad(len, adlen)) {
        uint8_t mac_key[32];
        draw_mac_key(mac_key, nonce, key);
        KERNEL(qk_poly1305_aead, right, ad, adlen, c, len, mac_key);
        cipher(m, c, len, 1, nonce, key);
        wipe(mac_key, sizeof mac_key);
    } else {
        KERNEL(qk_chacha20poly1305_open, m, right, c, len, ad, adlen, nonce, key);
    }
    int result = check_tag(right, received);
    if (result != 0 && m == c)
        cipher(m, m, len, 1, kept_nonce, kept_key);
    else if (result != 0)
        qk_wipe(m, len);
    wipe(kept_key, sizeof kept_key);
    return result;
}

/* Cipher and MAC take turns, so opening checks the tag before it writes. The head of the message waits in a buffer. */
enum { HEAD_BYTES = 64 * HEAD_BLOCKS - 64 };

INLINE void packet(uint8_t *out, const uint8_t *in, size_t len, const uint8_t nonce[12], const uint8_t key[32],
                   uint8_t mac_key[32])
{
    uint8_t position[16];
    set_ietf_position(position, 0, nonce);
    KERNEL(qk_chacha_packet, out, in, len, key, position, mac_key);
}

INLINE void seal_in_turns(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t *ad, size_t adlen,
                          const uint8_t nonce[12], const uint8_t key[32])
{
    uint8_t mac_key[32];
    packet(c, m, len, nonce, key, mac_key);
    KERNEL(qk_poly1305_aead, tag, ad, adlen, c, len, mac_key);
    wipe(mac_key, sizeof mac_key);
}

INLINE int unseal_in_turns(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16], const uint8_t *ad,
                           size_t adlen, const uint8_t nonce[12], const uint8_t key[32])
{
    uint8_t mac_key[32], right[16], head[HEAD_BYTES];
    size_t headlen = len < HEAD_BYTES ? len : HEAD_BYTES;
    packet(head, c, headlen, nonce, key, mac_key);
    KERNEL(qk_poly1305_aead, right, ad, adlen, c, len, mac_key);
    wipe(mac_key, sizeof mac_key);
    if (RARELY(check_tag(right, tag) != 0)) {
        wipe(head, headlen);
        return -1;
    }
    if (len > HEAD_BYTES)
        cipher(m + HEAD_BYTES, c + HEAD_BYTES, len - HEAD_BYTES, HEAD_BLOCKS, nonce, key);
    hand_over(m, head, headlen); /* last, since it may overwrite the key */
    return 0;
}

OWN_FRAME int check_only(const uint8_t *c, size_t len, const uint8_t tag[16], const uint8_t *ad, size_t adlen,
                         const uint8_t nonce[12], const uint8_t key[32])
{
    uint8_t mac_key[32], right[16];
    if (runs_past(len, 1, UINT32_MAX))
        return -1;
    draw_mac_key(mac_key, nonce, key);
    KERNEL(qk_poly1305_aead, right, ad, adlen, c, len, mac_key);
    wipe(mac_key, sizeof mac_key);
    return check_tag(right, tag);
}

INLINE int refused(const uint8_t *out, const uint8_t *in, size_t len, const uint8_t *ad, size_t adlen)
{
    return runs_past(len, 1, UINT32_MAX) || partial_overlap(out, in, len) || overlap(out, len, ad, adlen);
}

int qk_chacha20poly1305_encrypt(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                                const uint8_t *ad, size_t adlen, const uint8_t nonce[12], const uint8_t key[32])
{
    if (refused(c, m, len, ad, adlen) || overlap(c, len, tag, 16))
        return -1;
    PASSES(seal, c, tag, m, len, ad, adlen, nonce, key);
    return 0;
}

int qk_chacha20poly1305_decrypt(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                                const uint8_t *ad, size_t adlen, const uint8_t nonce[12], const uint8_t key[32])
{
    if (RARELY(m == NULL))
        return check_only(c, len, tag, ad, adlen, nonce, key);
    if (refused(m, c, len, ad, adlen))
        return -1;
    return PASSES(unseal, m, c, len, tag, ad, adlen, nonce, key);
}

static void extend(uint8_t subkey[32], uint8_t subnonce[12], const uint8_t nonce[24], const uint8_t key[32])
{
    memset(subnonce, 0, 4);
    memcpy(subnonce + 4, nonce + 16, 8);
    KERNEL(qk_chacha_subkey, subkey, nonce, key);
}

int qk_xchacha20poly1305_encrypt(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                                 const uint8_t *ad, size_t adlen, const uint8_t nonce[24], const uint8_t key[32])
{
    uint8_t subkey[32], subnonce[12];
    extend(subkey, subnonce, nonce, key);
    int result = qk_chacha20poly1305_encrypt(c, tag, m, len, ad, adlen, subnonce, subkey);
    wipe(subkey, sizeof subkey);
    return result;
}

int qk_xchacha20poly1305_decrypt(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                                 const uint8_t *ad, size_t adlen, const uint8_t nonce[24], const uint8_t key[32])
{
    uint8_t subkey[32], subnonce[12];
    extend(subkey, subnonce, nonce, key);
    int result = qk_chacha20poly1305_decrypt(m, c, len, tag, ad, adlen, subnonce, subkey);
    wipe(subkey, sizeof subkey);
    return result;
}

/* NaCl's secretbox: HSalsa20, then Salsa20, whose first 32 bytes are the key for Poly1305 of the ciphertext. */
#include "head.h"
#include "kernels.h"
#include "position.h"
#include "qkern.h"

INLINE void cipher(uint8_t *out, const uint8_t *in, size_t len, size_t block, const uint8_t nonce[8],
                   const uint8_t subkey[32])
{
    uint8_t position[16];
    set_position(position, block, nonce);
    KERNEL(qk_salsa_xor, out, in, len, subkey, position, 20);
}

#ifdef QK_AMD64
/* One kernel does both jobs, so opening decrypts before it knows the tag, and takes that back after a forgery. */

INLINE void seal(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t nonce[8],
                 const uint8_t subkey[32])
{
    KERNEL(qk_secretbox_seal, c, tag, m, len, nonce, subkey);
}

INLINE int unseal(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16], const uint8_t nonce[8],
                  const uint8_t subkey[32])
{
    uint8_t received[16], right[16];
    memcpy(received, tag, 16);
    KERNEL(qk_secretbox_open, m, right, c, len, nonce, subkey);
    if (check_tag(right, received) == 0)
        return 0;
    if (m == c)
        seal(m, right, m, len, nonce, subkey);
    else
        qk_wipe(m, len);
    wipe(right, sizeof right);
    return -1;
}

#else
/* Cipher and MAC take turns, so opening checks the tag before it writes. */

INLINE void begin(head *first, const uint8_t *in, size_t len, const uint8_t nonce[8], const uint8_t subkey[32])
{
    take_head(first, 32, in, len);
    cipher(first->stream, first->stream, head_bytes(first), 0, nonce, subkey);
}

INLINE void finish(const head *first, uint8_t *out, const uint8_t *in, size_t len, const uint8_t nonce[8],
                   const uint8_t subkey[32])
{
    put_head(out, first);
    if (len > first->len)
        cipher(out + first->len, in + first->len, len - first->len, head_bytes(first) / 64, nonce, subkey);
}

INLINE void seal(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t nonce[8],
                 const uint8_t subkey[32])
{
    head first;
    begin(&first, m, len, nonce, subkey);
    finish(&first, c, m, len, nonce, subkey);
    KERNEL(qk_poly1305_mac, tag, c, len, first.stream);
    wipe(first.stream, first.skip);
}

INLINE int unseal(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16], const uint8_t nonce[8],
                  const uint8_t subkey[32])
{
    head first;
    uint8_t right[16];
    begin(&first, c, len, nonce, subkey);
    KERNEL(qk_poly1305_mac, right, c, len, first.stream);
    int result = check_tag(right, tag);
    if (result == 0)
        finish(&first, m, c, len, nonce, subkey);
    wipe(first.stream, head_bytes(&first));
    return result;
}
#endif

int qk_secretbox(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                 const uint8_t nonce[24], const uint8_t key[32])
{
    uint8_t subkey[32], subnonce[8];
    if (partial_overlap(c, m, len) || overlap(c, len, tag, 16))
        return -1;
    memcpy(subnonce, nonce + 16, 8);
    KERNEL(qk_salsa_subkey, subkey, nonce, key);
    seal(c, tag, m, len, subnonce, subkey);
    wipe(subkey, sizeof subkey);
    return 0;
}

int qk_secretbox_open(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                      const uint8_t nonce[24], const uint8_t key[32])
{
    uint8_t subkey[32], subnonce[8];
    if (partial_overlap(m, c, len))
        return -1;
    memcpy(subnonce, nonce + 16, 8);
    KERNEL(qk_salsa_subkey, subkey, nonce, key);
    int result = unseal(m, c, len, tag, subnonce, subkey);
    wipe(subkey, sizeof subkey);
    return result;
}

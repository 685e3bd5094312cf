/* The secretbox with NaCl's zero padding. Not part of the public interface. */
#ifndef QK_NACL_PADDING_H
#define QK_NACL_PADDING_H

#include "nacl_calls.h"

/* The tag takes the place of the second half of the padding. The first half is written last: the key may lie there. */
static inline int seal_padded(uint8_t *c, const uint8_t *m, unsigned long long len, const uint8_t nonce[24],
                              const uint8_t key[32])
{
    if (len < 32 || !fits(len) || qk_secretbox(c + 32, c + 16, m + 32, (size_t)len - 32, nonce, key) != 0)
        return -1;
    memset(c, 0, 16);
    return 0;
}

static inline int open_padded(uint8_t *m, const uint8_t *c, unsigned long long len, const uint8_t nonce[24],
                              const uint8_t key[32])
{
    if (len < 32 || !fits(len) || qk_secretbox_open(m + 32, c + 32, (size_t)len - 32, c + 16, nonce, key) != 0)
        return -1;
    memset(m, 0, 32);
    return 0;
}

#endif

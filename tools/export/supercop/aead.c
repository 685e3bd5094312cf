/* crypto_aead, for RFC 8439: the tag follows the ciphertext, and there is no secret message number. */
#include <crypto_aead.h>

#include "glue/nacl/nacl_calls.h"

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m, unsigned long long mlen,
                        const unsigned char *ad, unsigned long long adlen, const unsigned char *nsec,
                        const unsigned char *npub, const unsigned char *k)
{
    (void)nsec;
    if (mlen > SIZE_MAX - 16 || !fits(adlen) ||
        qk_chacha20poly1305_encrypt(c, c + mlen, m, (size_t)mlen, ad, (size_t)adlen, npub, k) != 0)
        return -1;
    *clen = mlen + 16;
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec, const unsigned char *c,
                        unsigned long long clen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *npub, const unsigned char *k)
{
    (void)nsec;
    if (clen < 16 || !fits(clen) || !fits(adlen) ||
        qk_chacha20poly1305_decrypt(m, c, (size_t)clen - 16, c + clen - 16, ad, (size_t)adlen, npub, k) != 0)
        return -1;
    *mlen = clen - 16;
    return 0;
}

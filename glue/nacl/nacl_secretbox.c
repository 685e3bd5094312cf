/* crypto_secretbox: XSalsa20 and Poly1305. */
#include "nacl_padding.h"
#include "qkern-nacl/qkern_nacl.h"

int crypto_secretbox(unsigned char *c, const unsigned char *m, unsigned long long mlen, const unsigned char *n,
                     const unsigned char *k)
{
    return seal_padded(c, m, mlen, n, k);
}

int crypto_secretbox_open(unsigned char *m, const unsigned char *c, unsigned long long clen, const unsigned char *n,
                          const unsigned char *k)
{
    return open_padded(m, c, clen, n, k);
}

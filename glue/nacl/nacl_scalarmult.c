/* crypto_scalarmult: X25519. */
#include "qkern.h"
#include "qkern-nacl/qkern_nacl.h"

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p)
{
    return qk_x25519(q, n, p);
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n)
{
    qk_x25519_base(q, n);
    return 0;
}

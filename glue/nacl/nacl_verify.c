/* crypto_verify_16 and crypto_verify_32. */
#include "qkern.h"
#include "qkern-nacl/qkern_nacl.h"

int crypto_verify_16(const unsigned char *x, const unsigned char *y)
{
    return qk_verify(x, y, 16);
}

int crypto_verify_32(const unsigned char *x, const unsigned char *y)
{
    return qk_verify(x, y, 32);
}

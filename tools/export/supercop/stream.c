/* crypto_stream, for the cipher that api.h names. */
#include <api.h>
#include <crypto_stream.h>

#include "glue/nacl/nacl_calls.h"

int crypto_stream(unsigned char *c, unsigned long long clen, const unsigned char *n, const unsigned char *k)
{
    return write_stream(QKERN_FUNCTION, c, clen, n, CRYPTO_NONCEBYTES, k);
}

int crypto_stream_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen, const unsigned char *n,
                      const unsigned char *k)
{
    return xor_stream(QKERN_FUNCTION, c, m, mlen, n, k);
}

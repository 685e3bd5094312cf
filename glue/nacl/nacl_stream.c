/* crypto_stream and its variants. */
#include "nacl_calls.h"
#include "qkern-nacl/qkern_nacl.h"

#define DEFINE_STREAM(name, cipher)                                                                                    \
    int crypto_stream_##name(unsigned char *c, unsigned long long clen, const unsigned char *n,                        \
                             const unsigned char *k)                                                                   \
    {                                                                                                                  \
        return write_stream(cipher, c, clen, n, crypto_stream_##name##_NONCEBYTES, k);                                 \
    }                                                                                                                  \
    int crypto_stream_##name##_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,                  \
                                   const unsigned char *n, const unsigned char *k)                                     \
    {                                                                                                                  \
        return xor_stream(cipher, c, m, mlen, n, k);                                                                   \
    }

DEFINE_STREAM(xsalsa20, qk_xsalsa20_xor)
DEFINE_STREAM(salsa20, qk_salsa20_xor)
DEFINE_STREAM(salsa2012, qk_salsa2012_xor)
DEFINE_STREAM(salsa208, qk_salsa208_xor)
DEFINE_STREAM(chacha20, qk_chacha20_xor)

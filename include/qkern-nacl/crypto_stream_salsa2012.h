/* NaCl's crypto_stream_salsa2012. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_STREAM_SALSA2012_H
#define QKERN_CRYPTO_STREAM_SALSA2012_H

#ifdef __cplusplus
extern "C" {
#endif

int qk_nacl_stream_salsa2012(unsigned char *c, unsigned long long clen, const unsigned char *n, const unsigned char *k);
int qk_nacl_stream_salsa2012_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                                 const unsigned char *n, const unsigned char *k);

#ifdef __cplusplus
}
#endif

#define crypto_stream_salsa2012 qk_nacl_stream_salsa2012
#define crypto_stream_salsa2012_xor qk_nacl_stream_salsa2012_xor
#define crypto_stream_salsa2012_KEYBYTES 32
#define crypto_stream_salsa2012_NONCEBYTES 8

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

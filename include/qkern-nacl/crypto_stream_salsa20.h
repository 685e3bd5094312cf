/* NaCl's crypto_stream_salsa20. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_STREAM_SALSA20_H
#define QKERN_CRYPTO_STREAM_SALSA20_H

#ifdef __cplusplus
extern "C" {
#endif

int qk_nacl_stream_salsa20(unsigned char *c, unsigned long long clen, const unsigned char *n, const unsigned char *k);
int qk_nacl_stream_salsa20_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                               const unsigned char *n, const unsigned char *k);

#ifdef __cplusplus
}
#endif

#define crypto_stream_salsa20 qk_nacl_stream_salsa20
#define crypto_stream_salsa20_xor qk_nacl_stream_salsa20_xor
#define crypto_stream_salsa20_KEYBYTES 32
#define crypto_stream_salsa20_NONCEBYTES 8

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

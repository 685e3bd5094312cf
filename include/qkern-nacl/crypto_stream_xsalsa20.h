/* NaCl's crypto_stream_xsalsa20. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_STREAM_XSALSA20_H
#define QKERN_CRYPTO_STREAM_XSALSA20_H

#ifdef __cplusplus
extern "C" {
#endif

/* The keystream, and a message XOR the keystream. */
int qk_nacl_stream_xsalsa20(unsigned char *c, unsigned long long clen, const unsigned char *n, const unsigned char *k);
int qk_nacl_stream_xsalsa20_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                                const unsigned char *n, const unsigned char *k);

#ifdef __cplusplus
}
#endif

#define crypto_stream_xsalsa20 qk_nacl_stream_xsalsa20
#define crypto_stream_xsalsa20_xor qk_nacl_stream_xsalsa20_xor
#define crypto_stream_xsalsa20_KEYBYTES 32
#define crypto_stream_xsalsa20_NONCEBYTES 24

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

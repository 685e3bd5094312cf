/* NaCl's crypto_hash_sha512. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_HASH_SHA512_H
#define QKERN_CRYPTO_HASH_SHA512_H

#ifdef __cplusplus
extern "C" {
#endif

int qk_nacl_hash_sha512(unsigned char *h, const unsigned char *m, unsigned long long mlen);

#ifdef __cplusplus
}
#endif

#define crypto_hash_sha512 qk_nacl_hash_sha512
#define crypto_hash_sha512_BYTES 64

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

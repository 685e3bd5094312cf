/* NaCl's crypto_hash_sha256. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_HASH_SHA256_H
#define QKERN_CRYPTO_HASH_SHA256_H

#ifdef __cplusplus
extern "C" {
#endif

int qk_nacl_hash_sha256(unsigned char *h, const unsigned char *m, unsigned long long mlen);

#ifdef __cplusplus
}
#endif

#define crypto_hash_sha256 qk_nacl_hash_sha256
#define crypto_hash_sha256_BYTES 32

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

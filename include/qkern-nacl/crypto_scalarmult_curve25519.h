/* NaCl's crypto_scalarmult_curve25519. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_SCALARMULT_CURVE25519_H
#define QKERN_CRYPTO_SCALARMULT_CURVE25519_H

#ifdef __cplusplus
extern "C" {
#endif

/* q = n p. The result is -1, with q all zero, if p has small order. */
int qk_nacl_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p);
int qk_nacl_scalarmult_base(unsigned char *q, const unsigned char *n);

#ifdef __cplusplus
}
#endif

#define crypto_scalarmult_curve25519 qk_nacl_scalarmult
#define crypto_scalarmult_curve25519_base qk_nacl_scalarmult_base
#define crypto_scalarmult_curve25519_BYTES 32
#define crypto_scalarmult_curve25519_SCALARBYTES 32

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

/* NaCl's crypto_verify_16. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_VERIFY_16_H
#define QKERN_CRYPTO_VERIFY_16_H

#include "qkern_verdict.h"

#ifdef __cplusplus
extern "C" {
#endif

/* 0 if x and y are equal, in constant time. */
QK_VERDICT
int qk_nacl_verify_16(const unsigned char *x, const unsigned char *y);

#ifdef __cplusplus
}
#endif

#define crypto_verify_16 qk_nacl_verify_16
#define crypto_verify_16_BYTES 16

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

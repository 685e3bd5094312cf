/* NaCl's crypto_verify_32. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_VERIFY_32_H
#define QKERN_CRYPTO_VERIFY_32_H

#include "qkern_verdict.h"

#ifdef __cplusplus
extern "C" {
#endif

/* 0 if x and y are equal, in constant time. */
QK_VERDICT
int qk_nacl_verify_32(const unsigned char *x, const unsigned char *y);

#ifdef __cplusplus
}
#endif

#define crypto_verify_32 qk_nacl_verify_32
#define crypto_verify_32_BYTES 32

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

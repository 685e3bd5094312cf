/* NaCl's source of randomness. */
#ifndef QKERN_RANDOMBYTES_H
#define QKERN_RANDOMBYTES_H

#ifdef __cplusplus
extern "C" {
#endif

/* Yours to define, if you use crypto_box or crypto_sign. It must not return without len secret random bytes. */
void randombytes(unsigned char *out, unsigned long long len);

#ifdef __cplusplus
}
#endif

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

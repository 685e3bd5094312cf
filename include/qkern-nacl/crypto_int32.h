#ifndef QKERN_CRYPTO_INT32_H
#define QKERN_CRYPTO_INT32_H

#include <stdint.h>

typedef int32_t crypto_int32;

#endif

#ifndef QKERN_CRYPTO_INT8_H
#define QKERN_CRYPTO_INT8_H

#include <stdint.h>

typedef int8_t crypto_int8;

#endif

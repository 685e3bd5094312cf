#ifndef QKERN_CRYPTO_UINT8_H
#define QKERN_CRYPTO_UINT8_H

#include <stdint.h>

typedef uint8_t crypto_uint8;

#endif

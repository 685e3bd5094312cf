#ifndef QKERN_CRYPTO_UINT16_H
#define QKERN_CRYPTO_UINT16_H

#include <stdint.h>

typedef uint16_t crypto_uint16;

#endif

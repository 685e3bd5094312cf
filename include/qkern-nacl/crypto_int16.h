#ifndef QKERN_CRYPTO_INT16_H
#define QKERN_CRYPTO_INT16_H

#include <stdint.h>

typedef int16_t crypto_int16;

#endif

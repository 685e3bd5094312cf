#ifndef QKERN_CRYPTO_UINT64_H
#define QKERN_CRYPTO_UINT64_H

typedef unsigned long long crypto_uint64; /* as in NaCl, whose lengths have this type */

#endif

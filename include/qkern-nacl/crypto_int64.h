#ifndef QKERN_CRYPTO_INT64_H
#define QKERN_CRYPTO_INT64_H

typedef long long crypto_int64; /* as in NaCl, whose lengths have this type */

#endif

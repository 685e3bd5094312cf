/* NaCl's crypto_scalarmult, as names for its default primitive. */
#ifndef QKERN_CRYPTO_SCALARMULT_H
#define QKERN_CRYPTO_SCALARMULT_H

#include "crypto_scalarmult_curve25519.h"

#define crypto_scalarmult crypto_scalarmult_curve25519
#define crypto_scalarmult_base crypto_scalarmult_curve25519_base
#define crypto_scalarmult_BYTES crypto_scalarmult_curve25519_BYTES
#define crypto_scalarmult_SCALARBYTES crypto_scalarmult_curve25519_SCALARBYTES
#define crypto_scalarmult_PRIMITIVE "curve25519"
#define crypto_scalarmult_IMPLEMENTATION "crypto_scalarmult/curve25519/qkern"
#define crypto_scalarmult_VERSION "-"

#endif

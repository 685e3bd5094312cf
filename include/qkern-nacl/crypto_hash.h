/* NaCl's crypto_hash, as names for its default primitive. */
#ifndef QKERN_CRYPTO_HASH_H
#define QKERN_CRYPTO_HASH_H

#include "crypto_hash_sha512.h"

#define crypto_hash crypto_hash_sha512
#define crypto_hash_BYTES crypto_hash_sha512_BYTES
#define crypto_hash_PRIMITIVE "sha512"
#define crypto_hash_IMPLEMENTATION "crypto_hash/sha512/qkern"
#define crypto_hash_VERSION "-"

#endif

/* NaCl's crypto_sign, as names for its default primitive. */
#ifndef QKERN_CRYPTO_SIGN_H
#define QKERN_CRYPTO_SIGN_H

#include "crypto_sign_ed25519.h"

#define crypto_sign crypto_sign_ed25519
#define crypto_sign_open crypto_sign_ed25519_open
#define crypto_sign_keypair crypto_sign_ed25519_keypair
#define crypto_sign_BYTES crypto_sign_ed25519_BYTES
#define crypto_sign_PUBLICKEYBYTES crypto_sign_ed25519_PUBLICKEYBYTES
#define crypto_sign_SECRETKEYBYTES crypto_sign_ed25519_SECRETKEYBYTES
#define crypto_sign_PRIMITIVE "ed25519"
#define crypto_sign_IMPLEMENTATION "crypto_sign/ed25519/qkern"
#define crypto_sign_VERSION "-"

#endif

/* NaCl's crypto_onetimeauth, as names for its default primitive. */
#ifndef QKERN_CRYPTO_ONETIMEAUTH_H
#define QKERN_CRYPTO_ONETIMEAUTH_H

#include "crypto_onetimeauth_poly1305.h"

#define crypto_onetimeauth crypto_onetimeauth_poly1305
#define crypto_onetimeauth_verify crypto_onetimeauth_poly1305_verify
#define crypto_onetimeauth_BYTES crypto_onetimeauth_poly1305_BYTES
#define crypto_onetimeauth_KEYBYTES crypto_onetimeauth_poly1305_KEYBYTES
#define crypto_onetimeauth_PRIMITIVE "poly1305"
#define crypto_onetimeauth_IMPLEMENTATION "crypto_onetimeauth/poly1305/qkern"
#define crypto_onetimeauth_VERSION "-"

#endif

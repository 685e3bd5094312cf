/* NaCl's crypto_sign_ed25519. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_SIGN_ED25519_H
#define QKERN_CRYPTO_SIGN_ED25519_H

#include "qkern_verdict.h"

#ifdef __cplusplus
extern "C" {
#endif

/* sm is the signature, then m; they may overlap in any way. A failed check zeroes *mlen and smlen - 64 bytes of m. */
int qk_nacl_sign_keypair(unsigned char *pk, unsigned char *sk);
int qk_nacl_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m, unsigned long long mlen,
                 const unsigned char *sk);
QK_VERDICT
int qk_nacl_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm, unsigned long long smlen,
                      const unsigned char *pk);

#ifdef __cplusplus
}
#endif

#define crypto_sign_ed25519 qk_nacl_sign
#define crypto_sign_ed25519_open qk_nacl_sign_open
#define crypto_sign_ed25519_keypair qk_nacl_sign_keypair
#define crypto_sign_ed25519_BYTES 64
#define crypto_sign_ed25519_PUBLICKEYBYTES 32
#define crypto_sign_ed25519_SECRETKEYBYTES 64

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

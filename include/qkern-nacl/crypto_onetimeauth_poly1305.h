/* NaCl's crypto_onetimeauth_poly1305. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_ONETIMEAUTH_POLY1305_H
#define QKERN_CRYPTO_ONETIMEAUTH_POLY1305_H

#include "qkern_verdict.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A key authenticates one message only. */
int qk_nacl_onetimeauth(unsigned char *a, const unsigned char *m, unsigned long long mlen, const unsigned char *k);
QK_VERDICT
int qk_nacl_onetimeauth_verify(const unsigned char *a, const unsigned char *m, unsigned long long mlen,
                               const unsigned char *k);

#ifdef __cplusplus
}
#endif

#define crypto_onetimeauth_poly1305 qk_nacl_onetimeauth
#define crypto_onetimeauth_poly1305_verify qk_nacl_onetimeauth_verify
#define crypto_onetimeauth_poly1305_BYTES 16
#define crypto_onetimeauth_poly1305_KEYBYTES 32

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

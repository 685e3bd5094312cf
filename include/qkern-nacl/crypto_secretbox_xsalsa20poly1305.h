/* NaCl's crypto_secretbox_xsalsa20poly1305. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_SECRETBOX_XSALSA20POLY1305_H
#define QKERN_CRYPTO_SECRETBOX_XSALSA20POLY1305_H

#include "qkern_verdict.h"

#ifdef __cplusplus
extern "C" {
#endif

/* m begins with 32 zero bytes and c with 16, and both lengths count them. */
int qk_nacl_secretbox(unsigned char *c, const unsigned char *m, unsigned long long mlen, const unsigned char *n,
                      const unsigned char *k);
QK_VERDICT
int qk_nacl_secretbox_open(unsigned char *m, const unsigned char *c, unsigned long long clen, const unsigned char *n,
                           const unsigned char *k);

#ifdef __cplusplus
}
#endif

#define crypto_secretbox_xsalsa20poly1305 qk_nacl_secretbox
#define crypto_secretbox_xsalsa20poly1305_open qk_nacl_secretbox_open
#define crypto_secretbox_xsalsa20poly1305_KEYBYTES 32
#define crypto_secretbox_xsalsa20poly1305_NONCEBYTES 24
#define crypto_secretbox_xsalsa20poly1305_ZEROBYTES 32
#define crypto_secretbox_xsalsa20poly1305_BOXZEROBYTES 16

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

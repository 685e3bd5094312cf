/* NaCl's crypto_box_curve25519xsalsa20poly1305. qkern_nacl.h has the rules. */
#ifndef QKERN_CRYPTO_BOX_CURVE25519XSALSA20POLY1305_H
#define QKERN_CRYPTO_BOX_CURVE25519XSALSA20POLY1305_H

#include "qkern_verdict.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Padded like crypto_secretbox. A public key of small order is refused. */
int qk_nacl_box_keypair(unsigned char *pk, unsigned char *sk);
int qk_nacl_box(unsigned char *c, const unsigned char *m, unsigned long long mlen, const unsigned char *n,
                const unsigned char *pk, const unsigned char *sk);
QK_VERDICT
int qk_nacl_box_open(unsigned char *m, const unsigned char *c, unsigned long long clen, const unsigned char *n,
                     const unsigned char *pk, const unsigned char *sk);
int qk_nacl_box_beforenm(unsigned char *k, const unsigned char *pk, const unsigned char *sk);
int qk_nacl_box_afternm(unsigned char *c, const unsigned char *m, unsigned long long mlen, const unsigned char *n,
                        const unsigned char *k);
QK_VERDICT
int qk_nacl_box_open_afternm(unsigned char *m, const unsigned char *c, unsigned long long clen, const unsigned char *n,
                             const unsigned char *k);

#ifdef __cplusplus
}
#endif

#define crypto_box_curve25519xsalsa20poly1305 qk_nacl_box
#define crypto_box_curve25519xsalsa20poly1305_open qk_nacl_box_open
#define crypto_box_curve25519xsalsa20poly1305_keypair qk_nacl_box_keypair
#define crypto_box_curve25519xsalsa20poly1305_beforenm qk_nacl_box_beforenm
#define crypto_box_curve25519xsalsa20poly1305_afternm qk_nacl_box_afternm
#define crypto_box_curve25519xsalsa20poly1305_open_afternm qk_nacl_box_open_afternm
#define crypto_box_curve25519xsalsa20poly1305_PUBLICKEYBYTES 32
#define crypto_box_curve25519xsalsa20poly1305_SECRETKEYBYTES 32
#define crypto_box_curve25519xsalsa20poly1305_BEFORENMBYTES 32
#define crypto_box_curve25519xsalsa20poly1305_NONCEBYTES 24
#define crypto_box_curve25519xsalsa20poly1305_ZEROBYTES 32
#define crypto_box_curve25519xsalsa20poly1305_BOXZEROBYTES 16

#ifndef QK_NACL_STRICT
#include "qkern_nacl.h"
#endif

#endif

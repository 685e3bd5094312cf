/* NaCl's C interface, over qkern. Link with -lqkern-nacl -lqkern, and see docs/nacl.md.
 *
 * NaCl's names are macros for functions named qk_nacl_*, so another file of the same program may use libsodium.
 * A result is 0, or -1 for a failed check or a refusal. A message and its output are the same buffer or do not overlap.
 */
#ifndef QKERN_NACL_H
#define QKERN_NACL_H

#ifdef __cplusplus
extern "C" {
#endif

/* Yours to define, if you use crypto_box or crypto_sign. It must not return without len secret random bytes. */
void randombytes(unsigned char *out, unsigned long long len);

/* m begins with 32 zero bytes and c with 16, and both lengths count them. */
int qk_nacl_secretbox(unsigned char *c, const unsigned char *m, unsigned long long mlen, const unsigned char *n,
                      const unsigned char *k);
int qk_nacl_secretbox_open(unsigned char *m, const unsigned char *c, unsigned long long clen, const unsigned char *n,
                           const unsigned char *k);
#define crypto_secretbox_xsalsa20poly1305 qk_nacl_secretbox
#define crypto_secretbox_xsalsa20poly1305_open qk_nacl_secretbox_open
#define crypto_secretbox_xsalsa20poly1305_KEYBYTES 32
#define crypto_secretbox_xsalsa20poly1305_NONCEBYTES 24
#define crypto_secretbox_xsalsa20poly1305_ZEROBYTES 32
#define crypto_secretbox_xsalsa20poly1305_BOXZEROBYTES 16
#define crypto_secretbox crypto_secretbox_xsalsa20poly1305
#define crypto_secretbox_open crypto_secretbox_xsalsa20poly1305_open
#define crypto_secretbox_KEYBYTES crypto_secretbox_xsalsa20poly1305_KEYBYTES
#define crypto_secretbox_NONCEBYTES crypto_secretbox_xsalsa20poly1305_NONCEBYTES
#define crypto_secretbox_ZEROBYTES crypto_secretbox_xsalsa20poly1305_ZEROBYTES
#define crypto_secretbox_BOXZEROBYTES crypto_secretbox_xsalsa20poly1305_BOXZEROBYTES
#define crypto_secretbox_PRIMITIVE "xsalsa20poly1305"
#define crypto_secretbox_IMPLEMENTATION "crypto_secretbox/xsalsa20poly1305/qkern"
#define crypto_secretbox_VERSION "-"

/* Padded like crypto_secretbox. A public key of small order is refused. */
int qk_nacl_box_keypair(unsigned char *pk, unsigned char *sk);
int qk_nacl_box(unsigned char *c, const unsigned char *m, unsigned long long mlen, const unsigned char *n,
                const unsigned char *pk, const unsigned char *sk);
int qk_nacl_box_open(unsigned char *m, const unsigned char *c, unsigned long long clen, const unsigned char *n,
                     const unsigned char *pk, const unsigned char *sk);
int qk_nacl_box_beforenm(unsigned char *k, const unsigned char *pk, const unsigned char *sk);
int qk_nacl_box_afternm(unsigned char *c, const unsigned char *m, unsigned long long mlen, const unsigned char *n,
                        const unsigned char *k);
int qk_nacl_box_open_afternm(unsigned char *m, const unsigned char *c, unsigned long long clen, const unsigned char *n,
                             const unsigned char *k);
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
#define crypto_box crypto_box_curve25519xsalsa20poly1305
#define crypto_box_open crypto_box_curve25519xsalsa20poly1305_open
#define crypto_box_keypair crypto_box_curve25519xsalsa20poly1305_keypair
#define crypto_box_beforenm crypto_box_curve25519xsalsa20poly1305_beforenm
#define crypto_box_afternm crypto_box_curve25519xsalsa20poly1305_afternm
#define crypto_box_open_afternm crypto_box_curve25519xsalsa20poly1305_open_afternm
#define crypto_box_PUBLICKEYBYTES crypto_box_curve25519xsalsa20poly1305_PUBLICKEYBYTES
#define crypto_box_SECRETKEYBYTES crypto_box_curve25519xsalsa20poly1305_SECRETKEYBYTES
#define crypto_box_BEFORENMBYTES crypto_box_curve25519xsalsa20poly1305_BEFORENMBYTES
#define crypto_box_NONCEBYTES crypto_box_curve25519xsalsa20poly1305_NONCEBYTES
#define crypto_box_ZEROBYTES crypto_box_curve25519xsalsa20poly1305_ZEROBYTES
#define crypto_box_BOXZEROBYTES crypto_box_curve25519xsalsa20poly1305_BOXZEROBYTES
#define crypto_box_PRIMITIVE "curve25519xsalsa20poly1305"
#define crypto_box_IMPLEMENTATION "crypto_box/curve25519xsalsa20poly1305/qkern"
#define crypto_box_VERSION "-"

/* The keystream, and a message XOR the keystream. */
int qk_nacl_stream_xsalsa20(unsigned char *c, unsigned long long clen, const unsigned char *n, const unsigned char *k);
int qk_nacl_stream_xsalsa20_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                                const unsigned char *n, const unsigned char *k);
#define crypto_stream_xsalsa20 qk_nacl_stream_xsalsa20
#define crypto_stream_xsalsa20_xor qk_nacl_stream_xsalsa20_xor
#define crypto_stream_xsalsa20_KEYBYTES 32
#define crypto_stream_xsalsa20_NONCEBYTES 24
#define crypto_stream crypto_stream_xsalsa20
#define crypto_stream_xor crypto_stream_xsalsa20_xor
#define crypto_stream_KEYBYTES crypto_stream_xsalsa20_KEYBYTES
#define crypto_stream_NONCEBYTES crypto_stream_xsalsa20_NONCEBYTES
#define crypto_stream_PRIMITIVE "xsalsa20"
#define crypto_stream_IMPLEMENTATION "crypto_stream/xsalsa20/qkern"
#define crypto_stream_VERSION "-"

int qk_nacl_stream_salsa20(unsigned char *c, unsigned long long clen, const unsigned char *n, const unsigned char *k);
int qk_nacl_stream_salsa20_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                               const unsigned char *n, const unsigned char *k);
#define crypto_stream_salsa20 qk_nacl_stream_salsa20
#define crypto_stream_salsa20_xor qk_nacl_stream_salsa20_xor
#define crypto_stream_salsa20_KEYBYTES 32
#define crypto_stream_salsa20_NONCEBYTES 8

int qk_nacl_stream_salsa2012(unsigned char *c, unsigned long long clen, const unsigned char *n, const unsigned char *k);
int qk_nacl_stream_salsa2012_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                                 const unsigned char *n, const unsigned char *k);
#define crypto_stream_salsa2012 qk_nacl_stream_salsa2012
#define crypto_stream_salsa2012_xor qk_nacl_stream_salsa2012_xor
#define crypto_stream_salsa2012_KEYBYTES 32
#define crypto_stream_salsa2012_NONCEBYTES 8

int qk_nacl_stream_salsa208(unsigned char *c, unsigned long long clen, const unsigned char *n, const unsigned char *k);
int qk_nacl_stream_salsa208_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                                const unsigned char *n, const unsigned char *k);
#define crypto_stream_salsa208 qk_nacl_stream_salsa208
#define crypto_stream_salsa208_xor qk_nacl_stream_salsa208_xor
#define crypto_stream_salsa208_KEYBYTES 32
#define crypto_stream_salsa208_NONCEBYTES 8

int qk_nacl_stream_chacha20(unsigned char *c, unsigned long long clen, const unsigned char *n, const unsigned char *k);
int qk_nacl_stream_chacha20_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                                const unsigned char *n, const unsigned char *k);
#define crypto_stream_chacha20 qk_nacl_stream_chacha20
#define crypto_stream_chacha20_xor qk_nacl_stream_chacha20_xor
#define crypto_stream_chacha20_KEYBYTES 32
#define crypto_stream_chacha20_NONCEBYTES 8

/* A key authenticates one message only. */
int qk_nacl_onetimeauth(unsigned char *a, const unsigned char *m, unsigned long long mlen, const unsigned char *k);
int qk_nacl_onetimeauth_verify(const unsigned char *a, const unsigned char *m, unsigned long long mlen,
                               const unsigned char *k);
#define crypto_onetimeauth_poly1305 qk_nacl_onetimeauth
#define crypto_onetimeauth_poly1305_verify qk_nacl_onetimeauth_verify
#define crypto_onetimeauth_poly1305_BYTES 16
#define crypto_onetimeauth_poly1305_KEYBYTES 32
#define crypto_onetimeauth crypto_onetimeauth_poly1305
#define crypto_onetimeauth_verify crypto_onetimeauth_poly1305_verify
#define crypto_onetimeauth_BYTES crypto_onetimeauth_poly1305_BYTES
#define crypto_onetimeauth_KEYBYTES crypto_onetimeauth_poly1305_KEYBYTES
#define crypto_onetimeauth_PRIMITIVE "poly1305"
#define crypto_onetimeauth_IMPLEMENTATION "crypto_onetimeauth/poly1305/qkern"
#define crypto_onetimeauth_VERSION "-"

/* q = n p. The result is -1, with q all zero, if p has small order. */
int qk_nacl_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p);
int qk_nacl_scalarmult_base(unsigned char *q, const unsigned char *n);
#define crypto_scalarmult_curve25519 qk_nacl_scalarmult
#define crypto_scalarmult_curve25519_base qk_nacl_scalarmult_base
#define crypto_scalarmult_curve25519_BYTES 32
#define crypto_scalarmult_curve25519_SCALARBYTES 32
#define crypto_scalarmult crypto_scalarmult_curve25519
#define crypto_scalarmult_base crypto_scalarmult_curve25519_base
#define crypto_scalarmult_BYTES crypto_scalarmult_curve25519_BYTES
#define crypto_scalarmult_SCALARBYTES crypto_scalarmult_curve25519_SCALARBYTES
#define crypto_scalarmult_PRIMITIVE "curve25519"
#define crypto_scalarmult_IMPLEMENTATION "crypto_scalarmult/curve25519/qkern"
#define crypto_scalarmult_VERSION "-"

/* sm is the signature, then m; they may overlap in any way. A failed check zeroes *mlen and smlen - 64 bytes of m. */
int qk_nacl_sign_keypair(unsigned char *pk, unsigned char *sk);
int qk_nacl_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m, unsigned long long mlen,
                 const unsigned char *sk);
int qk_nacl_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm, unsigned long long smlen,
                      const unsigned char *pk);
#define crypto_sign_ed25519 qk_nacl_sign
#define crypto_sign_ed25519_open qk_nacl_sign_open
#define crypto_sign_ed25519_keypair qk_nacl_sign_keypair
#define crypto_sign_ed25519_BYTES 64
#define crypto_sign_ed25519_PUBLICKEYBYTES 32
#define crypto_sign_ed25519_SECRETKEYBYTES 64
#define crypto_sign crypto_sign_ed25519
#define crypto_sign_open crypto_sign_ed25519_open
#define crypto_sign_keypair crypto_sign_ed25519_keypair
#define crypto_sign_BYTES crypto_sign_ed25519_BYTES
#define crypto_sign_PUBLICKEYBYTES crypto_sign_ed25519_PUBLICKEYBYTES
#define crypto_sign_SECRETKEYBYTES crypto_sign_ed25519_SECRETKEYBYTES
#define crypto_sign_PRIMITIVE "ed25519"
#define crypto_sign_IMPLEMENTATION "crypto_sign/ed25519/qkern"
#define crypto_sign_VERSION "-"

int qk_nacl_hash_sha512(unsigned char *h, const unsigned char *m, unsigned long long mlen);
#define crypto_hash_sha512 qk_nacl_hash_sha512
#define crypto_hash_sha512_BYTES 64
#define crypto_hash crypto_hash_sha512
#define crypto_hash_BYTES crypto_hash_sha512_BYTES
#define crypto_hash_PRIMITIVE "sha512"
#define crypto_hash_IMPLEMENTATION "crypto_hash/sha512/qkern"
#define crypto_hash_VERSION "-"

int qk_nacl_hash_sha256(unsigned char *h, const unsigned char *m, unsigned long long mlen);
#define crypto_hash_sha256 qk_nacl_hash_sha256
#define crypto_hash_sha256_BYTES 32

/* 0 if x and y are equal, in constant time. */
int qk_nacl_verify_16(const unsigned char *x, const unsigned char *y);
#define crypto_verify_16 qk_nacl_verify_16
#define crypto_verify_16_BYTES 16
int qk_nacl_verify_32(const unsigned char *x, const unsigned char *y);
#define crypto_verify_32 qk_nacl_verify_32
#define crypto_verify_32_BYTES 32

#ifdef __cplusplus
}
#endif

#endif

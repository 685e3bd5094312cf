/* Puts one family of NaCl-shaped functions through fixed inputs and prints what comes out, under the heading "= NAME".
 * Two libraries agree if they print the same. A line that begins with FAIL is wrong whoever prints it. */
#ifndef EXERCISE_H
#define EXERCISE_H

#include <stdio.h>

typedef unsigned char byte;
typedef unsigned long long length;

typedef int keypair_call(byte *, byte *);
typedef int cipher_call(byte *, const byte *, length, const byte *, const byte *);
typedef int box_call(byte *, const byte *, length, const byte *, const byte *, const byte *);
typedef int agree_call(byte *, const byte *, const byte *);
typedef int sign_call(byte *, length *, const byte *, length, const byte *);
typedef int encrypt_call(byte *, length *, const byte *, length, const byte *, length, const byte *, const byte *,
                         const byte *);
typedef int decrypt_call(byte *, length *, byte *, const byte *, length, const byte *, length, const byte *,
                         const byte *);

/* Seeded bytes, which also serve as randombytes. */
void draw(byte *out, length len);

/* Whether to ask, in silence, for what libsodium does not promise: an output on top of a key or a nonce, as SUPERCOP
 * demands, and the refusal of a length that size_t cannot hold. */
extern int strict;

void heading(const char *name);
void exercise_stream(int (*stream)(byte *, length, const byte *, const byte *), cipher_call *mask, size_t noncelen);
void exercise_secretbox(cipher_call *seal, cipher_call *unseal);
void exercise_box(keypair_call *keypair, box_call *seal, box_call *unseal, agree_call *before);
void exercise_onetimeauth(int (*mac)(byte *, const byte *, length, const byte *),
                          int (*verify)(const byte *, const byte *, length, const byte *));
void exercise_scalarmult(agree_call *multiply, int (*base)(byte *, const byte *));
void exercise_sign(keypair_call *keypair, sign_call *sign, sign_call *unsign);
void exercise_hash(int (*hash)(byte *, const byte *, length), size_t size);
void exercise_verify(int (*verify)(const byte *, const byte *), size_t size);
void exercise_aead(encrypt_call *encrypt, decrypt_call *decrypt);

/* Each takes a family's name, such as crypto_box, and finds its functions and constants by their suffixes. */
#define SIZE(constant) printf("constant %d\n", (int)(constant))
#define EXERCISE_stream(f)                                                                                             \
    heading(#f), SIZE(f##_KEYBYTES), SIZE(f##_NONCEBYTES), exercise_stream(f, f##_xor, f##_NONCEBYTES)
#define EXERCISE_secretbox(f)                                                                                          \
    heading(#f), SIZE(f##_KEYBYTES), SIZE(f##_NONCEBYTES), SIZE(f##_ZEROBYTES), SIZE(f##_BOXZEROBYTES),                \
        exercise_secretbox(f, f##_open)
#define EXERCISE_box(f)                                                                                                \
    heading(#f), SIZE(f##_PUBLICKEYBYTES), SIZE(f##_SECRETKEYBYTES), SIZE(f##_BEFORENMBYTES), SIZE(f##_NONCEBYTES),    \
        SIZE(f##_ZEROBYTES), SIZE(f##_BOXZEROBYTES), exercise_box(f##_keypair, f, f##_open, f##_beforenm),             \
        exercise_secretbox(f##_afternm, f##_open_afternm)
#define EXERCISE_onetimeauth(f) heading(#f), SIZE(f##_BYTES), SIZE(f##_KEYBYTES), exercise_onetimeauth(f, f##_verify)
#define EXERCISE_scalarmult(f) heading(#f), SIZE(f##_BYTES), SIZE(f##_SCALARBYTES), exercise_scalarmult(f, f##_base)
#define EXERCISE_sign(f)                                                                                               \
    heading(#f), SIZE(f##_BYTES), SIZE(f##_PUBLICKEYBYTES), SIZE(f##_SECRETKEYBYTES),                                  \
        exercise_sign(f##_keypair, f, f##_open)
#define EXERCISE_hash(f) heading(#f), SIZE(f##_BYTES), exercise_hash(f, f##_BYTES)
#define EXERCISE_verify(f) heading(#f), SIZE(f##_BYTES), exercise_verify(f, f##_BYTES)
#define EXERCISE_aead(f)                                                                                               \
    heading(#f), SIZE(f##_KEYBYTES), SIZE(f##_NSECBYTES), SIZE(f##_NPUBBYTES), SIZE(f##_ABYTES),                       \
        exercise_aead(f##_encrypt, f##_decrypt)

#endif

/* The public functions that have one form, in tables, so that a test is written once for all of them. */
#ifndef FAMILIES_H
#define FAMILIES_H

#include "harness.h"

typedef int stream_function(uint8_t *out, const uint8_t *in, size_t len, const uint8_t *nonce, uint64_t counter,
                            const uint8_t *key);
typedef int bare_function(uint8_t *out, size_t len, const uint8_t *nonce, uint64_t counter, const uint8_t *key);
typedef int seal_function(uint8_t *c, uint8_t *tag, const uint8_t *m, size_t len, const uint8_t *ad, size_t adlen,
                          const uint8_t *nonce, const uint8_t *key);
typedef int open_function(uint8_t *m, const uint8_t *c, size_t len, const uint8_t *tag, const uint8_t *ad,
                          size_t adlen, const uint8_t *nonce, const uint8_t *key);

typedef struct {
    const char *name;
    stream_function *xor;
    bare_function *bare;
    size_t nonce_bytes;
    uint64_t last_block;
} stream;

typedef struct {
    const char *name;
    seal_function *seal;
    open_function *open;
    size_t nonce_bytes;
    int has_ad;
    uint64_t longest;
} box;

/* HMAC and HKDF with one hash. */
typedef struct {
    const char *name;
    size_t bytes;
    void (*mac)(uint8_t *tag, const uint8_t *m, size_t len, const uint8_t *key, size_t keylen);
    int (*verify)(const uint8_t *tag, const uint8_t *m, size_t len, const uint8_t *key, size_t keylen);
    void (*in_two_pieces)(uint8_t *tag, const uint8_t *m, size_t cut, size_t len, const uint8_t *key, size_t keylen);
    int (*derive)(uint8_t *out, size_t outlen, const uint8_t *secret, size_t secretlen, const uint8_t *salt,
                  size_t saltlen, const uint8_t *info, size_t infolen);
} keyed_hash;

extern const keyed_hash keyed_hashes[2];

enum { SALSA20, SALSA12, SALSA8, XSALSA20, CHACHA20, CHACHA12, CHACHA8, XCHACHA20, CHACHA20_IETF, STREAMS };
enum { SECRETBOX, CHACHA20POLY1305, XCHACHA20POLY1305, HASHSTREAM_SIV, HASHSTREAM_GA_SIV, BOXES };

/* Every key has 32 bytes. */
extern const stream streams[STREAMS];
extern const box boxes[BOXES];

#endif

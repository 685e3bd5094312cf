/* Hashstream: a pseudorandom function from any input and a nonce to an output of any length. After T. Krovetz, "The
 * Definition and Software Performance of Hashstream, a Fast Length-Flexible PRF", Cryptography 2(4):31, 2018.
 * docs/hashstream.md has the usage limits. The hs_ calls are Hashstream/PC, made of Poly1305 and ChaCha20, with a
 * 12-byte nonce. Hashstream/GA follows them.
 *
 * Below, H(x, n) is the output for the input x and the nonce n. The rules at the top of qkern.h hold here too.
 *
 * A context stores a nonce, zero at first. A call that sends stores the nonce it is given; given NULL, it adds 1 to
 * the last eight stored bytes, as a big-endian number, and uses that. A refused call does not change the context.
 */
#ifndef HASHSTREAM_H
#define HASHSTREAM_H

#include <stddef.h>
#include <stdint.h>

/* To drop the result of a check draws a warning, unless it is cast to void. GCC's own attribute would ignore that. */
#ifndef QK_VERDICT
#if defined __clang__
#define QK_VERDICT __attribute__ ((__warn_unused_result__))
#elif defined __GNUC__ && __GNUC__ >= 11 && (!defined __cplusplus || __cplusplus >= 201103L)
#define QK_VERDICT __extension__ [[__nodiscard__]]
#else
#define QK_VERDICT
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* 800 secret bytes: wipe them after use. The members are private. Calls change a context, so threads cannot share one.
 * It may be copied within a process, but two copies that both count will use the same nonces. */
typedef struct {
    uint64_t powers[92];
    uint8_t stream_key[32];
    uint8_t hash[16];
    uint8_t nonce[12];
    uint8_t reserved[4];
} hs_ctx;

/* Sets up a context from 32 or 48 random bytes, and refuses any other key. */
int hs_init(hs_ctx *ctx, const uint8_t *key, size_t keylen);

/* The 12 bytes of the stored nonce, which the receiver needs. They change with the next call that sends. */
const uint8_t *hs_last_nonce(const hs_ctx *ctx);

/* Four constructions. GIVE EACH ITS OWN KEY. None changes the hash in the context. Those that receive (hs_decrypt,
 * hs_mac_verify, hs_siv_open) refuse a NULL nonce and leave the stored one alone. A stream has 2^38 bytes, and a
 * request for more is refused. */

/* Encryption without integrity: c = m XOR H("", nonce). A nonce must never repeat. */
int hs_encrypt(hs_ctx *ctx, uint8_t *c, const uint8_t *m, size_t len, const uint8_t *nonce);
int hs_decrypt(hs_ctx *ctx, uint8_t *m, const uint8_t *c, size_t len, const uint8_t *nonce);

/* A MAC: the first taglen bytes of H(m, nonce). Take 16; fewer than 8 are refused. A cut tag is a valid shorter tag,
 * so the verifier must fix taglen itself. A nonce may repeat. */
int hs_mac(hs_ctx *ctx, uint8_t *tag, size_t taglen, const uint8_t *m, size_t len, const uint8_t *nonce);
QK_VERDICT
int hs_mac_verify(hs_ctx *ctx, const uint8_t *tag, size_t taglen, const uint8_t *m, size_t len, const uint8_t *nonce);

/* Authenticated encryption of up to 2^38 - 64 bytes, where a repeated nonce shows only whether ad and m repeated too.
 * A failed hs_siv_open puts the ciphertext back if m is c, and otherwise zeroes m. */
int hs_siv_seal(hs_ctx *ctx, uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                const uint8_t *ad, size_t adlen, const uint8_t *nonce);
QK_VERDICT
int hs_siv_open(hs_ctx *ctx, uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                const uint8_t *ad, size_t adlen, const uint8_t *nonce);

/* A generator seeded by the key: steps the nonce and writes the start of H(x, nonce), where x is the last input of
 * hs_hash, or empty. It has no forward secrecy, and a forked process repeats its parent's output. */
int hs_random(hs_ctx *ctx, uint8_t *out, size_t len);

/* The paper's seven calls. Their buffers may overlap in any way, and a pointer that one returns may be passed to the
 * next. A negative inbytes or outbytes is refused, with NULL. */

/* Takes the first 48 bytes of a long key, and stretches the first 32 of a shorter one. A key that is NULL or has
 * keybytes <= 0 selects a PUBLIC key, which gives no security. Prefer hs_init. */
void hs_ctx_init(hs_ctx *ctx, const unsigned char *key, int keybytes);

/* Replaces the hash in the context by that of `in`, and returns it. The hash is secret and is NOT A MAC. */
unsigned char *hs_hash(hs_ctx *ctx, const unsigned char *in, int inbytes);

/* Stores or steps the nonce, XORs the start of H(last input hashed, nonce) into out, and returns the stored nonce. */
unsigned char *hs_stream(hs_ctx *ctx, const unsigned char *nonce, unsigned char *out, int outbytes);

/* hs_hash, then hs_stream. */
unsigned char *hs_hashstream(hs_ctx *ctx, const unsigned char *nonce, const unsigned char *in, int inbytes,
                             unsigned char *out, int outbytes);

int hs_nonce_nbytes(void);
int hs_hash_nbytes(void);
int hs_ctx_nbytes(void);

/* Hashstream/GA, made of GHASH and AES-128. Each call is as its namesake above, but a nonce has 16 bytes, a stream has
 * 2^36, and a key has 16 or 32 where those have 32 or 48.
 *
 * 3904 secret bytes. They include the key derived from the first 15 bytes of the last nonce used, so a call is quicker
 * if only the last byte is new, and calls that receive write to the context too. */
typedef struct {
    uint64_t powers[128];
    uint64_t stream_key[176];
    uint64_t derived_key[176];
    uint8_t derived_from[16];
    uint8_t hash[16];
    uint8_t nonce[16];
    uint8_t reserved[16];
} hsga_ctx;

int hsga_init(hsga_ctx *ctx, const uint8_t *key, size_t keylen);
const uint8_t *hsga_last_nonce(const hsga_ctx *ctx);
int hsga_encrypt(hsga_ctx *ctx, uint8_t *c, const uint8_t *m, size_t len, const uint8_t *nonce);
int hsga_decrypt(hsga_ctx *ctx, uint8_t *m, const uint8_t *c, size_t len, const uint8_t *nonce);
int hsga_mac(hsga_ctx *ctx, uint8_t *tag, size_t taglen, const uint8_t *m, size_t len, const uint8_t *nonce);
QK_VERDICT
int hsga_mac_verify(hsga_ctx *ctx, const uint8_t *tag, size_t taglen, const uint8_t *m, size_t len,
                    const uint8_t *nonce);
int hsga_siv_seal(hsga_ctx *ctx, uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                  const uint8_t *ad, size_t adlen, const uint8_t *nonce);
QK_VERDICT
int hsga_siv_open(hsga_ctx *ctx, uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                  const uint8_t *ad, size_t adlen, const uint8_t *nonce);
int hsga_random(hsga_ctx *ctx, uint8_t *out, size_t len);

void hsga_ctx_init(hsga_ctx *ctx, const unsigned char *key, int keybytes);
unsigned char *hsga_hash(hsga_ctx *ctx, const unsigned char *in, int inbytes);
unsigned char *hsga_stream(hsga_ctx *ctx, const unsigned char *nonce, unsigned char *out, int outbytes);
unsigned char *hsga_hashstream(hsga_ctx *ctx, const unsigned char *nonce, const unsigned char *in, int inbytes,
                               unsigned char *out, int outbytes);
int hsga_nonce_nbytes(void);
int hsga_hash_nbytes(void);
int hsga_ctx_nbytes(void);

/* Define HASHSTREAM_GA before the first include of this file, and the hs_ names mean Hashstream/GA. */
#ifdef HASHSTREAM_GA
#define hs_ctx hsga_ctx
#define hs_init hsga_init
#define hs_last_nonce hsga_last_nonce
#define hs_encrypt hsga_encrypt
#define hs_decrypt hsga_decrypt
#define hs_mac hsga_mac
#define hs_mac_verify hsga_mac_verify
#define hs_siv_seal hsga_siv_seal
#define hs_siv_open hsga_siv_open
#define hs_random hsga_random
#define hs_ctx_init hsga_ctx_init
#define hs_hash hsga_hash
#define hs_stream hsga_stream
#define hs_hashstream hsga_hashstream
#define hs_nonce_nbytes hsga_nonce_nbytes
#define hs_hash_nbytes hsga_hash_nbytes
#define hs_ctx_nbytes hsga_ctx_nbytes
#endif

#ifdef __cplusplus
}
#endif

#endif

/* qkern: stream ciphers, Poly1305, authenticated encryption, hashes, key exchange and signatures. Results equal
 * libsodium's wherever it has the function.
 *
 * For every function here:
 * - Nothing is allocated and nothing needs setting up. Any thread may call, each with its own states.
 * - A pointer to bytes may have any alignment, and may be NULL when its length is 0.
 * - A message and its output are the same buffer or do not overlap; partial overlap is refused. It is also refused if
 *   that output overlaps the associated data, or a tag that the call writes. Keys and nonces may lie anywhere.
 * - An int result is 0, or -1 for a refusal or a failed check. A refusal writes nothing.
 * - A failed check leaves no plaintext: in place the ciphertext is still there, and otherwise the output is untouched
 *   or zero.
 * - No branch or address depends on a key or a message, unless the function says so, as those that verify signatures
 *   do. Lengths, nonces and counters are public.
 */
#ifndef QKERN_H
#define QKERN_H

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

#define QK_VERSION "0.1.0"

/* The kernels in use on this CPU: "neon", "avx2" or "ref". */
const char *qk_backend(void);

/* That name, and then each further CPU feature in use, such as "avx2 aes vaes sha avx512". The list may grow. */
const char *qk_features(void);

/* Zeroes len bytes, even if the compiler sees that they are never read again. */
void qk_wipe(void *p, size_t len);

/* 0 if the len bytes at a and b are equal, otherwise -1, in a time that depends on len alone. */
QK_VERDICT
int qk_verify(const uint8_t *a, const uint8_t *b, size_t len);

/* Stream ciphers: out = in XOR keystream, from the 64-byte block number `counter` on. They give no integrity.
 * Under one key, no block of a nonce may be used twice; only the 24-byte nonces are long enough to draw at random.
 * A call that needs a block past the last value of the counter is refused. */
int qk_salsa20_xor(uint8_t *out, const uint8_t *in, size_t len,
                   const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_salsa2012_xor(uint8_t *out, const uint8_t *in, size_t len,
                     const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_salsa208_xor(uint8_t *out, const uint8_t *in, size_t len,
                    const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_xsalsa20_xor(uint8_t *out, const uint8_t *in, size_t len,
                    const uint8_t nonce[24], uint64_t counter, const uint8_t key[32]);
int qk_chacha20_xor(uint8_t *out, const uint8_t *in, size_t len,
                    const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_chacha12_xor(uint8_t *out, const uint8_t *in, size_t len,
                    const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_chacha8_xor(uint8_t *out, const uint8_t *in, size_t len,
                   const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_xchacha20_xor(uint8_t *out, const uint8_t *in, size_t len,
                     const uint8_t nonce[24], uint64_t counter, const uint8_t key[32]);
/* The ChaCha20 of RFC 8439. */
int qk_chacha20_ietf_xor(uint8_t *out, const uint8_t *in, size_t len,
                         const uint8_t nonce[12], uint32_t counter, const uint8_t key[32]);

/* The bare keystream of each of those. */
int qk_salsa20_stream(uint8_t *out, size_t len, const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_salsa2012_stream(uint8_t *out, size_t len, const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_salsa208_stream(uint8_t *out, size_t len, const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_xsalsa20_stream(uint8_t *out, size_t len, const uint8_t nonce[24], uint64_t counter, const uint8_t key[32]);
int qk_chacha20_stream(uint8_t *out, size_t len, const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_chacha12_stream(uint8_t *out, size_t len, const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_chacha8_stream(uint8_t *out, size_t len, const uint8_t nonce[8], uint64_t counter, const uint8_t key[32]);
int qk_xchacha20_stream(uint8_t *out, size_t len, const uint8_t nonce[24], uint64_t counter, const uint8_t key[32]);
int qk_chacha20_ietf_stream(uint8_t *out, size_t len, const uint8_t nonce[12], uint32_t counter, const uint8_t key[32]);

/* The cores that make XSalsa20's and XChaCha20's subkeys from the first 16 bytes of a nonce. out may overlap either. */
void qk_hsalsa20(uint8_t out[32], const uint8_t in[16], const uint8_t key[32]);
void qk_hchacha20(uint8_t out[32], const uint8_t in[16], const uint8_t key[32]);

/* Poly1305. A key authenticates one message only: two tags under it allow forgeries. */
void qk_poly1305(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32]);
QK_VERDICT
int qk_poly1305_verify(const uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32]);

/* 1024 secret bytes, which may be copied within a process. The members are private. */
typedef struct {
    uint64_t powers[92];
    uint32_t sum[5];
    uint32_t waiting;
    uint8_t pad[16];
    uint8_t buffer[128];
    uint8_t reserved[120];
} qk_poly1305_state;

/* The same tag for a message that comes in pieces of any length. qk_poly1305_final wipes the state. */
void qk_poly1305_init(qk_poly1305_state *state, const uint8_t key[32]);
void qk_poly1305_update(qk_poly1305_state *state, const uint8_t *m, size_t len);
void qk_poly1305_final(qk_poly1305_state *state, uint8_t tag[16]);

/* NaCl's secretbox, XSalsa20 with Poly1305. c is as long as m; NaCl's combined form is the tag, then c.
 * A nonce must not repeat under a key, and may be random.
 * With m NULL, each function that opens a secretbox or an AEAD only checks the tag. */
int qk_secretbox(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                 const uint8_t nonce[24], const uint8_t key[32]);
QK_VERDICT
int qk_secretbox_open(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                      const uint8_t nonce[24], const uint8_t key[32]);

/* libsodium's combined form: a box is the tag, then the ciphertext, len + 16 bytes. box and m may overlap in any way. */
int qk_secretbox_easy(uint8_t *box, const uint8_t *m, size_t len, const uint8_t nonce[24], const uint8_t key[32]);
QK_VERDICT
int qk_secretbox_open_easy(uint8_t *m, const uint8_t *box, size_t boxlen, const uint8_t nonce[24],
                           const uint8_t key[32]);

/* The AEAD of RFC 8439. The tag also covers ad, which is not encrypted; the combined form is c, then the tag.
 * A nonce must not repeat under a key: count. A message of more than 2^38 - 64 bytes is refused. */
int qk_chacha20poly1305_encrypt(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                                const uint8_t *ad, size_t adlen, const uint8_t nonce[12], const uint8_t key[32]);
QK_VERDICT
int qk_chacha20poly1305_decrypt(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                                const uint8_t *ad, size_t adlen, const uint8_t nonce[12], const uint8_t key[32]);

/* The same, with a nonce that is long enough to be random. */
int qk_xchacha20poly1305_encrypt(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len,
                                 const uint8_t *ad, size_t adlen, const uint8_t nonce[24], const uint8_t key[32]);
QK_VERDICT
int qk_xchacha20poly1305_decrypt(uint8_t *m, const uint8_t *c, size_t len, const uint8_t tag[16],
                                 const uint8_t *ad, size_t adlen, const uint8_t nonce[24], const uint8_t key[32]);

/* SHA-256. The digest may overlap the message. */
void qk_sha256(uint8_t digest[32], const uint8_t *m, size_t len);

/* 128 bytes, which may be copied to hash several messages with a common beginning. The members are private. */
typedef struct {
    uint32_t words[8];
    uint64_t length;
    uint8_t buffer[64];
    uint8_t reserved[24];
} qk_sha256_state;

/* The same digest for a message that comes in pieces of any length. qk_sha256_final wipes the state. */
void qk_sha256_init(qk_sha256_state *state);
void qk_sha256_update(qk_sha256_state *state, const uint8_t *m, size_t len);
void qk_sha256_final(qk_sha256_state *state, uint8_t digest[32]);

/* The digests of `count` messages of len bytes each, several at once. Messages and digests lie one after the other.
 * digests may be m if len is at least 32. Any other overlap is refused, and so is a total that size_t cannot hold. */
int qk_sha256_many(uint8_t *digests, const uint8_t *m, size_t len, size_t count);

/* SHA-512. out may overlap m. */
void qk_sha512(uint8_t out[64], const uint8_t *m, size_t len);

/* 384 bytes, as secret as the message, which may be copied within a process. The members are private. */
typedef struct {
    uint64_t words[8];
    uint8_t buffer[256];
    uint64_t length;
    uint8_t reserved[56];
} qk_sha512_state;

/* The same digest for a message that comes in pieces of any length. qk_sha512_final wipes the state. */
void qk_sha512_init(qk_sha512_state *state);
void qk_sha512_update(qk_sha512_state *state, const uint8_t *m, size_t len);
void qk_sha512_final(qk_sha512_state *state, uint8_t out[64]);

/* The HMAC of RFC 2104. A key has any length, and serves any number of messages. The tag may overlap the inputs. */
void qk_hmac_sha256(uint8_t tag[32], const uint8_t *m, size_t len, const uint8_t *key, size_t keylen);
QK_VERDICT
int qk_hmac_sha256_verify(const uint8_t tag[32], const uint8_t *m, size_t len, const uint8_t *key, size_t keylen);
void qk_hmac_sha512(uint8_t tag[64], const uint8_t *m, size_t len, const uint8_t *key, size_t keylen);
QK_VERDICT
int qk_hmac_sha512_verify(const uint8_t tag[64], const uint8_t *m, size_t len, const uint8_t *key, size_t keylen);

/* 256 and 768 secret bytes, which may be copied, so that a key is set up only once. The members are private. */
typedef struct {
    qk_sha256_state inner, outer;
} qk_hmac_sha256_state;
typedef struct {
    qk_sha512_state inner, outer;
} qk_hmac_sha512_state;

/* The same tags for a message that comes in pieces of any length. The _final functions wipe the state. */
void qk_hmac_sha256_init(qk_hmac_sha256_state *state, const uint8_t *key, size_t keylen);
void qk_hmac_sha256_update(qk_hmac_sha256_state *state, const uint8_t *m, size_t len);
void qk_hmac_sha256_final(qk_hmac_sha256_state *state, uint8_t tag[32]);
void qk_hmac_sha512_init(qk_hmac_sha512_state *state, const uint8_t *key, size_t keylen);
void qk_hmac_sha512_update(qk_hmac_sha512_state *state, const uint8_t *m, size_t len);
void qk_hmac_sha512_final(qk_hmac_sha512_state *state, uint8_t tag[64]);

/* The HKDF of RFC 5869: keys from a secret that need not be uniform, such as a result of X25519. `salt` and `info` may be
 * empty; each `info` gives unrelated keys. Refuses more than 255 digests of output, and an output that overlaps `info`. */
int qk_hkdf_sha256(uint8_t *out, size_t outlen, const uint8_t *secret, size_t secretlen,
                   const uint8_t *salt, size_t saltlen, const uint8_t *info, size_t infolen);
int qk_hkdf_sha512(uint8_t *out, size_t outlen, const uint8_t *secret, size_t secretlen,
                   const uint8_t *salt, size_t saltlen, const uint8_t *info, size_t infolen);

/* The X25519 key exchange of RFC 7748. A secret is any 32 random bytes, and qk_x25519_base gives its public key.
 * qk_x25519 fails, with `shared` all zero, if the peer's point has small order. Pass `shared` through HKDF for keys.
 * In these two, qk_box_key and Ed25519, an output may overlap any input. */
void qk_x25519_base(uint8_t pub[32], const uint8_t secret[32]);
QK_VERDICT
int qk_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]);

/* n exchanges, eight at once where the CPU can. Each array has 32 bytes for each. All are computed, and the call fails
 * if any result is all zero. `shared` may be `secrets` or `peers`. Any other overlap with it is refused, and so is a
 * total that size_t cannot hold. */
QK_VERDICT
int qk_x25519_many(uint8_t *shared, const uint8_t *secrets, const uint8_t *peers, size_t n);

/* NaCl's box is qk_secretbox under this key, which both sides get. It is refused where qk_x25519 fails. */
QK_VERDICT
int qk_box_key(uint8_t key[32], const uint8_t secret[32], const uint8_t peer[32]);

/* The Ed25519 signatures of RFC 8032. A seed is 32 random bytes, and `secret` is the seed, then the public key.
 * Keep those halves together: signing a message beside two different public keys gives the secret scalar away.
 * So does a message that changes during the call, which reads it twice. */
void qk_ed25519_keypair(uint8_t pub[32], uint8_t secret[64], const uint8_t seed[32]);
void qk_ed25519_sign(uint8_t sig[64], const uint8_t *m, size_t len, const uint8_t secret[64]);

/* Accepts what libsodium 1.0.18 accepts. Its time depends on all of its inputs, the message included. */
QK_VERDICT
int qk_ed25519_verify(const uint8_t sig[64], const uint8_t *m, size_t len, const uint8_t pub[32]);

/* The hash-based signatures SLH-DSA-SHA2-128s (small) and -128f (fast to make) of FIPS 205. A seed is 48 random bytes.
 * An output may overlap any input. A call takes up to 32 KiB of stack. */
#define QK_SLHDSA128S_BYTES 7856
#define QK_SLHDSA128F_BYTES 17088
void qk_slhdsa128s_keypair(uint8_t pub[32], uint8_t secret[64], const uint8_t seed[48]);
void qk_slhdsa128f_keypair(uint8_t pub[32], uint8_t secret[64], const uint8_t seed[48]);

/* The context says what a signature is for; it may be empty, and one of more than 255 bytes is refused. `random` is 16
 * fresh random bytes, or NULL for the deterministic signature. The time depends on a hash that verifiers see too. */
int qk_slhdsa128s_sign(uint8_t sig[QK_SLHDSA128S_BYTES], const uint8_t *m, size_t len,
                       const uint8_t *context, size_t contextlen, const uint8_t *random, const uint8_t secret[64]);
int qk_slhdsa128f_sign(uint8_t sig[QK_SLHDSA128F_BYTES], const uint8_t *m, size_t len,
                       const uint8_t *context, size_t contextlen, const uint8_t *random, const uint8_t secret[64]);

/* The caller checks that a signature has the set's length. The time depends on all inputs. */
QK_VERDICT
int qk_slhdsa128s_verify(const uint8_t sig[QK_SLHDSA128S_BYTES], const uint8_t *m, size_t len,
                         const uint8_t *context, size_t contextlen, const uint8_t pub[32]);
QK_VERDICT
int qk_slhdsa128f_verify(const uint8_t sig[QK_SLHDSA128F_BYTES], const uint8_t *m, size_t len,
                         const uint8_t *context, size_t contextlen, const uint8_t pub[32]);

/* The hash-based signatures XMSS-SHA2_10_256, _16_256 and _20_256 of RFC 8391 and NIST SP 800-208. A key of height h has
 * 2^h indices. AN INDEX THAT SIGNS TWICE GIVES THE KEY AWAY, and the library keeps no count: store the next index
 * durably before a signature leaves the program. A call takes up to 32 KiB of stack. */
#define QK_XMSS_BYTES(height) (2180 + 32 * (size_t)(height))
#define QK_XMSS_TREE_BYTES(height) ((size_t)64 << (height))

/* The seed is the secret key: 96 random bytes. The tree is public, the same on every machine, and needed for signing.
 * Refuses a height other than 10, 16 or 20, and a public key that overlaps the tree. */
int qk_xmss_keypair(uint8_t pub[68], uint8_t *tree, unsigned height, const uint8_t seed[96]);

/* Refuses an index of 2^h or more, a public key that does not go with the tree's root and the seed's last third, and a
 * signature that overlaps the tree; it may overlap any other input. The time depends on a hash that verifiers see too. */
int qk_xmss_sign(uint8_t *sig, const uint8_t *m, size_t len, uint32_t index,
                 const uint8_t *tree, const uint8_t pub[68], const uint8_t seed[96]);

/* The public key gives the height. The time depends on all inputs. */
QK_VERDICT
int qk_xmss_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t len, const uint8_t pub[68]);

/* STHash, a keyed hash for long messages, as version 0.2.16 of the Rust crate `sthash` computes it.
 * A key is 2048 secret bytes, which any number of threads may use at once. The members are private. */
typedef struct {
    uint32_t nh[268];
    uint64_t powers[92];
    uint64_t kmac[25];
    uint8_t reserved[40];
} qk_sthash_key;

/* The seed is secret and random, best 32 bytes; fewer than 16 are refused. The two labels are public, may be empty, and
 * are refused above 150 bytes. Different labels give unrelated hashes. */
int qk_sthash_init(qk_sthash_key *key, const uint8_t *seed, size_t seedlen, const uint8_t *application,
                   size_t applicationlen, const uint8_t *context, size_t contextlen);

/* The hash may overlap the message. */
void qk_sthash(uint8_t hash[32], const uint8_t *m, size_t len, const qk_sthash_key *key);

/* 1088 secret bytes, which may be copied within a process. The members are private. */
typedef struct {
    uint8_t buffer[1024];
    uint64_t length;
    uint32_t sum[5];
    uint8_t reserved[36];
} qk_sthash_state;

/* The same hash for a message that comes in pieces of any length, with the same key in every call.
 * qk_sthash_final wipes the state, but not the key. */
void qk_sthash_start(qk_sthash_state *state, const qk_sthash_key *key);
void qk_sthash_update(qk_sthash_state *state, const qk_sthash_key *key, const uint8_t *m, size_t len);
void qk_sthash_final(qk_sthash_state *state, const qk_sthash_key *key, uint8_t hash[32]);

#ifdef __cplusplus
}
#endif

#endif

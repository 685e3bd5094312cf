/* The kernel interfaces, in portable C. Each vector kernel has a twin here with the same contract, by which it is
 * tested and which replaces it on a CPU that cannot run it.
 *
 * Any length and, for bytes, any alignment will do. A message and its output are the same buffer or do not overlap,
 * and that output does not overlap associated data or a tag. Key, position and nonce are read before anything is
 * written, and a tag is written after everything is read. Only glue/ checks arguments.
 */
#ifndef QK_REF_H
#define QK_REF_H

#include <stddef.h>
#include <stdint.h>

/* out = in XOR keystream. position is a 64-bit little-endian block counter, then 8 bytes of nonce; the counter runs
 * modulo 2^64. rounds is 4, 8, 12, 16 or 20. */
void qk_chacha_xor_ref(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32], const uint8_t position[16],
                       unsigned rounds);
void qk_salsa_xor_ref(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32], const uint8_t position[16],
                      unsigned rounds);

/* The same with 20 rounds, but the first 32 bytes of the stream go to mac_key. The message meets the stream from byte
 * 64 on for ChaCha, as in RFC 8439, and from byte 32 on for Salsa20, as in secretbox. */
void qk_chacha_packet_ref(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                          const uint8_t position[16], uint8_t mac_key[32]);
void qk_salsa_packet_ref(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[32],
                         const uint8_t position[16], uint8_t mac_key[32]);

/* HChaCha20 and HSalsa20. */
void qk_chacha_subkey_ref(uint8_t out[32], const uint8_t in[16], const uint8_t key[32]);
void qk_salsa_subkey_ref(uint8_t out[32], const uint8_t in[16], const uint8_t key[32]);

/* The Poly1305 tag of m; and that of ad and c, padded and followed by their lengths as in RFC 8439, section 2.8. */
void qk_poly1305_mac_ref(uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t key[32]);
void qk_poly1305_aead_ref(uint8_t tag[16], const uint8_t *ad, size_t adlen, const uint8_t *c, size_t len,
                          const uint8_t key[32]);

/* Poly1305 for a key that lives long. `expand` clamps r and stores what the same back end's `absorb` wants of it.
 * `absorb` adds each block of m to h and multiplies by r; a partial last block gets its 1 byte. h is in radix 2^32,
 * with h[4] < 4 on entry, and comes back fully reduced. */
void qk_poly1305_expand_ref(uint64_t powers[92], const uint8_t r[16]);
void qk_poly1305_absorb_ref(uint32_t h[5], const uint8_t *m, size_t len, const uint64_t powers[92]);

/* Cipher and MAC in one call. Both directions write the tag of the ciphertext: `open` decrypts whatever it is given,
 * and its caller compares. For ChaCha20-Poly1305, len is at most 2^38 - 64. */
void qk_chacha20poly1305_seal_ref(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t *ad,
                                  size_t adlen, const uint8_t nonce[12], const uint8_t key[32]);
void qk_chacha20poly1305_open_ref(uint8_t *m, uint8_t tag[16], const uint8_t *c, size_t len, const uint8_t *ad,
                                  size_t adlen, const uint8_t nonce[12], const uint8_t key[32]);
void qk_secretbox_seal_ref(uint8_t *c, uint8_t tag[16], const uint8_t *m, size_t len, const uint8_t nonce[8],
                           const uint8_t subkey[32]);
void qk_secretbox_open_ref(uint8_t *m, uint8_t tag[16], const uint8_t *c, size_t len, const uint8_t nonce[8],
                           const uint8_t subkey[32]);

/* SHA-512's compression function on each of `blocks` blocks of 128 bytes, which may be none. */
void qk_sha512_blocks_ref(uint64_t state[8], const uint8_t *m, size_t blocks);

/* Keccak-f[1600]. Lane (x, y) is at index x + 5 y. */
void qk_keccak_permute_ref(uint64_t lanes[25]);

/* The curve kernels read all their inputs before they write, so the output may lie anywhere.
 * X25519 as RFC 7748 has it: the scalar is clamped, and bit 255 of u is ignored. */
void qk_x25519_scalarmult_ref(uint8_t out[32], const uint8_t scalar[32], const uint8_t u[32]);

/* Eight of those, on strings that lie one after the other. Here `out` is one of the inputs, or overlaps neither. */
void qk_x25519_eight_ref(uint8_t out[256], const uint8_t scalars[256], const uint8_t u[256]);

/* scalar times the base point B of Ed25519, without clamping; bit 255 is ignored. `base` gives the point's encoding,
 * and `montgomery` its u coordinate, or 0 for the neutral point. */
void qk_ed25519_base_ref(uint8_t encoded[32], const uint8_t scalar[32]);
void qk_ed25519_montgomery_ref(uint8_t u[32], const uint8_t scalar[32]);

/* The encoding of s B - h A, in variable time. Bits 253 and up of s and h are ignored. In a, y is taken modulo p, and
 * x = 0 may have either sign. Returns 0, or -1 with nothing written if no point has that y. */
int qk_ed25519_combine_ref(uint8_t encoded[32], const uint8_t s[32], const uint8_t h[32], const uint8_t a[32]);

/* 0 if s B = c A + d R, in variable time; -1 if not, or if A or R is no point. s, a and r are read as above. */
int qk_ed25519_vanishes_ref(const uint8_t s[32], const uint8_t c[20], const uint8_t d[20], const uint8_t a[32],
                            const uint8_t r[32]);

#endif

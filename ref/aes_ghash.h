/* The kernels under Hashstream/GA, in portable C. The rules at the top of ref.h hold here too. */
#ifndef QK_REF_AES_GHASH_H
#define QK_REF_AES_GHASH_H

#include <stddef.h>
#include <stdint.h>

/* AES-128 in tweaked counter mode. `expand` stores what the same back end's `xor` wants of the key. Block i of the
 * stream is AES((counter + i) XOR tweak) XOR tweak, where only the last four bytes of the counter count, big-endian
 * and modulo 2^32. out = in XOR stream. The counter and the tweak are read before anything is written. */
void qk_aes128_expand_ref(uint64_t schedule[176], const uint8_t key[16]);
void qk_aes128_xor_ref(uint8_t *out, const uint8_t *in, size_t len, const uint64_t schedule[176],
                       const uint8_t counter[16], const uint8_t tweak[16]);

/* GHASH, with bytes and bits in GCM's order. `expand` stores what the same back end wants of the key h. `absorb` sets
 * y = (y XOR block) * h for each block of m, and fills a partial last one with zeros. `whole` starts from y = 0 and
 * ends with GCM's length block, for m as associated data and no ciphertext. */
void qk_ghash_expand_ref(uint64_t powers[128], const uint8_t h[16]);
void qk_ghash_absorb_ref(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128]);
void qk_ghash_whole_ref(uint8_t y[16], const uint8_t *m, size_t len, const uint64_t powers[128]);

#endif

/* A part of peer_openssl.c: its GHASH and AES-CTR kernels, for hashstream_ga.h. */
#include <openssl/aes.h>

#ifdef __x86_64__
#define SET_KEY aesni_set_encrypt_key
#define CTR_BLOCKS aesni_ctr32_encrypt_blocks
#define GHASH_INIT gcm_init_avx
#define GHASH_BLOCKS gcm_ghash_avx
#define KEY_WORD(word) (word)
#define HAS_GA_KERNELS                                                                                                 \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul"))
#elif defined(__aarch64__) /* without the extensions, OpenSSL has no kernels that can be composed so */
#define SET_KEY aes_v8_set_encrypt_key
#define CTR_BLOCKS aes_v8_ctr32_encrypt_blocks
#define GHASH_INIT gcm_init_v8
#define GHASH_BLOCKS gcm_ghash_v8
#define KEY_WORD(word) (word)
#define HAS_GA_KERNELS ((OPENSSL_armcap_P & HAS_AES) && (OPENSSL_armcap_P & HAS_PMULL))
#else
#define SET_KEY AES_set_encrypt_key
#define CTR_BLOCKS ossl_bsaes_ctr32_encrypt_blocks /* under 8 blocks it looks up tables, which qkern never does */
#define GHASH_INIT gcm_init_neon
#define GHASH_BLOCKS gcm_ghash_neon
#define KEY_WORD(word) __builtin_bswap32(word)
#define HAS_GA_KERNELS OPENSSL_armcap_P
#endif

#ifndef __arm__
int SET_KEY(const uint8_t *key, int bits, AES_KEY *schedule);
#endif
void CTR_BLOCKS(const uint8_t *in, uint8_t *out, size_t blocks, const AES_KEY *schedule, const uint8_t counter[16]);
void GHASH_INIT(uint64_t table[32], const uint64_t h[2]);
void GHASH_BLOCKS(uint8_t y[16], const uint64_t table[32], const uint8_t *in, size_t len);

typedef AES_KEY aes_key;
typedef uint64_t ghash_table[32];

static void ghash_start(ghash_table *table, const uint8_t key[16])
{
    uint64_t h[2];

    memcpy(h, key, 16);
    GHASH_INIT(*table, (const uint64_t[2]){__builtin_bswap64(h[0]), __builtin_bswap64(h[1])});
}

#define GA_ROUTE(primitive) openssl_##primitive
#include "hashstream_ga.h"

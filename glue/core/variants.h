/* The table of variants: which kernels each function has. The library's dispatch, the levels that tests and the
 * benchmark go through, tools/vendor and the SUPERCOP folders all follow from it. A row is
 *
 *     V(f, a, target, suffix, needs, lanes, when)
 *
 * suffix  ends the kernel's name, as `ref` ends its twin's
 * needs   features of backend.h, joined by |
 * lanes   how many items the kernel takes at once: 1, or for a batch a higher power of two
 * when    a test of the call's arguments, from those below
 *
 * The order is the rank: a call takes the first row of its target that fits, and the twin if none does. Functions that
 * share the layout of a state, or their lanes, share their rows, and so are chosen together.
 */
#ifndef QK_VARIANTS_H
#define QK_VARIANTS_H

#define ALWAYS(...) 1
#define ONE_BLOCK(out, in, len, ...) ((len) <= 64)
#define AT_LEAST_16(count) ((count) >= 16)
#define AT_LEAST_32(count) ((count) >= 32)

/* ChaCha and Salsa20. */

#define VARIANTS_qk_chacha_xor(V, f, a) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, scalar, QK_SCALAR_BLOCK, 1, ONE_BLOCK) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_chacha_packet(V, f, a) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS)

#define VARIANTS_qk_chacha_subkey(V, f, a) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, scalar, QK_SCALAR_BLOCK, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_salsa_xor(V, f, a) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, scalar, QK_SCALAR_BLOCK, 1, ONE_BLOCK) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_salsa_packet(V, f, a) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS)

#define VARIANTS_qk_salsa_subkey(V, f, a) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

/* Poly1305. */

#define VARIANTS_qk_poly1305_mac(V, f, a) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_poly1305_aead(V, f, a) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_poly1305_expand(V, f, a) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)
#define VARIANTS_qk_poly1305_absorb(V, f, a) VARIANTS_qk_poly1305_expand(V, f, a)

/* Cipher and MAC fused. glue/stream/passes.h weighs these against the `packet` kernels. */

#define VARIANTS_qk_chacha20poly1305_seal(V, f, a) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)
#define VARIANTS_qk_chacha20poly1305_open(V, f, a) VARIANTS_qk_chacha20poly1305_seal(V, f, a)

#define VARIANTS_qk_secretbox_seal(V, f, a) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)
#define VARIANTS_qk_secretbox_open(V, f, a) VARIANTS_qk_secretbox_seal(V, f, a)

/* AES and GHASH. */

#define VARIANTS_qk_aes128_expand(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, aese, QK_AES, 1, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512 | QK_VAES, 1, ALWAYS) \
    V(f, a, AMD64, vaes, QK_VAES, 1, ALWAYS) \
    V(f, a, AMD64, aesni, QK_AES, 1, ALWAYS)
#define VARIANTS_qk_aes128_xor(V, f, a) VARIANTS_qk_aes128_expand(V, f, a)

#define VARIANTS_qk_ghash_expand(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, pmull, QK_PMULL, 1, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512 | QK_VAES, 1, ALWAYS) \
    V(f, a, AMD64, vpclmul, QK_VAES, 1, ALWAYS) \
    V(f, a, AMD64, pclmul, QK_AES, 1, ALWAYS)
#define VARIANTS_qk_ghash_absorb(V, f, a) VARIANTS_qk_ghash_expand(V, f, a)
#define VARIANTS_qk_ghash_whole(V, f, a) VARIANTS_qk_ghash_expand(V, f, a)

/* NH and Keccak, for STHash. */

#define VARIANTS_qk_keccak_permute(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS)

#define VARIANTS_qk_nh_chunks(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_nh_blocks(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

/* SHA-2. For a batch, `when` gets the count alone. */

#define VARIANTS_qk_sha256_blocks(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, sha2, QK_SHA, 1, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, shani, QK_SHA, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_sha256_compress(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 4, ALWAYS) \
    V(f, a, ARM64, sha2, QK_SHA, 2, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 4, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 32, AT_LEAST_32) \
    V(f, a, AMD64, avx512, QK_AVX512, 16, AT_LEAST_16) \
    V(f, a, AMD64, shani, QK_SHA, 4, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 8, ALWAYS)
#define VARIANTS_qk_sha256_abreast(V, f, a) VARIANTS_qk_sha256_compress(V, f, a)
#define VARIANTS_qk_sha256_hash32(V, f, a) VARIANTS_qk_sha256_compress(V, f, a)
#define VARIANTS_qk_sha256_hash64(V, f, a) VARIANTS_qk_sha256_compress(V, f, a)
#define VARIANTS_qk_sha256_chains(V, f, a) VARIANTS_qk_sha256_compress(V, f, a)

#define VARIANTS_qk_sha512_blocks(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, scalar, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

/* Curve25519. */

#define VARIANTS_qk_x25519_scalarmult(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_x25519_eight(V, f, a) \
    V(f, a, AMD64, avx512, QK_AVX512, 8, ALWAYS)

#define VARIANTS_qk_ed25519_base(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_ed25519_montgomery(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_ed25519_combine(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS) \
    V(f, a, AMD64, avx2, QK_AVX2, 1, ALWAYS)

#define VARIANTS_qk_ed25519_vanishes(V, f, a) \
    V(f, a, ARM, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, ARM64, neon, QK_NEON, 1, ALWAYS) \
    V(f, a, AMD64, avx512, QK_AVX512, 1, ALWAYS)

/* Every function above. */
#define EACH_KERNEL(X) \
    X(qk_chacha_xor) X(qk_chacha_packet) X(qk_chacha_subkey) X(qk_salsa_xor) X(qk_salsa_packet) X(qk_salsa_subkey) \
    X(qk_poly1305_mac) X(qk_poly1305_aead) X(qk_poly1305_expand) X(qk_poly1305_absorb) X(qk_chacha20poly1305_seal) \
    X(qk_chacha20poly1305_open) X(qk_secretbox_seal) X(qk_secretbox_open) X(qk_aes128_expand) X(qk_aes128_xor) \
    X(qk_ghash_expand) X(qk_ghash_absorb) X(qk_ghash_whole) X(qk_nh_chunks) X(qk_nh_blocks) X(qk_sha256_blocks) \
    X(qk_sha256_compress) X(qk_sha256_abreast) X(qk_sha256_hash32) X(qk_sha256_hash64) X(qk_sha256_chains) \
    X(qk_sha512_blocks) X(qk_x25519_scalarmult) X(qk_ed25519_base) X(qk_ed25519_montgomery) X(qk_ed25519_combine) \
    X(qk_x25519_eight) X(qk_ed25519_vanishes) X(qk_keccak_permute)

#endif

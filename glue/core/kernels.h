/* The vector kernels of this build, and the choice between each and its twin in ref/ref.h, which has the contracts. */
#ifndef QK_KERNELS_H
#define QK_KERNELS_H

#include "backend.h"
#include "ref/nh.h"
#include "ref/ref.h"

#ifdef QK_VECTOR_NAME
#pragma GCC visibility push(hidden)
__typeof__(qk_chacha_xor_ref) VECTOR(qk_chacha_xor);
__typeof__(qk_chacha_subkey_ref) VECTOR(qk_chacha_subkey);
__typeof__(qk_salsa_xor_ref) VECTOR(qk_salsa_xor);
__typeof__(qk_salsa_subkey_ref) VECTOR(qk_salsa_subkey);
__typeof__(qk_poly1305_mac_ref) VECTOR(qk_poly1305_mac);
__typeof__(qk_poly1305_aead_ref) VECTOR(qk_poly1305_aead);
__typeof__(qk_poly1305_expand_ref) VECTOR(qk_poly1305_expand);
__typeof__(qk_poly1305_absorb_ref) VECTOR(qk_poly1305_absorb);
__typeof__(qk_nh_chunks_ref) VECTOR(qk_nh_chunks);
__typeof__(qk_nh_blocks_ref) VECTOR(qk_nh_blocks);
__typeof__(qk_sha512_blocks_ref) VECTOR(qk_sha512_blocks);
__typeof__(qk_x25519_scalarmult_ref) VECTOR(qk_x25519_scalarmult);
__typeof__(qk_ed25519_base_ref) VECTOR(qk_ed25519_base);
__typeof__(qk_ed25519_montgomery_ref) VECTOR(qk_ed25519_montgomery);
__typeof__(qk_ed25519_combine_ref) VECTOR(qk_ed25519_combine);
#ifdef QK_ARM
__typeof__(qk_chacha_packet_ref) qk_chacha_packet_neon;
__typeof__(qk_salsa_packet_ref) qk_salsa_packet_neon;
#else
__typeof__(qk_chacha20poly1305_seal_ref) qk_chacha20poly1305_seal_avx2;
__typeof__(qk_chacha20poly1305_open_ref) qk_chacha20poly1305_open_avx2;
__typeof__(qk_secretbox_seal_ref) qk_secretbox_seal_avx2;
__typeof__(qk_secretbox_open_ref) qk_secretbox_open_avx2;
#endif
#pragma GCC visibility pop

/* KERNEL(qk_chacha_xor, out, in, ...) is a load, a test and a direct call. With no table of functions, a program links
 * only the kernels that it uses. */
#define KERNEL(name, ...) (use_vector_kernels() ? VECTOR(name)(__VA_ARGS__) : name##_ref(__VA_ARGS__))
#else
#define KERNEL(name, ...) name##_ref(__VA_ARGS__)
#endif

#endif

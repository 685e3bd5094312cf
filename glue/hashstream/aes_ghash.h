/* The AES and GHASH kernels of this build, and the choice among them: AES_KERNEL(qk_aes128_xor)(out, in, ...). */
#ifndef QK_AES_GHASH_H
#define QK_AES_GHASH_H

#include "glue/core/backend.h"
#include "ref/aes_ghash.h"

#define DECLARE_AES_KERNELS(suffix)                                                                                    \
    __typeof__(qk_aes128_expand_ref) qk_aes128_expand_##suffix;                                                        \
    __typeof__(qk_aes128_xor_ref) qk_aes128_xor_##suffix
#define DECLARE_GHASH_KERNELS(suffix)                                                                                  \
    __typeof__(qk_ghash_expand_ref) qk_ghash_expand_##suffix;                                                          \
    __typeof__(qk_ghash_absorb_ref) qk_ghash_absorb_##suffix;                                                          \
    __typeof__(qk_ghash_whole_ref) qk_ghash_whole_##suffix

#pragma GCC visibility push(hidden)
#if defined(QK_AMD64)
DECLARE_AES_KERNELS(vaes);
DECLARE_AES_KERNELS(aesni);
DECLARE_GHASH_KERNELS(vpclmul);
DECLARE_GHASH_KERNELS(pclmul);
#define WIDEST(wide, narrow, ref) (use_extra(QK_EXTRA_VAES) ? (wide) : use_extra(QK_EXTRA_AES) ? (narrow) : (ref))
#define AES_KERNEL(name) WIDEST(name##_vaes, name##_aesni, name##_ref)
#define GHASH_KERNEL(name) WIDEST(name##_vpclmul, name##_pclmul, name##_ref)
#elif defined(QK_ARM)
DECLARE_AES_KERNELS(neon);
DECLARE_GHASH_KERNELS(neon);
#define AES_KERNEL(name) (use_vector_kernels() ? name##_neon : name##_ref)
#define GHASH_KERNEL(name) AES_KERNEL(name)
#else
#define AES_KERNEL(name) name##_ref
#define GHASH_KERNEL(name) name##_ref
#endif
#pragma GCC visibility pop

#endif

/* The SHA-256 kernels of this build, and the choice among them. The number of lanes stands for the back end, so that a
 * caller who has asked for it once gets kernels that fit. */
#ifndef QK_SHA256_KERNELS_H
#define QK_SHA256_KERNELS_H

#include "glue/core/backend.h"
#include "ref/sha256.h"

#define DECLARE_SHA256_KERNELS(suffix)                                                                                 \
    __typeof__(qk_sha256_blocks_ref) qk_sha256_blocks_##suffix;                                                        \
    __typeof__(qk_sha256_compress_ref) qk_sha256_compress_##suffix;                                                    \
    __typeof__(qk_sha256_abreast_ref) qk_sha256_abreast_##suffix;                                                      \
    __typeof__(qk_sha256_hash32_ref) qk_sha256_hash32_##suffix;                                                        \
    __typeof__(qk_sha256_hash64_ref) qk_sha256_hash64_##suffix;                                                        \
    __typeof__(qk_sha256_chains_ref) qk_sha256_chains_##suffix

#pragma GCC visibility push(hidden)
#if defined(QK_AMD64)
DECLARE_SHA256_KERNELS(shani);
DECLARE_SHA256_KERNELS(avx2);
#define SHA256_LANES() (use_extra(QK_EXTRA_SHA) ? 4U : use_vector_kernels() ? 8U : 1U)
#define SHA256_KERNEL(lanes, name, ...)                                                                                \
    ((lanes) == 4 ? name##_shani(__VA_ARGS__) : (lanes) == 8 ? name##_avx2(__VA_ARGS__) : name##_ref(__VA_ARGS__))
#elif defined(QK_ARM)
DECLARE_SHA256_KERNELS(neon);
#define SHA256_LANES() (use_vector_kernels() ? 4U : 1U)
#define SHA256_KERNEL(lanes, name, ...) ((lanes) == 4 ? name##_neon(__VA_ARGS__) : name##_ref(__VA_ARGS__))
#else
#define SHA256_LANES() 1U
#define SHA256_KERNEL(lanes, name, ...) ((void)(lanes), name##_ref(__VA_ARGS__))
#endif
#pragma GCC visibility pop

#endif

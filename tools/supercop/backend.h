/* Stands in for glue/core/backend.h. What SUPERCOP times under a kernel's name must be that kernel, so nothing is chosen at
 * run time: on a CPU that lacks an instruction the program dies, and SUPERCOP goes on to the next folder. */
#ifndef QK_BACKEND_H
#define QK_BACKEND_H

#include "api.h"

#if defined(__x86_64__)
#define QK_AMD64
#define QK_VECTOR_NAME "avx2"
#define VECTOR(name) name##_avx2
enum { QK_EXTRA_SHA = 1 };
#define use_extra(extra) ((extra) & (QKERN_EXTRAS))
#else
#define QK_ARM
#define QK_VECTOR_NAME "neon"
#define VECTOR(name) name##_neon
#endif

#define use_vector_kernels() 1

#endif

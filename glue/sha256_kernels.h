/* The SHA-256 kernels of this build, and the choice among them. */
#ifndef QK_SHA256_KERNELS_H
#define QK_SHA256_KERNELS_H

#include "backend.h"
#include "ref/sha256.h"

#define SHA256_KERNEL(name, ...) name##_ref(__VA_ARGS__)
#define SHA256_LANES() 1

#endif

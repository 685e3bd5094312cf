/* The CPU features that kernels need, and which of them are in use. Not part of the public interface. */
#ifndef QK_BACKEND_H
#define QK_BACKEND_H

#include <stddef.h>

#include "target.h"
#include "variants.h"

/* For tests and the benchmark. A level is a set of features; levels.c names them. These are the levels that give
 * different kernels on this CPU: first the one that the library takes by itself, last "ref", and then NULL. */
const char *qk_level(size_t number);

/* From now on use the level of this name, or with NULL the first. Returns -1, and changes nothing, if it is not listed.
 * A state that was set up before the change is void after it. */
int qk_force_backend(const char *name);

/* The features, each with what it stands for in the words of a kernel's contract. Every one implies QK_BASE. */
enum { QK_UNPROBED, QK_NO_FEATURES, QK_BASE };
#if defined(QK_AMD64)
#define QK_VECTOR_NAME "avx2"
enum {
    QK_AVX2 = QK_BASE,       /* avx avx2 bmi1 bmi2 */
    QK_AES = 1 << 2,         /* aes pclmul */
    QK_VAES = 1 << 3,        /* aes pclmul vaes vpclmulqdq */
    QK_SHA = 1 << 4,         /* sha */
    QK_AVX512 = 1 << 5,      /* avx512f avx512vl avx512bw avx512dq avx512ifma avx512vbmi adx */
    QK_VBMI2 = 1 << 6,       /* avx512vbmi2 */
    QK_SCALAR_BLOCK = 1 << 7 /* (no instruction: on this core, one block of a cipher is faster in scalar code) */
};
#elif defined(QK_ARM64)
#define QK_VECTOR_NAME "neon"
enum {
    QK_NEON = QK_BASE, /* neon */
    QK_AES = 1 << 2,   /* aes */
    QK_PMULL = 1 << 3, /* pmull */
    QK_SHA = 1 << 4    /* sha2 */
};
#elif defined(QK_ARM)
#define QK_VECTOR_NAME "neon"
enum {
    QK_NEON = QK_BASE /* neon */
};
#endif

/* QK_ON_target(...) keeps its arguments in a build for that target alone. */
#ifdef QK_AMD64
#define QK_ON_AMD64(...) __VA_ARGS__
#else
#define QK_ON_AMD64(...)
#endif
#ifdef QK_ARM64
#define QK_ON_ARM64(...) __VA_ARGS__
#else
#define QK_ON_ARM64(...)
#endif
#ifdef QK_ARM
#define QK_ON_ARM(...) __VA_ARGS__
#else
#define QK_ON_ARM(...)
#endif

#if defined(QK_ASSUMED_FEATURES)
/* Nothing is chosen at run time, and on a CPU that lacks an instruction the program dies. SUPERCOP wants that. */
#define cpu_has(features) (((features) & (QK_ASSUMED_FEATURES)) == (features))

#elif defined(QK_VECTOR_NAME)
#pragma GCC visibility push(hidden)
extern int qk_choice;                     /* the features in use, or one of the two values below QK_BASE */
int qk_probe(void) __attribute__((cold)); /* sets qk_choice, and returns it */
int qk_cpu_features(void);                /* those that the CPU has and some kernel needs */
#pragma GCC visibility pop

/* With a single feature, a comparison will do. */
#ifdef QK_ARM
#define INCLUDES(choice, features) ((choice) == (features))
#else
#define INCLUDES(choice, features) (((choice) & (features)) == (features))
#endif

/* Threads that race to the first call all store the same word. */
static inline int cpu_has(int features)
{
    int choice = __atomic_load_n(&qk_choice, __ATOMIC_RELAXED);
    if (__builtin_expect(INCLUDES(choice, features), 1))
        return 1;
    return choice == QK_UNPROBED && INCLUDES(qk_probe(), features);
}
#endif

#define OR_NEEDS(f, a, target, suffix, needs, lanes, when) QK_ON_##target(| QK_BASE | (needs))
#define OR_NEEDS_OF(name) VARIANTS_##name(OR_NEEDS, name, ())
enum { QK_NEEDED_FEATURES = 0 EACH_KERNEL(OR_NEEDS_OF) }; /* NOLINT(misc-redundant-expression) */

#endif

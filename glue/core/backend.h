/* Which back end runs: what this build has, and what this CPU allows. Not part of the public interface. */
#ifndef QK_BACKEND_H
#define QK_BACKEND_H

/* The kernels are ELF, for 64-bit pointers on amd64 and for little-endian Linux on ARM. */
#if defined(QK_GENERIC) || !defined(__ELF__)
#elif defined(__x86_64__) && defined(__LP64__)
#define QK_AMD64
#define QK_VECTOR_NAME "avx2"
#define VECTOR(name) name##_avx2
#elif defined(__ARMEL__) && defined(__linux__)
#define QK_ARM
#define QK_VECTOR_NAME "neon"
#define VECTOR(name) name##_neon
#endif

/* For tests and the benchmark: from now on use the back end of this name, or with NULL the best one. Returns -1, and
 * changes nothing, if the build or the CPU lacks it. A state that was set up before the change is void after it.
 * "avx2-only" is "avx2" with no extra below but QK_EXTRA_AES, and counts as lacking on a CPU that has no other. */
int qk_force_backend(const char *name);

#ifdef QK_VECTOR_NAME
enum { QK_UNPROBED, QK_USE_REF, QK_USE_VECTOR };

#pragma GCC visibility push(hidden)
extern int qk_choice;
int qk_probe(void) __attribute__((cold)); /* sets qk_choice, and returns it */
#pragma GCC visibility pop

/* Threads that race to the first call all store the same values. One that sees the choice must see the extras too, or
 * it might expand a key for one kernel and use it with another. On amd64 that order costs no instruction. */
#ifdef QK_AMD64
#define QK_AFTER_EXTRAS __ATOMIC_RELEASE
#define QK_BEFORE_EXTRAS __ATOMIC_ACQUIRE
#else
#define QK_AFTER_EXTRAS __ATOMIC_RELAXED
#define QK_BEFORE_EXTRAS __ATOMIC_RELAXED
#endif

static inline int use_vector_kernels(void)
{
    int choice = __atomic_load_n(&qk_choice, QK_BEFORE_EXTRAS);
    if (__builtin_expect(choice == QK_USE_VECTOR, 1))
        return 1;
    return choice == QK_UNPROBED && qk_probe() == QK_USE_VECTOR;
}
#endif

#ifdef QK_AMD64
/* Instructions that only some CPUs with AVX2 have. Each AES comes with the carryless product of its width. */
enum { QK_EXTRA_SHA = 1, QK_EXTRA_AES = 2, QK_EXTRA_VAES = 4 };

#pragma GCC visibility push(hidden)
extern int qk_extras;
#pragma GCC visibility pop

static inline int use_extra(int extra)
{
    return use_vector_kernels() && (__atomic_load_n(&qk_extras, __ATOMIC_RELAXED) & extra);
}
#endif

#endif

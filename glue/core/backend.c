/* The public names for the kernels in use. */
#include "backend.h"

#include "qkern.h"

#ifdef QK_VECTOR_NAME
/* Every list of features as a constant, so that no thread has to write one. The index is the bits above QK_BASE. */
#if defined(QK_AMD64)
#define WITH_1(rest) "avx2" rest, "avx2 aes" rest
#define WITH_2(rest) WITH_1(rest), WITH_1(" vaes" rest)
#define WITH_3(rest) WITH_2(rest), WITH_2(" sha" rest)
#define WITH_4(rest) WITH_3(rest), WITH_3(" avx512" rest)
#define WITH_5(rest) WITH_4(rest), WITH_4(" vbmi2" rest)
static const char lists[][44] = {WITH_5(""), WITH_5(" scalar-block")};
#elif defined(QK_ARM64)
#define WITH_1(rest) "neon" rest, "neon aes" rest
#define WITH_2(rest) WITH_1(rest), WITH_1(" pmull" rest)
static const char lists[][20] = {WITH_2(""), WITH_2(" sha")};
#else
static const char lists[][5] = {"neon"};
#endif

const char *qk_backend(void)
{
    return cpu_has(QK_BASE) ? QK_VECTOR_NAME : "ref";
}

const char *qk_features(void)
{
    return cpu_has(QK_BASE) ? lists[__atomic_load_n(&qk_choice, __ATOMIC_RELAXED) / (2 * QK_BASE)] : "ref";
}
#else
const char *qk_backend(void)
{
    return "ref";
}

const char *qk_features(void)
{
    return "ref";
}
#endif
